"""The options of ``ensue report``."""

import argparse
from pathlib import Path

from ensue.cli.options.shared import Commands, add_command


def add_commands(commands: Commands) -> None:
    summary = "write the page that explains a run, or a benchmark"
    report = add_command(commands, "report", summary)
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
