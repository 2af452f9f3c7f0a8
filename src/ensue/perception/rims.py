"""Finds a tray's rim among points. Its floor is too thin to tell from the table under it."""

from dataclasses import dataclass, replace

import numpy as np
import shapely
from scipy import ndimage
from scipy.spatial import KDTree

from ensue.perception.frames import Mask
from ensue.state import geometry
from ensue.state.geometry import Array, Prism

NARROWEST = 0.09
_SOLID = 0.024
"""Seen from above, a square of this side fits into anything but a wall."""
_WALL = 0.012
_OUTER = 0.94
_LEVEL = 0.008
_ALONG = 0.015
_TRACED, _CLOSED = 0.45, 0.93
"""The shares of its outline that must show, and of its box that a whole rim's outline fills."""


@dataclass(frozen=True)
class Rim:
    outline: shapely.Polygon
    band: float
    top: float
    traced: KDTree

    def holds(self, points: Array) -> Mask:
        x, y, z = points.T
        outer, inner = (self.outline.buffer(by, quad_segs=2) for by in (self.band / 2, -self.band))
        held = shapely.contains_xy(outer, x, y) & ~shapely.contains_xy(inner, x, y)
        if not self.is_closed:  # Some of the outline is then no wall.
            held[held] = self.traced.query(points[held, :2])[0] < _ALONG
        return held & (z < self.top + _LEVEL)

    @property
    def is_closed(self) -> bool:
        return self.outline.area > _CLOSED * shapely.oriented_envelope(self.outline).area


def thin(points: Array, resolution: float, level: bool = True) -> Mask:
    """The points of walls; if they are to be level, only those as high as most others."""
    side = max(0.004, 1.5 * resolution)
    cells = tuple((np.floor((points[:, :2] - points[:, :2].min(axis=0)) / side).astype(int) + 2).T)
    tops = np.full(np.max(cells, axis=1) + 3, -np.inf)
    np.maximum.at(tops, cells, points[:, 2])
    taken = ndimage.minimum_filter(ndimage.maximum_filter(np.isfinite(tops), 2), 2, origin=-1)
    width = round(_SOLID / side) | 1
    walls = ~ndimage.maximum_filter(ndimage.minimum_filter(taken, width), width + 4)[cells]
    if not (level and walls.any()):
        return walls
    heights = ndimage.maximum_filter(tops, 3)[cells]
    return walls & (np.abs(heights - np.median(heights[walls])) < _LEVEL)


def trace(points: Array, resolution: float) -> Rim | None:
    """The rim that thin points make, if they run along most of their own outline."""
    outline = shapely.linestrings(points[:, :2]).convex_hull
    if outline.buffer(-NARROWEST / 3).is_empty:
        return None
    rim = Rim(
        outline,
        _WALL + resolution / 2,
        float(np.quantile(points[:, 2], 0.95)),
        KDTree(points[:, :2]),
    )
    marks = shapely.get_coordinates(
        outline.exterior.interpolate(np.arange(60) / 60, normalized=True)
    )
    shown = rim.traced.query(marks)[0] < _ALONG
    return rim if shown.mean() > _TRACED and rim.holds(points).mean() > 0.75 else None


def squared(shape: Prism, points: Array) -> Prism:
    """A closed rim's shape, with each side where most of its wall's points end, not the last."""
    box = shape.box
    local = geometry.apply(geometry.invert(box.pose), points[:, :2])
    ends = []
    for along in (*local.T, *-local.T):
        ends.append(float(np.quantile(along[along > along.max() - _WALL], _OUTER)))
    x, y, back, right = ends
    corners = geometry.apply(box.pose, [(x, y), (-back, y), (-back, -right), (x, -right)])
    return replace(shape, outline=corners)
