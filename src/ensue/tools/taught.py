"""The ``taught`` tool: one stage of a taught task, from its data, by rule or by policy."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from ensue.model.repertoire import Repertoire
from ensue.model.taught import Amendment
from ensue.motion.arm import Path
from ensue.motion.grasps import opening
from ensue.state import geometry
from ensue.state.belief import Belief
from ensue.state.calls import Fault, ToolCall, ToolError
from ensue.state.events import Event, Kind
from ensue.state.geometry import Array, Pose
from ensue.tools.amendments import as_parameters, candidates
from ensue.tools.arm import MARGINS, Arm
from ensue.tools.cloths import advised
from ensue.tools.contact import in_contact, withdraw
from ensue.tools.lesson import MODEL, Lesson, offset_by
from ensue.tools.mover import Setting
from ensue.tools.own_policies import OwnPolicies
from ensue.tools.place import SAG, lower
from ensue.tools.runner import Steps, finish

_DROP = geometry.pose(z=0.002)
_HALF_TURN = geometry.pose(yaw=math.pi)
_TRIES = 3
_LEAST_BITE = 0.005
_MOVED = 0.006
"""An approach is planned afresh if a closer look moves its end by more than this."""


@dataclass(frozen=True)
class _Way:
    """How the hand gets to where it acts."""

    tcp: Pose
    lift: Path
    reach: list[Path]
    inward: Path


class _Hindered(Exception):
    """Says why the arm cannot make a motion."""


def taught(repertoire: Repertoire, policies: OwnPolicies, arm: Arm, call: ToolCall) -> Steps[None]:
    """``taught(object, reference)``, with the parameters ``task``, ``stage`` and ``by``."""
    lesson = Lesson.of(repertoire, arm, call)
    held, verb = arm.senses.belief.held, lesson.motion.verb
    if (held.id if held else None) != (lesson.thing if verb in ("carry", "drag") else None):
        state = f"{held.id} is held" if held else f"{lesson.thing} is not held"
        raise ToolError(Fault.BAD_CALL, f"{call}: {state}")
    if lesson.own_policy:
        words = str(call.get("task", "")).replace("_", " ")
        lesson = replace(lesson, targets=(yield from policies.load(lesson.own_policy, words)))
    lesson = yield from advised(lesson, partial(_passes, arm), call.get("by", "") == MODEL)
    yield from {"grasp": _grasp, "carry": _carry, "drag": _drag, "push": _push}[verb](arm, lesson)


def _passes(arm: Arm, lesson: Lesson) -> bool:
    """Whether the arm can make the way in of a grasp, or the stroke of a drag."""
    belief, body, motion = arm.senses.belief, arm.senses.body, lesson.motion
    if motion.verb == "drag":
        arm.scene.arrange(body.base, body.gap, arm.obstacles(0.0, [lesson.thing]))
        stroke = [lesson.displacement(belief) + motion.overshoot]
        return bool(
            arm.planner.line(body.joints, offset_by(body.tcp, lesson.frame(belief), stroke))
        )
    arm.scene.arrange(body.base, motion.gap, arm.obstacles(MARGINS[-1], [lesson.thing]))
    hand, offsets = lesson.hand(belief), lesson.shortened(motion.way_in)
    ways = _inward(arm, [hand, hand @ _HALF_TURN], lesson.own_frame(belief), offsets)
    return any(path for _, path in ways)


def _grasp(arm: Arm, lesson: Lesson) -> Steps[None]:
    way, setting = yield from _approach(arm, lesson)
    if not (yield from arm.mover.squeeze()):
        yield from finish(arm.mover.spread(lesson.motion.gap))
        yield from arm.mover.ease(way.inward[::-1], setting)
        raise ToolError(Fault.GRASP_MISSED, f"{lesson.thing} was not where the gripper went for it")
    yield from arm.senses.until(lambda: arm.senses.belief.held, "the state has stopped")


def _push(arm: Arm, lesson: Lesson) -> Steps[None]:
    way, _ = yield from _approach(arm, lesson)
    swept = yield from in_contact(arm, lesson, way.tcp)
    yield from withdraw(arm, lesson, swept)


def _drag(arm: Arm, lesson: Lesson) -> Steps[None]:
    swept = yield from in_contact(arm, lesson, arm.senses.body.tcp)
    yield from _release(arm, lesson)
    yield from withdraw(arm, lesson, swept)


def _carry(arm: Arm, lesson: Lesson) -> Steps[None]:
    load = arm.held()
    assert load
    way = yield from _plan(arm, lesson, _setting_down)
    carrying = Setting(arm.senses.belief, load)
    yield from arm.mover.ease(way.lift, carrying)
    yield from arm.mover.travel(way.reach, carrying)
    yield from lower(arm, way.inward, way.tcp, carrying)
    left = [box.moved(arm.senses.body.tcp).widened(SAG) for box in load.boxes]
    yield from _release(arm, lesson)
    yield from withdraw(arm, lesson, left)


def _release(arm: Arm, lesson: Lesson) -> Steps[None]:
    least = opening(arm.senses.body.gap, arm.robot.gripper)
    yield from finish(arm.mover.spread(max(least, lesson.motion.gap)), stop=False)


def _approach(arm: Arm, lesson: Lesson) -> Steps[tuple[_Way, Setting]]:
    """Bring the hand to the object, after one more look at it from nearby."""
    for tried in range(_TRIES):
        before = arm.senses.belief
        way = yield from _plan(arm, lesson, _meeting)
        fingers = arm.mover.spread(lesson.motion.gap)
        yield from arm.mover.travel(way.reach, Setting(before, target=lesson.thing))
        yield from finish(fingers)
        yield from arm.senses.glance()
        if tried == _TRIES - 1 or _is_in_place(lesson, before, arm.senses.belief):
            break
    yield from arm.mover.ease(way.inward, setting := Setting(arm.senses.belief))
    return way, setting


def _is_in_place(lesson: Lesson, before: Belief, after: Belief) -> bool:
    if (track := after.tracks.get(lesson.thing)) is None or track.lost:
        raise ToolError(Fault.SCENE_CHANGED, f"{lesson.thing} has gone")
    return math.dist(lesson.hand(before)[:3, 3], lesson.hand(after)[:3, 3]) <= _MOVED


def _plan(arm: Arm, lesson: Lesson, find: Callable[[Arm, Lesson], _Way]) -> Steps[_Way]:
    """The motion as it stands. If the arm cannot make it, propose the least change that it can."""
    try:
        return find(arm, lesson)
    except _Hindered as hindrance:
        cause = f"{lesson.name} {hindrance}"
    for change in candidates(lesson.motion, lesson.amended) if arm.fallback else ():
        yield
        if not (amended := lesson.amended + change).is_small:
            continue
        try:
            find(arm, replace(lesson, amended=amended))
        except _Hindered:
            continue
        _propose(arm, lesson, amended, f"{cause}; it would not if it were to {change}")
        break
    raise ToolError(Fault.NO_PATH, cause)


def _propose(arm: Arm, lesson: Lesson, amended: Amendment, why: str) -> None:
    action = ToolCall(lesson.name, lesson.args).having(**as_parameters(amended))
    event = Event(arm.senses.now, Kind.RECOVERY, "manipulation", why, 0, action, code=Fault.NO_PATH)
    arm.senses.events.append(event)


def _meeting(arm: Arm, lesson: Lesson) -> _Way:
    """To where a grasp or a push begins, with the hand either way round."""
    belief, motion = arm.senses.belief, lesson.motion
    frame, hand = lesson.own_frame(belief), lesson.hand(belief)
    offsets = lesson.shortened(motion.way_in)
    tips, top = hand[2, 3] - arm.robot.gripper.fingertip, belief.tracks[lesson.thing].shape.top
    if motion.verb == "grasp" and lesson.amended.shift[2] > 0 and tips > top - _LEAST_BITE:
        raise _Hindered("would close above its object")
    others = arm.obstacles(MARGINS[-1], [lesson.thing, *lesson.hosts(belief)])
    arm.scene.arrange(arm.senses.body.base, motion.gap, others)
    trouble = "would take the arm past a joint's limit"
    for tcp, inward in _inward(arm, [hand, hand @ _HALF_TURN], frame, offsets):
        if motion.verb == "push":  # From the last point of its way in, it is in contact.
            inward = inward and arm.planner.line(inward[0], offset_by(tcp, frame, offsets))
        trouble = "would collide on its way in"
        if inward and (reach := arm.reach(inward[0], motion.gap)):
            return _Way(tcp, [], reach, inward)
        arm.scene.arrange(arm.senses.body.base, motion.gap, others)
    raise _Hindered(trouble)


def _setting_down(arm: Arm, lesson: Lesson) -> _Way:
    """Up from where the load is, across, and down to where it belongs."""
    belief, body, load = arm.senses.belief, arm.senses.body, arm.held()
    assert load
    own, frame = lesson.own_frame(belief), lesson.frame(belief)
    # The load touches what it leaves, and the hand may go into a reference as it was shown to.
    around = arm.obstacles(MARGINS[-1], [*load.ids, *lesson.args])
    apart = arm.obstacles(0.0, [*load.ids, *lesson.touched(belief)])

    def is_clear(path: Path | None) -> bool:
        arm.scene.arrange(body.base, body.gap, apart, load.boxes)
        clear = path is not None and arm.planner.is_clear(path)
        arm.scene.arrange(body.base, body.gap, around)
        return clear

    arm.scene.arrange(body.base, body.gap, around)
    rise = offset_by(body.tcp, own, lesson.shortened(lesson.motion.lift))
    if not is_clear(lift := arm.planner.line(body.joints, rise)):
        raise _Hindered("cannot lift its load clear")
    assert lift
    grip = geometry.invert(own) @ body.tcp
    poses = [_DROP @ each @ grip for each in lesson.destinations(belief)]
    trouble = "would take the arm past a joint's limit"
    for tcp, inward in _inward(arm, poses, frame, lesson.shortened(lesson.motion.way_in)):
        trouble = "would collide on its way in"
        if inward and is_clear(inward):
            if reach := arm.reach(inward[0], body.gap, load, start=lift[-1]):
                return _Way(tcp, lift, reach, inward)
            arm.scene.arrange(body.base, body.gap, around)
    raise _Hindered(trouble)


def _inward(
    arm: Arm, poses: Sequence[Pose], frame: Pose, offsets: Array
) -> Iterator[tuple[Pose, Path | None]]:
    """For each pose that the joints can reach: the way in to it, or None if that collides."""
    planner = arm.planner
    free = list(planner.postures((0.05 * rank, pose) for rank, pose in enumerate(poses)))
    for tcp, joints in free:
        outward = offset_by(tcp, frame, offsets[::-1])
        if planner.trace(joints, outward):
            path = planner.line(joints, outward)
            yield tcp, path and path[::-1]
    seeds = (planner.facing(pose[:3, 3]) for pose in poses)
    if not free and any(
        each is not None
        for each in itertools.starmap(planner.solve, zip(poses, seeds, strict=True))
    ):
        yield poses[0], None
