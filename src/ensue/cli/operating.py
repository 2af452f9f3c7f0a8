"""The options of the commands for a running graph: ``up``, ``send``, ``watch`` and the pause."""

import argparse
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ensue.cli import people

_CONTROLS = {
    "pause": "hold a live robot still until it is resumed",
    "resume": "let a paused robot go on",
    "stop": "end a live robot's task, and hold it still until it is resumed",
}


def _between(least: float, most: float) -> Callable[[str], float]:
    def read(text: str) -> float:
        try:
            number = float(text)
        except ValueError:
            number = math.nan
        if not least <= number <= most:
            raise argparse.ArgumentTypeError(f"expected from {least:g} to {most:g}, not {text!r}")
        return number

    return read


def add_commands(commands: Any, seed: Callable[[str], int]) -> None:
    def command(name: str, summary: str, live: bool = True) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary)
        added.add_argument("--json", action="store_true", help="print one JSON object")
        if live:
            added.add_argument("--namespace", default="", help="the robot's ROS namespace")
            added.add_argument(
                "--wait",
                type=_between(0.1, 3600),
                default=30.0,
                metavar="SECONDS",
                help="for a planner that is not up (default 30)",
            )
        return added

    up = command("up", "start a scene in Gazebo, and serve tasks until Ctrl-C", live=False)
    up.add_argument("scene", metavar="SCENE", help="a scene file, or a built-in name such as K1")
    up.add_argument("--seed", type=seed, default=0, metavar="N", help="draws the objects' poses")
    up.add_argument("--segmenter", default="labels", metavar="NAME", help="(default labels)")
    up.add_argument("--output", type=Path, default=Path("runs"), metavar="FOLDER", help="for logs")

    send = command("send", "give a live robot a task, and follow it")
    send.add_argument("request", nargs="?", default="", metavar="TEXT", help="the request")
    people.add_user_options(send)
    send.add_argument("--task", default="", metavar="ID", help="go on with this one, or answer it")
    send.add_argument("--discard", action="store_true", help="give --task up")
    send.add_argument("--plan-only", action="store_true", help="show the plan, and move nothing")
    send.add_argument("--confirm", action="store_true", help="pause before each stage")
    send.add_argument(
        "--speed", type=_between(0.01, 1), default=0.0, metavar="SHARE", help="of the usual speeds"
    )
    send.add_argument("--deadline", type=_between(0.1, 1e6), default=0.0, metavar="SECONDS")

    watch = command("watch", "show a live robot's stage, tree, state and events")
    watch.add_argument("--once", action="store_true", help="print what there is now, and end")
    watch.add_argument(
        "--bag", type=Path, metavar="FOLDER", help="record a rosbag2 in a new folder"
    )
    watch.add_argument("--robot", metavar="FILE", help="the robot file, for the topics of --bag")

    for name, summary in _CONTROLS.items():
        command(name, summary).set_defaults(command="control", service=name)
