"""Antipodal grasps on a measured shape: on its relief if it has one, else on its outline."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ensue.model.kinds import Tray
from ensue.model.robot_parts import Gripper
from ensue.motion.sections import HeightMap
from ensue.state import geometry
from ensue.state.geometry import Array, Pose, Prism

CLEARANCE = 0.009
"""Between each open finger and the object."""
_CONTACT_DEPTH = 0.002
"""Outline within this distance of a pad is taken to touch it."""
_MAX_DEPTH = 0.03
_HANGING = 0.008
"""A thing hangs from a pinch this far above its middle. At its middle, it is free to spin."""
_ABOVE_FLOOR = 0.003
_UNDER_PALM = 0.004
_FINGER = 0.016
"""The thickness of a finger near its tip."""
_LEVELS = 0.008
"""The step between the sections of a relief."""
_LEAST_GRIP, _FULL_GRIP = 0.005, 0.022
"""How much of a wall lies between the fingers: at least, and for no cost."""
_MOST_PINCHES = 30
_UNSUPPORTED = 0.02
_ALIKE = (0.012, math.cos(math.radians(20)))
"""Of pinches within this distance and angle of each other, the best is enough."""
_STRAYS = 2
"""So many points of a relief may be noise."""
_POINTING_DOWN = np.diag([1.0, -1.0, -1.0, 1.0])


@dataclass(frozen=True, eq=False)
class Pinch:
    """Two opposed contacts, seen from above."""

    centre: Array
    heading: float
    """The direction across the closing axis."""
    width: float
    cost: float
    tips: float | None = None
    """How low the fingertips go, if not as low as they can."""


def tool_pose(point: Array, heading: float, pitch: float, flipped: bool = False) -> Pose:
    """A TCP pose that points along a heading and down by a pitch, and closes horizontally."""
    x, y, z = point
    aimed = geometry.pose(x, y, z, heading) @ geometry.pitched(pitch - math.pi / 2) @ _POINTING_DOWN
    return aimed @ geometry.pose(yaw=math.pi) if flipped else aimed


def opening(width: float, gripper: Gripper) -> float:
    return min(width + 2 * CLEARANCE, gripper.gap)


def pinches(shape: Prism, gripper: Gripper, tray: Tray | None = None) -> list[Pinch]:
    """Where two flat pads would hold the shape without turning it, the best first."""
    along = geometry.yaw_of(shape.box.pose)
    if tray:
        return _rim_pinches(shape, tray, along)
    found = _outline_pinches(shape, gripper, along)
    if len(shape.relief):  # The outline then only stands in for what was not seen well.
        found = [replace(each, cost=each.cost + _UNSUPPORTED) for each in found]
        found += _relief_pinches(shape, gripper)
    return sorted(found, key=lambda pinch: pinch.cost)


def _outline_pinches(shape: Prism, gripper: Gripper, along: float) -> list[Pinch]:
    edge = np.array(shape.polygon.segmentize(0.002).exterior.coords) - shape.centre[:2]
    found = []
    for heading in along + np.radians(np.arange(0, 180, 15)):
        frame = geometry.pose(yaw=heading)
        ahead, across = geometry.apply(frame.T, edge).T
        width = float(np.ptp(across))
        left = ahead[across > across.max() - _CONTACT_DEPTH]
        right = ahead[across < across.min() + _CONTACT_DEPTH]
        first, last = max(left.min(), right.min()), min(left.max(), right.max())
        if width > gripper.gap - CLEARANCE or last - first < 0.006:
            continue
        offset = (first + last) / 2, (across.max() + across.min()) / 2
        centre = shape.centre[:2] + geometry.apply(frame, offset)
        found.append(Pinch(centre, float(heading), width, width + abs(offset[0])))
    return found


def _relief_pinches(shape: Prism, gripper: Gripper) -> list[Pinch]:
    """A spread of those that are squarest, deepest and nearest to the centre of mass."""
    heights = np.maximum(shape.relief[:, 2] - shape.bottom, 1e-3)
    mass = np.average(shape.relief[:, :2], axis=0, weights=heights)
    surface, floor = HeightMap(shape.relief), shape.bottom + _ABOVE_FLOOR
    rows = [np.empty((0, 7))]
    for tips in (*np.arange(shape.top - _LEVELS, floor + _LEVELS / 2, -_LEVELS), floor):
        if (pairs := surface.contacts(tips + 0.002)) is None:
            continue
        grips = pairs.tops - tips
        costs = (
            0.3 * pairs.widths
            + np.linalg.norm(pairs.centres - mass, axis=1)
            + 0.05 * pairs.skews
            + 2 * np.maximum(_FULL_GRIP - grips, 0)
            + 0.2 * np.abs(grips - gripper.fingertip - _MAX_DEPTH)
        )
        found = np.column_stack(
            [costs, pairs.centres, pairs.axes, pairs.widths, np.full(len(costs), tips)]
        )
        gripped = (grips > _LEAST_GRIP) & (grips < gripper.fingertip + gripper.palm)
        rows.append(found[gripped & (pairs.widths < gripper.gap - CLEARANCE)])
    table = np.vstack(rows)
    table, chosen = table[np.argsort(table[:, 0])], list[Pinch]()
    while len(table) and len(chosen) < _MOST_PINCHES:
        cost, x, y, closes_x, closes_y, width, tips = table[0].tolist()
        pinch = Pinch(np.array([x, y]), math.atan2(-closes_x, closes_y), width, cost, tips)
        alike = np.linalg.norm(table[:, 1:3] - pinch.centre, axis=1) < _ALIKE[0]
        alike &= np.abs(table[:, 3:5] @ (closes_x, closes_y)) > _ALIKE[1]
        above = tool_pose(np.array([x, y, tips + gripper.fingertip]), pinch.heading, math.pi / 2)
        if fits(shape, above, opening(width, gripper), gripper):
            chosen.append(pinch)
        else:  # A shallower one in the same place may do.
            alike &= table[:, 6] <= tips
        table = table[~alike]
    return chosen


def fits(shape: Prism, tcp: Pose, gap: float, gripper: Gripper) -> bool:
    """Whether the open hand is clear of a shape's relief, and has some of it between the pads."""
    if not len(shape.relief):
        return True
    drops = np.arange(0, shape.top - shape.bottom, 2 * _LEVELS)
    columns = shape.relief[:, None] - np.outer(drops, (0, 0, 1))
    x, y, z = np.moveaxis(geometry.apply(geometry.invert(tcp), columns), -1, 0)
    x, y = np.abs(x), np.abs(y)
    in_line = (x < gripper.fingertip + 0.002) & (z < gripper.fingertip)
    fingers = in_line & (y > gap / 2 - 0.001) & (y < gap / 2 + _FINGER)
    thickness, width = np.divide(gripper.hand, 2) + CLEARANCE
    palm = (z < _UNDER_PALM - gripper.palm) & (x < thickness) & (y < width)
    struck, between = (
        np.any(each, axis=1).sum() for each in (fingers | palm, in_line & (y < gap / 2))
    )
    return bool(struck <= _STRAYS < between)


def _rim_pinches(shape: Prism, tray: Tray, along: float) -> list[Pinch]:
    """The middle of each side. The long sides come first: they are nearer the centre of mass."""
    length, width, _ = shape.box.size
    return [
        Pinch(
            geometry.apply(shape.box.pose @ geometry.pose(yaw=turn), (0, side * reach)),
            along + turn,
            tray.wall + 0.006,
            reach,
        )
        for turn, reach in ((0.0, (width - tray.wall) / 2), (math.pi / 2, (length - tray.wall) / 2))
        for side in (-1, 1)
    ]


def grasp_poses(
    shape: Prism, pinch: Pinch, pitch: float, gripper: Gripper, floor: float
) -> Iterator[Pose]:
    """The TCP poses for a pinch, as deep as the palm and the floor under the fingers allow."""
    sin, cos = math.sin(pitch), math.cos(pitch)
    palm = gripper.palm - _UNDER_PALM
    deepest = min(max((shape.top - shape.bottom) / 2 - _HANGING, _FULL_GRIP), _MAX_DEPTH)
    for heading in (pinch.heading, pinch.heading + math.pi):
        behind = float(
            ((pinch.centre - shape.outline) @ (math.cos(heading), math.sin(heading))).max()
        )
        # A tilted palm first meets either the object's near edge or its top.
        depth = max((palm - behind * cos) / sin, palm * sin - gripper.hand[0] / 2 * cos)
        lowest = floor + gripper.fingertip * (sin + cos) + _ABOVE_FLOOR
        height = max(shape.top - min(depth, deepest), lowest)
        usable = shape.top - depth <= height <= shape.top + 0.002
        if pinch.tips is not None:
            height, usable = pinch.tips + gripper.fingertip * (sin + cos), True
        point = np.array([*pinch.centre, height])
        gap = opening(pinch.width, gripper)
        if usable and fits(shape, tool_pose(point, heading, pitch), gap, gripper):
            for flipped in (False, True):
                yield tool_pose(point, heading, pitch, flipped)
