"""The options of ``ensue perceive`` and ``ensue enroll``."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any


def _factor(text: str) -> float:
    try:
        if 1e-6 <= float(text) <= 1e6:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"expected a number from 0.000001 to 1000000, not {text!r}")


def add_commands(commands: Any, count: Callable[[str], int]) -> None:
    """``count`` reads a number of frames."""

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary)

    perceive = command("perceive", "find the objects in recorded frames, and draw them")
    enroll = command("enroll", "add example views of a kind of object")
    rgbd = "a rosbag2, or with --intrinsics a colour picture and its depth, and so on"
    option = perceive.add_argument
    option("sources", nargs="+", type=Path, metavar="SOURCE", help=rgbd)
    option("--segmenter", default="exemplar", metavar="NAME", help="or sam3, or detections")
    option("--detections", metavar="TOPIC", help="in a bag that has several")
    option = enroll.add_argument
    option("kind", metavar="KIND", help="one of the domain's, or a new name")
    option("sources", nargs="*", type=Path, metavar="SOURCE", help=f"pictures; or {rgbd}")
    option("--robot", metavar="FILE", help="take the views with this live robot's camera")
    option("--camera", metavar="NAME", help="of the robot's (default: its first)")
    option("--namespace", default="", help="the robot's ROS namespace")
    option("--simulated", action="store_true", help="render the views from the kind's parts")
    option("--replace", action="store_true", help="drop the views that you enrolled before")
    for each, frames in ((perceive, 1), (enroll, 12)):
        option = each.add_argument
        option("--intrinsics", metavar="FX,FY,CX,CY", help="in pixels; or a camera info file")
        option(
            "--depth-factor",
            type=_factor,
            default=1.0,
            metavar="F",
            help="multiplies depth that is not in whole millimetres, or in fractions of metres",
        )
        option("--frames", type=count, default=frames, metavar="N", help=f"of a bag ({frames})")
        for stream in ("depth", "color"):
            option(f"--{stream}", metavar="TOPIC", help="in a bag that has several")
        option("--domain", default="kitchen", metavar="FILE", help="with the kinds (kitchen)")
        option("--output", type=Path, default=Path("runs"), metavar="FOLDER", help="for pictures")
        option("--json", action="store_true", help="print one JSON object")
