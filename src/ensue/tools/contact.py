"""The part of a taught stage that is spent in contact: a drag or a push, and coming away."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from ensue.model.site import Site
from ensue.motion.arm import Path
from ensue.motion.grasps import opening
from ensue.state import geometry
from ensue.state.calls import Fault, ToolError
from ensue.state.geometry import Array, Box, Pose
from ensue.tools.arm import MARGINS, Arm
from ensue.tools.lesson import Lesson, offset_by
from ensue.tools.mover import Setting
from ensue.tools.policies import STEP, Course
from ensue.tools.runner import Steps, finish

_CHUNK = 5
"""So many of a policy's actions are carried out before it is shown where the hand is."""
_ROOM = 0.015
_SPARE_CHUNKS = 3
_SHORTER = 5
"""A LeRobot policy may go so many times less far with each look."""
_BOTTOMED = 0.006
"""Resistance this near the end is the end of the object's travel, and no fault."""
_UP = (0.0, 0.0, 0.05)


def in_contact(arm: Arm, lesson: Lesson, meeting: Pose) -> Steps[list[Box]]:
    """Take the object to its aim, from where the TCP meets it. Gives the space that it sweeps."""
    belief, motion = arm.senses.belief, lesson.motion
    frame, way = lesson.frame(belief), lesson.displacement(belief)
    into = geometry.invert(frame)
    start = geometry.apply(into, arm.senses.body.tcp[:3, 3])
    met = geometry.apply(into, meeting[:3, 3])
    end = met + way + motion.overshoot
    bends = np.reshape(motion.bends, (-1, 3))
    course = Course(start, end, _ROOM + float(np.abs(bends).max(initial=0.0)), met[2])
    swept = _swept(arm, lesson, frame[:3, :3] @ way, course.room)
    setting = Setting(belief, arm.held(), also=swept)
    shares = np.arange(1, len(bends) + 1)[:, None] / (len(bends) + 1)
    by_rule = [*map(course.clamp, start + shares * (end - start) + bends), end]
    path = _through(arm, lesson, frame, by_rule)  # What the rule cannot do, no policy is let try.
    if not (lesson.policy or lesson.targets):
        yield from _press(arm, lesson, path, setting, geometry.apply(frame, end))
        return swept
    chunks = _SPARE_CHUNKS + math.ceil(2 * math.dist(start, end) / (_CHUNK * STEP))
    for _ in range(chunks if lesson.policy else _SHORTER * chunks):
        targets = (yield from lesson.targets(arm.senses)) if lesson.targets else ()
        frame = lesson.frame(arm.senses.belief)
        into, arm.scene.base = geometry.invert(frame), arm.senses.body.base
        here = geometry.apply(into, arm.senses.body.tcp[:3, 3])
        if lesson.policy:
            points = course.ahead(lesson.policy, here, _CHUNK)
        else:
            wanted = [(into @ arm.scene.pose(joints))[:3, 3] for joints in targets]
            points = course.along(wanted, here, _CHUNK * STEP)
        if not points:
            break
        path = _through(arm, lesson, frame, points)
        if (yield from _press(arm, lesson, path, setting, geometry.apply(frame, end))):
            break
    return swept


def _swept(arm: Arm, lesson: Lesson, way: Array, room: float) -> list[Box]:
    """Boxes round the object along its way, which must be free of all that it does not touch."""
    belief = arm.senses.belief
    box = belief.tracks[lesson.thing].shape.box
    boxes = [box.moved(geometry.pose(*share * way)) for share in np.linspace(0, 1, 5)]
    floor, touched = shapely.union_all([each.footprint for each in boxes]), lesson.touched(belief)
    for track in belief.objects:
        beside = track.shape.bottom < box.top and box.bottom < track.shape.top
        if (
            track.id not in touched
            and not track.lost
            and beside
            and floor.intersects(track.shape.polygon)
        ):
            raise ToolError(Fault.NO_PATH, f"{track.id} is in the way of {lesson.thing}")
    return [each.grown(room) for each in boxes]


def _through(arm: Arm, lesson: Lesson, frame: Pose, points: Sequence[Array]) -> Path:
    """The path that takes the TCP, unturned, through points of a frame."""
    body = arm.senses.body
    arm.scene.arrange(body.base, body.gap, arm.obstacles(0.0, [lesson.thing]))
    poses = [geometry.rigid(body.tcp[:3, :3], each) for each in geometry.apply(frame, points)]
    if not (path := arm.planner.line(body.joints, poses)):
        raise ToolError(Fault.NO_PATH, f"the arm cannot follow {lesson.thing} to where it belongs")
    return path


def _press(arm: Arm, lesson: Lesson, path: Path, setting: Setting, end: Array) -> Steps[bool]:
    """Follow a path no faster than was demonstrated. True if the object has come to a stop."""
    points = np.array([arm.scene.pose(joints)[:3, 3] for joints in path])
    length = np.linalg.norm(np.diff(points, axis=0), axis=1).sum()
    limits = arm.robot.arm.contact_speed * arm.scene.speed_limits
    quickest = (np.abs(np.diff(path, axis=0)).sum(axis=0) / limits).max()
    pace = min(1.0, quickest * lesson.motion.speed / max(length, 1e-6))
    try:
        yield from arm.mover.ease(path, replace(setting, pace=max(pace, 0.01)))
    except ToolError as error:
        short = math.dist(arm.senses.body.tcp[:3, 3], end)
        if error.outcome.code is not Fault.RESISTED or short > _BOTTOMED:
            raise
        return True
    return False


def withdraw(arm: Arm, lesson: Lesson, left: Sequence[Box]) -> Steps[None]:
    """Come away as was demonstrated, or else back or up. ``left`` is where the object now is."""
    body, belief = arm.senses.body, arm.senses.belief
    frame = lesson.frame(belief)
    arm.scene.arrange(body.base, body.gap, arm.obstacles(MARGINS[-1], lesson.args))
    for poses in (
        offset_by(body.tcp, frame, lesson.shortened(lesson.motion.way_out)),
        [body.tcp @ geometry.pose(z=-_UP[2])],
        offset_by(body.tcp, frame, [_UP]),
    ):
        if path := arm.planner.line(body.joints, poses):
            yield from arm.mover.ease(path, Setting(belief, also=left))
            return


def let_go_of_dragged(arm: Arm, site: Site) -> Steps[None]:
    """What is only ever dragged may be fixed to something, so no other tool takes it along."""
    body, held = arm.senses.body, arm.senses.belief.held
    stages = (stage for task in site.domain.tasks.values() for stage in task.stages.values())
    dragged = {next(iter(each.args.values())) for each in stages if each.motion.verb == "drag"}
    if held and held.kind in dragged:
        yield from finish(arm.mover.spread(opening(body.gap, arm.robot.gripper)), stop=False)
        yield from arm.senses.until(lambda: not arm.senses.belief.held, "the state has stopped")
        arm.scene.arrange(body.base, body.gap, arm.obstacles(0.0, [held.id]))
        if path := arm.planner.line(body.joints, [body.tcp @ geometry.pose(z=-_UP[2])]):
            yield from arm.mover.ease(path, Setting(arm.senses.belief, also=[held.shape.box]))
