"""The ``exemplar`` segmenter: clusters from depth, named after the examples that they are like."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ensue.perception import appearance, splitting
from ensue.perception.appearance import Cutout
from ensue.perception.clusters import Cluster, Clusterer
from ensue.perception.examples import Examples, enrolled
from ensue.perception.frames import Frame, Segment
from ensue.perception.segmenters import Setup
from ensue.state.belief import UNKNOWN
from ensue.state.geometry import Array

_FEATURES, _PALETTE = 0.45, 0.2
_SIZE, _SIZE_SHARE = 0.008, 0.08
"""Differences from an example that would each, alone, just rule it out."""
_UNSEEN = 3.0
"""What may be partly hidden may be this many times as much too small."""
_SIZELESS = 0.3
"""Added to the misfit of an example whose size is not known."""
_LEAD = 0.2
"""The best kind must fit so much better than the next."""
_SURE = 0.6
"""A piece is cut off something nameless only if its misfit is below this."""
_SHRUNK = 0.88
_CUTS = 3
_REMEMBERED = 200
_SAME_PLACE, _SAME_AREA, _SAME_COLOUR = 0.004, 0.12, 0.04


@dataclass(frozen=True)
class Match:
    kind: str = UNKNOWN
    misfit: float = math.inf
    """Below 1 if it has a kind."""
    whole: bool | None = None
    """Whether it is as large as its kind; None if that is not known."""


class Namer:
    """Compares cutouts with each kind's examples."""

    def __init__(self, examples: dict[str, Examples]) -> None:
        self._examples = examples

    def _rough(self, cutout: Cutout, partial: bool, examples: Examples) -> Array:
        """For each example, the part of the misfit that needs no model."""
        colour = np.mean((examples.palettes - cutout.palette) ** 2, axis=1) / _PALETTE**2
        if cutout.size is None:
            return colour + _SIZELESS
        excess = (cutout.size - examples.sizes) / (_SIZE + _SIZE_SHARE * examples.sizes)
        excess[:, :2] = np.maximum(excess[:, :2], excess[:, :2] / (_UNSEEN if partial else 1))
        return colour + np.nan_to_num(np.mean(excess**2, axis=1), nan=_SIZELESS)

    def is_possible(self, cutout: Cutout, partial: bool) -> bool:
        return any(self._rough(cutout, partial, each).min() < 1 for each in self._examples.values())

    def match(self, cutout: Cutout, partial: bool, features: NDArray[np.float32]) -> Match:
        fits = []
        for kind, examples in self._examples.items():
            look = ((1 - examples.features @ features) / _FEATURES) ** 2
            misfits = self._rough(cutout, partial, examples) + look
            fits.append((float(misfits.min()), kind, examples.sizes[misfits.argmin()]))
        (misfit, kind, size), *others = sorted(fits, key=lambda each: each[0])
        if misfit >= 1 or (others and others[0][0] < misfit + _LEAD):
            return Match()
        if cutout.size is None or np.isnan(size[0]):
            return Match(kind, misfit)
        return Match(kind, misfit, bool((cutout.size[:2] > _SHRUNK * size[:2]).all()))


@dataclass(frozen=True, eq=False)
class _Look:
    """A cluster as it looked when the model last saw it."""

    camera: str
    middle: Array
    pixels: int
    palette: Array
    features: NDArray[np.float32]


class ExemplarSegmenter:
    def __init__(self, setup: Setup) -> None:
        self._clusterer = Clusterer(setup.site, setup.robot)
        self._namer = Namer(enrolled(setup.domain.kinds))
        self._looks: deque[_Look] = deque(maxlen=_REMEMBERED)
        self.embedded = 0
        """How many cutouts the model has been shown."""
        appearance.model()

    def segment(self, frame: Frame) -> Iterator[Segment]:
        frame.need_picture()
        clusters = self._clusterer.clusters(frame)
        for cluster, match in zip(clusters, self._name(clusters), strict=True):
            for piece, found in self._split(cluster, match, _CUTS):
                yield piece.segment(found.kind, max(0.0, 1 - found.misfit), found.whole)

    def _split(self, cluster: Cluster, match: Match, cuts: int) -> list[tuple[Cluster, Match]]:
        """A nameless cluster is cut up if that shows things which have names."""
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
            sure = all(found.misfit < _SURE for _, found in pieces if found.kind != UNKNOWN)
            if (sure or not nameless) and _worth(pieces) > _worth(best):
                best = pieces
                if not nameless:
                    break
        return best

    def _name(self, clusters: Sequence[Cluster], cut: bool = False) -> list[Match]:
        """The model sees only what might match, and has changed since it last saw it."""
        likely: dict[Cluster, tuple[Cutout, bool]] = {}
        for each in clusters:
            cutout = appearance.cut(each.frame.need_picture(), each.points, each.size)
            partial = each.partial and not cut
            if cutout and self._namer.is_possible(cutout, partial):
                likely[each] = cutout, partial
        features = {each: self._recall(each, cutout) for each, (cutout, _) in likely.items()}
        if new := [each for each, known in features.items() if known is None]:
            self.embedded += len(new)
            for each, vector in zip(
                new, appearance.embed([likely[each][0] for each in new]), strict=True
            ):
                features[each], middle = vector, each.points.mean(axis=0)
                palette = likely[each][0].palette
                self._looks.appendleft(_Look(each.frame.camera, middle, len(each), palette, vector))
        return [
            Match()
            if (vector := features.get(each)) is None
            else self._namer.match(*likely[each], vector)
            for each in clusters
        ]

    def _recall(self, cluster: Cluster, cutout: Cutout) -> NDArray[np.float32] | None:
        middle, reach = cluster.points.mean(axis=0), _SAME_PLACE + cluster.resolution
        for look in self._looks:
            if (
                look.camera == cluster.frame.camera
                and abs(look.pixels - len(cluster))
                < _SAME_AREA * look.pixels + 2 * look.pixels**0.5
                and math.dist(look.middle, middle) < reach
                and np.abs(look.palette - cutout.palette).mean() < _SAME_COLOUR
            ):
                return look.features
        return None


def _worth(pieces: list[tuple[Cluster, Match]]) -> float:
    return sum(len(piece) * (2 - found.misfit) for piece, found in pieces if found.kind != UNKNOWN)
