"""One taught stage laid over the present scene: its poses in the map frame."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from ensue.model.files import Vector
from ensue.model.repertoire import Repertoire
from ensue.model.taught import Amendment, Motion, Offset, TaughtTask, skill_name
from ensue.perception.marks import Gauge, mask
from ensue.state import geometry
from ensue.state.belief import Belief
from ensue.state.calls import Fault, ToolCall, ToolError
from ensue.state.geometry import Array, Pose
from ensue.tools.amendments import cut, from_parameters
from ensue.tools.arm import Arm
from ensue.tools.own_policies import Targets
from ensue.tools.policies import ClonedPolicy, Policy
from ensue.tools.runner import argument

RULE, POLICY, MODEL = "rule", "policy", "model"
"""The last is the world model's action head."""
_TOUCHING = 0.01


@dataclass(frozen=True)
class Lesson:
    name: str
    task: TaughtTask
    motion: Motion
    args: tuple[str, ...]
    amended: Amendment
    """The motion's own amendment, or the one that is being tried in its place."""
    policy: Policy | None
    """What does the part in contact, unless that goes by rule."""
    arm: Arm
    own_policy: Path | None = None
    """The folder of a LeRobot policy that does so instead."""
    targets: Targets | None = None
    """That policy, once it is loaded."""

    @classmethod
    def of(cls, repertoire: Repertoire, arm: Arm, call: ToolCall) -> "Lesson":
        names, by = (str(call.get("task", "")), str(call.get("stage", ""))), call.get("by", RULE)
        tasks = repertoire.taught(arm.senses.filed).domain.tasks
        task = argument(ToolCall(call.name, names), 0, tasks, "a taught task")
        motion = argument(ToolCall(call.name, names), 1, task.stages, "its stage").motion
        if call.get("version", motion.version) != motion.version:
            raise ToolError(Fault.BAD_CALL, f"{names[0]} has been changed since it was asked for")
        tracks, regions = arm.senses.belief.tracks, arm.site.regions
        for index, role in enumerate(task.roles_of(motion.variable)):
            cast = {name: name for name, track in tracks.items() if track.kind == role}
            argument(call, index, {role: role} if role in regions else cast, f"a {role}")
        if not (amended := from_parameters(call, motion.amended)).is_small:
            raise ToolError(Fault.BAD_CALL, f"{call}: to {amended} is past the bounds")
        if by not in (RULE, POLICY, MODEL) or (by == POLICY and not motion.policy):
            raise ToolError(Fault.BAD_CALL, f"{call}: this stage cannot go by {by}")
        weights = repertoire.weights(motion.policy) if motion.policy and by == POLICY else None
        own = weights if weights and weights.suffix != ".safetensors" else None
        policy = ClonedPolicy.load(weights) if weights and not own else None
        return cls(skill_name(*names), task, motion, call.args, amended, policy, arm, own)

    @property
    def thing(self) -> str:
        return self.args[0]

    @property
    def _offset(self) -> Offset:
        variable = self.task.variables[self.motion.variable]
        assert isinstance(variable, Offset)
        return variable

    def _gauge(self, belief: Belief) -> Gauge:
        return Gauge(self.task, self.arm.site, belief.tracks)

    def own_frame(self, belief: Belief) -> Pose:
        return self._gauge(belief).frame(self.task.variables[self.motion.variable].of, self.thing)

    def frame(self, belief: Belief) -> Pose:
        """That of the reference, to which the object is brought."""
        return self._gauge(belief).frame(self._offset.frame, self.args[1])

    def hand(self, belief: Belief) -> Pose:
        """The TCP where it meets the object."""
        hand, amended = self.motion.hand, self.amended
        assert hand
        turn = Rotation.from_euler("xyz", hand.turn, degrees=True)
        turn = Rotation.from_euler("z", amended.turn, degrees=True) * turn
        # The shift of a push is for where it ends, and lies in the reference's frame.
        at = np.add(hand.at, amended.shift if self.motion.verb == "grasp" else 0.0)
        local = geometry.rigid(turn.as_matrix(), at) @ geometry.pitched(math.radians(amended.tilt))
        return self.own_frame(belief) @ local

    def shortened(self, offsets: Sequence[Vector]) -> Array:
        return cut(offsets, self.motion, self.amended.shorten)

    @property
    def _aim(self) -> Array:
        assert self.motion.aim
        return np.add(self.motion.aim, self.amended.shift)

    def displacement(self, belief: Belief) -> Array:
        """How far the object has to go, in the reference's frame."""
        position = self._gauge(belief).position(self._offset, self.args)
        return (self._aim - position) * mask(self._offset)

    def destinations(self, belief: Belief) -> list[Pose]:
        """Where a carried object's frame may be set, the least turn first."""
        frame, back = self.frame(belief), geometry.pose(*np.negative(self._offset.point))
        now = geometry.yaw_of(self.own_frame(belief)) - geometry.yaw_of(frame)
        headings = np.radians(self.motion.headings) + math.radians(self.amended.turn)
        nearest = sorted(headings, key=lambda each: abs(geometry.wrap(each - now)))
        return [
            frame @ geometry.pose(*self._aim) @ geometry.pose(yaw=yaw) @ back for yaw in nearest
        ]

    def hosts(self, belief: Belief) -> list[str]:
        """What the object lies in, of the things into which the hand has been shown to put it."""
        own, stages = belief.tracks[self.thing], self.task.stages.values()
        roles = {self.task.roles_of(s.motion.variable) for s in stages if s.motion.verb == "carry"}
        return [
            track.id
            for track in belief.objects
            if (own.kind, track.kind) in roles and track.shape.box.is_within(own.shape.centre, 0.0)
        ]

    def touched(self, belief: Belief) -> list[str]:
        """The reference, and whatever else the object is in contact with to begin with."""
        outline = belief.tracks[self.thing].shape.polygon
        beside = (t.id for t in belief.objects if t.shape.polygon.dwithin(outline, _TOUCHING))
        return [*self.args, *beside]


def offset_by(tcp: Pose, frame: Pose, offsets: ArrayLike) -> list[Pose]:
    """A pose moved, unturned, by each of some offsets along a frame's axes."""
    return [geometry.pose(*each) @ tcp for each in np.asarray(offsets) @ frame[:3, :3].T]
