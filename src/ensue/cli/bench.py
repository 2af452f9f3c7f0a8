"""``ensue bench``: many trials, and a table of them."""

import argparse
import itertools
import json
from dataclasses import asdict, replace

from rich import box
from rich.table import Table

from ensue.bench import disturbance, tamp
from ensue.bench.batch import FORMAT, Row
from ensue.bench.random_scenes import LAYOUTS
from ensue.bench.trial import Trial
from ensue.cli.benching import local_jobs, percent, reported, run_batch, show
from ensue.cli.common import Outcome, Report, check_simulation, console, progress, run_folder, say
from ensue.cli.models import chosen_models
from ensue.llm.settings import CLASSICAL
from ensue.model.files import InputError, unknown
from ensue.sim.arrangement import arrange
from ensue.sim.optics import sensors_for
from ensue.sim.scene import load_scene
from ensue.state.task import TaskError


def _table(groups: dict[str, list[Row]], rows: list[Row]) -> Table:
    headings = ("Scene", "N", "TSR %", "PGC %", "INH %", "False", "Plan s", "Wall s")
    caption = "In brackets: 95% confidence intervals. False: false claims of success."
    table = Table(
        *headings, caption=caption, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True
    )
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
    table = Table(
        *headings, caption=caption, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True
    )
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


def _tamp(options: argparse.Namespace) -> Report:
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


def _disturbance(options: argparse.Namespace) -> Report:
    count = options.trials or disturbance.TRIALS
    trials = disturbance.trials(options.seed, count, options.segmenter, options.sim)
    rows, path = run_batch(
        options, [replace(each, sensors=options.sensors or "") for each in trials]
    )
    upset, _, calm = disturbance.groups(rows)
    show(figures := disturbance.figures(rows))
    return reported(figures, tamp.failures(upset + calm), path)


def _reaction(options: argparse.Namespace) -> Report:
    from ensue.bench import reaction

    rounds, folder = options.trials or reaction.TRIALS, run_folder(options, "reaction")
    with progress("reaction", rounds) as advance:
        samples = reaction.measure(options.seed, rounds, folder.resolve(), advance)
    show(figures := reaction.figures(samples))
    return reported(figures, {}, folder)


def _endurance(options: argparse.Namespace) -> Report:
    from ensue.bench import endurance

    count, folder = options.trials or endurance.TRIALS, run_folder(options, "endurance")
    with progress("endurance", 3 * count) as advance:
        ordeals = endurance.kills(count, options.seed, folder.resolve(), advance)
        marathon = endurance.marathon(2 * count, options.seed, folder.resolve(), advance)
    show(figures := endurance.figures(ordeals) | marathon)
    failed = {each.message: [each.scene, *each.kills] for each in ordeals if not each.finished}
    return reported(figures, failed, folder)


def _graph(options: argparse.Namespace) -> Report:
    from ensue.bench import resting

    count, folder = options.trials or resting.TRIALS, run_folder(options, "graph")
    with progress("graph", count) as advance:
        figures = resting.measure(options.seed, count, folder.resolve(), advance)
    show(figures)
    return reported(figures, {}, folder)


def _preferences(options: argparse.Namespace) -> Report:
    from ensue.bench import preferences

    placed = [preferences.place(each) for each in preferences.load(options.file)]
    show(figures := preferences.figures(placed))
    return reported(figures, preferences.failures(placed), None)


def _requests(options: argparse.Namespace) -> Report:
    from ensue.bench import requests

    scored = list(requests.score(options.file or requests.BUILT_IN, options.seed))
    show(figures := requests.figures(scored))
    missed = (each for each in scored if each.verdict != "right")
    return reported(figures, {f"{e.verdict}: {e.say}": [e.outcome] for e in missed}, None)


def _drinks(options: argparse.Namespace) -> Report:
    from ensue.bench import drinks

    count, jobs = options.trials or drinks.TRIALS, local_jobs(options)
    served = list(drinks.attempts(options.seed, count, options.segmenter, jobs))
    show(figures := drinks.figures(served))
    causes = {each.failure for each in served} - {""}
    failures = {cause: [f"seed {e.seed}" for e in served if e.failure == cause] for cause in causes}
    return reported(figures, failures, None)


def _perception(options: argparse.Namespace) -> Report:
    from ensue.bench import perception

    if options.sim != "mujoco" or options.backend != "loky":
        raise InputError("the perception suite runs in MuJoCo, on this machine")
    seeds = range(options.seed, options.seed + (options.trials or perception.TRIALS))
    sensors, done = sensors_for(options.segmenter, options.sensors or ""), []
    with progress("perception", len(seeds) * len(perception.SCENES)) as advance:
        for seed, name in itertools.product(seeds, perception.SCENES):
            done += list(perception.sittings(name, seed, options.segmenter, sensors))
            advance()
    show(figures := perception.figures(done))
    return reported(figures, {}, None)


def _shapes(options: argparse.Namespace) -> Report:
    from ensue.bench import shapes

    count, path = options.trials or shapes.TRIALS, run_folder(options, "shapes") / "picks.jsonl"
    done, failures, jobs = [], dict[str, list[str]](), local_jobs(options)
    with progress("shapes", count * len(shapes.names())) as advance, path.open("w") as file:
        for each in shapes.attempts(options.seed, count, options.segmenter, jobs):
            done.append(each)
            print(json.dumps({"format": FORMAT} | asdict(each)), file=file, flush=True)
            if each.failure:
                failures.setdefault(each.failure, []).append(f"{each.shape} {each.seed}")
            advance()
    show(figures := shapes.figures(done))
    return reported(figures, failures, path)


def _speed(options: argparse.Namespace) -> Report:
    from ensue.bench.speed import suite

    local_jobs(options)
    trials = options.trials or suite.TRIALS
    with progress("speed", trials * len(suite.SCENES) + suite.PARTS) as advance:
        figures = suite.measure(options.seed, trials, advance)
    show(figures)
    return reported(figures, {}, None)


def _world_model(options: argparse.Namespace) -> Report:
    from ensue.bench.world_model import suite

    names = list(dict.fromkeys(options.parts or suite.PARTS))
    for name in (name for name in names if name not in suite.PARTS):
        raise InputError(f"--parts: {unknown('part', name, suite.PARTS)}")
    count, jobs = options.trials or suite.TRIALS, local_jobs(options)
    outcome = suite.run(suite.Options(options.seed, count, jobs, progress), names)
    show(outcome.figures)
    return reported(outcome.figures, outcome.failures, None)


def _teach(options: argparse.Namespace) -> Report:
    from ensue.cli import bench_teach

    return bench_teach.measure(options)


_SUITES = {
    "tamp": _tamp,
    "disturbance": _disturbance,
    "reaction": _reaction,
    "endurance": _endurance,
    "graph": _graph,
    "perception": _perception,
    "shapes": _shapes,
    "preferences": _preferences,
    "requests": _requests,
    "drinks": _drinks,
    "speed": _speed,
    "world-model": _world_model,
    "teach": _teach,
}


def main(options: argparse.Namespace) -> Outcome:
    check_simulation(options)
    if options.cluster and options.backend == "loky":
        raise InputError("--cluster: also give --backend dask or --backend ray")
    is_optional = options.suite in ("requests", "teach")
    if not is_optional and (options.suite == "preferences") != bool(options.file):
        cause = "takes no FILE" if options.file else "needs a FILE of scenarios"
        raise InputError(f"the {options.suite} suite {cause}")
    for name in ("scenes", "without", "planner", "server", "replans"):
        suites = ("tamp", "teach") if name == "scenes" else ("tamp",)
        if getattr(options, name) is not None and options.suite not in suites:
            raise InputError(f"--{name}: the {options.suite} suite has fixed cases")
    if options.sensors and options.suite not in ("tamp", "disturbance", "perception", "teach"):
        raise InputError(f"--sensors: the {options.suite} suite has fixed ones")
    if options.report:
        from ensue.report import bench_page, pages

        pages.check_destination(options.report)
    try:
        outcome = _SUITES[options.suite](options)
    except TaskError as error:
        say(error.message, "red")
        return False, {"figures": {}, "failures": {error.message: [options.suite]}}
    if options.report:
        page = pages.save(bench_page.of_outcome(options.suite, outcome), options.report)
        say(f"Report: {page}")
    return True, outcome
