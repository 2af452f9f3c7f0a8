"""The upper surface of an object that a prism describes badly, kept for choosing grasps."""

import math

import numpy as np
import shapely

from ensue.state.geometry import Array

_CELL = 0.004
_MOST = 600
"""About as many points as are kept of the largest object."""
_TOP_LAYER = 0.015
_FILLED = 0.85
"""An object whose top covers this share of its outline is as good as a prism."""
_NARROW = 0.068
"""A wider one may have to be gripped by some small feature, however well it fills its outline."""


def relief(points: Array, outline: shapely.Polygon, resolution: float) -> Array:
    """The highest of an object's points in each small cell, or none if it fills its prism."""
    cell = max(_CELL, resolution, math.sqrt(outline.area / _MOST))
    highest = _highest(points, cell)
    # Coarser cells leave no gaps between the pixels.
    coarse = _highest(highest, 1.5 * cell)
    on_top = np.count_nonzero(coarse[:, 2] > coarse[:, 2].max() - _TOP_LAYER)
    cells = max(len(coarse), outline.buffer(0.3 * cell).area / (1.5 * cell) ** 2)
    corners = shapely.get_coordinates(shapely.oriented_envelope(outline))
    narrow = np.linalg.norm(np.diff(corners, axis=0), axis=1).min() < _NARROW
    return np.empty((0, 3)) if narrow and on_top >= _FILLED * cells else highest.round(4)


def _highest(points: Array, cell: float) -> Array:
    descending = points[np.argsort(-points[:, 2])]
    keys = np.floor(descending[:, :2] / cell).astype(np.int64) @ (2**32, 1)
    return descending[np.unique(keys, return_index=True)[1]]
