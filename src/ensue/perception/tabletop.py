"""Finds the surface that things stand on, where no site says where it is.

A real camera shows a flat table bent by a centimetre or more, so it is kept as a map of heights.
"""

from dataclasses import dataclass

import numpy as np
import open3d
import shapely
from numpy.typing import NDArray
from scipy import ndimage

from ensue.state import geometry
from ensue.state.belief import SIGHT
from ensue.state.geometry import Array, View

_FLAT = 0.005
_PLANES = 3
_SPREAD = 0.3
"""Radians off the optical axis at which a point counts much less: the camera was aimed."""
_PARALLEL = 0.97
_RIVAL, _HIGHER = 0.3, 0.25
"""A plane with this share of the best's weight, and this far above it, is a table over a floor."""
_LAYER = 0.02
_CELL = 0.02
_STIFFNESS = (1.5, 6.0)
"""In cells: over about the first the surface is smooth, and over the second it bridges gaps."""
_ROUNDS = 8
_EDGE = 0.012


def _plane(points: Array, tolerance: float) -> tuple[Array, list[int]]:
    open3d.utility.random.seed(0)
    cloud = open3d.geometry.PointCloud(open3d.utility.Vector3dVector(points))
    return cloud.segment_plane(tolerance, 3, 200)


def _weights(points: Array) -> Array:
    """Of points in the optical frame."""
    return np.exp(-0.5 * (np.linalg.norm(points[:, :2], axis=1) / points[:, 2] / _SPREAD) ** 2)


def levelled(view: View) -> View:
    """The view in a frame whose z = 0 is the surface that it was aimed at, with z up."""
    seen = View(np.eye(4), view.intrinsics, view.depth).coarse(100).points()
    seen, planes = seen[seen[:, 2] < SIGHT], list[tuple[float, Array]]()
    while len(seen) >= 3 and len(planes) < _PLANES:
        plane, inliers = _plane(seen, 2 * _FLAT)
        if not plane[3]:
            break
        planes.append((float(_weights(seen[inliers]).sum()), plane * np.sign(plane[3])))
        seen = np.delete(seen, inliers, axis=0)
    if not planes:
        return view
    (most, best), *others = sorted(planes, key=lambda each: -each[0])
    for weight, plane in others:
        above = plane[:3] @ best[:3] > _PARALLEL and plane[3] < best[3] - _HIGHER
        best = plane if above and weight > _RIVAL * most else best
    up, height = best[:3], best[3]
    right = np.cross(np.cross(up, [1, 0, 0] if abs(up[0]) < 0.9 else [0, 1, 0]), up)
    right /= np.linalg.norm(right)
    pose = geometry.rigid([right, np.cross(up, right), up], [0, 0, height])
    return View(pose, view.intrinsics, view.depth)


class Bend:
    """How a surface departs from a plane. It grows from what lies on that plane, a little in each
    round, and so follows a bend but climbs no object."""

    def __init__(self, places: Array, above: Array, cell: float, rounds: int) -> None:
        """From the x and y of some points, and their heights above the plane."""
        self._origin, self._cell = places.min(axis=0), cell
        cells = np.rint((places - self._origin) / cell).astype(int)
        self.shape = tuple(cells.max(axis=0) + 1)
        self.index = np.ravel_multi_index(tuple(cells.T), self.shape)
        """Each point's cell."""
        self._heights = np.zeros(self.shape)
        for _ in range(rounds):
            self.on = np.abs(above - self._heights.ravel()[self.index]) < _FLAT
            self._heights = self._mean(above, self.on)
        errors = above - self._heights.ravel()[self.index]
        self._ripples = np.sqrt(self._mean(errors**2, np.abs(errors) < 2 * _FLAT))

    def _mean(self, values: Array, among: NDArray[np.bool_]) -> Array:
        size = self._heights.size
        sums = np.array([np.bincount(self.index, each, size) for each in (values * among, among)])
        sums = sums.reshape(2, *self.shape)
        near, far = (
            ndimage.gaussian_filter(sums, each, truncate=3, axes=(1, 2)) for each in _STIFFNESS
        )
        total, count = near + 0.1 * far
        return total / (count + 1e-6)

    def at(self, places: Array) -> tuple[Array, Array]:
        """Its height above the plane, and the standard deviation of depth about that."""
        cells = ((places - self._origin) / self._cell).T
        heights, ripples = (
            ndimage.map_coordinates(each, cells, order=1, mode="nearest")
            for each in (self._heights, self._ripples)
        )
        return heights, ripples


def _height(plane: Array, points: Array) -> Array:
    return -(points[:, :2] @ plane[:2] + plane[3]) / plane[2]


@dataclass(frozen=True, eq=False)
class Table:
    plane: Array
    bend: Bend
    outline: shapely.Polygon

    def under(self, points: Array) -> tuple[Array, Array]:
        """The height and the ripple at each point's place."""
        heights, ripples = self.bend.at(points[:, :2])
        return _height(self.plane, points) + heights, ripples


def _level(view: View, points: Array) -> float:
    """The height of the surface, chosen among the layers as ``levelled`` chooses among planes."""
    weights = _weights(geometry.apply(geometry.invert(view.pose), points))
    layers, index = np.unique(np.round(points[:, 2] / _LAYER) * _LAYER, return_inverse=True)
    sums = np.bincount(index, weights)
    best = layers[sums.argmax()]
    rivals = sums * ((layers > best + _HIGHER) & (sums > _RIVAL * sums.max()))
    return float(layers[rivals.argmax()] if rivals.any() else best)


def find_table(view: View, points: Array) -> Table | None:
    """Among some of a level view's points."""
    if len(points) < 3:
        return None
    offsets = np.abs(points[:, 2] - _level(view, points))
    if len(core := points[offsets < 1.5 * _LAYER]) < 3:
        return None
    plane, points = _plane(core, _FLAT)[0], points[offsets < 3 * _LAYER]
    if abs(plane[2]) < _PARALLEL:
        return None
    bend = Bend(points[:, :2], points[:, 2] - _height(plane, points), _CELL, _ROUNDS)
    taken = np.bincount(bend.index, bend.on, np.prod(bend.shape)).reshape(bend.shape) > 0
    patches = ndimage.label(ndimage.binary_dilation(taken, iterations=2))[0].ravel()[bend.index]
    own = bend.on & (patches == np.bincount(patches, bend.on).argmax())
    return Table(plane, bend, shapely.multipoints(points[own, :2][::3]).convex_hull.buffer(-_EDGE))
