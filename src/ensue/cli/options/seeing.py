"""The options of ``ensue perceive`` and ``ensue enroll``."""

from pathlib import Path

from ensue.cli.options.shared import Commands, add_command, add_namespace, between, whole


def add_commands(commands: Commands) -> None:
    perceive = add_command(
        commands, "perceive", "find the objects in recorded frames, and draw them"
    )
    enroll = add_command(commands, "enroll", "add example views of a kind of object")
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
    add_namespace(enroll)
    option("--simulated", action="store_true", help="render the views from the kind's parts")
    option("--replace", action="store_true", help="drop the views that you enrolled before")
    for each, frames in ((perceive, 1), (enroll, 12)):
        option = each.add_argument
        option("--intrinsics", metavar="FX,FY,CX,CY", help="in pixels; or a camera info file")
        option(
            "--depth-factor",
            type=between(1e-6, 1e6),
            default=1.0,
            metavar="F",
            help="multiplies depth that is not in whole millimetres, or in fractions of metres",
        )
        option(
            "--frames", type=whole(1, 100), default=frames, metavar="N", help=f"of a bag ({frames})"
        )
        for stream in ("depth", "color"):
            option(f"--{stream}", metavar="TOPIC", help="in a bag that has several")
        option("--domain", default="kitchen", metavar="FILE", help="with the kinds (kitchen)")
        option("--output", type=Path, default=Path("runs"), metavar="FOLDER", help="for pictures")
