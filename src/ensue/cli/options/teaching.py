"""The options of ``ensue teach`` and ``ensue task``."""

import argparse
from pathlib import Path

from ensue.cli.options.shared import Commands, add_command, add_steps

_STEPS = {
    "list": "name the taught tasks",
    "show": "print a task's stages, and draw its graph",
    "revisions": "list a task's revisions",
    "revise": "change a task by feedback, such as '2 cm further left'",
    "rollback": "go back to an earlier revision",
}


def _add_robot(command: argparse.ArgumentParser) -> None:
    whose = command.add_mutually_exclusive_group(required=True)
    whose.add_argument("--robot", metavar="FILE", help="the file of a real robot")
    whose.add_argument("--scene", help="in simulation: a scene, which names the robot and the site")
    command.add_argument("--simulated", action="store_true", help="that robot is in a simulator")


def add_commands(commands: Commands) -> None:
    summary = "learn a task from a few demonstrations"
    teach = add_command(commands, "teach", summary)
    teach.add_argument("name", metavar="NAME", help="what to ask for it by, such as 'heat the pot'")
    teach.add_argument(
        "demos",
        nargs="+",
        type=Path,
        metavar="DEMO",
        help="a rosbag2, a folder of them, or a LeRobot data set",
    )
    _add_robot(teach)
    teach.add_argument("--site", metavar="FILE", help="the site file, with --robot")
    teach.add_argument(
        "--segmenter", metavar="NAME", help="default exemplar, or labels if the bags have those"
    )
    task = commands.add_parser("task", help="list, show, revise or roll back taught tasks")
    steps = add_steps(task)
    added = {name: add_command(steps, name, text) for name, text in _STEPS.items()}
    for name, step in added.items():
        _add_robot(step)
        if name != "list":
            step.add_argument("name", metavar="NAME")
    added["revise"].add_argument("feedback", metavar="FEEDBACK")
    added["revise"].add_argument("--stage", help="needed where several stages move something")
    added["rollback"].add_argument("--to", type=int, metavar="N", help="default the one before")
