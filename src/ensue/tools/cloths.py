"""What the world model changes of a taught grasp or drag of a cloth."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from ensue.model.taught import Amendment, Hand, Offset
from ensue.state import geometry
from ensue.state.calls import Fault, ToolError
from ensue.state.geometry import Array
from ensue.tools.foresight import best, consult, foresee
from ensue.tools.lesson import Lesson
from ensue.tools.runner import Steps
from ensue.world_model import proposals
from ensue.world_model.dragging import DRAG, Pull, Spread

_FURTHER_IN, _LOWER = (0.0, 0.01, 0.02), (0.0, 0.002, 0.004)
_SLOWER = (1.0, 0.65, 0.4)
"""What is tried besides the demonstrated pull, the least change first. None is faster than it."""


@dataclass(frozen=True)
class _Task:
    """A grasp or a drag, as one part of a pull."""

    lesson: Lesson
    state: Spread
    taught: Pull

    @classmethod
    def of(cls, lesson: Lesson) -> "_Task | None":
        if not (drag := _drag_of(lesson)):
            return None
        arm, belief = lesson.arm, lesson.arm.senses.belief
        offset, turn = drag.task.variables[drag.motion.variable], drag.frame(belief)[:3, :3]
        assert isinstance(offset, Offset)
        point, way = geometry.apply(drag.own_frame(belief), offset.point), drag.displacement(belief)
        (x, y, _), (a, b, _) = point.tolist(), (point + turn @ way).tolist()
        shape = belief.tracks[lesson.thing].shape
        state = Spread(shape, (x, y), (a, b), _tolerance(drag))
        tcp = arm.senses.body.tcp if drag is lesson else lesson.hand(belief)
        tips = geometry.apply(tcp, (0, 0, arm.robot.gripper.fingertip))
        stroke = turn @ (way + drag.motion.overshoot)
        return cls(lesson, state, state.pull(tips, stroke, drag.motion.speed))

    @property
    def is_pinched(self) -> bool:
        return self.lesson.motion.verb == "drag"

    def alternatives(self, proposed: Pull | None) -> list[Pull]:
        taught = self.taught
        pinches = [(0.0, 0.0)] if self.is_pinched else itertools.product(_FURTHER_IN, _LOWER)
        pulls = [
            replace(taught, inward=taught.inward + further, clearance=taught.clearance - lower)
            for further, lower in pinches
        ]
        pulls += [replace(proposed, speed=taught.speed)] if proposed else []
        return [replace(each, speed=share * each.speed) for share in _SLOWER for each in pulls]

    def lesson_for(self, pull: Pull) -> Lesson:
        lesson, state, taught = self.lesson, self.state, self.taught
        belief, motion = lesson.arm.senses.belief, lesson.motion
        if self.is_pinched:
            further = (state.stroke(pull) - state.stroke(taught)) @ lesson.frame(belief)[:3, :3]
            keys = {"overshoot": _moved(motion.overshoot, further), "speed": pull.speed}
            return replace(lesson, motion=motion.model_copy(update=keys))
        assert motion.hand
        shift = (state.fingertips(pull) - state.fingertips(taught)) @ lesson.own_frame(belief)[
            :3, :3
        ]
        hand = Hand(at=_moved(motion.hand.at, shift), turn=motion.hand.turn)
        return replace(lesson, motion=motion.model_copy(update={"hand": hand}))


def _moved(point: tuple[float, float, float], by: Array) -> tuple[float, float, float]:
    x, y, z = np.add(point, by).tolist()
    return x, y, z


def _drag_of(lesson: Lesson) -> Lesson | None:
    """The drag of a cloth that a stage is, or prepares for. None if that is not plain."""
    tracks, site = lesson.arm.senses.belief.tracks, lesson.arm.site
    kind = site.domain.kinds.get(tracks[lesson.thing].kind)
    if not (kind and kind.cloth and lesson.motion.verb in ("grasp", "drag")):
        return None
    if lesson.motion.verb == "drag":
        return lesson
    drags = []
    for motion in (each.motion for each in lesson.task.stages.values()):
        role, *frames = lesson.task.roles_of(motion.variable)
        if frames and role == tracks[lesson.thing].kind:
            seen = [name for name, each in tracks.items() if each.kind in frames and not each.lost]
            drags += [
                replace(lesson, motion=motion, amended=motion.amended, args=(lesson.thing, each))
                for each in (frames if frames[0] in site.regions else seen)
            ]
    return drags[0] if [each.motion.verb for each in drags] == ["drag"] else None


def _tolerance(drag: Lesson) -> float:
    """The tightest that the task asks of the stage's variable, in metres."""
    asked = (each for each in drag.task.goal if each.variable.name == drag.motion.variable)
    return min((each.tolerance for each in asked), default=1.5) / 100


def advised(lesson: Lesson, passes: Callable[[Lesson], bool], by_head: bool) -> Steps[Lesson]:
    """The stage as the action head would do it, or with the likeliest of the pulls that pass."""
    arm = lesson.arm
    is_amended = lesson.motion.verb == "grasp" and lesson.amended != Amendment()
    task = _Task.of(lesson) if arm.foresight and (by_head or not is_amended) else None
    if not task:
        if by_head:
            raise ToolError(Fault.BAD_CALL, f"the world model has no policy for {lesson.name}")
        return lesson
    question = proposals.question(task.state, task.taught if task.is_pinched else None)
    answer = yield from consult(arm.foresight, arm.senses, question)
    proposed = proposals.answer(answer) if answer and answer.familiar[0] else None
    if by_head:
        if not proposed:
            raise ToolError(Fault.NO_PATH, f"the world model proposes nothing for {lesson.name}")
        return task.lesson_for(replace(proposed, speed=min(proposed.speed, task.taught.speed)))
    is_clear = cache(lambda pull: passes(task.lesson_for(pull)))
    taught, *others = task.alternatives(proposed)
    pulls = [taught, *(each for each in others if is_clear(replace(each, speed=taught.speed)))]
    if not is_clear(taught):
        return lesson
    chosen = best((yield from foresee(arm.foresight, arm.senses, task.state, [(DRAG, pulls)])))
    return task.lesson_for(pulls[chosen]) if chosen else lesson
