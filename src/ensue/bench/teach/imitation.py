"""Runs a baseline in MuJoCo: one look, and then its moves, through the robot's own controllers."""

import time
from collections.abc import Callable, Iterator

import numpy as np

from ensue.bench.in_mujoco import TICK, Simulation
from ensue.bench.teach.imitators import Feel, Move, layout_of
from ensue.bench.trial import Record, Trial
from ensue.model.taught import TaughtTask
from ensue.motion.arm import ArmPlanner
from ensue.motion.collisions import CollisionScene
from ensue.motion.timing import Trajectory
from ensue.sim.gestures import PERIOD, pose_of, state_of
from ensue.state.calls import Job, ToolCall
from ensue.state.events import Event, Kind
from ensue.state.geometry import Array
from ensue.state.task import ErrorCode, Result

Imitator = Callable[[Array, Feel], Iterator[Move]]

_LOOKS = 3
_SETTLING = 0.5
_RELAXING = 0.1


class _Puppet:
    def __init__(self, simulation: Simulation) -> None:
        self._world, self._referee = simulation.world, simulation.referee
        self._robot, self._closed = simulation.scene.robot, False
        self._planner = ArmPlanner(CollisionScene(self._robot), np.random.default_rng(0))
        self._planner.scene.base = simulation.scene.start
        self._velocity = np.zeros(len(self._robot.joints))

    @property
    def _joints(self) -> Array:
        return self._world.joints()[: len(self._robot.joints)]

    def feel(self) -> Array:
        return state_of(self._planner.scene.pose(self._joints))

    def wait(self, seconds: float) -> None:
        for _ in range(round(seconds / TICK)):
            self._world.advance(TICK)
            self._referee.step(self._world.now)

    def _finish(self, job: Job) -> None:
        while job.poll() is None:
            self.wait(TICK)

    def move(self, states: Array, stop: bool) -> None:
        """A state that the arm cannot reach is passed over."""
        path = [self._joints]
        for state in states:
            relaxed = np.append(self._planner.facing(state[:3])[:-1], path[-1][-1])
            seed = path[-1] + _RELAXING * (relaxed - path[-1])
            joints = self._planner.solve(pose_of(state), seed)
            path.append(path[-1] if joints is None else joints)
        velocities = np.gradient(path, PERIOD, axis=0)
        velocities[0], velocities[-1] = self._velocity, velocities[-1] * (not stop)
        self._velocity, times = velocities[-1], np.arange(len(path), dtype=np.float64) * PERIOD
        job = self._world.controllers.follow(Trajectory(times, np.array(path), velocities), 0.0)
        self.wait(times[-1])
        if stop:
            self._finish(job)

    def change_grip(self) -> None:
        gripper, self._closed = self._robot.gripper, not self._closed
        position = gripper.shut if self._closed else gripper.wide
        self._finish(self._world.controllers.grip(position, gripper.force))
        if self._closed:  # This cues a slip, as the start of Ensue's drag does.
            now = self._world.now
            self._referee.hear(Event(now, Kind.STAGE_STARTED, "baseline", "", 1, ToolCall("drag")))


def run_trial(trial: Trial, task: TaughtTask, imitator: Imitator) -> Record:
    """A baseline checks nothing, so it claims nothing: only the judge's verdict counts."""
    began = time.perf_counter()
    with Simulation(trial) as simulation:
        puppet, agent, layout = _Puppet(simulation), simulation.agent, None
        for look in range(1, 2 * _LOOKS):
            puppet.wait(TICK)
            agent.look(simulation.world.now)
            layout = layout_of(task, agent.belief, simulation.scene.site)
            if layout is not None and (trial.segmenter == "labels" or look >= _LOOKS):
                break
        for states, changes in () if layout is None else imitator(layout, puppet.feel):
            if len(states):
                puppet.move(states, stop=changes)
            if changes:
                puppet.change_grip()
        puppet.wait(_SETTLING)
        result, truth = Result("", False, ErrorCode.NONE, ""), simulation.referee.verdict()
        return Record(result, truth, (), {}, simulation.world.now, time.perf_counter() - began)
