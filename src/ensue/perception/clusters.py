"""Groups the pixels of loose things into clusters, by how they lie as seen from above."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import open3d
from numpy.typing import NDArray
from scipy.spatial import KDTree

from ensue.model.robot import Robot
from ensue.model.site import Site
from ensue.perception import rims
from ensue.perception.background import TALLEST, Furnished, Tabletop, foreground
from ensue.perception.frames import Frame, Mask, Segment
from ensue.perception.shapes import detection_of
from ensue.state.belief import UNKNOWN, Detection
from ensue.state.geometry import Array

_GAP, _GAP_PIXELS = 0.008, 2.5
"""Points further apart than both of these are on different things."""
_UPRIGHT = 0.15
"""Differences in height count for this much."""
_MIN_PIXELS = 20
_SMALLEST, _LARGEST = 0.015, 0.6
_BIT = 0.025
_WELL_APART = 0.05
_AFLOAT = 0.03
_DEEP = 0.25
"""A cup or a bowl is at least this high for its length, and a tray is not."""


@dataclass(frozen=True, eq=False)
class Cluster:
    frame: Frame
    pixels: NDArray[np.intp]
    """N x row and column, in the depth image."""
    points: Array
    floors: Array
    """The height of the surface under each point."""
    own: Mask
    """Where the image shows the robot."""
    closed: bool | None = None
    """If it is a rim: whether it goes all the way round."""

    def __getitem__(self, which: Mask | NDArray[np.intp]) -> "Cluster":
        return Cluster(
            self.frame, self.pixels[which], self.points[which], self.floors[which], self.own
        )

    def __add__(self, other: "Cluster") -> "Cluster":
        pixels = np.vstack([self.pixels, other.pixels])
        points, floors = (
            np.vstack([self.points, other.points]),
            np.append(self.floors, other.floors),
        )
        return Cluster(self.frame, pixels, points, floors, self.own)

    def share_of(self, other: "Cluster") -> float:
        """How many of another's pixels are among its own."""
        return float(np.isin(other.pixels @ (2**16, 1), self.pixels @ (2**16, 1)).mean())

    def __len__(self) -> int:
        return len(self.points)

    @cached_property
    def resolution(self) -> float:
        view = self.frame.view
        return float(view.depth[tuple(self.pixels.T)].mean()) / view.intrinsics[0]

    @cached_property
    def _segment(self) -> Segment:
        first, last = self.pixels.min(axis=0), self.pixels.max(axis=0) + 1
        mask = np.zeros(last - first, bool)
        mask[tuple((self.pixels - first).T)] = True
        return Segment(UNKNOWN, (slice(first[0], last[0]), slice(first[1], last[1])), mask, 0.0)

    @cached_property
    def found(self) -> Detection:
        order = np.lexsort(self.pixels.T[::-1])
        view, noise = self.frame.view, self.frame.noise or 0.0
        segment, points = self._segment, self.points[order]
        found = detection_of(segment, view, segment.mask, points, self.resolution, noise)
        # What stands on a tray hides some of its rim, and none of its outline.
        framed = ((self.pixels > 1) & (self.pixels < np.subtract(view.depth.shape, 2))).all()
        if self.closed and framed:
            return replace(found, whole=True, shape=rims.squared(found.shape, points))
        return found

    @cached_property
    def size(self) -> tuple[float, float, float]:
        """Its length, its width, and the height of its top over the surface."""
        shape = self.found.shape
        return *shape.box.size[:2], shape.top - float(np.median(self.floors))

    @property
    def by_robot(self) -> bool:
        """Whether the robot may hide some of it, or some of it may be taken for the robot."""
        return bool(self.own[tuple(self.pixels.T)].any())

    @property
    def partial(self) -> bool:
        return self.by_robot or not self.found.whole

    def segment(
        self, kind: str = UNKNOWN, score: float = 0.0, whole: bool | None = None
    ) -> Segment:
        """``whole`` says whether it is as large as its kind, if that is known."""
        whole = not self.by_robot if whole is None else whole and self.closed is not False
        whole = whole and self.found.whole
        shape = replace(self.found.shape, bottom=self.found.shape.top - self.size[2])
        found = replace(self.found, kind=kind, shape=shape, whole=whole)
        return replace(self._segment, kind=kind, score=score, found=found)

    def _labels(self, gap: float, least: int) -> NDArray[np.intp]:
        """Each point's connected part, or -1 for one with too few neighbours within a gap."""
        side = gap / 2.3
        cells = np.floor(self.points * (1, 1, _UPRIGHT) / side).astype(np.int64)
        _, first, index = np.unique(
            cells @ (2**42, 2**21, 1), return_index=True, return_inverse=True
        )
        cloud = open3d.geometry.PointCloud(open3d.utility.Vector3dVector(cells[first] * side))
        return np.asarray(cloud.cluster_dbscan(gap, least))[index]

    def groups(self) -> Iterator["Cluster"]:
        """Its parts that are well apart."""
        if len(self) >= _MIN_PIXELS:
            labels = self._labels(_WELL_APART, 1)
            for label in np.flatnonzero(np.bincount(labels) >= _MIN_PIXELS):
                yield self[labels == label]

    def pieces(self) -> Iterator["Cluster"]:
        """Its connected parts that are large enough to be objects."""
        if len(self) < _MIN_PIXELS:
            return
        gap = max(_GAP, _GAP_PIXELS * self.resolution)
        labels = self._labels(gap, 3)
        counts = np.bincount(labels + 1)[1:]
        large, small = np.flatnonzero(counts >= _MIN_PIXELS), np.flatnonzero(counts < _MIN_PIXELS)
        bits = [
            each for each in large if np.ptp(self.points[labels == each, :2], axis=0).max() < _BIT
        ]
        if len(bits) < len(large):
            small = np.append(small, bits).astype(int)
        if len(large) and len(small):  # A thin part, such as a handle, comes off in noisy depth.
            bodies = np.flatnonzero(np.isin(labels, np.setdiff1d(large, small)))
            tree = KDTree(self.points[bodies] * (1, 1, _UPRIGHT))
            for label in small:
                gaps, nearest = tree.query(self.points[labels == label] * (1, 1, _UPRIGHT))
                if gaps.min() < 2 * gap:
                    labels[labels == label] = labels[bodies[nearest[gaps.argmin()]]]
        for label in np.intersect1d(large, labels):
            yield self[labels == label]

    @property
    def is_object(self) -> bool:
        length, width, height = self.size
        fits = _SMALLEST < length < _LARGEST and width > _SMALLEST / 2 and height < 0.9 * TALLEST
        return fits and not self._is_afloat

    @property
    def _is_afloat(self) -> bool:
        """As a hand is: the camera sees under it."""
        shape, floor = self.found.shape, float(np.median(self.floors))
        if shape.bottom < floor + _AFLOAT:
            return False
        under = self.points[:: len(self) // 50 + 1].copy()
        under[:, 2] = (floor + shape.bottom) / 2
        return bool((self.frame.view.beyond(under) > _AFLOAT / 3).mean() > 0.5)


class Clusterer:
    def __init__(self, site: Site | None = None, robot: Robot | None = None) -> None:
        """Without a site, frames must be level, and show one surface with things on it."""
        self._background = Furnished(site, robot) if site else Tabletop()

    def groups(self, frame: Frame) -> list[Cluster]:
        """Each is one thing, or several that are close together."""
        frame = frame.cleaned()
        loose = foreground(frame, self._background)
        return list(Cluster(frame, loose.pixels, loose.points, loose.floors, loose.own).groups())

    def clusters(self, frame: Frame) -> list[Cluster]:
        return things_in(self.groups(frame))


def things_in(groups: list[Cluster]) -> list[Cluster]:
    pieces = [piece for group in groups for piece in _join(list(_unpack(group)))]
    return [each for each in _mend(pieces) if each.is_object]


def _unpack(group: Cluster) -> Iterator[Cluster]:
    """A tray shows as a thin and broken rim, which what stands on it may touch."""
    rest = np.ones(len(group), bool)
    if np.ptp(group.points[:, :2], axis=0).min() > rims.NARROWEST:
        for thin in group[rims.thin(group.points, group.resolution)].groups():
            if rim := rims.trace(thin.points, group.resolution):
                on_rim = rest & rim.holds(group.points)
                if on_rim.sum() >= _MIN_PIXELS:
                    rest &= ~on_rim
                    yield replace(group[on_rim], closed=rim.is_closed)
    yield from group[rest].pieces()


def _join(pieces: list[Cluster]) -> list[Cluster]:
    """A cup's far wall shows apart from its near one. What is in a tray is no part of it."""
    joined: list[Cluster] = []
    for piece in sorted(pieces, key=lambda each: -each.found.shape.polygon.area):
        own = piece.found.shape.polygon
        for index, body in enumerate(joined):
            length, _, height = body.size
            shared = body.found.shape.polygon.buffer(_GAP).intersection(own).area
            if (
                height > _DEEP * length
                and shared > own.area / 3
                and piece.size[2] < height + _GAP
                and rims.thin(piece.points, piece.resolution, level=False).mean() > 0.6
            ):
                joined[index] = body + piece
                break
        else:
            joined.append(piece)
    return joined


def _mend(pieces: list[Cluster]) -> list[Cluster]:
    """Join the two ends of a rim whose sides, seen edge on or hidden, do not show."""
    long = (each for each in pieces if not each.closed and each.size[0] > rims.NARROWEST)
    ends = [each for each in long if rims.thin(each.points, each.resolution).mean() > 0.6]
    for a, b in itertools.combinations(ends, 2):
        one, other, both = a.found.shape, b.found.shape, a + b
        level = abs(one.top - other.top) < _GAP and one.polygon.dwithin(other.polygon, _LARGEST / 2)
        if (
            level
            and a in pieces
            and b in pieces
            and (rim := rims.trace(both.points, both.resolution))
        ):
            pieces = [each for each in pieces if each not in (a, b)]
            pieces.append(replace(both, closed=rim.is_closed))
    return pieces
