"""Remembers what has been made of things, so that what has not changed costs little."""

import math
from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ensue.perception.appearance import Cutout, embed
from ensue.perception.clusters import Cluster
from ensue.perception.frames import Colours, Segment
from ensue.perception.noise import deviation
from ensue.state.geometry import Array

Features = NDArray[np.float32]
_REMEMBERED = 200
_ALIKE_PLACE, _ALIKE_AREA, _ALIKE_PALETTE = 0.004, 0.12, 0.04
_SAME_PLACE, _SAME_AREA, _SAME_COLOUR, _SAME_SHARE = 0.002, 0.04, 25, 0.88
_MARKS = 200
_USES = 25
"""After so many frames, even what has not changed is looked at afresh."""


def _as_many(a: int, b: int, share: float) -> bool:
    return abs(a - b) < share * a + 1.5 * math.sqrt(a)


@dataclass(frozen=True, eq=False)
class _Look:
    middle: Array
    pixels: int
    palette: Array
    features: Features


class Embeddings:
    """The model sees a cluster again only if its place, its area or its colours have changed."""

    def __init__(self) -> None:
        self._looks: dict[str, deque[_Look]] = defaultdict(lambda: deque(maxlen=_REMEMBERED))
        self.count = 0
        """How many cutouts the model has been shown."""

    def of(self, cutouts: dict[Cluster, Cutout]) -> dict[Cluster, Features]:
        recalled = ((each, self._recall(each, cutout)) for each, cutout in cutouts.items())
        known = {each: features for each, features in recalled if features is not None}
        if new := [each for each in cutouts if each not in known]:
            self.count += len(new)
            for each, features in zip(new, embed([cutouts[each] for each in new]), strict=True):
                look = _Look(each.points.mean(axis=0), len(each), cutouts[each].palette, features)
                self._looks[each.frame.camera].appendleft(look)
                known[each] = features
        return known

    def _recall(self, cluster: Cluster, cutout: Cutout) -> Features | None:
        middle, reach = cluster.points.mean(axis=0), _ALIKE_PLACE + cluster.resolution
        for look in self._looks[cluster.frame.camera]:
            if (
                _as_many(look.pixels, len(cluster), _ALIKE_AREA)
                and math.dist(look.middle, middle) < reach
                and np.abs(look.palette - cutout.palette).mean() < _ALIKE_PALETTE
            ):
                return look.features
        return None


@dataclass(eq=False)
class _Still:
    """A group of things as it was when it was last segmented."""

    middle: Array
    pixels: int
    marks: Array
    colours: Colours
    """Some of its points, and their colours."""
    segments: list[Segment]
    uses: int
    """How often these may yet be used. Never, until two frames have agreed on them."""

    def is_shown_by(self, group: Cluster, middle: Array) -> bool:
        if not _as_many(self.pixels, len(group), _SAME_AREA):
            return False
        if math.dist(self.middle, middle) > _SAME_PLACE:
            return False
        frame, error = group.frame, _SAME_PLACE + group.resolution
        error += 2 * float(
            deviation(frame.noise or 0.0, group.resolution * frame.view.intrinsics[0])
        )
        moved = np.abs(frame.view.beyond(self.marks)) > error
        shift = frame.need_picture().colours_at(self.marks).astype(int) - self.colours
        return bool(np.mean(moved | (np.abs(shift) > _SAME_COLOUR).any(axis=1)) < 1 - _SAME_SHARE)


class Stills:
    """Each camera's groups of things, with their segments, for as long as nothing changes."""

    def __init__(self) -> None:
        self._stills: dict[str, list[_Still]] = {}
        self._before: dict[Cluster, _Still | None] = {}

    def sort(self, camera: str, groups: Sequence[Cluster]) -> tuple[list[Segment], list[Cluster]]:
        """The segments that still hold, and the groups that must be segmented and then kept."""
        earlier, self._stills[camera], self._before = self._stills.get(camera, []), [], {}
        for group in groups:
            middle = group.points.mean(axis=0)
            still = next((each for each in earlier if each.is_shown_by(group, middle)), None)
            if still and still.uses:
                still.uses -= 1
                self._stills[camera].append(still)
            else:
                self._before[group] = still
        return [each for still in self._stills[camera] for each in still.segments], [*self._before]

    def keep(self, group: Cluster, segments: list[Segment]) -> None:
        before, marks = self._before[group], group.points[:: len(group) // _MARKS + 1]
        agreed = before is not None and _gist(before.segments) == _gist(segments)
        middle, colours = group.points.mean(axis=0), group.frame.need_picture().colours_at(marks)
        still = _Still(middle, len(group), marks, colours, segments, _USES if agreed else 0)
        self._stills[group.frame.camera].append(still)


def _gist(segments: list[Segment]) -> list[tuple[str, bool]]:
    return sorted((each.kind, bool(each.found and each.found.whole)) for each in segments)
