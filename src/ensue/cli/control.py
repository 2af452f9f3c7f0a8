"""``ensue pause``, ``ensue resume`` and ``ensue stop``: the planner's services, from a shell."""

import argparse
import contextlib

from ensue.cli.common import Outcome, say
from ensue.ros.trigger import trigger
from ensue.ros.visitor import Visitor


def main(options: argparse.Namespace) -> Outcome:
    with contextlib.closing(Visitor(f"ensue_{options.service}", options.namespace)) as visitor:
        done, message = trigger(visitor, options.service, options.wait)
    say(f"{options.service}: {'done' if done else message}", "bold green" if done else "bold red")
    return done, {"success": done, "message": message}
