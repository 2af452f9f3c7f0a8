"""Parses the command line. Each command's module is imported only when that command runs."""

import argparse
import contextlib
import importlib
import io
import json
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NoReturn, TextIO

_EXTRAS = {
    "mujoco": "MuJoCo: pip install '.[sim]' in Ensue's checkout",
    "PIL": "Pillow: pip install '.[sim]' in Ensue's checkout",
    "joblib": "joblib: pip install '.[sim]' in Ensue's checkout",
    "distributed": "Dask: pip install '.[cluster]' in Ensue's checkout",
    "ray": "Ray: pip install ray",
    **dict.fromkeys(("rclpy", "ensue_ros"), "ROS 2 and Gazebo: use ./run, or else --sim mujoco"),
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}\n")


def _whole(least: int, most: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not (text.strip().isdecimal() and least <= int(text) <= most):
            raise argparse.ArgumentTypeError(
                f"expected a whole number from {least} to {most}, not {text!r}"
            )
        return int(text)

    return read


def parser() -> argparse.ArgumentParser:
    root = _Parser(prog="ensue", description="A task executive for ROS 2 mobile manipulators.")
    commands = root.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary)
        added.add_argument(
            "--seed",
            type=_whole(0, 2**32),
            default=0,
            metavar="N",
            help="draws the objects' poses (default 0)",
        )
        added.add_argument("--json", action="store_true", help="print one JSON object")
        return added

    run = command("run", "run a scene in simulation, and have it judged")
    plan = command("plan", "show the goal and the plan for what is visible, and move nothing")
    bench = command("bench", "run a benchmark")
    for each in (run, plan):
        each.add_argument(
            "scene", metavar="SCENE", help="a scene file, or a built-in name such as K1"
        )
        each.add_argument("--request", metavar="TEXT", help="in place of the scene's own")
    for each in (run, bench):
        each.add_argument(
            "--sim",
            choices=("mujoco", "gazebo"),
            default="mujoco",
            help="one process (default), or the ROS graph",
        )
        each.add_argument(
            "--segmenter",
            default="labels",
            metavar="NAME",
            help="what finds objects in images (default labels)",
        )
        each.add_argument(
            "--without",
            choices=("discovery", "verification", "fallback"),
            help="turn one mechanism off, in MuJoCo",
        )
        each.add_argument(
            "--output",
            type=Path,
            default=Path("runs"),
            metavar="FOLDER",
            help="for logs, animations and results (default runs)",
        )
    run.add_argument("--gui", action="store_true", help="open Gazebo's window")
    run.add_argument("--animation", action="store_true", help="write a GIF of the run")
    bench.add_argument("suite", choices=("tamp",), metavar="SUITE", help="tamp")
    bench.add_argument(
        "--trials",
        type=_whole(1, 10_000),
        default=10,
        metavar="N",
        help="seeds for each scene (default 10)",
    )
    bench.add_argument(
        "--jobs",
        type=_whole(1, 1024),
        metavar="N",
        help="trials at a time (default: one for each core; one in Gazebo)",
    )
    bench.add_argument(
        "--scenes",
        nargs="+",
        metavar="SCENE",
        help="in place of the suite's own; also such as random-kitchen",
    )
    bench.add_argument(
        "--backend",
        choices=("loky", "dask", "ray"),
        default="loky",
        help="joblib's (default loky: local processes)",
    )
    bench.add_argument("--cluster", metavar="ADDRESS", help="a running Dask or Ray cluster")
    return root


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
        except ModuleNotFoundError as error:
            if error.name not in _EXTRAS:
                raise
            print(f"ensue: this needs {_EXTRAS[error.name]}", file=sys.stderr)
            return 2
        except KeyboardInterrupt:
            print("\nensue: interrupted", file=sys.stderr)
            return 130
        if stdout:
            print(json.dumps(report), file=stdout)
    return 0 if succeeded else 1


if __name__ == "__main__":
    sys.exit(main())
