"""Ways to cut a cluster in two, for things that touch. Convex things part along a line."""

import math

import numpy as np

from ensue.perception.clusters import Cluster
from ensue.perception.frames import Colours, Mask
from ensue.state.geometry import Array

_WAYS = np.array([[math.cos(turn), math.sin(turn)] for turn in np.arange(24) * math.pi / 24])
_LEAST = 0.15
"""The least share of a cluster, as seen from above, on each side of a cut."""
_HEIGHT, _COLOUR = 0.01, 40.0
"""Differences that count alike: in metres, and in 255ths."""
_THINNEST = 0.012


def cuts(cluster: Cluster, colours: Colours) -> list[tuple[Cluster, Cluster]]:
    """Where its top changes most, where it is narrowest, and across its middle.

    ``colours`` has a row for each of its points.
    """
    side = max(cluster.resolution, 0.003)
    keys = np.floor(cluster.points[:, :2] / side) @ (2**21, 1)
    order = np.lexsort([cluster.points[:, 2], keys])
    tops = order[np.append(np.diff(keys[order]) != 0, True)]
    flat = cluster.points[tops, :2]
    traits = np.column_stack([cluster.points[tops, 2] / _HEIGHT, colours[tops] / _COLOUR])
    box = cluster.found.shape.box
    lines = [
        _at_change(flat, traits),
        _at_waist(flat, side),
        (box.pose[:2, 0], box.pose[:2, 3] @ box.pose[:2, 0]),
    ]
    sides: list[Mask] = []
    for way, offset in lines:
        beyond = cluster.points[:, :2] @ way > offset
        if 0.05 < beyond.mean() < 0.95 and all(
            0.03 < (beyond != each).mean() < 0.97 for each in sides
        ):
            sides.append(beyond)
    halves = (
        [max(cluster[each].pieces(), key=len, default=None) for each in (one, ~one)]
        for one in sides
    )
    return [(a, b) for a, b in halves if a and b and min(a.size[1], b.size[1]) > _THINNEST]


def _at_change(flat: Array, traits: Array) -> tuple[Array, float]:
    """The line that leaves the least variance on its two sides."""
    along = _WAYS @ flat.T
    order = np.argsort(along)
    sums = np.cumsum((traits - traits.mean(axis=0))[order], axis=1)
    share = np.arange(1, len(flat) + 1) / (len(flat) + 1)
    gain = (sums**2).sum(axis=2) / (share * (1 - share)) * (np.abs(share - 0.5) < 0.5 - _LEAST)
    way, index = np.unravel_index(gain.argmax(), gain.shape)
    return _WAYS[way], float(along[way, order[way, index]])


def _at_waist(flat: Array, side: float) -> tuple[Array, float]:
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
    return best[1], float(best[2])
