"""``ensue bench speed``. Every time is processor time, that of other processes included."""

import subprocess
import sys
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from ensue.bench.speed import arm, planning, rrt_connect
from ensue.bench.speed.clock import timed
from ensue.bench.speed.recorded import Problems, record
from ensue.bench.speed.storeroom import Storeroom
from ensue.bench.statistics import Figure, mean, ratio
from ensue.model.robot import Robot, load_robot
from ensue.perception.estimator import Estimator
from ensue.state.belief import Belief, Body, Observation

TRIALS = 10
SCENES = ("random-kitchen", "random-grill")
PARTS = 6
"""The steps of a run, besides one for each scene and seed."""
_COUNTS = (10, 30, 100)
_FRAMES = 9
_LARGE = 30
_EVERY = 5
"""Of so many moves of a task, one is made into a blocked one."""


def _update(estimator: Estimator, body: Body, observation: Observation) -> Belief:
    estimator.feel(body, squeezing=False)
    estimator.see(observation)
    return estimator.belief()


def state_update(robot: Robot, seeds: Sequence[int]) -> dict[str, Figure]:
    """From a frame's detections to the new belief, with every object in view."""
    ms: dict[int, list[float]] = {count: [] for count in _COUNTS}
    for seed in seeds:
        for count in _COUNTS:
            room = Storeroom(count, 2, seed)
            estimator = room.watched(robot)
            frames = [room.frame(robot, 4.0 + 0.2 * n) for n in range(_FRAMES)]
            seconds = [timed(partial(_update, estimator, *frame))[1] for frame in frames]
            ms[count].append(1e3 * float(np.median(seconds)))
    figures = {f"update_{count}_ms": mean(each) for count, each in ms.items()}
    return figures | {"update_growth": ratio(ms[_COUNTS[-1]], ms[_COUNTS[0]])}


def start_up(times: int) -> dict[str, Figure]:
    command = [sys.executable, "-m", "ensue.cli.main", "--help"]
    show = partial(subprocess.run, command, check=True, capture_output=True)
    return {"help_s": mean([timed(show)[1] for _ in range(times)])}


def measure(seed: int, trials: int, advance: Callable[[], None]) -> dict[str, Figure]:
    robot, seeds, problems = load_robot("mobile_panda"), range(seed, seed + trials), Problems()
    rrt_connect.seed(seed)
    for each in seeds:
        for scene in SCENES:
            record(scene, each, robot, problems)
            advance()
    large = [Storeroom(_LARGE, 2, each).errand(robot) for each in seeds[:3]]
    hard = list(arm.blocked(robot, problems.moves[::_EVERY], seed))
    figures: dict[str, Figure] = {}
    for part in (
        partial(planning.beside_downward, "replan", problems.replans),
        partial(planning.beside_downward, f"plan_{_LARGE}", large),
        partial(planning.many_objects, robot, seeds),
        partial(arm.beside_ompl, "arm", robot, problems.moves, seed),
        partial(arm.beside_ompl, "arm_blocked", robot, hard, seed),
        lambda: state_update(robot, seeds) | start_up(trials),
    ):
        figures |= part()
        advance()
    return figures
