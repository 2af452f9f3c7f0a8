"""Remembers when each part of a region was last in sight."""

import itertools
import math
from collections.abc import Iterable

import numpy as np
import shapely

from ensue.model.regions import Region
from ensue.state import geometry
from ensue.state.belief import Observation, Track

_HEIGHT = 0.012
"""Anything at least this tall shows at the points that are tested."""
_SHADOW = 0.05
"""So close to a known object, there is no room for another to hide."""
_SEEN_SHARE = 0.75


class Coverage:
    def __init__(self, region: Region) -> None:
        self._seen = np.full(len(region.slots), -math.inf)
        self.move(region)

    def move(self, region: Region) -> None:
        grid = np.array(list(itertools.product((-0.3, 0.0, 0.3), repeat=2)))
        flat = np.array([geometry.apply(slot.pose, grid * slot.size[:2]) for slot in region.slots])
        self._points = np.dstack([flat, np.full(flat.shape[:2], region.centre[2] + _HEIGHT)])
        self._marks = shapely.points(flat)

    def update(self, frame: Observation, objects: Iterable[Track]) -> None:
        """Take a frame in, with the objects that it shows in this region."""
        near = np.linalg.norm(self._points - frame.view.pose[:3, 3], axis=2) <= frame.sight
        if not near.any():
            return
        seen = near & (frame.view.beyond(self._points) > -0.01)
        for track in objects:
            seen |= shapely.dwithin(track.shape.polygon, self._marks, _SHADOW)
        self._seen[seen.mean(axis=1) >= _SEEN_SHARE] = frame.stamp

    def recall(self, searched: float) -> None:
        self._seen[:] = searched

    @property
    def searched(self) -> float | None:
        """The time since which every slot has been seen; None if one never has."""
        oldest = float(self._seen.min())
        return oldest if math.isfinite(oldest) else None
