"""What the commands' options have in common."""

import argparse
import contextlib
from collections.abc import Callable
from typing import Any

type Commands = argparse._SubParsersAction[Any]


def add_command(commands: Commands, name: str, summary: str) -> argparse.ArgumentParser:
    added: argparse.ArgumentParser = commands.add_parser(name, help=summary, description=summary)
    added.add_argument("--json", action="store_true", help="print one JSON object")
    return added


def add_steps(command: argparse.ArgumentParser) -> Commands:
    return command.add_subparsers(dest="step", required=True, metavar="STEP")


def add_namespace(command: argparse.ArgumentParser) -> None:
    command.add_argument("--namespace", default="", help="the robot's ROS namespace")


def whole(least: int, most: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not (text.strip().isdecimal() and least <= int(text) <= most):
            raise argparse.ArgumentTypeError(
                f"expected a whole number from {least} to {most}, not {text!r}"
            )
        return int(text)

    return read


def between(least: float, most: float, what: str = "a number") -> Callable[[str], float]:
    def read(text: str) -> float:
        with contextlib.suppress(ValueError):
            if least <= float(text) <= most:
                return float(text)
        low, high = (f"{each:f}".rstrip("0").rstrip(".") for each in (least, most))
        raise argparse.ArgumentTypeError(f"expected {what} from {low} to {high}, not {text!r}")

    return read


SEED = whole(0, 2**32)
