"""``ensue teach``: learn a task from demonstrations, and keep it for the robot that gave them."""

import argparse
import time

from ensue.cli.common import Outcome, say
from ensue.cli.task import setting, show
from ensue.learning.soundness import distinct
from ensue.learning.teaching import teach
from ensue.model.files import InputError
from ensue.model.repertoire import task_name
from ensue.model.site import load_site
from ensue.motion.stations import settle
from ensue.ros.takes import read_takes, usual_segmenter


def main(options: argparse.Namespace) -> Outcome:
    began, name = time.perf_counter(), task_name(options.name)
    robot, repertoire, site_file = setting(options)
    if not (site_file := options.site or site_file):
        raise InputError("--site: with --robot, give the site file too")
    site = repertoire.taught(settle(load_site(site_file), robot))
    segmenter = options.segmenter or usual_segmenter(options.demos, robot)
    unread: list[str] = []
    takes = distinct(
        read_takes(options.demos, robot, site, segmenter, unread.append), unread.append
    )
    for take in (each for each in takes if each.simulated and not repertoire.simulated):
        raise InputError(f"{take.source}: it is from a simulator, so give --scene or --simulated")
    learnt = teach(name, takes, robot, site, segmenter, say, unread)
    for cause in learnt.aside:
        say(f"Left aside: {cause}", "yellow")
    report = show(repertoire, name, repertoire.keep(name, learnt.task, learnt.weights))
    say(f"Ask for it with: {name.replace('_', ' ')}")
    seconds = round(time.perf_counter() - began, 1)
    return True, report | {"used": list(learnt.acts), "aside": learnt.aside, "wall_s": seconds}
