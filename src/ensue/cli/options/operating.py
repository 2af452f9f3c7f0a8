"""The options of the commands for a running graph: ``up``, ``send``, ``watch`` and the pause."""

import argparse
from pathlib import Path

from ensue.cli.options import people
from ensue.cli.options.shared import SEED, Commands, add_command, add_namespace, between

_CONTROLS = {
    "pause": "hold a live robot still until it is resumed",
    "resume": "let a paused robot go on",
    "stop": "end a live robot's task, and hold it still until it is resumed",
}


def add_commands(commands: Commands) -> None:
    def command(name: str, summary: str, live: bool = True) -> argparse.ArgumentParser:
        added = add_command(commands, name, summary)
        if live:
            add_namespace(added)
            added.add_argument(
                "--wait",
                type=between(0.1, 3600, "seconds"),
                default=30.0,
                metavar="SECONDS",
                help="for a planner that is not up (default 30)",
            )
        return added

    up = command("up", "start a scene in Gazebo, and serve tasks until Ctrl-C", live=False)
    up.add_argument("scene", metavar="SCENE", help="a scene file, or a built-in name such as K1")
    up.add_argument("--seed", type=SEED, default=0, metavar="N", help="draws the objects' poses")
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
        "--speed", type=between(0.01, 1), default=0.0, metavar="SHARE", help="of the usual speeds"
    )
    send.add_argument(
        "--deadline", type=between(0.1, 1e6, "seconds"), default=0.0, metavar="SECONDS"
    )

    watch = command("watch", "show a live robot's stage, tree, state and events")
    watch.add_argument("--once", action="store_true", help="print what there is now, and end")
    watch.add_argument(
        "--bag", type=Path, metavar="FOLDER", help="record a rosbag2 in a new folder"
    )
    watch.add_argument("--robot", metavar="FILE", help="the robot file, for the topics of --bag")

    for name, summary in _CONTROLS.items():
        command(name, summary).set_defaults(command="control", service=name)
