"""Antipodal contacts on the level sections of a relief, for what a prism describes badly.

Nothing is known of what lies under a seen point, so each is the top of a column from the floor.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree
from skimage import measure

from ensue.state.geometry import Array

_GRID = 0.002
_PAD = 4
"""Half the width of a finger's pad, in steps of the grid: an edge's normal is taken over that."""
_STEPS = np.arange(_PAD, -_PAD - 1, -1)
_SLOPE = _STEPS / np.sum(_STEPS**2)
_FRICTION = np.cos(np.radians(20))
"""Each contact's normal lies this close to the closing axis."""
_OFFSET = 0.003
"""Opposed contacts may miss each other by this much."""
_WALL = 0.008
"""A contact's wall is as high as the highest point within this distance."""


@dataclass(frozen=True, eq=False)
class Contacts:
    """Opposed pairs of contacts, a row for each."""

    centres: Array
    axes: Array
    """Unit vectors along which the fingers close."""
    widths: Array
    skews: Array
    """The angle of either normal to the axis, plus those by which the edges bend at the pads."""
    tops: Array
    """How high the lower of the two walls is."""


class HeightMap:
    def __init__(self, relief: Array) -> None:
        tree = KDTree(relief[:, :2])
        spacing = float(np.median(tree.query(relief[:, :2], k=[min(4, len(relief))])[0]))
        self._origin = relief[:, :2].min(axis=0) - 3 * spacing - _GRID
        counts = np.ceil((relief[:, :2].max(axis=0) + 3 * spacing - self._origin) / _GRID) + 2
        cells = self._origin + _GRID * np.moveaxis(np.indices(counts.astype(int).tolist()), 0, -1)
        distances, nearest = tree.query(cells)
        # A closing: gaps between the points are filled, and the edge stays where it was seen.
        seen = _GRID * ndimage.distance_transform_edt(distances < 1.3 * spacing) > spacing
        self._heights = np.where(seen, relief[nearest, 2], -np.inf)
        self._walls = ndimage.maximum_filter(self._heights, 2 * round(_WALL / _GRID) - 1)

    def contacts(self, level: float) -> Contacts | None:
        """Where the section at a height can be pinched from outside."""
        if not (edges := list(self._edges(level))):
            return None
        cells, normals, bends = (np.concatenate(each) for each in zip(*edges, strict=True))
        first, second = np.nonzero(np.triu(normals @ normals.T < 1 - 2 * _FRICTION**2))
        axes = normals[second] - normals[first]
        cosines = np.linalg.norm(axes, axis=1) / 2
        axes /= 2 * cosines[:, None]
        spans = _GRID * (cells[second] - cells[first])
        widths = np.sum(spans * axes, axis=1)
        kept = (widths > 0) & (np.linalg.norm(spans - widths[:, None] * axes, axis=1) < _OFFSET)
        ends = cells[first[kept]], cells[second[kept]]
        walls = [self._walls[tuple(np.rint(end).astype(int).T)] for end in ends]
        return Contacts(
            self._origin + _GRID * (ends[0] + ends[1]) / 2,
            axes[kept],
            widths[kept],
            np.arccos(np.minimum(cosines, 1.0))[kept] + (bends[first] + bends[second])[kept],
            np.minimum(*walls),
        )

    def _edges(self, level: float) -> Iterator[tuple[Array, Array, Array]]:
        """For each closed edge of a section: points on it (in cells), outward normals, bends."""
        section = ndimage.gaussian_filter((self._heights > level).astype(float), 0.8)
        for ring in measure.find_contours(section, 0.4, positive_orientation="high"):
            lengths = np.r_[0.0, np.linalg.norm(np.diff(ring, axis=0), axis=1).cumsum()]
            if lengths[-1] < 4 * _PAD:
                continue
            steps = np.arange(0.0, lengths[-1], 1.0)
            points = np.column_stack([np.interp(steps, lengths, axis) for axis in ring.T])
            along = ndimage.convolve1d(points, _SLOPE, axis=0, mode="wrap")[::2]
            straightness = np.linalg.norm(along, axis=1).clip(1e-9, 1.0)
            normals = along[:, ::-1] * (1, -1) / straightness[:, None]
            yield points[::2], normals, np.arccos(straightness)
