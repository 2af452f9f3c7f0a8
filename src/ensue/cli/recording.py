"""The options of ``ensue record``."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any


def _seconds(least: float) -> Callable[[str], float]:
    def read(text: str) -> float:
        try:
            if least <= float(text) <= 600:
                return float(text)
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(f"expected seconds from {least:g} to 600, not {text!r}")

    return read


def add_command(commands: Any, whole: Callable[[int, int], Callable[[str], int]]) -> None:
    """``whole`` makes a reader of whole numbers between two."""
    summary = "record demonstrations as rosbag2s, from a live robot or in simulation"
    record = commands.add_parser("record", help=summary, description=summary)
    option = record.add_argument
    option("folder", type=Path, metavar="FOLDER", help="for the takes; none there is overwritten")
    option("--takes", type=whole(1, 100), default=5, metavar="N", help="how many (default 5)")
    option("--segmenter", metavar="NAME", help="default exemplar, and with --scene labels")
    option("--json", action="store_true", help="print one JSON object")
    option = record.add_argument_group("from a live robot, which is never moved").add_argument
    option("--robot", metavar="FILE", help="the robot file")
    option("--site", metavar="FILE", help="the site file")
    option("--namespace", help="the robot's ROS namespace")
    option("--duration", type=_seconds(2), metavar="S", help="of each take, in place of Enter")
    option("--pause", type=_seconds(0), metavar="S", help="before each such take (default 5)")
    option = record.add_argument_group("from the scripted demonstrator").add_argument
    option("--scene", metavar="SCENE", help="a scene file, or a built-in name such as pot")
    option("--sim", choices=("mujoco", "gazebo"), help="one process (default), or the ROS graph")
    option("--seed", type=whole(0, 2**32), metavar="N", help="of take-001; each next has one more")
    option("--style", choices=("teleoperated", "hand_guided"), help="default: each in turn")
    option("--sensors", choices=("ideal", "real"), help="default real, but for labels")
    option("--output", type=Path, metavar="FOLDER", help="for Gazebo's logs (default runs)")
