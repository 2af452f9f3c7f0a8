"""The options that concern the user: who asks, their answers, and ``ensue profile``."""

import argparse

from ensue.cli.options.shared import Commands, add_command, add_steps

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


def add_commands(commands: Commands) -> None:
    profile = commands.add_parser("profile", help="list, edit or delete users' preferences")
    steps = add_steps(profile)
    for name, (summary, *arguments) in _STEPS.items():
        step = add_command(steps, name, summary)
        for argument in arguments:
            step.add_argument(argument, metavar=argument.upper())
