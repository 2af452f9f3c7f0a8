"""Finds the surface that things stand on, where no site says where it is.

A real camera shows a flat table bent by a centimetre or more, so it is kept as a map of heights.
"""

from dataclasses import dataclass

import numpy as np
import open3d
import shapely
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
_STIFFNESS = 1.5
"""In cells: over about this distance the surface is smooth."""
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


@dataclass(frozen=True, eq=False)
class Table:
    origin: Array
    """The x and y of the maps' first cell."""
    heights: Array
    ripples: Array
    """The standard deviation of depth about those heights."""
    outline: shapely.Polygon

    def under(self, points: Array) -> tuple[Array, Array]:
        """The height and the ripple at each point's place."""
        cells = ((points[:, :2] - self.origin) / _CELL).T
        heights, ripples = (
            ndimage.map_coordinates(each, cells, order=1, mode="nearest")
            for each in (self.heights, self.ripples)
        )
        return heights, ripples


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
    origin = points[:, :2].min(axis=0)
    cells = np.rint((points[:, :2] - origin) / _CELL).astype(int)
    shape = tuple(cells.max(axis=0) + 1)
    index = np.ravel_multi_index(tuple(cells.T), shape)

    def total(values: Array) -> Array:
        sums = np.bincount(index, values, np.prod(shape)).reshape(shape)
        return ndimage.gaussian_filter(sums, _STIFFNESS) + 0.1 * ndimage.gaussian_filter(sums, 6)

    def height(places: Array) -> Array:
        return -(places @ plane[:2] + plane[3]) / plane[2]

    # The surface grows from what lies on the plane, and so follows a bend but climbs no object.
    above, bend = points[:, 2] - height(points[:, :2]), np.zeros(shape)
    for _ in range(_ROUNDS):
        on = np.abs(above - bend.ravel()[index]) < _FLAT
        bend = total(on * above) / (total(on * 1.0) + 1e-6)
    errors = above - bend.ravel()[index]
    near = np.abs(errors) < 2 * _FLAT
    ripples = np.sqrt(total(near * errors**2) / (total(near * 1.0) + 1e-6))
    taken = np.bincount(index, on, np.prod(shape)).reshape(shape) > 0
    patches = ndimage.label(ndimage.binary_dilation(taken, iterations=2))[0].ravel()[index]
    own = on & (patches == np.bincount(patches, on).argmax())
    outline = shapely.multipoints(points[own, :2][::3]).convex_hull.buffer(-_EDGE)
    flat = height(origin + _CELL * np.moveaxis(np.indices(shape), 0, -1))
    return Table(origin, flat + bend, ripples, outline)
