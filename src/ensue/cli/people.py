"""The options that concern the user: who asks, their answers, and ``ensue profile``."""

import argparse
import sys
from collections.abc import Callable
from typing import Any

_STEPS = {
    "list": ("name the users that have a profile",),
    "show": ("print a profile", "user"),
    "fact": ("add a fact, such as 'I am cutting sugar'", "user", "text"),
    "example": ("add where a thing belongs, for others to follow", "user", "thing", "place"),
    "correct": ("add where a thing belongs, whatever the examples say", "user", "thing", "place"),
    "forget": ("remove a fact, or where a thing belongs", "user", "text"),
    "delete": ("remove a whole profile", "user"),
}


def add_user_options(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--user", default="", metavar="NAME", help="whose stored profile applies, not the scene's"
    )
    command.add_argument(
        "--answer",
        action="append",
        default=[],
        metavar="TEXT",
        help="to the robot's next question; give it once for each",
    )


def add_profile_command(commands: Any) -> None:
    profile = commands.add_parser("profile", help="list, edit or delete users' preferences")
    steps = profile.add_subparsers(dest="step", required=True, metavar="STEP")
    for name, (summary, *arguments) in _STEPS.items():
        step = steps.add_parser(name, help=summary, description=summary)
        for argument in arguments:
            step.add_argument(argument, metavar=argument.upper())
        step.add_argument("--json", action="store_true", help="print one JSON object")


def answerer(options: argparse.Namespace) -> Callable[[str], str]:
    """Gives the next ``--answer``, or else asks at the terminal. Empty if there is nobody."""
    given = list(options.answer)

    def answer(_: str) -> str:
        if given or options.json or not sys.stdin.isatty():
            return given.pop(0) if given else ""
        print("Answer: ", end="", flush=True)
        return sys.stdin.readline().strip()

    return answer
