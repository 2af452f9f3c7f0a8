"""The ``open`` and ``close`` tools: take a lid by its bar, and lead it round its hinge."""

import itertools
import math

import numpy as np

from ensue.model.regions import SHUT, Region
from ensue.motion.arm import Path
from ensue.motion.grasps import opening, tool_pose
from ensue.motion.surroundings import lid_sweep
from ensue.state import geometry
from ensue.state.calls import Fault, ToolCall, ToolError
from ensue.state.geometry import Pose
from ensue.tools.arm import MARGINS, Arm
from ensue.tools.mover import Setting
from ensue.tools.runner import Steps, argument, finish

_PITCHES = [
    np.radians(pair) for pair in ((60, 45), (45, 45), (75, 45), (45, 30), (90, 60), (30, 20))
]
"""How far the gripper points down with the lid shut, and with it open. The bar turns between."""
_ARC_STEP = math.radians(4)
_STANDOFF = 0.07


def open_lid(arm: Arm, call: ToolCall) -> Steps[None]:
    """``open(container)``."""
    container = argument(call, 0, arm.site.containers, "a container")
    yield from _swing(arm, call, math.radians(container.opens_to))


def close_lid(arm: Arm, call: ToolCall) -> Steps[None]:
    """``close(container)``."""
    argument(call, 0, arm.site.containers, "a container")
    yield from _swing(arm, call, math.radians(0.5))


def let_go(arm: Arm, call: ToolCall) -> Steps[None]:
    """A tool that was stopped may have left a lid in the fingers. Open it, or it would drop."""
    held = _held_lid(arm)
    if held and not (call.name in ("open", "close") and call.args[:1] == held[:1]):
        shut = held[1] < SHUT
        yield from (close_lid if shut else open_lid)(arm, ToolCall("open", held[:1]))


def _held_lid(arm: Arm) -> tuple[str, float] | None:
    """The container whose handle is between the fingers, and its lid's angle."""
    gripping = arm.mover.squeezing and not arm.senses.belief.held
    return arm.site.handle_at(arm.senses.body.tcp[:3, 3]) if gripping else None


def _swing(arm: Arm, call: ToolCall, goal: float) -> Steps[None]:
    name, belief, held = call.args[0], arm.senses.belief, _held_lid(arm)
    region, container, mover = arm.site.regions[name], arm.site.containers[name], arm.mover
    start = held[1] if held else belief.lid_angle(name)
    if start is None or belief.held:
        raise ToolError(Fault.BAD_CALL, f"{call} needs an empty gripper, and the lid in sight")
    if abs(goal - start) < _ARC_STEP and not held:
        return
    gap = opening(container.handle_diameter + 0.02, arm.robot.gripper)
    angles = np.linspace(start, goal, math.ceil(abs(goal - start) / _ARC_STEP) + 1)
    working = Setting(belief, lid=name, also=lid_sweep(region, [*angles[::2], goal]))
    styles = list(itertools.product(_PITCHES, (1, -1)))
    first = int(call.number("attempt", 0.0)) % len(styles)
    for (shut, wide), roll in arm.options(iter(styles[first:] + styles[:first])):
        pitches = shut + (wide - shut) * angles / math.radians(container.opens_to)
        grips = [_grip(region, *each, roll) for each in zip(angles, pitches, strict=True)]
        legs = _plan(arm, name, list(angles), grips, gap, holding=bool(held))
        reach = arm.reach(legs[0][0], gap) if legs and not held else []
        if legs and reach is not None:
            approach, arc, retreat = legs
            if not held:
                fingers = mover.spread(gap)
                yield from mover.travel(reach, Setting(belief))
                yield from finish(fingers)
                yield from mover.ease(approach, Setting(belief))
                yield from mover.squeeze()
            if caught := mover.squeezing:
                yield from _lead(arm, name, arc, gap, working)
            yield from finish(mover.spread(gap), stop=False)
            yield from mover.ease(retreat if caught else approach[::-1], working)
            if caught:
                return
            raise ToolError(Fault.GRASP_MISSED, f"the handle of {name} was not where expected")
        yield
    raise ToolError(Fault.NO_PATH, f"the arm cannot follow the lid of {name} round its hinge")


def _lead(arm: Arm, name: str, arc: Path, gap: float, setting: Setting) -> Steps[None]:
    """A lid that resists is let go of, and the hand comes away from it."""
    try:
        yield from arm.mover.ease(arc, setting)
    except ToolError as error:
        if error.outcome.code not in (Fault.RESISTED, Fault.SLIPPED):
            raise
        yield from finish(arm.mover.spread(gap), stop=False)
        body = arm.senses.body
        arm.scene.arrange(body.base, gap, arm.obstacles(MARGINS[-1], [name]))
        if away := arm.planner.line(body.joints, [body.tcp @ geometry.pose(z=-_STANDOFF)]):
            yield from arm.mover.ease(away, setting)
        raise ToolError(error.outcome.code, f"the lid of {name} does not give: {error}") from None


def _grip(region: Region, angle: float, pitch: float, roll: int) -> Pose:
    """The TCP round the bar, closing across it."""
    assert region.container
    bar = (region.hinge(angle) @ region.container.handle.pose)[:3, 3]
    return tool_pose(bar, math.radians(region.yaw), pitch) @ geometry.pose(yaw=roll * math.pi / 2)


def _plan(
    arm: Arm, name: str, angles: list[float], grips: list[Pose], gap: float, holding: bool
) -> tuple[Path, Path, Path] | None:
    """The approach, the arc and the retreat, each checked with the lid where it will be."""
    region, lid = arm.site.regions[name], arm.site.containers[name].lid
    others = arm.obstacles(MARGINS[0], [name])
    back = geometry.pose(z=-_STANDOFF)

    def lid_at(angle: float) -> None:
        arm.scene.arrange(arm.senses.body.base, gap, [*others, lid.moved(region.hinge(angle))])

    lid_at(angles[0])
    starts = [joints for _, joints in arm.planner.postures([(0.0, grips[0])])]
    if holding:
        distance, angle = geometry.separation(arm.senses.body.tcp, grips[0])
        starts = [arm.senses.body.joints] if distance < 0.02 and angle < 0.1 else []
    for joints in starts:
        before = arm.planner.line(joints, [grips[0] @ back])
        arc = [joints]
        for angle, grip in zip(angles[1:], grips[1:], strict=True):
            lid_at(angle)
            step = arm.planner.trace(arc[-1], [grip])
            if not (before and step and arm.planner.is_clear(step[-1:])):
                break
            arc.append(step[-1])
        else:
            if before and (after := arm.planner.line(arc[-1], [grips[-1] @ back])):
                return before[::-1], arc, after
    return None
