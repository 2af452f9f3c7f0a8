"""Antipodal grasps on a measured shape. No object model is needed."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ensue.model.kinds import Tray
from ensue.model.robot import Gripper
from ensue.state import geometry
from ensue.state.geometry import Array, Pose, Prism

CLEARANCE = 0.009
"""Between each open finger and the object."""
_CONTACT_DEPTH = 0.002
"""Outline within this distance of a pad is taken to touch it."""
_MAX_DEPTH = 0.03
_POINTING_DOWN = np.diag([1.0, -1.0, -1.0, 1.0])


@dataclass(frozen=True, eq=False)
class Pinch:
    """Two opposed contacts, seen from above."""

    centre: Array
    heading: float
    """The direction across the closing axis."""
    width: float
    cost: float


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
    return sorted(found, key=lambda pinch: pinch.cost)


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
    palm = gripper.palm - 0.004
    for heading in (pinch.heading, pinch.heading + math.pi):
        behind = float(
            ((pinch.centre - shape.outline) @ (math.cos(heading), math.sin(heading))).max()
        )
        # A tilted palm first meets either the object's near edge or its top.
        depth = max((palm - behind * cos) / sin, palm * sin - gripper.hand[0] / 2 * cos)
        lowest = floor + gripper.fingertip * (sin + cos) + 0.003
        height = max(shape.top - min(depth, _MAX_DEPTH), lowest)
        if shape.top - depth <= height <= shape.top + 0.002:
            for flipped in (False, True):
                yield tool_pose(np.array([*pinch.centre, height]), heading, pitch, flipped)
