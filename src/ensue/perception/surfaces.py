"""Finds level surfaces, walls and bar handles in depth, with no labels. Metres, map frame."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import open3d
import shapely
from numpy.typing import NDArray
from scipy import ndimage

from ensue.motion.collisions import CollisionScene
from ensue.perception.registration import Cloud
from ensue.state import geometry
from ensue.state.belief import Body
from ensue.state.geometry import Array, Box, Solids, View

_RANGE = 3.0
_WIDTH = 640
_ON_ROBOT = 0.03
_BLUR = 1.5
_FRINGE = 6
"""Both in pixels: normals come from blurred depth, and so are wrong this close to an edge."""
_LEVEL = math.cos(math.radians(15))
_FLAT = 0.005
_GRAIN = 0.012
_STEEPNESS = (1.0, 1.0, 4.0)
"""In clustering, a step in height parts two points as much as a gap four times as wide."""
_LEAST_AREA, _LEAST_SIDE = 0.025, 0.14
_SEEN_THROUGH = 0.03
_WALL = 0.1
_LEAST_WALL = 0.6
_BAR_REACH, _BAR_LENGTH, _THICKEST_BAR = 0.12, 0.08, 0.04


@dataclass(frozen=True, eq=False)
class Surface:
    top: Box
    """The rectangle round it, with no thickness."""
    cut_off: bool
    """True if it reaches the edge of the picture, so that it may be larger."""
    lean: float
    """Radians from level."""


class Depth:
    """What the cameras see from one posture, smoothed, and without the robot itself."""

    def __init__(self, views: Sequence[View], body: Body, kinematics: CollisionScene) -> None:
        self.views = [_cleaned(view.coarse(_WIDTH), body, kinematics) for view in views]
        parts = [_points(view) for view in self.views]
        points, normals, self._level, self._rim = map(np.concatenate, zip(*parts, strict=True))
        self.cloud = Cloud(points, normals)

    def beyond(self, points: Array) -> Array:
        """As ``View.beyond``, for the camera that saw furthest."""
        return np.fmax.reduce([view.beyond(points) for view in self.views])

    def seen_through(self, box: Box) -> float:
        """The share of a box that is seen to be empty."""
        return float(np.mean(self.beyond(lattice(box, 7)) > _SEEN_THROUGH))

    def within(self, box: Box) -> Array:
        """The points in a box, in its frame."""
        inside = self.cloud.points[Solids([box], 0.0).contain(self.cloud.points)]
        return geometry.apply(geometry.invert(box.pose), inside)

    def surfaces(self) -> list[Surface]:
        """The lowest first."""
        points, rim = self.cloud.points[self._level], self._rim[self._level]
        labels = _clusters(points * _STEEPNESS, _GRAIN)
        found = []
        for label in np.flatnonzero(np.bincount(labels) > 50):
            own = points[labels == label]
            if len(np.unique(own[:, :2] // _GRAIN, axis=0)) * _GRAIN**2 > _LEAST_AREA:
                cut_off = bool(rim[labels == label].any())
                found.append(Surface(_rectangle(own), cut_off, _lean(own)))
        wide = (each for each in found if min(each.top.size[:2]) > _LEAST_SIDE)
        return sorted(wide, key=lambda each: each.top.top)

    def walls(self, explained: Solids) -> Iterator[Box]:
        """Large upright planes, as far as they show. Each box's x axis leads away from the room."""
        cloud = self.cloud[::7]
        upright = np.linalg.norm(cloud.normals[:, :2], axis=1) > _LEVEL
        cloud = cloud[upright & ~explained.contain(cloud.points)]
        open3d.utility.random.seed(0)
        while len(cloud) > 100:
            plane, chosen = _open3d(cloud.points).segment_plane(2 * _FLAT, 3, 300)
            own = cloud[np.isin(np.arange(len(cloud)), chosen)]
            cloud = cloud[np.abs(cloud.points @ plane[:3] + plane[3]) > _SEEN_THROUGH]
            if len(own) < 100:
                return
            away = plane[:3] * -np.sign(own.normals.mean(axis=0) @ plane[:3])
            own = own[own.normals @ away < -_LEVEL]
            labels = _clusters(own.points * (1, 1, 0), 0.08)
            for label in np.unique(labels):
                face = _bounds(own.points[labels == label], math.atan2(away[1], away[0]))
                if min(face.size[1:]) > _LEAST_WALL:
                    depth = np.median((own.points[labels == label] - face.pose[:3, 3]) @ away)
                    behind = face.pose @ geometry.pose(float(depth) + _WALL / 2)
                    yield Box(behind, (_WALL, *face.size[1:]))

    def bar(self, lid: Box) -> tuple[float, float] | None:
        """The offset and the diameter of a bar that stands off the middle of a lid's near edge."""
        before = lid.pose @ geometry.pose(-(lid.size[0] + _BAR_REACH) / 2 - 2 * _FLAT)
        points = self.within(Box(before, (_BAR_REACH, _BAR_LENGTH, _THICKEST_BAR)))
        if len(points) < 20 or np.ptp(points[:, 1]) < 0.8 * _BAR_LENGTH:
            return None
        far, near = _BAR_REACH / 2 + 2 * _FLAT - np.percentile(points[:, 0], (2, 98))
        return ((far + near) / 2, far - near) if _FLAT < far - near < _THICKEST_BAR else None


def lattice(box: Box, count: int) -> Array:
    """Points spread evenly through a box, so many along each side."""
    steps = (np.indices((count,) * 3).reshape(3, -1).T + 0.5) / count - 0.5
    return geometry.apply(box.pose, steps * box.size)


def _cleaned(view: View, body: Body, kinematics: CollisionScene) -> View:
    depth = ndimage.median_filter(np.nan_to_num(view.depth, nan=np.inf), 3)
    depth[depth > _RANGE] = np.nan
    seen = np.isfinite(depth)
    own = kinematics.on_robot(body, replace(view, depth=depth).points(), _ON_ROBOT)
    depth[seen] = np.where(own, np.nan, depth[seen])
    return replace(view, depth=depth)


def _points(view: View) -> tuple[Array, Array, NDArray[np.bool_], NDArray[np.bool_]]:
    """A view's points, their normals, which are on something level, and which at its rim."""
    grid, seen = view.grid(), np.isfinite(view.depth)
    weight = ndimage.gaussian_filter(seen.astype(float), _BLUR)[..., None]
    blurred = ndimage.gaussian_filter(np.nan_to_num(grid), (_BLUR, _BLUR, 0))
    blurred = np.where(seen[..., None], blurred / np.maximum(weight, 1e-9), np.nan)
    normals = Cloud.of(blurred, view.pose[:3, 3]).normals
    core = np.zeros_like(seen)
    core[seen] = normals[:, 2] > _LEVEL
    core = ndimage.binary_erosion(core)
    distance, nearest = ndimage.distance_transform_edt(~core, return_indices=True)
    level = (distance <= _FRINGE) & (np.abs(grid[..., 2] - blurred[*nearest, 2]) < _FLAT)
    rim = np.pad(np.zeros(np.subtract(seen.shape, 2 * _FRINGE), bool), _FRINGE, constant_values=1)
    return grid[seen], normals, level[seen] & core.any(), rim[seen]


def _open3d(points: Array) -> open3d.geometry.PointCloud:
    return open3d.geometry.PointCloud(open3d.utility.Vector3dVector(points))


def _clusters(points: Array, grain: float) -> NDArray[np.int_]:
    """A label for each point, shared with those that it is linked to by gaps of a few grains."""
    if not len(points):
        return np.empty(0, int)
    cells, which = np.unique(points // grain, axis=0, return_inverse=True)
    return np.asarray(_open3d(cells).cluster_dbscan(2.9, 1), int)[which.ravel()]


def _bounds(points: Array, yaw: float) -> Box:
    turn = geometry.pose(yaw=yaw)
    local = points @ turn[:3, :3]
    low, high = local.min(axis=0), local.max(axis=0)
    return Box(turn @ geometry.pose(*(low + high) / 2), tuple((high - low).tolist()))


def _rectangle(points: Array) -> Box:
    """Turned so that most of the outline lies on its sides, which a hidden corner cannot upset."""
    hull = shapely.linestrings(points[:, :2]).convex_hull
    outline = shapely.get_coordinates(hull.segmentize(_GRAIN))
    yaws = np.radians(np.arange(-45, 45, 0.1))
    turned = (outline @ (1, 1j)) * np.exp(-1j * yaws)[:, None]
    along = np.array([turned.real, turned.imag])
    gaps = np.minimum(along - along.min(2, keepdims=True), along.max(2, keepdims=True) - along)
    yaw = yaws[np.exp(-gaps.min(axis=0) / (2 * _FLAT)).sum(axis=1).argmax()]
    turn = geometry.pose(z=float(np.median(points[:, 2])), yaw=yaw)
    x, y = (points[:, :2] @ turn[:2, :2]).T
    low, high = np.array(
        [[sign * _edge(sign * x, y), sign * _edge(sign * y, x)] for sign in (-1, 1)]
    )
    length, width = (high - low).tolist()
    return Box(turn @ geometry.pose(*(low + high) / 2), (length, width, 0.0))


def _lean(points: Array) -> float:
    normal = np.linalg.eigh(np.cov(points.T))[1][:, 0]
    return math.atan2(math.hypot(*normal[:2]), abs(normal[2]))


def _edge(outwards: Array, along: Array) -> float:
    """How far most of a side reaches: noise, or the arms of a handle, do not move it."""
    strips = ((along - along.min()) // _GRAIN).astype(int)
    ends = np.array(ndimage.maximum(outwards, strips, np.unique(strips)))
    return float(np.median(ends[ends > ends.max() - _THICKEST_BAR]))
