"""The peer for arm planning: OMPL's RRT-Connect, in its default set-up."""

import time

import numpy as np
from ompl import base, geometric, util

from ensue.bench.speed.clock import timed
from ensue.motion.arm import Path
from ensue.motion.collisions import CollisionScene
from ensue.state.geometry import Array

_PATIENCE = 5.0
"""Seconds of processor time."""


def seed(number: int) -> None:
    """OMPL takes one seed for a whole process."""
    util.setLogLevel(util.LOG_NONE)
    util.RNG.setSeed(number % 2**31 + 1)


class _Motions(base.MotionValidator):
    """Ensue's own test of a straight move, so that both planners have the very same checker."""

    def __init__(self, information: base.SpaceInformation, scene: CollisionScene) -> None:
        super().__init__(information)
        self._scene, self._size = scene, len(scene.lower)

    def checkMotion(self, a: base.State, b: base.State) -> bool:
        return self._scene.is_clear([np.array(each[0 : self._size]) for each in (a, b)])


def solve(scene: CollisionScene, start: Array, goal: Array) -> tuple[Path | None, float, float]:
    """A simplified path, the seconds until the first path, and those with simplifying too."""
    size = len(start)
    space, bounds = base.RealVectorStateSpace(size), base.RealVectorBounds(size)
    for joint in range(size):
        bounds.setLow(joint, scene.lower[joint])
        bounds.setHigh(joint, scene.upper[joint])
    space.setBounds(bounds)
    setup = geometric.SimpleSetup(space)
    information = setup.getSpaceInformation()
    setup.setStateValidityChecker(lambda state: scene.is_free(np.array(state[0:size])))
    information.setMotionValidator(_Motions(information, scene))
    ends = space.allocState(), space.allocState()
    for state, joints in zip(ends, (start, goal), strict=True):
        state[0:size] = joints.tolist()
    setup.setStartAndGoalStates(*ends)
    setup.setPlanner(geometric.RRTConnect(information))
    setup.setup()
    deadline = time.process_time() + _PATIENCE
    is_late = base.PlannerTerminationCondition(lambda: time.process_time() > deadline)
    _, searching = timed(lambda: setup.solve(is_late))
    if not setup.haveExactSolutionPath():
        return None, searching, searching
    _, simplifying = timed(setup.simplifySolution)
    path = [np.array(state[0:size]) for state in setup.getSolutionPath().getStates()]
    return path, searching, searching + simplifying
