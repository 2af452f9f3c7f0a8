"""Turns what a model finds in the colour image into segments of the depth image.

A mask spills over an object's edge and a box holds much background, so each is given only the
pixels that stand out from the furniture. What no proposal accounts for is still there, as unknown.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import shapely
from scipy import ndimage

from ensue.perception.clusters import Cluster
from ensue.perception.frames import Frame, Mask, Segment
from ensue.state.belief import UNKNOWN
from ensue.state.geometry import Array

_SAME = 0.7
"""Proposals that overlap by this (intersection over union) are of one thing."""
_LEAD = 0.05
"""Of two names for one thing, the better must lead by this score, or it has none."""
_FITS = 0.3
_MOST = 0.7
"""A proposal that holds this share of a cluster is of all of it."""


@dataclass(frozen=True, eq=False)
class Proposal:
    kind: str
    score: float
    mask: Mask
    """As large as the colour image, and not empty."""
    part: str = ""
    tight: bool = True
    """False for a bounding box."""

    @cached_property
    def pixels(self) -> Array:
        return np.argwhere(self.mask).astype(float)

    def holds(self, places: Array) -> Mask:
        return ndimage.map_coordinates(self.mask, places.T, order=0, mode="grid-constant")

    def fit(self, places: Array) -> float:
        """How well the box round some pixels agrees with the box round its own."""
        if not len(places):
            return 0.0
        a, b = (
            shapely.box(*each.min(axis=0), *each.max(axis=0) + 1) for each in (places, self.pixels)
        )
        return a.intersection(b).area / a.union(b).area

    def remoteness(self, places: Array) -> Array:
        """From its middle, in units of its own spread."""
        spread = self.pixels.std(axis=0) + 1
        return np.linalg.norm((places - self.pixels.mean(axis=0)) / spread, axis=1)


def distinct(proposals: Iterable[Proposal]) -> list[Proposal]:
    """One for each thing. It is unknown if two kinds are about as likely."""
    kept: list[Proposal] = []
    for new in sorted(proposals, key=lambda each: -each.score):
        for index, old in enumerate(kept):
            both = np.count_nonzero(old.mask & new.mask)
            if old.part == new.part and both > _SAME * (len(old.pixels) + len(new.pixels) - both):
                if new.kind != old.kind and old.score - new.score < _LEAD:
                    kept[index] = replace(old, kind=UNKNOWN)
                break
        else:
            kept.append(new)
    return kept


def segments(frame: Frame, clusters: list[Cluster], found: Iterable[Proposal]) -> Iterator[Segment]:
    picture, proposals = frame.need_picture(), distinct(found)
    places = {each: np.nan_to_num(picture.project(each.points), nan=-1.0) for each in clusters}
    claims: dict[Cluster, list[Proposal]] = {each: [] for each in clusters}
    for proposal in proposals:
        fits = {each: proposal.fit(at[proposal.holds(at)]) for each, at in places.items()}
        best = max(
            (each for each in fits if fits[each] > _FITS), key=fits.__getitem__, default=None
        )
        if best and proposal.part:
            piece = best[proposal.holds(places[best])]
            yield replace(piece.segment(proposal.kind, proposal.score), part=proposal.part)
        elif best:
            claims[best].append(proposal)
        elif proposal.tight:  # It may be too flat to stand out in depth.
            mask = frame.onto_depth(ndimage.binary_erosion(proposal.mask))
            if segment := Segment.of(proposal.kind, mask, proposal.score, proposal.part):
                yield segment
    for cluster, claiming in claims.items():
        yield from _share(cluster, places[cluster], claiming)


def _share(cluster: Cluster, places: Array, claiming: list[Proposal]) -> Iterator[Segment]:
    """Things that touch make one cluster. Each point goes to the proposal that is most its own."""
    if not claiming:
        yield cluster.segment()
        return
    held = np.array([each.holds(places) for each in claiming])
    remoteness = np.array([each.remoteness(places) for each in claiming])
    owners = np.where(held, remoteness, remoteness + 1e3).argmin(axis=0)
    claimed: Mask = np.logical_or.reduce(held)
    if claimed.mean() < _MOST:
        owners[~claimed] = -1
        yield from (each.segment() for each in cluster[~claimed].pieces() if each.is_object)
    for index, proposal in enumerate(claiming):
        own = owners == index
        if piece := cluster if own.all() else max(cluster[own].pieces(), key=len, default=None):
            yield piece.segment(proposal.kind, proposal.score)
