"""The problems that the planners are given in real tasks, noted down as the tasks run."""

from collections.abc import Collection, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field

import numpy as np

from ensue.bench.in_mujoco import Simulation
from ensue.bench.trial import Trial
from ensue.model.robot import Robot
from ensue.motion.arm import ArmPlanner, Path
from ensue.motion.collisions import Arrangement, CollisionScene
from ensue.planning.operators import State
from ensue.planning.planner import Plan, Planner
from ensue.planning.situation import Situation
from ensue.state.calls import ToolCall
from ensue.state.geometry import Array
from ensue.state.variables import Condition


@dataclass(frozen=True)
class Errand:
    """A problem for a task planner."""

    situation: Situation
    state: State
    goal: Sequence[Condition]


@dataclass(frozen=True)
class Move:
    """A problem for an arm planner."""

    among: Arrangement
    start: Array
    goal: Array


@dataclass
class Problems:
    replans: list[Errand] = field(default_factory=list)
    """Only those that follow a discovery."""
    moves: list[Move] = field(default_factory=list)


class _NotingArm(ArmPlanner):
    def __init__(self, robot: Robot, seed: int, moves: list[Move]) -> None:
        super().__init__(CollisionScene(robot), np.random.default_rng(seed))
        self._moves = moves

    def connect(self, start: Array, goal: Array, upright: bool) -> Path | None:
        self._moves.append(Move(self.scene.arranged, start, goal))
        return super().connect(start, goal, upright)


class _NotingPlanner(Planner):
    def __init__(self, planner: Planner, replans: list[Errand]) -> None:
        super().__init__(planner.engine, planner.executor)
        self._replans = replans
        self._known: set[str] | None = None

    def plan(
        self,
        situation: Situation,
        goal: Sequence[Condition],
        start: State | None = None,
        banned: Collection[ToolCall] = (),
        milestones: Sequence[Sequence[Condition]] = (),
    ) -> Future[Plan]:
        known, self._known = self._known, set(situation.belief.tracks)
        if known is not None and self._known - known:
            self._replans.append(Errand(situation, start or situation.state, goal))
        return super().plan(situation, goal, start, banned, milestones)


def record(scene: str, seed: int, robot: Robot, problems: Problems) -> None:
    """Run a scene's task in MuJoCo, and add its problems to those so far."""
    arm = _NotingArm(robot, seed, problems.moves)
    with Simulation(Trial(scene, seed), arm) as simulation:
        executive = simulation.agent.executive
        executive.planner = _NotingPlanner(executive.planner, problems.replans)
        simulation.run(simulation.scene.request)
