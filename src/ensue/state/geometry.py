"""Poses, boxes, prisms and camera views. Lengths are in metres and angles in radians."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
Pose = Array
"""A 4x4 homogeneous transform."""


def pose(x: float = 0.0, y: float = 0.0, z: float = 0.0, yaw: float = 0.0) -> Pose:
    cos, sin = math.cos(yaw), math.sin(yaw)
    return np.array([[cos, -sin, 0, x], [sin, cos, 0, y], [0, 0, 1, z], [0, 0, 0, 1]], dtype=float)


def pitched(angle: float) -> Pose:
    """A rotation about the y axis."""
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[cos, 0, sin, 0], [0, 1, 0, 0], [-sin, 0, cos, 0], [0, 0, 0, 1]], dtype=float)


def rigid(rotation: ArrayLike, position: ArrayLike) -> Pose:
    transform = np.eye(4)
    transform[:3, :3] = rotation
    transform[:3, 3] = position
    return transform


def invert(transform: Pose) -> Pose:
    back = transform[:3, :3].T
    return rigid(back, -back @ transform[:3, 3])


def apply(transform: Pose, points: ArrayLike) -> Array:
    """Transform points. Those with two coordinates are moved in the plane."""
    given = np.asarray(points, dtype=float)
    n = given.shape[-1]
    return given @ transform[:n, :n].T + transform[:n, 3]


def yaw_of(transform: Pose) -> float:
    return math.atan2(transform[1, 0], transform[0, 0])


def flattened(transform: Pose) -> Pose:
    """On the floor, and level."""
    return pose(transform[0, 3], transform[1, 3], yaw=yaw_of(transform))


def wrap(angle: float) -> float:
    return math.remainder(angle, math.tau)


def separation(a: Pose, b: Pose) -> tuple[float, float]:
    """The distance and the angle between two poses."""
    cos = (float(np.vdot(a[:3, :3], b[:3, :3])) - 1) / 2
    return math.dist(a[:3, 3], b[:3, 3]), math.acos(min(1.0, max(-1.0, cos)))


def rectangle(frame: Pose, length: float, width: float) -> Array:
    """The corners, seen from above, of a rectangle centred on a frame."""
    return apply(frame, np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]]) * (length / 2, width / 2))


@dataclass(frozen=True, eq=False)
class Box:
    """A cuboid: the pose of its centre, and its full side lengths."""

    pose: Pose
    size: tuple[float, float, float]

    def moved(self, transform: Pose) -> "Box":
        return Box(transform @ self.pose, self.size)

    def widened(self, margin: float) -> "Box":
        """Grown by the margin on its four upright sides."""
        return Box(self.pose, (self.size[0] + 2 * margin, self.size[1] + 2 * margin, self.size[2]))

    def grown(self, margin: float) -> "Box":
        """Grown by the margin on all six sides."""
        x, y, z = (side + 2 * margin for side in self.size)
        return Box(self.pose, (x, y, z))

    @property
    def footprint(self) -> shapely.Polygon:
        return shapely.Polygon(rectangle(self.pose, *self.size[:2]))

    def is_within(self, point: Array, distance: float) -> bool:
        outside = np.abs((point - self.pose[:3, 3]) @ self.pose[:3, :3]) - np.divide(self.size, 2)
        return bool(np.linalg.norm(np.maximum(outside, 0)) <= distance)

    @property
    def bottom(self) -> float:
        """Of an upright box, as is ``top``."""
        return float(self.pose[2, 3]) - self.size[2] / 2

    @property
    def top(self) -> float:
        return float(self.pose[2, 3]) + self.size[2] / 2


class Solids:
    """Many boxes, each grown by a margin, for testing many points at once."""

    def __init__(self, boxes: Sequence[Box], margin: float) -> None:
        into = np.array([invert(box.pose) for box in boxes], np.float32).reshape(-1, 4, 4)
        self._turns = into[:, :3, :3].transpose(1, 0, 2)
        self._shifts = into[:, :3, 3].T[..., None]
        sizes = np.array([box.size for box in boxes], np.float32).reshape(-1, 3)
        self._halves = sizes.T[..., None] / 2 + margin

    def contain(self, points: Array) -> NDArray[np.bool_]:
        local = self._turns @ points.T.astype(np.float32) + self._shifts
        return (np.abs(local) <= self._halves).all(axis=0).any(axis=0)


def open_box(floor: Pose, inside: tuple[float, float, float], wall: float) -> list[Box]:
    """The base and the four walls round a space whose floor is centred on the given pose."""
    x, y, z = inside
    parts = [Box(pose(z=-wall / 2), (x + 2 * wall, y + 2 * wall, wall))]
    for side in (-1, 1):
        parts.append(Box(pose(side * (x + wall) / 2, 0, z / 2), (wall, y + 2 * wall, z)))
        parts.append(Box(pose(0, side * (y + wall) / 2, z / 2), (x, wall, z)))
    return [part.moved(floor) for part in parts]


@dataclass(frozen=True, eq=False)
class Prism:
    """An upright solid: a convex outline (N x 2) between two heights."""

    outline: Array
    bottom: float
    top: float
    relief: Array = field(default_factory=lambda: np.empty((0, 3)))
    """Points on the upper surface (N x 3) of what does not fill its prism, such as a cross."""

    @cached_property
    def polygon(self) -> shapely.Polygon:
        return shapely.Polygon(self.outline)

    @cached_property
    def centre(self) -> Array:
        return np.array([*self.polygon.centroid.coords[0], (self.bottom + self.top) / 2])

    @cached_property
    def box(self) -> Box:
        """The tightest box round it, with its x axis along the longer side."""
        corners = shapely.get_coordinates(shapely.oriented_envelope(self.polygon))[:4]
        short, long = sorted(np.diff(corners[:3], axis=0), key=lambda side: math.hypot(*side))
        x, y = corners.mean(axis=0)
        middle = pose(x, y, (self.bottom + self.top) / 2, math.atan2(long[1], long[0]))
        return Box(middle, (math.hypot(*long), math.hypot(*short), self.top - self.bottom))

    def moved(self, transform: Pose) -> "Prism":
        """Carried along by a transform that leaves it more or less upright."""
        x, y, z = self.centre
        there = apply(transform, self.centre)
        flat = pose(there[0], there[1], yaw=yaw_of(transform)) @ pose(-x, -y)
        rise = there[2] - z
        relief = apply(pose(z=rise) @ flat, self.relief.reshape(-1, 3))
        return Prism(apply(flat, self.outline), self.bottom + rise, self.top + rise, relief)


@dataclass(frozen=True, eq=False)
class View:
    """A depth image (NaN where invalid) with its optical frame in the map frame."""

    pose: Pose
    intrinsics: tuple[float, ...]
    """fx, fy, cx, cy in pixels."""
    depth: NDArray[np.float32]

    def beyond(self, points: Array) -> Array:
        """How far past each point the camera saw: negative if hidden, NaN if not measured."""
        fx, fy, cx, cy = self.intrinsics
        x, y, z = np.moveaxis(apply(invert(self.pose), points), -1, 0)
        ahead = np.maximum(z, 1e-6)
        u, v = np.rint(fx * x / ahead + cx), np.rint(fy * y / ahead + cy)
        height, width = self.depth.shape
        inside = (z > 0) & (u >= 0) & (u < width) & (v >= 0) & (v < height)
        result = np.full(z.shape, np.nan)
        result[inside] = self.depth[v[inside].astype(int), u[inside].astype(int)] - z[inside]
        return result

    def coarse(self, width: int) -> "View":
        """The same view with just enough pixels dropped to be no wider than given."""
        stride = math.ceil(self.depth.shape[1] / width)
        intrinsics = tuple(value / stride for value in self.intrinsics)
        return View(self.pose, intrinsics, self.depth[::stride, ::stride])

    def grid(self) -> Array:
        """Every pixel as a point in the map frame (rows x columns x 3), NaN where invalid."""
        fx, fy, cx, cy = self.intrinsics
        (height, width), (x, y, z, eye) = self.depth.shape, self.pose[:3].T[..., None, None]
        rays = x * (np.arange(width) - cx) / fx + (y * (np.arange(height)[:, None] - cy) / fy + z)
        return np.moveaxis(rays * self.depth + eye, 0, -1)

    def points(self) -> Array:
        """Every valid pixel as a point in the map frame (N x 3)."""
        planes = np.moveaxis(self.grid(), -1, 0).reshape(3, -1)
        return planes.compress(np.isfinite(self.depth).ravel(), axis=1).T
