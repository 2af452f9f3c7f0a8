"""A tool is a generator. It yields whenever it has to wait, and raises ``ToolError`` to fail."""

import math

import numpy as np

from ensue.motion.grasps import tool_pose
from ensue.state import geometry
from ensue.state.calls import Fault, ToolCall, ToolError
from ensue.tools.arm import MARGINS, Arm
from ensue.tools.mover import Setting
from ensue.tools.runner import Steps, argument, finish

DISTANCE, RUN_UP, ABOVE = 0.06, 0.03, 0.12
"""Metres: how far the object goes, how far behind it the fingers come down, and from how high."""


def push(arm: Arm, call: ToolCall) -> Steps[None]:
    """``push(object)``: slide it away from the arm, with closed fingers."""
    belief, body = arm.senses.belief, arm.senses.body
    shape = argument(call, 0, belief.tracks, "an object").shape
    heading = math.atan2(*(shape.centre - arm.scene.shoulder)[1::-1])
    away = np.array([math.cos(heading), math.sin(heading), 0.0])
    behind = shape.centre - (RUN_UP + np.ptp(shape.outline @ away[:2]) / 2) * away
    start = tool_pose(behind, heading, math.pi / 2)
    end = geometry.pose(*(RUN_UP + DISTANCE) * away) @ start
    lift = geometry.pose(z=ABOVE)

    # Everything but the object itself is kept clear of.
    arm.scene.arrange(body.base, 0.0, arm.obstacles(MARGINS[0], call.args), ())
    _, posture = next(arm.planner.postures([(0.0, lift @ start)]), (None, None))
    down = posture is not None and arm.planner.line(posture, [start])
    along = down and arm.planner.line(down[-1], [end])
    up = along and arm.planner.line(along[-1], [lift @ end])
    if not (up and (approach := arm.reach(posture, 0.0))):
        raise ToolError(Fault.NO_PATH, f"there is no room to push {call.args[0]}")

    # The mover tells the guard of each path, and stops the arm on a cancel or a pause.
    yield from finish(arm.mover.spread(0.0))
    yield from arm.mover.travel(approach, Setting(belief))
    # The guard is told where the object may get to, or it would halt the arm for it.
    swept = [shape.box.moved(geometry.pose(*DISTANCE * away)).widened(DISTANCE)]
    for path in (down, along, up):
        yield from arm.mover.ease(path, Setting(belief, also=swept))
    if way_back := arm.reach(np.array(arm.robot.arm.stow), 0.0):  # Out of the cameras' way.
        yield from arm.mover.travel(way_back, Setting(belief, also=swept))
