"""``ensue bench tamp``: whole tasks, by scene and by planner."""

import argparse
from dataclasses import replace

from rich.table import Table

from ensue.bench import tamp
from ensue.bench.batch import Row
from ensue.bench.random_scenes import LAYOUTS
from ensue.bench.trial import Trial
from ensue.cli.benching import compact_table, percent, reported, run_batch
from ensue.cli.common import Report, console, say
from ensue.cli.models import chosen_models
from ensue.llm.settings import CLASSICAL
from ensue.model.files import InputError
from ensue.sim.arrangement import arrange
from ensue.sim.scene import load_scene


def _table(groups: dict[str, list[Row]], rows: list[Row]) -> Table:
    headings = ("Scene", "N", "TSR %", "PGC %", "INH %", "False", "Plan s", "Wall s")
    caption = "In brackets: 95% confidence intervals. False: false claims of success."
    table = compact_table(caption, *headings)
    for name, group in (*groups.items(), ("all", rows)):
        each, total = tamp.figures(group), group is rows
        rates = [percent(each[key], total or key == "tsr") for key in ("tsr", "pgc", "inh")]
        times = [f"{each['planner_s'].value:.2f}", f"{each['trial_wall_s'].value:.1f}"]
        claims = str(each["false_claims"].value)
        table.add_row(
            name, str(len(group)), *rates, claims, *times, style="bold" if total else None
        )
    return table


def _comparison(groups: dict[str, list[Row]]) -> Table:
    headings = ("Planner", "N", "TSR %", "PGC %", "False", "Calls", "Disc.", "Fail.", "Plan s")
    caption = "For each trial: model calls, replans after a discovery and after a failure, time."
    table = compact_table(caption, *headings)
    for name, group in groups.items():
        each = tamp.figures(group)
        rates = percent(each["tsr"]), percent(each["pgc"], interval=False)
        means = ("model_calls", "discovery_replans", "failure_replans", "planner_s")
        claims = str(each["false_claims"].value)
        table.add_row(
            name, str(len(group)), *rates, claims, *(f"{each[key].value:.2f}" for key in means)
        )
    return table


def _trials(options: argparse.Namespace) -> list[Trial]:
    names = list(dict.fromkeys(options.scenes or tamp.SCENES))
    for name in (name for name in options.scenes or () if name not in LAYOUTS):
        scene = load_scene(name)
        if scene.expect is None:
            raise InputError(f"{name}: a benchmark's scene needs the key 'expect'")
        arrange(scene, options.seed, name)
    usual = Trial("", segmenter=options.segmenter, without=options.without, replans=options.replans)
    return [
        replace(usual, scene=name, seed=seed, model=model, sensors=options.sensors or "")
        for model in chosen_models(options)
        for seed in range(options.seed, options.seed + (options.trials or 10))
        for name in names
    ]


def _by_scene(rows: list[Row]) -> Report:
    groups = tamp.by_scene(rows)
    console.print(_table(groups, rows))
    scenes = {
        scene: {name: figure.value for name, figure in tamp.figures(group).items()}
        for scene, group in groups.items()
    }
    report = reported(tamp.figures(rows), tamp.failures(rows), None)
    del report["results"]
    return report | {"scenes": scenes, "trials": len(rows)}


def measure(options: argparse.Namespace) -> Report:
    rows, path = run_batch(options, trials := _trials(options))
    groups: dict[str, list[Row]] = {}
    for trial, row in zip(trials, rows, strict=True):
        groups.setdefault(str(trial.model or CLASSICAL), []).append(row)
    reports = {}
    for name, group in groups.items():
        say(f"Planner: {name}", "bold")
        reports[name] = _by_scene(group)
    if options.planner:
        console.print(_comparison(groups))
    say(f"Every trial is in {path}")
    return next(iter(reports.values())) | {"planners": reports, "results": str(path)}
