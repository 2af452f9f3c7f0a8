"""Ways to cut a cluster in two, for things that touch. Convex things part along a line."""

import math

import numpy as np

from ensue.perception.clusters import Cluster
from ensue.perception.frames import Colours
from ensue.state.geometry import Array

_WAYS = np.array([[math.cos(turn), math.sin(turn)] for turn in np.arange(24) * math.pi / 24])
_LEAST = 0.15
"""The least share of a cluster, as seen from above, on each side of a cut."""
_HEIGHT, _COLOUR = 0.01, 40.0
"""Differences that count alike: in metres, and in 255ths."""
_THINNEST = _SEAM = 0.012
_WAIST = 0.8


def cuts(cluster: Cluster, colours: Colours) -> list[tuple[Cluster, Cluster]]:
    """Where its top changes sharply, and where it narrows. What shows no seam is not cut.

    ``colours`` has a row for each of its points.
    """
    side = max(cluster.resolution, 0.003)
    keys = np.floor(cluster.points[:, :2] / side) @ (2**21, 1)
    order = np.lexsort([cluster.points[:, 2], keys])
    tops = order[np.append(np.diff(keys[order]) != 0, True)]
    flat = cluster.points[tops, :2]
    traits = np.column_stack([cluster.points[tops, 2] / _HEIGHT, colours[tops] / _COLOUR])
    found = []
    for way, offset in filter(None, (_at_change(flat, traits), _at_waist(flat, side))):
        past = cluster.points[:, :2] @ way - offset
        a, b = _half(cluster, past), _half(cluster, -past)
        if a and b and min(a.size[1], b.size[1]) > _THINNEST:
            found.append((a, b))
    return found


def _half(cluster: Cluster, past: Array) -> Cluster | None:
    """What lies past a cut, without any of a taller neighbour's wall."""
    heights = cluster.points[:, 2]
    top = heights.max(where=past > _SEAM, initial=-np.inf) + _HEIGHT / 2
    return max(cluster[(past > 0) & (heights < top)].pieces(), key=len, default=None)


def _at_change(flat: Array, traits: Array) -> tuple[Array, float] | None:
    """The line that leaves the least variance on its two sides, if there is a step across it."""
    along = _WAYS @ flat.T
    order = np.argsort(along)
    sums = np.cumsum((traits - traits.mean(axis=0))[order], axis=1)
    share = np.arange(1, len(flat) + 1) / (len(flat) + 1)
    gain = (sums**2).sum(axis=2) / (share * (1 - share)) * (np.abs(share - 0.5) < 0.5 - _LEAST)
    way, index = np.unravel_index(gain.argmax(), gain.shape)
    offset = float(along[way, order[way, index]])
    past = (along[way] - offset) / _SEAM
    before, after = traits[(past > -1) & (past <= 0)], traits[(past > 0) & (past < 1)]
    if not len(after) or math.dist(np.median(before, axis=0), np.median(after, axis=0)) < 1:
        return None
    return _WAYS[way], offset


def _at_waist(flat: Array, side: float) -> tuple[Array, float] | None:
    """The line on which the cluster is narrowest, beside its widest on either side."""
    best = (math.inf, _WAYS[0], math.inf)
    for way in _WAYS:
        along, across = flat @ way, flat @ (-way[1], way[0])
        slices = ((along - along.min()) / (1.5 * side)).astype(int)
        counts = np.bincount(slices)
        low, high = np.full(len(counts), np.inf), np.full(len(counts), -np.inf)
        np.minimum.at(low, slices, across)
        np.maximum.at(high, slices, across)
        widths = np.maximum(high - low, 0) + side
        widest = np.minimum(
            np.maximum.accumulate(widths), np.maximum.accumulate(widths[::-1])[::-1]
        )
        inner = np.abs(np.cumsum(counts) / len(flat) - 0.5) < 0.5 - _LEAST
        ratios = np.where(inner, widths / widest, np.inf)
        if ratios.min() < best[0]:
            best = (ratios.min(), way, along.min() + (ratios.argmin() + 0.5) * 1.5 * side)
    return (best[1], float(best[2])) if best[0] < _WAIST else None
