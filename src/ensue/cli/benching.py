"""What the benchmarks' commands share: a batch that resumes, and figures as a table or as JSON."""

import argparse
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from rich import box
from rich.table import Table

from ensue.bench.batch import Ledger, Row, run_all, run_one
from ensue.bench.statistics import Figure
from ensue.bench.trial import Trial
from ensue.cli.common import Report, console, progress, say
from ensue.model.files import InputError


def percent(figure: Figure, interval: bool = True) -> str:
    if figure.value is None or figure.interval is None:
        return "-"
    low, high = figure.interval
    return f"{round(100 * figure.value, 1):g}" + (
        f" ({100 * low:.0f}-{100 * high:.0f})" if interval else ""
    )


def run_batch(
    options: argparse.Namespace, trials: Sequence[Trial], run: Callable[[Any, str], Row] = run_one
) -> tuple[list[Row], Path]:
    ledger = Ledger(options.output, options.suite, trials, options.sim)
    if ledger.rows:
        say(f"Resuming {ledger.path}, which has {len(ledger.rows)} of {len(trials)} trials.")
    jobs = options.jobs or (1 if options.sim == "gazebo" else len(os.sched_getaffinity(0)))
    remaining = list(filter(ledger.lacks, trials))
    with progress(options.suite, len(trials), len(ledger.rows)) as advance:
        for row in run_all(remaining, options.sim, jobs, options.backend, options.cluster, run):
            ledger.add(row)
            advance()
    order = [trial.as_json() for trial in trials]
    return sorted(ledger.rows, key=lambda row: order.index(row["trial"])), ledger.close()


def compact_table(caption: str, *headings: str) -> Table:
    """For one that has many columns."""
    return Table(
        *headings, caption=caption, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True
    )


def show(figures: dict[str, Figure]) -> None:
    table = Table("Figure", "Value", "95% interval", box=box.SIMPLE_HEAD, pad_edge=False)
    for name, each in figures.items():
        interval = "{:.3g} to {:.3g}".format(*each.interval) if each.interval else ""
        table.add_row(name, "-" if each.value is None else f"{each.value:.4g}", interval)
    console.print(table)


def reported(
    figures: dict[str, Figure], failures: dict[str, list[str]], path: Path | None
) -> Report:
    for cause, failed in failures.items():
        say(f"{len(failed):4} failed: {cause}: {', '.join(failed[:8])}{' ...' * (len(failed) > 8)}")
    if path:
        say(f"Every trial is in {path}")
    return {
        "figures": {name: figure.value for name, figure in figures.items()},
        "intervals": {name: figure.interval for name, figure in figures.items() if figure.interval},
        "failures": failures,
        "results": path and str(path),
    }


def local_jobs(options: argparse.Namespace) -> int:
    if options.sim != "mujoco" or options.backend != "loky":
        raise InputError(f"the {options.suite} suite runs in MuJoCo, on this machine")
    return options.jobs or len(os.sched_getaffinity(0))
