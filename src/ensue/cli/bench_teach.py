"""``ensue bench teach``: teach each scene's task, try it, and set the scenes side by side."""

import argparse
from functools import partial
from pathlib import Path

from rich.table import Table

from ensue.bench import tamp
from ensue.bench.statistics import Figure
from ensue.bench.teach import course, recorded, suite, trials
from ensue.cli.benching import compact_table, local_jobs, percent, reported, run_batch, show
from ensue.cli.common import Report, console, progress, run_folder, say


def _table(columns: dict[str, dict[str, Figure]], total: dict[str, Figure]) -> Table:
    caption = "Rates and F1 in per cent. In brackets: 95% confidence intervals."
    table = compact_table(caption)
    for heading in ("Figure", *(Path(name).stem for name in columns), "all"):
        table.add_column(heading, no_wrap=heading in ("Figure", "all"))
    for name in total:
        cells = [
            percent(each[name], interval=each is total)
            if name.endswith(("_rate", "_f1")) or (value := each[name].value) is None
            else f"{round(value, 3 if value < 1 else 1):g}"
            for each in (*columns.values(), total)
        ]
        table.add_row(name, *cells)
    return table


def measure(options: argparse.Namespace) -> Report:
    local_jobs(options)
    scenes = {name: suite.checked(name, options.seed) for name in options.scenes or suite.SCENES}
    paths = recorded.load(options.file) if options.file else []
    seeds = range(options.seed, options.seed + (options.trials or suite.TRIALS))
    folder, seeing = run_folder(options, "teach"), (options.segmenter, options.sensors or "")
    courses = {}
    with progress("teaching", len(scenes)) as advance:
        for number, (name, scene) in enumerate(scenes.items(), 1):
            own = folder.resolve() / f"{number}-{Path(name).stem}"
            courses[name] = course.give(scene, options.seed, *seeing, own)
            advance()
    cases = [case for name in scenes for case in trials.cases(name, seeds, *seeing)]
    rows, path = run_batch(options, cases, partial(trials.run, courses))
    each = {name: suite.figures(own, [courses[name]]) for name, own in tamp.by_scene(rows).items()}
    console.print(_table(each, total := suite.figures(rows, courses.values())))
    if real := recorded.figures(paths):
        show(real)
    say(f"The taught tasks are in {folder}")
    report = reported(total | real, suite.failures(rows, courses), path)
    values = {name: {key: it.value for key, it in own.items()} for name, own in each.items()}
    return report | {"scenes": values, "tasks": str(folder)}
