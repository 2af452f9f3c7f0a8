"""``ensue bench``: many trials, and a table of them."""

import argparse
import os

from rich import box
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table

from ensue.bench import tamp
from ensue.bench.batch import Ledger, Row, run_all
from ensue.bench.random_scenes import LAYOUTS
from ensue.bench.trial import Trial
from ensue.cli.common import Outcome, check_simulation, console, say
from ensue.model.files import InputError
from ensue.sim.arrangement import arrange
from ensue.sim.scene import load_scene


def _percent(figure: tamp.Figure, interval: bool = True) -> str:
    if figure.value is None or figure.interval is None:
        return "-"
    low, high = figure.interval
    return f"{round(100 * figure.value, 1):g}" + (
        f" ({100 * low:.0f}-{100 * high:.0f})" if interval else ""
    )


def _table(groups: dict[str, list[Row]], rows: list[Row]) -> Table:
    headings = ("Scene", "N", "TSR %", "PGC %", "INH %", "False", "Plan s", "Wall s")
    caption = "In brackets: 95% confidence intervals. False: false claims of success."
    table = Table(
        *headings, caption=caption, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True
    )
    for name, group in (*groups.items(), ("all", rows)):
        each, total = tamp.figures(group), group is rows
        rates = [_percent(each[key], total or key == "tsr") for key in ("tsr", "pgc", "inh")]
        times = [f"{each['planner_s'].value:.2f}", f"{each['trial_wall_s'].value:.1f}"]
        claims = str(each["false_claims"].value)
        table.add_row(
            name, str(len(group)), *rates, claims, *times, style="bold" if total else None
        )
    return table


def _trials(options: argparse.Namespace) -> list[Trial]:
    names = list(dict.fromkeys(options.scenes or tamp.SCENES))
    for name in (name for name in options.scenes or () if name not in LAYOUTS):
        scene = load_scene(name)
        if scene.expect is None:
            raise InputError(f"{name}: a benchmark's scene needs the key 'expect'")
        arrange(scene, options.seed, name)
    return [
        Trial(name, seed, segmenter=options.segmenter, without=options.without)
        for seed in range(options.seed, options.seed + (options.trials or 10))
        for name in names
    ]


def main(options: argparse.Namespace) -> Outcome:
    check_simulation(options)
    if options.cluster and options.backend == "loky":
        raise InputError("--cluster: also give --backend dask or --backend ray")
    trials = _trials(options)
    ledger = Ledger(options.output, options.suite, trials, options.sim)
    if ledger.rows:
        say(f"Resuming {ledger.path}, which has {len(ledger.rows)} of {len(trials)} trials.")
    jobs = options.jobs or (1 if options.sim == "gazebo" else len(os.sched_getaffinity(0)))
    remaining = list(filter(ledger.lacks, trials))
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=Console(stderr=True)) as progress:
        bar = progress.add_task(options.suite, total=len(trials), completed=len(ledger.rows))
        for row in run_all(remaining, options.sim, jobs, options.backend, options.cluster):
            ledger.add(row)
            progress.advance(bar)
    rows = sorted(ledger.rows, key=lambda row: trials.index(Trial(**row["trial"])))
    groups, failures, overall = tamp.by_scene(rows), tamp.failures(rows), tamp.figures(rows)
    console.print(_table(groups, rows))
    for cause, failed in failures.items():
        say(f"{len(failed):4} failed: {cause}: {', '.join(failed[:8])}{' ...' * (len(failed) > 8)}")
    say(f"Every trial is in {(path := ledger.close())}")
    return True, {
        "figures": {name: figure.value for name, figure in overall.items()},
        "intervals": {name: figure.interval for name, figure in overall.items() if figure.interval},
        "scenes": {
            scene: {name: figure.value for name, figure in tamp.figures(group).items()}
            for scene, group in groups.items()
        },
        "failures": failures,
        "trials": len(rows),
        "results": str(path),
    }
