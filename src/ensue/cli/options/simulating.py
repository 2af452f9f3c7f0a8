"""The options of ``ensue run``, ``ensue plan`` and ``ensue bench``."""

import argparse
from pathlib import Path

from ensue.cli.models import add_model_options
from ensue.cli.options import people
from ensue.cli.options.shared import SEED, Commands, add_command, whole

SUITES = (
    "tamp",
    "disturbance",
    "reaction",
    "endurance",
    "graph",
    "perception",
    "shapes",
    "preferences",
    "requests",
    "drinks",
    "speed",
    "world-model",
    "teach",
)


def add_commands(commands: Commands) -> None:
    def command(name: str, summary: str) -> argparse.ArgumentParser:
        added = add_command(commands, name, summary)
        added.add_argument(
            "--seed", type=SEED, default=0, metavar="N", help="draws the objects' poses (default 0)"
        )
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
            "--replans", type=whole(0, 1000), metavar="N", help="for each task (default 10)"
        )
        add_model_options(each, comparing=each is bench)
    run.add_argument("--gui", action="store_true", help="open Gazebo's window")
    run.add_argument("--bag", action="store_true", help="record a rosbag2 of a run in Gazebo")
    run.add_argument("--animation", action="store_true", help="write a GIF of the run")
    run.add_argument("--keep", action="store_true", help="put the run out of the quota's reach")
    _add_bench_options(bench)


def _add_bench_options(bench: argparse.ArgumentParser) -> None:
    bench.add_argument("--report", type=Path, metavar="FILE", help="write a page with plots")
    bench.add_argument("--parts", nargs="+", metavar="PART", help="of the world-model suite")
    bench.add_argument("suite", choices=SUITES, metavar="SUITE", help=", ".join(SUITES))
    # Not nargs="?", with which Jazzy's Python refuses an option between the suite and the file.
    bench.add_argument(
        "file",
        type=Path,
        metavar="[FILE]",
        help="of TidyBot's scenarios, of labelled requests, or of a real arm's paths",
    ).required = False
    bench.add_argument(
        "--trials",
        type=whole(1, 10_000),
        metavar="N",
        help="for each scene or case (default 10 for tamp; docs/benchmarks.md has the others)",
    )
    bench.add_argument(
        "--jobs",
        type=whole(1, 1024),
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
