"""The ``stow`` and ``look`` tools, which put the arm somewhere and touch nothing."""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from ensue.motion.grasps import tool_pose
from ensue.motion.surroundings import Load
from ensue.state import geometry
from ensue.state.calls import Fault, ToolCall, ToolError
from ensue.state.geometry import Array, Pose
from ensue.tools.arm import MARGINS, Arm
from ensue.tools.mover import Setting
from ensue.tools.runner import Steps, argument

_VIEWS = [(80, 0), (60, 35), (60, -35)]
_SHELF_VIEWS = [(35, 0), (35, 25), (35, -25)]
"""The wrist camera's pitch, and its heading in the region's frame, in degrees."""
_DISTANCES = (0.38, 0.3, 0.46)


def stow(arm: Arm, call: ToolCall) -> Steps[None]:
    """``stow``: fold the arm over the base, clear of the head camera. A load stays upright."""
    folded, load = np.array(arm.robot.arm.stow), arm.held()
    _arrange(arm, load)
    if load:
        swung = arm.senses.body.joints.copy()
        swung[0] = folded[0]
        natural = arm.scene.pose(swung)
        poses = _upright(load, arm.scene.pose(folded)[:3, 3])
        turns = ((0.25 * geometry.separation(natural, pose)[1], pose) for pose in poses)
        goals = (joints for _, joints in arm.planner.postures(turns, folded))
        yield from _go(arm, goals, load, "stow")
    else:
        yield from _go(arm, iter([folded]), None, "stow")


def look(arm: Arm, call: ToolCall) -> Steps[None]:
    """``look(region)``: clear the head camera's view, or from ``attempt`` 1 on aim the wrist's.

    ``focus`` names an object to aim at instead of the region's middle.
    """
    region = argument(call, 0, arm.regions, "a region")
    attempt, load = int(call.number("attempt", 0.0)), arm.held()
    camera = next((each for each in arm.robot.cameras.values() if each.on_arm), None)
    if attempt == 0 or camera is None:
        yield from stow(arm, call)
        return
    focus = arm.senses.belief.tracks.get(str(call.get("focus", "")))
    target = focus.shape.centre if focus else np.array(region.centre)
    pitch, turn = np.radians((_SHELF_VIEWS if region.from_side else _VIEWS)[(attempt - 1) % 3])
    _arrange(arm, load)
    joints = arm.senses.body.joints
    offset = geometry.invert(arm.scene.pose(joints, camera.frame)) @ arm.scene.pose(joints)
    heading = math.radians(region.yaw) + turn
    poses = [
        tool_pose(target, heading, pitch, flipped)
        @ geometry.pose(offset[0, 3], offset[1, 3], -distance)
        for distance, flipped in itertools.product(_DISTANCES, (False, True))
    ]
    if load:
        poses = [each for pose in poses[::2] for each in _upright(load, pose[:3, 3])]
    goals = (joints for _, joints in arm.planner.postures((0.0, pose) for pose in poses))
    yield from _go(arm, goals, load, f"look at {call.args[0]}")


def _arrange(arm: Arm, load: Load | None) -> None:
    body = arm.senses.body
    obstacles = arm.obstacles(MARGINS[0], load.ids if load else ())
    arm.scene.arrange(body.base, body.gap, obstacles, load.boxes if load else ())


def _upright(load: Load, point: Array) -> list[Pose]:
    """TCP poses at a point that keep the load upright."""
    turned = (geometry.pose(yaw=k * math.pi / 6) @ load.tcp for k in range(12))
    return [geometry.rigid(pose[:3, :3], point) for pose in turned]


def _go(arm: Arm, goals: Iterator[Array], load: Load | None, purpose: str) -> Steps[None]:
    for goal in arm.options(goals):
        if paths := arm.reach(goal, arm.senses.body.gap, load):
            yield from arm.mover.travel(paths, Setting(arm.senses.belief, load))
            return
        yield
    raise ToolError(Fault.NO_PATH, f"the arm has no free path to {purpose}")
