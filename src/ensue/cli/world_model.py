"""``ensue world-model``: collect experience, train on it, and show what was learned."""

import argparse
import hashlib
import os
import shlex
from dataclasses import replace
from pathlib import Path
from typing import Any

from ensue.cli.common import Outcome, progress, say
from ensue.model.files import InputError, unknown
from ensue.world_model import contrasts, experience
from ensue.world_model.dragging import DRAG
from ensue.world_model.library import SCHEMAS, VARIABLE, WorldModel, weights_path
from ensue.world_model.schema import Schema


def _from_journals(journals: list[Path], folder: Path) -> None:
    from ensue.executive.lessons import lessons

    for journal in journals:
        count = 0
        for task, actions in lessons(journal).items():
            episode = f"task{hashlib.sha256(task.encode()).hexdigest()[:12]}"
            for action, tried in actions.items():
                experience.write(folder, SCHEMAS[action], episode, tried)
                count += len(tried)
        say(f"{journal}: {count} picks and places")


def _simulate(options: argparse.Namespace) -> None:
    from ensue.bench.world_model import suite

    for name in options.tasks or ():
        if name not in suite.COLLECTORS:
            raise InputError(f"--tasks: {unknown('task', name, suite.COLLECTORS)}")
    jobs, count = options.jobs or len(os.sched_getaffinity(0)), options.episodes or suite.EPISODES
    batch = suite.Options(suite.TRAINING + options.seed, count, jobs, progress)
    for name in options.tasks or suite.COLLECTORS:
        list(batch.each(name, suite.COLLECTORS[name], count, options.data))


def _collect(options: argparse.Namespace) -> Outcome:
    if options.journals and (options.episodes or options.tasks):
        raise InputError("--journals: nothing is simulated then, so give no --episodes or --tasks")
    experience.make_folder(options.data)
    if options.journals:
        _from_journals(options.journals, options.data)
    else:
        _simulate(options)
    counts = {
        name: len(experience.files_in([options.data], each)) for name, each in SCHEMAS.items()
    }
    say(f"Episodes in {options.data}: " + ", ".join(f"{n} of {name}" for name, n in counts.items()))
    return True, {"data": str(options.data), "episodes": counts}


def _fit(options: argparse.Namespace, schema: Schema[Any, Any]) -> dict[str, Any]:
    from ensue.bench.world_model.dense import Dense, baseline_name
    from ensue.world_model import training
    from ensue.world_model.network import Network, Sparse

    table = experience.load([options.data], schema)
    settings = training.Settings(options.seed, options.epochs or training.Settings.epochs)
    price, decay = schema.price or settings.price, schema.decay or settings.decay
    settled = contrasts.edges(schema, contrasts.load(options.data, schema))
    settings = replace(settings, price=price, decay=decay, settled=settled)
    networks: dict[str, Network] = (
        {baseline_name(schema): Dense.like(schema)}
        if options.baseline and schema is not DRAG
        else {}
    )
    words = [
        "ensue",
        "world-model",
        "train",
        f"--seed={settings.seed}",
        f"--epochs={settings.epochs}",
    ]
    command = f"{shlex.join(words)}  # {len(set(table.episode))} episodes, {len(table)} rows"
    for name, network in (networks | {schema.action: Sparse()}).items():
        with progress(name, settings.epochs) as advance:
            shown = [0]

            def on_epoch(done: int, _: float, shown: list[int] = shown) -> None:
                advance(done - shown[0])
                shown[0] = done

            model = training.train(schema, table, settings, network, options.weights, on_epoch)
        replace(model, command=command).save(weights_path(options.weights, name))
    say(f"{schema.action}: {len(table)} rows, and {len(model.graph)} edges")
    return {"rows": len(table), "edges": sorted(model.graph)}


def _train(options: argparse.Namespace) -> Outcome:
    schemas = [each for each in SCHEMAS.values() if experience.files_in([options.data], each)]
    if not schemas:
        raise InputError(f"--data: {options.data} holds no experience: collect some first")
    experience.make_folder(options.weights)
    actions = {schema.action: _fit(options, schema) for schema in schemas}
    if DRAG in schemas:
        from ensue.cli import heads

        heads.train(options)
    say(f"To use them: export {VARIABLE}={shlex.quote(str(options.weights.resolve()))}")
    return True, {"weights": str(options.weights), "actions": actions}


def _show(options: argparse.Namespace) -> Outcome:
    from ensue.cli import heads
    from ensue.report.causes import draw_causes

    given = heads.by_hand(options.set)
    library, actions = WorldModel(options.weights), {}
    if error := next(iter(library.refused.values()), None):
        raise error
    for action, model in library.models.items():
        schema, graph, path = model.schema, model.graph, options.output / f"{action}.svg"
        experience.write_whole(
            path, draw_causes(action, schema.causes, schema.outputs, graph).encode()
        )
        say(f"{action}, from {model.command}", "bold")
        for output in schema.outputs:
            causes = [cause for cause in schema.causes if (cause, output) in graph]
            say(f"  {output:<12} <- {', '.join(causes) or 'nothing'}")
        say(f"  Drawn in {path}")
        actions[action] = {"edges": sorted(graph), "command": model.command, "drawing": str(path)}
    say(f"Predicted beside actual frames: {(frames := heads.show(options, library, given))}")
    return True, {"actions": actions, "frames": str(frames)}


def main(options: argparse.Namespace) -> Outcome:
    return {"collect": _collect, "train": _train, "show": _show}[options.step](options)
