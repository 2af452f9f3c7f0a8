"""Parses the command line. Each command's module is imported only when that command runs."""

import argparse
import contextlib
import importlib
import io
import json
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NoReturn, TextIO

from ensue.cli.options import (
    modelling,
    operating,
    people,
    recording,
    reporting,
    seeing,
    setting_up,
    simulating,
    teaching,
)
from ensue.cli.options.shared import add_command

_MODULES = {
    "sim": ("joblib", "matplotlib", "mujoco"),
    "cluster": ("distributed",),
    "vision": ("av", "pyarrow", "rosbags", "torch", "torchvision", "transformers"),
    "llm": ("jsonschema", "openai"),
    "peers": ("ompl", "unified_planning", "up_fast_downward"),
}
"""What each extra in ``setup.py`` lets Ensue import."""
_EXTRAS = {
    **{
        module: f"the {extra} extra: pip install 'ensue[{extra}]'"
        for extra, modules in _MODULES.items()
        for module in modules
    },
    "ray": "Ray: pip install ray",
    **dict.fromkeys(
        ("rclpy", "ensue_ros", "std_srvs", "diagnostic_msgs"),
        "ROS 2 and Gazebo: use ./run, or else --sim mujoco",
    ),
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}\n")


def parser() -> argparse.ArgumentParser:
    root = _Parser(prog="ensue", description="A task executive for ROS 2 mobile manipulators.")
    commands = root.add_subparsers(dest="command", required=True, metavar="COMMAND")

    for group in (
        simulating,
        reporting,
        operating,
        setting_up,
        seeing,
        recording,
        people,
        modelling,
        teaching,
    ):
        group.add_commands(commands)
    schemas = add_command(commands, "schemas", "write the files' JSON Schemas, for editors")
    schemas.add_argument("folder", type=Path, metavar="FOLDER", help="made if it is not there")
    return root


def _lacking(error: ImportError) -> str | None:
    library, is_shared, _ = str(error).partition(": cannot open shared object file")
    if is_shared:
        return f"the system's {library}: docs/install.md lists the packages"
    return _EXTRAS.get(str(error.name)) if isinstance(error, ModuleNotFoundError) else None


@contextlib.contextmanager
def _reserved_stdout() -> Iterator[TextIO]:
    """Standard output for the JSON alone: whatever else prints, in any library, goes to stderr."""
    sys.stdout.flush()
    with os.fdopen(os.dup(1), "w") as real:
        os.dup2(2, 1)
        yield real


def main(argv: Sequence[str] | None = None) -> int:
    options = parser().parse_args(argv)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    from ensue.model.files import InputError
    from ensue.ros.graph import ONE_THREAD

    os.environ.update(ONE_THREAD)
    with _reserved_stdout() if options.json else contextlib.nullcontext() as stdout:
        try:
            succeeded, report = importlib.import_module(f"ensue.cli.{options.command}").main(
                options
            )
        except InputError as error:
            print(f"ensue: {error}", file=sys.stderr)
            return 2
        except ImportError as error:
            if not (needed := _lacking(error)):
                raise
            print(f"ensue: this needs {needed}", file=sys.stderr)
            return 2
        except KeyboardInterrupt:
            print("\nensue: interrupted", file=sys.stderr)
            return 130
        if stdout:
            print(json.dumps(report), file=stdout)
    return 0 if succeeded else 1


if __name__ == "__main__":
    sys.exit(main())
