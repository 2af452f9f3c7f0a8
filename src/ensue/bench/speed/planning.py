"""Task planning: replans beside Fast Downward, and plans for a hundred objects."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np

from ensue.bench.speed import downward
from ensue.bench.speed.clock import timed
from ensue.bench.speed.recorded import Errand
from ensue.bench.speed.storeroom import Storeroom
from ensue.bench.statistics import Figure, mean, ratio, share
from ensue.model.robot import Robot
from ensue.planning.engine import Engine
from ensue.planning.graph import TaskGraph, analyse
from ensue.planning.operators import holds
from ensue.planning.planner import Plan, Planner
from ensue.planning.situation import Situation

MANY = 100
_SLACKS = (0, 2, 12)


def _plans(errands: Sequence[Errand]) -> list[tuple[Plan, float]]:
    """With the engine warm, as in a task, and each situation's operators still to be grounded."""
    with closing(Engine()) as engine, ThreadPoolExecutor(1) as executor:

        def plan(errand: Errand) -> tuple[Plan, float]:
            fresh = Situation(errand.situation.site, errand.situation.belief)
            planner = Planner(engine, executor)
            return timed(
                lambda: planner.plan(fresh, errand.goal, errand.state).result(), engine.pid
            )

        return list(map(plan, [*errands[:1], *errands]))[1:]


def beside_downward(name: str, errands: Sequence[Errand]) -> dict[str, Figure]:
    """Times and lengths are those of the problems that both solve."""
    ours, theirs = _plans(errands), [downward.solve(each) for each in errands]
    rows = []
    for errand, (plan, seconds), (stages, peer_s) in zip(errands, ours, theirs, strict=True):
        if stages is not None and not plan.unreachable:
            graph = analyse(errand.situation, stages, errand.goal, errand.state)
            assert isinstance(graph, TaskGraph), f"Fast Downward's plan is unsound: {graph}"
            rows.append((1e3 * seconds, 1e3 * peer_s, len(plan.stages), len(stages)))
    figures = {
        "problems": Figure(len(errands)),
        "solved": share([not plan.unreachable for plan, _ in ours]),
        "solved_downward": share([stages is not None for stages, _ in theirs]),
    }
    if rows:
        ms, peer_ms, length, peer_length = np.transpose(rows).tolist()
        figures |= {"ms": mean(ms), "ms_downward": mean(peer_ms)}
        figures |= {"speedup": ratio(peer_ms, ms), "length_ratio": ratio(length, peer_length)}
    return {f"{name}_{key}": figure for key, figure in figures.items()}


def many_objects(robot: Robot, seeds: Sequence[int]) -> dict[str, Figure]:
    """No plan is shorter than a pick and a place for each object that is astray."""
    errands = [Storeroom(MANY, slack, seed).errand(robot) for seed in seeds for slack in _SLACKS]
    plans, seconds = zip(*_plans(errands), strict=True)
    astray = (sum(c.name == "at" and not holds(c, e.state) for c in e.goal) for e in errands)
    return {
        f"plan_{MANY}_solved": share([not each.unreachable for each in plans]),
        f"plan_{MANY}_s": mean(seconds),
        f"plan_{MANY}_s_max": Figure(max(seconds)),
        f"plan_{MANY}_length_over_least": ratio(
            [len(each.stages) for each in plans], [2 * each for each in astray]
        ),
    }
