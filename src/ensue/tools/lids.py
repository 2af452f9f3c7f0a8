"""The ``open`` and ``close`` tools: take a lid by its bar, and lead it round its hinge."""

import math

from ensue.model.regions import SHUT
from ensue.motion.arm import Path
from ensue.motion.lids import ARC_STEP, STANDOFF, swings
from ensue.motion.surroundings import lid_sweep
from ensue.state.calls import Fault, ToolCall, ToolError
from ensue.tools.arm import MARGINS, Arm
from ensue.tools.mover import Setting
from ensue.tools.runner import Steps, argument, finish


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
    is_empty = not (arm.mover.squeezing or arm.senses.belief.held)
    # Or it left the fingers open round the bar, which any other move would drag along.
    if is_empty and (around := arm.site.handle_at(arm.senses.body.tcp[:3, 3])):
        name, angle = around
        seen, sweep = arm.senses.belief.lid_angle(name), lid_sweep(arm.site.regions[name], [angle])
        if seen is not None and abs(seen - angle) < SHUT:
            yield from _come_away(arm, name, Setting(arm.senses.belief, lid=name, also=sweep))


def _come_away(arm: Arm, name: str, setting: Setting) -> Steps[None]:
    body = arm.senses.body
    arm.scene.arrange(body.base, body.gap, arm.obstacles(MARGINS[-1], [name]))
    if away := arm.planner.line(body.joints, [body.tcp @ STANDOFF]):
        yield from arm.mover.ease(away, setting)


def _held_lid(arm: Arm) -> tuple[str, float] | None:
    """The container whose handle is between the fingers, and its lid's angle."""
    gripping = arm.mover.squeezing and not arm.senses.belief.held
    return arm.site.handle_at(arm.senses.body.tcp[:3, 3]) if gripping else None


def _swing(arm: Arm, call: ToolCall, goal: float) -> Steps[None]:
    name, belief, held = call.args[0], arm.senses.belief, _held_lid(arm)
    region, mover = arm.site.regions[name], arm.mover
    start = held[1] if held else belief.lid_angle(name)
    if start is None or belief.held:
        raise ToolError(Fault.BAD_CALL, f"{call} needs an empty gripper, and the lid in sight")
    if abs(goal - start) < ARC_STEP and not held:
        return
    for swing in arm.options(swings(region, start, goal, int(call.number("attempt", 0.0)))):
        body, gap = arm.senses.body, swing.gap(arm.robot.gripper)
        others = arm.obstacles(MARGINS[0], [name])
        legs = swing.plan(arm.planner, body.base, others, body.joints if held else None)
        reach = arm.reach(legs[0][0], gap) if legs and not held else []
        if legs and reach is not None:
            approach, arc, retreat = legs
            working = Setting(belief, lid=name, also=lid_sweep(region, [*swing.angles[::2], goal]))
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
        yield from _come_away(arm, name, setting)
        code = error.outcome.code
        cause = "its bar has slipped from the fingers" if code is Fault.SLIPPED else error
        raise ToolError(code, f"the lid of {name} does not give: {cause}") from None
