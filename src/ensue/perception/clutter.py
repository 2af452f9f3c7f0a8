"""Remembers depth that nothing explains, so that the arm can be planned round it."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ensue.state import voxels
from ensue.state.geometry import Array, View

_PADDING = 0.01
"""A voxel is taken if a measured point lies this close to it."""
_MIN_POINTS = 2
_SEEN_THROUGH = 0.03


class Clutter:
    def __init__(self) -> None:
        self.middles: Array = np.empty((0, 3))
        """A new array whenever anything changes, and else the same one."""

    def update(
        self, view: View, points: Array, is_news: Callable[[Array], NDArray[np.bool_]]
    ) -> None:
        """Add those of a view's points that are news. Forget what is gone, or now explained."""
        old = self.middles
        kept = old[~(view.beyond(old) > _SEEN_THROUGH)]
        points = points[is_news(points)]
        # A lone point is noise, unless it is beside something more.
        _, which, counts = np.unique(
            voxels.keys(points / 2), return_inverse=True, return_counts=True
        )
        fresh = voxels.around(points[counts[which] >= _MIN_POINTS], _PADDING)
        merged = voxels.around(np.vstack([kept[is_news(kept)], fresh]), 0.0)
        self.middles = old if np.array_equal(merged, old) else merged
