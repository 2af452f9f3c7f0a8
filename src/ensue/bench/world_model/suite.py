"""``ensue bench world-model``, and the episodes of ``ensue world-model collect``."""

import gc
import os
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import joblib
import numpy as np

from ensue.bench.statistics import LEAST_FAILURES, Figure, mean, ratio, share
from ensue.bench.world_model import (
    attempts,
    cloth_trials,
    cloths,
    collection,
    interventions,
    scores,
)
from ensue.bench.world_model.attempts import Comparison
from ensue.bench.world_model.clutter import SHIFTED, USUAL, Clutter
from ensue.bench.world_model.dense import Dense, baseline_name
from ensue.bench.world_model.rig import Rig
from ensue.motion.grasps import tool_pose
from ensue.tools import ranking
from ensue.world_model import contrasts, experience, transition
from ensue.world_model.dragging import DRAG
from ensue.world_model.handling import PICK, PLACE
from ensue.world_model.library import WorldModel, weights_path
from ensue.world_model.schema import SUCCESS
from ensue.world_model.tabletop import Hold

TRAINING = 1_000_000
"""Added to the seeds of ``collect``, to keep them apart from those of the benchmark."""
EPISODES, TRIALS = 150, 80
_CANDIDATES, _QUERIES = 64, 300
_HANDLING = (PICK, PLACE)

COLLECTORS: dict[str, Callable[[int, Path], None]] = {
    "clutter": collection.collect,
    "interventions": interventions.collect,
    "cloth": cloths.collect,
}
"""Each writes the episode of a seed to a folder, unless it is there already."""


def _worked[T](work: Callable[..., T], *arguments: Any) -> T:
    os.environ.setdefault("LP_NUM_THREADS", "0")
    gc.collect()  # A worker would otherwise keep several episodes' models in memory.
    return work(*arguments)


@dataclass(frozen=True)
class Options:
    seed: int
    trials: int
    """The tables of cluttered placement. The other parts take a share of that."""
    jobs: int
    progress: Callable[[str, int], Any]
    """Gives a context whose value advances a bar."""

    def each[T](self, name: str, work: Callable[..., T], count: int, *more: Any) -> Iterator[T]:
        """For so many seeds, in their order, and in parallel."""
        calls = (joblib.delayed(_worked)(work, self.seed + n, *more) for n in range(max(count, 1)))
        with self.progress(name, max(count, 1)) as advance:
            for result in joblib.Parallel(self.jobs, return_as="generator")(calls):
                advance()
                yield result


@dataclass(frozen=True)
class Part:
    figures: dict[str, Figure]
    compared: Sequence[Comparison] = ()
    """These are pooled over the parts, for ``failed_attempt_ratio``."""
    failures: dict[str, list[str]] = field(default_factory=dict)


def _prediction(options: Options) -> Part:
    model, figures = WorldModel(), dict[str, Figure]()
    for name, conditions in (("usual", USUAL), ("shifted", SHIFTED)):
        episodes = list(options.each(name, collection.episode, options.trials // 6, conditions))
        errors, chances = defaultdict(list), []
        for schema, tried in zip(_HANDLING, zip(*episodes, strict=True), strict=True):
            table, own = experience.tabulate(schema, tried), model.model(schema.action)
            path = weights_path(model.folders[schema.action], baseline_name(schema))
            dense = transition.load(path, schema, Dense.like(schema))
            for who, each in (("model", own), ("dense", dense), ("unchanged", None)):
                errors[who].append(scores.errors(schema, each, table))
            errors["episode"].append(table.episode.astype(float))
            answer = own.evaluate(table.own, table.others, table.present)
            chances.append(np.column_stack([answer.chance, table.success, answer.familiar]))
        mine, dense_errors, still, episode = map(np.concatenate, errors.values())
        chance, success, familiar = np.vstack(chances).T
        figures |= {
            f"error_{name}": scores.ratio(mine, np.ones_like(mine), episode),
            f"error_ratio_{name}": scores.ratio(mine, dense_errors, episode),
            f"error_ratio_{name}_to_unchanged": scores.ratio(mine, still, episode),
            f"calibration_error_{name}": scores.calibration(
                chance[familiar > 0], success[familiar > 0]
            ),
            f"abstained_{name}": share((familiar == 0).tolist()),
        }
    return Part(figures)


def _graph(options: Options) -> Part:
    tables = list(options.each("interventions", interventions.episode, options.trials // 4))
    true, model = set(), WorldModel()
    for schema in _HANDLING:
        found = contrasts.edges(schema, (e for t in tables for e in t[schema.action]), enough=1)
        true |= {(schema.action, *edge) for edge, there in found.items() if there}
    learned = {(e.action, *edge) for e in _HANDLING for edge in model.model(e.action).graph}
    learned = {edge for edge in learned if edge[2] != SUCCESS}
    complete = {
        (s.action, cause, e.name) for s in _HANDLING for cause in s.causes for e in s.effects
    }
    wrong = {"a true edge is missing": true - learned, "an edge is not true": learned - true}
    return Part(
        {
            "edge_f1": scores.f1(learned, true),
            "edge_precision": share([each in true for each in learned]),
            "edge_recall": share([each in learned for each in true]),
            "edge_f1_complete_graph": scores.f1(complete, true),
        },
        failures={
            why: sorted("{}: {} > {}".format(*each) for each in edges)
            for why, edges in wrong.items()
            if edges
        },
    )


def _failures(compared: Sequence[Comparison], task: str = "") -> dict[str, list[str]]:
    failures = defaultdict(list)
    for each in compared:
        for who, attempt in (("geometry", each.geometric), ("the model", each.foreseen)):
            if attempt.failure:
                failures[f"{task}with {who}: {attempt.failure}"].append(each.case)
    return dict(sorted(failures.items()))


def _placement(options: Options) -> Part:
    tables = options.each("placement", attempts.compare, options.trials)
    compared = [each for table in tables for each in table]
    foreseen = [each.foreseen for each in compared if each.foreseen.chance is not None]
    chance, success = np.reshape([(e.chance, not e.failure) for e in foreseen], (-1, 2)).T
    figures = {
        "placement_attempts": Figure(len(compared)),
        "placement_failures_geometric": Figure(sum(bool(e.geometric.failure) for e in compared)),
        "placement_failures": Figure(sum(bool(each.foreseen.failure) for each in compared)),
        "placement_doubted": share([each.foreseen.doubted for each in compared]),
        "calibration_error": scores.calibration(chance, success),
    }
    return Part(figures, compared, _failures(compared))


def _cloth(options: Options) -> Part:
    compared = list(options.each("cloth", cloth_trials.compare, options.trials))
    figures = {
        "cloth_attempts": Figure(len(compared)),
        "cloth_failures_geometric": Figure(sum(bool(e.geometric.failure) for e in compared)),
        "cloth_failures": Figure(sum(bool(each.foreseen.failure) for each in compared)),
        "cloth_failed_attempt_ratio": failed_attempt_ratio(compared),
    }
    return Part(figures, compared, _failures(compared, "cloth, "))


def _action_head(options: Options) -> Part:
    figures: dict[str, Figure] = {}
    for name, any_cloth in (("action_head", False), ("action_head_any_cloth", True)):
        runs = options.each(name, cloth_trials.by_head, options.trials // 3, any_cloth)
        done, at_once = zip(*runs, strict=True)
        figures |= {f"{name}_success": share(done), f"{name}_at_once": share(at_once)}
    return Part(figures)


def _images(options: Options) -> Part:
    """And the calibration of the cloth's chances, on the same pulls."""
    from ensue.bench.world_model import images

    library = WorldModel()
    episodes = list(options.each("images", cloths.episode, options.trials // 2))
    table = experience.tabulate(DRAG, (tried for tried, _ in episodes))
    answer = library.model(DRAG.action).evaluate(table.own, table.others, table.present)
    known = answer.familiar
    figures = {
        "calibration_error_cloth": scores.calibration(
            answer.chance[known], table.success[known].astype(float)
        )
    }
    errors = images.errors(episodes, library)
    own, direct = errors["image_error"], errors["image_error_direct"]
    figures["image_error_ratio_to_direct"] = ratio(own, direct)
    return Part(figures | {name: mean(each) for name, each in errors.items()})


def _speed(options: Options) -> Part:
    """Of this thread's processor time, from shapes and poses to the prediction."""
    model, times = WorldModel(), []
    with Rig.at(Clutter(options.seed)) as rig:
        state, rng = ranking.tabletop(rig.arm), rig.table.rng
    for thing in rng.integers(len(state.objects), size=_QUERIES):
        angles, centre = rng.uniform(0.8, 1.6, (_CANDIDATES, 2)), state.objects[thing].centre
        holds = [Hold(int(thing), tool_pose(centre, *each), 0.06) for each in angles]
        began = time.thread_time()
        model.predict(PICK.query(state, holds))
        times.append(time.thread_time() - began)
    return Part({"query_p95_ms": Figure(1000 * float(np.percentile(times, 95)))})


PARTS: dict[str, Callable[[Options], Part]] = {
    "prediction": _prediction,
    "graph": _graph,
    "placement": _placement,
    "cloth": _cloth,
    "action-head": _action_head,
    "images": _images,
    "speed": _speed,
}


def failed_attempt_ratio(compared: Sequence[Comparison]) -> Figure:
    """None, if the baseline has too few failures for a ratio to mean anything."""
    rows = [(bool(each.foreseen.failure), bool(each.geometric.failure)) for each in compared]
    if sum(geometric for _, geometric in rows) < LEAST_FAILURES:
        return Figure(None)
    return ratio(*zip(*rows, strict=True))


def run(options: Options, names: Sequence[str]) -> Part:
    parts = [PARTS[name](options) for name in names]
    compared = [each for part in parts for each in part.compared]
    figures = {name: each for part in parts for name, each in part.figures.items()}
    figures |= {"failed_attempt_ratio": failed_attempt_ratio(compared)} if compared else {}
    return Part(figures, compared, {k: v for part in parts for k, v in part.failures.items()})
