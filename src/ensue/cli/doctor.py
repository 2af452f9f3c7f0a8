"""``ensue doctor``: what a live robot lacks for Ensue, and what to change."""

import argparse
import contextlib
import dataclasses
from collections import Counter

from ensue.cli.common import Outcome, say
from ensue.model.robot import load_robot
from ensue.model.site import load_site
from ensue.ros.doctor.examination import examine
from ensue.ros.doctor.findings import Status
from ensue.ros.graph import Choices
from ensue.ros.visitor import Visitor

_STYLES = {Status.WARNING: "yellow", Status.FAILED: "bold red", Status.UNCHECKED: "cyan"}


def main(options: argparse.Namespace) -> Outcome:
    robot, site = load_robot(options.robot), load_site(options.site)
    choices = Choices(options.segmenter, options.arm_planner, options.navigator)
    with contextlib.closing(Visitor("ensue_doctor", options.namespace)) as visitor:
        say("Listening to the robot. Keep it still; nothing will be moved.", "dim")
        findings = examine(visitor, robot, site, choices)
    for each in sorted(findings, key=lambda each: list(Status).index(each.status)):
        say(
            f"{each.status:<9} {each.check:<10} {each.subject}: {each.message}",
            _STYLES.get(each.status),
        )
        if each.advice:
            say(f"{'':<20} -> {each.advice}")
    counts = Counter(each.status for each in findings)
    healthy = not counts[Status.FAILED]
    summary = ", ".join(f"{counts[status]} {status}" for status in Status)
    say(f"\n{summary}", "bold green" if healthy else "bold red")
    return healthy, {"success": healthy, "checks": [dataclasses.asdict(f) for f in findings]}
