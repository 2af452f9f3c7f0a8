"""``ensue bench``: checks the options against the suite, runs it, and shows its figures."""

import argparse
import itertools
import json
from dataclasses import asdict, replace

from ensue.bench import disturbance, tamp
from ensue.bench.batch import FORMAT
from ensue.cli import bench_tamp
from ensue.cli.benching import local_jobs, reported, run_batch, show
from ensue.cli.common import Outcome, Report, check_simulation, progress, run_folder, say
from ensue.model.files import InputError, unknown
from ensue.sim.optics import sensors_for
from ensue.state.task import TaskError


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

    local_jobs(options)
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
    "tamp": bench_tamp.measure,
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
    if options.parts and options.suite != "world-model":
        raise InputError(f"--parts: the {options.suite} suite has none")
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
