"""Plays picks and places again and again from one moment, on what the robot saw at that moment.

The moves are the tools' own. Nothing is rendered meanwhile, and a pick starts just above its thing.
"""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from ensue.bench.in_mujoco import TICK
from ensue.bench.world_model import clutter
from ensue.bench.world_model.clutter import Clutter, Poses
from ensue.local.agent import Agent
from ensue.motion.arm import Path
from ensue.motion.surroundings import Load
from ensue.planning.engine import Engine
from ensue.state import geometry
from ensue.state.belief import Body, Track
from ensue.state.calls import ToolError
from ensue.state.geometry import Array, Pose
from ensue.state.intent import Intent
from ensue.tools import ranking
from ensue.tools.arm import Arm
from ensue.tools.mover import Setting
from ensue.tools.place import leave, lower, way_out
from ensue.tools.runner import Steps, finish
from ensue.world_model.handling import frame_of
from ensue.world_model.schema import Change
from ensue.world_model.tabletop import Hold

_FRAMES = 2
_SETTLING = 0.2


class _Unwatched:
    blocked, stops = False, 0

    def expect(self, intent: Intent) -> None:
        pass


@dataclass(frozen=True)
class Played:
    hold: Hold
    change: Change
    failure: str


def look(table: Clutter, agent: Agent, frames: int = _FRAMES) -> None:
    for _ in range(frames):
        table.world.advance(TICK)
        agent.step(table.world.now)
        agent.look(table.world.now)


def sighted(agent: Agent, name: str) -> Track | None:
    """A thing's track, if it is fit to be grasped. Each thing is a kind of its own."""
    tracks = (each for each in agent.belief.objects if each.kind == name)
    return next((each for each in tracks if each.whole and not each.lost), None)


class Rig:
    def __init__(self, table: Clutter, engine: Engine) -> None:
        self.table, self.world, self.agent = table, table.world, table.agent(engine)
        own = self.agent.arm
        self.arm = Arm(own.planner, own.senses.filed, self.world.controllers, _Unwatched())
        self.look()
        self._back = self.world.bookmark()
        self._start: Poses = {}
        self._grasped = np.eye(4)

    @classmethod
    @contextlib.contextmanager
    def at(cls, table: Clutter) -> Iterator[Self]:
        with contextlib.closing(table.world), contextlib.closing(Engine()) as engine:
            yield cls(table, engine)

    def look(self, joints: Array | None = None) -> None:
        """With the arm where it is, or for a moment in another posture."""
        if joints is not None:
            self.rewind()
            self.world.put_arm(joints, self.arm.robot.gripper.gap)
        look(self.table, self.agent, _FRAMES if joints is None else 1)
        self._base = self.agent.arm.senses.body.base
        self.arm.senses.belief = self.agent.belief
        self.arm.scene.clutter = self.agent.belief.clutter
        self._feel()

    def rewind(self) -> None:
        self._back()
        self.arm.mover.squeezing = False
        self._feel()

    def _feel(self) -> None:
        arm, now = self.arm, self.world.now
        joints, fingers = np.split(self.world.joints(), [len(arm.robot.joints)])
        arm.scene.base, gap = self._base, arm.robot.gripper.gap_at(fingers[0])
        body = Body(now, self._base, arm.scene.pose(joints), joints, gap, self.world.efforts())
        arm.senses.now, arm.senses.latest = now, body

    def _run(self, steps: Steps[None]) -> str:
        """Gives the fault, if any."""
        self._feel()
        try:
            for _ in steps:
                self.world.advance(TICK)
                self._feel()
        except ToolError as error:
            return str(error.outcome.code)
        return ""

    def unchecked(self, tcp: Pose, near: Array) -> Path | None:
        """The way out from any pose that the arm reaches, whatever it runs into."""
        planner, self.arm.scene.base = self.arm.planner, self._base
        joints = planner.solve(tcp, near)
        return None if joints is None else planner.trace(joints, way_out(tcp, None))

    def _played(
        self, track: Track, out: Path, gap: float, steps: Steps[None], placing: bool
    ) -> Played:
        tracks, name = ranking.present(self.arm.senses.belief), track.kind
        hold = Hold(tracks.index(track), self.arm.scene.pose(out[0]), gap)
        before, was = self.table.poses(), self.arm.senses.body.gap
        if placing:
            before[name] = hold.tcp @ geometry.invert(self._grasped) @ self._start[name]
        else:
            self._start, self._grasped = before, hold.tcp
        fault = self._run(steps)
        self.world.advance(_SETTLING * placing)
        after, others = self.table.poses(), [each.kind for each in tracks if each is not track]
        failure = clutter.failure(name, before, after, placing) or fault
        moved = self.arm.senses.body.gap - was
        change = clutter.change(name, others, before, after, frame_of(hold), moved, not failure)
        return Played(hold, change, failure)

    def pick(self, track: Track, out: Path, gap: float) -> Played:
        mover, belief = self.arm.mover, self.arm.senses.belief

        def steps() -> Steps[None]:
            yield from mover.ease(out[::-1], Setting(belief))
            yield from mover.squeeze()
            yield from mover.ease(out, Setting(belief))

        self.world.put_arm(out[-1], gap)
        self._feel()
        return self._played(track, out, gap, steps(), placing=False)

    def place(self, load: Load, paths: list[Path], out: Path, gap: float) -> Played:
        arm, carrying = self.arm, Setting(self.arm.senses.belief, load)

        def steps() -> Steps[None]:
            if paths:
                yield from arm.mover.travel(paths, carrying)
            yield from lower(arm, out[::-1], arm.scene.pose(out[0]), carrying)
            yield from finish(arm.mover.spread(gap), stop=False)
            yield from leave(arm, out, carrying)

        self._feel()
        return self._played(load.track, out, gap, steps(), placing=True)
