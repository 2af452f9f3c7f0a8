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
from typing import Any, NoReturn, TextIO

from ensue.cli import modelling, operating, people, recording, seeing, teaching
from ensue.cli.models import add_model_options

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
        people.add_user_options(each)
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
            "--sensors",
            choices=("ideal", "real"),
            help="real ones have noise, latency and varied colours (default real, but for labels)",
        )
        each.add_argument(
            "--without",
            choices=("discovery", "verification", "fallback", "world-model"),
            help="turn one mechanism off, in MuJoCo",
        )
        each.add_argument(
            "--output",
            type=Path,
            default=Path("runs"),
            metavar="FOLDER",
            help="for journals, logs, animations and results (default runs)",
        )
    for each in (run, plan, bench):
        each.add_argument(
            "--replans", type=_whole(0, 1000), metavar="N", help="for each task (default 10)"
        )
        add_model_options(each, comparing=each is bench)
    run.add_argument("--gui", action="store_true", help="open Gazebo's window")
    run.add_argument("--bag", action="store_true", help="record a rosbag2 of a run in Gazebo")
    run.add_argument("--animation", action="store_true", help="write a GIF of the run")
    run.add_argument("--keep", action="store_true", help="put the run out of the quota's reach")
    bench.add_argument("--report", type=Path, metavar="FILE", help="write a page with plots")
    suites: tuple[str, ...] = (
        "tamp",
        "disturbance",
        "reaction",
        "endurance",
        "graph",
        "perception",
        "shapes",
        "preferences",
    )
    suites += ("requests", "drinks", "speed")
    suites += ("world-model", "teach")
    bench.add_argument("--parts", nargs="+", metavar="PART", help="of the world-model suite")
    bench.add_argument("suite", choices=suites, metavar="SUITE", help=", ".join(suites))
    # Not nargs="?", with which Python 3.11 refuses an option between the suite and the file.
    bench.add_argument(
        "file",
        type=Path,
        metavar="[FILE]",
        help="of TidyBot's scenarios, of labelled requests, or of a real arm's paths",
    ).required = False
    bench.add_argument(
        "--trials",
        type=_whole(1, 10_000),
        metavar="N",
        help="for each scene or case (default 10 for tamp; docs/benchmarks.md has the others)",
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
    _add_report_command(commands)
    operating.add_commands(commands, _whole(0, 2**32))
    _add_live_commands(commands)
    seeing.add_commands(commands, _whole(1, 100))
    recording.add_command(commands, _whole)
    people.add_profile_command(commands)
    modelling.add_commands(commands, _whole)
    teaching.add_commands(commands)
    summary = "write the files' JSON Schemas, for editors"
    schemas = commands.add_parser("schemas", help=summary, description=summary)
    schemas.add_argument("folder", type=Path, metavar="FOLDER", help="made if it is not there")
    schemas.add_argument("--json", action="store_true", help="print one JSON object")
    return root


def _add_report_command(commands: "argparse._SubParsersAction[_Parser]") -> None:
    summary = "write the page that explains a run, or a benchmark"
    report = commands.add_parser("report", help=summary, description=summary)
    report.add_argument(
        "run",
        type=Path,
        nargs="?",
        metavar="RUN",
        help="a run's folder, a robot's memory folder or journal, or a benchmark's .jsonl "
        "(default: the latest run in ./runs)",
    )
    report.add_argument("--task", metavar="ID", help="which of a journal's (default: the latest)")
    report.add_argument("--list", action="store_true", help="list the latest tasks instead")
    report.add_argument("--output", type=Path, metavar="FILE", help="where to write the page")
    report.add_argument(
        "--keep",
        action=argparse.BooleanOptionalAction,
        help="put the run or the task out of the quota's reach, or back within it",
    )
    report.add_argument("--json", action="store_true", help="print one JSON object")


def _add_live_commands(commands: "argparse._SubParsersAction[_Parser]") -> None:
    """Those for setting a robot up."""

    def command(group: Any, name: str, summary: str, *needs: str) -> argparse.ArgumentParser:
        added = group.add_parser(name, help=summary, description=summary)
        for what in needs:
            if what == "namespace":
                added.add_argument("--namespace", default="", help="the robot's ROS namespace")
            else:
                added.add_argument(
                    f"--{what}", required=True, metavar="FILE", help=f"the {what} file"
                )
        added.add_argument("--json", action="store_true", help="print one JSON object")
        return added

    live = "robot", "site", "namespace"
    doctor = command(commands, "doctor", "check a live robot, without moving it", *live)
    doctor.add_argument("--arm-planner", choices=("moveit", "embedded"), default="moveit")
    doctor.add_argument("--segmenter", default="exemplar", metavar="NAME", help="as it is launched")
    doctor.add_argument("--navigator", choices=("nav2", "embedded"), default="nav2")
    tool = command(commands, "tool", "run one tool on a live robot", "namespace")
    tool.add_argument("name", metavar="TOOL", help="such as stow, pick or navigate")
    tool.add_argument("args", nargs="*", metavar="ARGUMENT", help="an id, a region, or NAME=VALUE")
    site = commands.add_parser("site", help="capture, preview, check or draw a site file")
    steps = site.add_subparsers(dest="step", required=True, metavar="STEP")
    command(steps, "capture", "add what the camera sees now to a site file", *live)
    command(steps, "preview", "show a site file in RViz, again each time it is saved", *live)
    command(steps, "check", "say whether the arm reaches each region", "robot", "site")
    drawn = command(steps, "map", "write an occupancy map for Nav2", "site")
    drawn.add_argument("output", type=Path, metavar="FILE", help="such as map.yaml")
    drawn.add_argument("--keep-out", action="store_true", help="the mask of the keep-out zones")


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
