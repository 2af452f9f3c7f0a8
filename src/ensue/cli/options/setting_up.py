"""The options of the commands for setting a robot up: ``doctor``, ``tool`` and ``site``."""

import argparse
from pathlib import Path

from ensue.cli.options.shared import Commands, add_command, add_namespace, add_steps


def add_commands(commands: Commands) -> None:
    def command(group: Commands, name: str, summary: str, *needs: str) -> argparse.ArgumentParser:
        added = add_command(group, name, summary)
        for what in needs:
            if what == "namespace":
                add_namespace(added)
            else:
                added.add_argument(
                    f"--{what}", required=True, metavar="FILE", help=f"the {what} file"
                )
        return added

    live = "robot", "site", "namespace"
    doctor = command(commands, "doctor", "check a live robot, without moving it", *live)
    doctor.add_argument("--arm-planner", choices=("moveit", "embedded"), default="moveit")
    doctor.add_argument("--segmenter", default="exemplar", metavar="NAME", help="as it is launched")
    doctor.add_argument("--navigator", choices=("nav2", "embedded"), default="nav2")
    tool = command(commands, "tool", "run one tool on a live robot", "namespace")
    tool.add_argument("name", metavar="TOOL", help="such as stow, pick or navigate")
    tool.add_argument("args", nargs="*", metavar="ARGUMENT", help="an id, a region, or NAME=VALUE")
    site = commands.add_parser("site", help="capture, preview, check or draw a site file")
    steps = add_steps(site)
    command(steps, "capture", "add what the camera sees now to a site file", *live)
    command(steps, "preview", "show a site file in RViz, again each time it is saved", *live)
    command(steps, "check", "say whether the arm reaches each region", "robot", "site")
    drawn = command(steps, "map", "write an occupancy map for Nav2", "site")
    drawn.add_argument("output", type=Path, metavar="FILE", help="such as map.yaml")
    drawn.add_argument("--keep-out", action="store_true", help="the mask of the keep-out zones")
