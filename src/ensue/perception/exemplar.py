"""The ``exemplar`` segmenter: clusters from depth, named after the examples that they are like."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ensue.model.files import InputError
from ensue.perception import appearance, splitting, stacks
from ensue.perception.appearance import HUES, PALETTE, Cutout
from ensue.perception.clusters import Cluster, Clusterer, things_in
from ensue.perception.examples import Examples, enrolled
from ensue.perception.familiar import Embeddings, Stills
from ensue.perception.frames import Frame, Segment
from ensue.perception.segmenters import Setup
from ensue.state.belief import UNKNOWN
from ensue.state.geometry import Array

_FEATURES = 0.42
_PALETTE, _PALETTE_SHARE = 0.09, 0.17
_SIZE, _SIZE_SHARE = 0.008, 0.08
"""Differences from an example that would each add 1 to the misfit."""
_UNSEEN, _UNSEEN_RIM = 3.0, 12.0
"""What may be partly hidden, and a rim, may be this many times as much too small."""
_SIZELESS = 0.3
"""Added to the misfit of an example whose size is not known."""
_LEAD = 0.2
"""The best kind must fit so much better than the next."""
_LIKELY, _SURE, _SURER = 0.8, 0.55, 0.4
"""The most misfit: of a cluster, of one partly hidden or cut apart, of a piece of the nameless."""
_SHORT, _SHORT_SHARE = 0.005, 0.04
"""What is whole falls short of its kind's size by less than their sum."""
_CUTS = 3
_SIMPLER = 0.85
"""Fewer things, all with names, are preferred though they are worth only this share."""


@dataclass(frozen=True)
class Match:
    kind: str = UNKNOWN
    misfit: float = math.inf
    """Infinite if it has no kind."""
    whole: bool | None = None
    """Whether it is as large as its kind; None if that is not known."""


class Namer:
    """Compares cutouts with each kind's examples."""

    def __init__(self, examples: dict[str, Examples]) -> None:
        every = list(examples.values())
        if len({each.features.shape[1] for each in every}) > 1:
            raise InputError("the example views are from different models: enroll them anew")
        self._kinds = np.array([kind for kind, each in examples.items() for _ in each.sizes])
        self._features = [row for each in every for row in each.features]
        self._palettes = np.vstack([np.empty((0, PALETTE)), *(each.palettes for each in every)])
        # The stronger a colour, the more it differs from one specimen and one light to another.
        strengths = np.sqrt(np.mean(self._palettes[:, :HUES] ** 2, axis=1))
        self._latitudes = PALETTE * (_PALETTE + _PALETTE_SHARE * strengths) ** 2
        self._sizes = np.vstack([np.empty((0, 3)), *(each.sizes for each in every)])

    def rough(self, cutout: Cutout, leeway: float = 1.0) -> Array:
        """For each example, the part of the misfit that needs no model."""
        differences = self._palettes - cutout.palette
        colour = np.einsum("ij,ij->i", differences, differences) / self._latitudes
        if cutout.size is None:
            return colour + _SIZELESS
        excess = (cutout.size - self._sizes) / (_SIZE + _SIZE_SHARE * self._sizes)
        excess[:, :2] = np.maximum(excess[:, :2], excess[:, :2] / leeway)
        size = np.einsum("ij,ij->i", excess, excess) / 3
        return colour + np.where(np.isnan(size), _SIZELESS, size)

    def match(self, cutout: Cutout, rough: Array, features: NDArray[np.float32]) -> Match:
        near = np.flatnonzero(rough < _LIKELY + _LEAD)
        if not len(near):
            return Match()
        likeness = np.array([self._features[index] for index in near]) @ features
        misfits = rough[near] + ((1 - likeness) / _FEATURES) ** 2
        best, misfit = near[misfits.argmin()], float(misfits.min())
        kind, size = str(self._kinds[best]), self._sizes[best]
        if misfit >= _LIKELY or (self._kinds[near[misfits < misfit + _LEAD]] != kind).any():
            return Match()
        if cutout.size is None or np.isnan(size[0]):
            return Match(kind, misfit)
        return Match(
            kind, misfit, bool((cutout.size[:2] > (1 - _SHORT_SHARE) * size[:2] - _SHORT).all())
        )


class ExemplarSegmenter:
    def __init__(self, setup: Setup) -> None:
        self._clusterer = Clusterer(setup.site, setup.robot)
        self._namer = Namer(enrolled(setup.domain.kinds))
        self._stills, self.embeddings = Stills(), Embeddings()
        appearance.model()

    def segment(self, frame: Frame) -> list[Segment]:
        frame.need_picture()
        unchanged, groups = self._stills.sort(frame.camera, self._clusterer.groups(frame))
        clusters = things_in(groups)
        named = self._things(clusters)
        for group in groups:
            own = [each for each in named if group.share_of(each[0]) == 1]
            named = [each for each in named if each not in own] + self._unstack(group, own)
        fresh = {
            piece: piece.segment(found.kind, max(0.0, 1 - found.misfit), found.whole)
            for piece, found in named
        }
        for group in groups:
            shares = {piece: share for piece in fresh if (share := group.share_of(piece))}
            if all(share == 1 for share in shares.values()):  # No rim joins it to another.
                self._stills.keep(group, [fresh[piece] for piece in shares])
        return [*unchanged, *fresh.values()]

    def _things(self, clusters: Sequence[Cluster]) -> list[tuple[Cluster, Match]]:
        matches = zip(clusters, self._name(clusters), strict=True)
        return [each for pair in matches for each in self._split(*pair, _CUTS)]

    def _unstack(
        self, group: Cluster, pieces: list[tuple[Cluster, Match]]
    ) -> list[tuple[Cluster, Match]]:
        """A group is sorted by colour, if that names more of it or joins the parts of one thing."""
        kinds = [found.kind for piece, found in pieces if not piece.by_robot]
        if UNKNOWN not in kinds and len(set(kinds)) == len(kinds):
            return pieces
        patches = stacks.by_colour(group, group.frame.need_picture().colours_at(group.points))
        matches = zip(patches, self._name(patches, cut=True, isolated=True), strict=True)
        named = [(patch, found) for patch, found in matches if found.kind != UNKNOWN]
        for most in (_LIKELY, _SURER):
            if sure := [(patch, found) for patch, found in named if found.misfit < most]:
                rest = self._things(stacks.left_by([patch for patch, _ in sure], group))
                # A guess is good enough only where it stands with others and leaves nothing open.
                complete = len(sure + rest) > 1 and all(each.kind != UNKNOWN for _, each in rest)
                simpler = complete and len(sure + rest) < len(pieces)
                least = _worth(pieces) * (_SIMPLER if simpler else 1.0)
                if (complete or most == _SURER) and _worth(sure + rest) > least:
                    return sure + rest
        return pieces

    def _split(self, cluster: Cluster, match: Match, cuts: int) -> list[tuple[Cluster, Match]]:
        """A nameless cluster is cut up if that shows things which have names."""
        if match.whole is False and match.misfit > _SURE and cluster.closed is None:
            match = Match()
        best = [(cluster, match)]
        if match.kind != UNKNOWN or not cuts or cluster.partial:
            return best
        colours = cluster.frame.need_picture().colours_at(cluster.points)
        for halves in splitting.cuts(cluster, colours):
            pieces = list(zip(halves, self._name(halves, cut=True), strict=True))
            pieces = [
                each
                for piece in pieces
                for each in self._split(*piece, cuts - 1 if len(best) == 1 else 0)
            ]
            nameless = any(found.kind == UNKNOWN for _, found in pieces)
            named = (found for _, found in pieces if found.kind != UNKNOWN)
            sure = all(each.misfit < (_SURER if nameless else _SURE) for each in named)
            if sure and _worth(pieces) > _worth(best):
                best = pieces
                if not nameless:
                    break
        return best

    def _name(
        self, clusters: Sequence[Cluster], cut: bool = False, isolated: bool = False
    ) -> list[Match]:
        """The model sees only what might match by its colours and its size."""
        cutouts, rough = {}, {}
        for each in clusters:
            leeway = _UNSEEN if each.partial and not cut else 1.0
            if cutout := appearance.cut(each.frame.need_picture(), each.points, each.size):
                rough[each] = self._namer.rough(
                    cutout, leeway if each.closed is None else _UNSEEN_RIM
                )
                if rough[each].min(initial=1) < _LIKELY:
                    cutouts[each] = cutout.isolated() if isolated else cutout
        matches = {
            each: self._namer.match(cutouts[each], rough[each], features)
            for each, features in self.embeddings.of(cutouts).items()
        }
        return [matches.get(each, Match()) for each in clusters]


def _worth(pieces: list[tuple[Cluster, Match]]) -> float:
    return sum(len(piece) * (2 - found.misfit) for piece, found in pieces if found.kind != UNKNOWN)
