"""Tells apart by colour things that stand on or in one another and part along no line."""

import functools
import operator
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely
from scipy.spatial import KDTree

from ensue.perception.appearance import shades
from ensue.perception.clusters import Cluster, things_in
from ensue.perception.frames import Colours, Mask
from ensue.state.geometry import Array, Solids

_ALIKE = 0.24
"""Shades closer than this are one colour, in more or less light."""
_COLOURS = 4
_LEAST = 0.05
"""The least share of a cluster that a colour has."""
_SAMPLES = 120
_VOTERS = 9
_SLACK = 0.005
_SEAM = 1.5
"""Pixels."""
_WITHIN = 0.8
_BULKY = 0.012


def by_colour(group: Cluster, colours: Colours) -> list[Cluster]:
    """The patches of each of a group's main colours, if it has several. Each may be a thing.

    A patch reaches across gaps, since what is in front hides a strip of what it stands on.
    ``colours`` has a row for each point.
    """
    classes = _classes(shades(colours))
    if len(classes) < 2:
        return []
    voters = KDTree(group.points).query(group.points, _VOTERS)[1]
    patches = [
        _without_strays(patch)
        for members in classes
        for patch in group[members & (members[voters].mean(axis=1) > 0.5)].groups()
    ]
    return [_without_seams(standing_on(each, patches), group) for each in patches]


def left_by(things: Sequence[Cluster], group: Cluster) -> list[Cluster]:
    """What else is in a group, beside some things, on them or in them."""
    taken = np.vstack([each.points for each in things])
    near = KDTree(taken[:, :2]).query(
        group.points[:, :2], _VOTERS, distance_upper_bound=_SLACK + group.resolution
    )[1]
    tops = np.append(taken[:, 2], -np.inf)[near].max(axis=1)
    rest = group[group.points[:, 2] > tops + _SLACK]  # A thing's sides may differ from its top.
    solids = Solids([each.found.shape.box for each in things], _SLACK)
    return [
        standing_on(each, things)
        for each in things_in(list(rest.groups()))
        if solids.contain(each.points).mean() < _WITHIN or _is_bulky(each)
    ]


def _is_bulky(piece: Cluster) -> bool:
    """Unlike a seam or a marking."""
    heights = np.quantile(piece.points[:, 2], (0.1, 0.9))
    return min(piece.size[1], float(np.ptp(heights))) > _BULKY


def _without_strays(patch: Cluster) -> Cluster:
    """A few pixels of its colour may be on something else."""
    pieces = [each for each in patch.pieces() if len(each) > _LEAST * len(patch)]
    return functools.reduce(operator.add, pieces) if pieces else patch


def _without_seams(patch: Cluster, group: Cluster) -> Cluster:
    """Along the edge of a nearer thing, a pixel may have the patch's colour and any depth."""
    depth = group.frame.view.depth
    others = group.pixels[KDTree(patch.pixels).query(group.pixels)[0] > 0]
    gaps, nearest = KDTree(others).query(patch.pixels)
    behind = depth[tuple(others[nearest].T)] < depth[tuple(patch.pixels.T)] + _SLACK
    kept = ~((gaps < _SEAM) & behind)
    return patch[kept] if kept.mean() > 0.5 else patch


def _classes(shade: Array) -> list[Mask]:
    """The points of each main colour, the commonest first."""
    samples = shade[:: len(shade) // _SAMPLES + 1]
    alike = np.linalg.norm(samples[:, None] - samples, axis=2) < _ALIKE
    left, modes = np.ones(len(samples), bool), list[Array]()
    while len(modes) < _COLOURS and (counts := (alike & left).sum(axis=1) * left).any():
        if counts.max() < _LEAST * len(samples):
            break
        mode = alike[counts.argmax()] & left
        modes.append(np.median(samples[mode], axis=0))
        left &= ~mode
    distances = np.linalg.norm(shade - np.reshape(modes, (-1, 1, 3)), axis=2)
    return list((distances == distances.min(axis=0, initial=np.inf)) & (distances < 1.5 * _ALIKE))


def standing_on(upper: Cluster, others: Sequence[Cluster]) -> Cluster:
    """With its height measured from a larger cluster, wherever it is over one."""
    (x, y, z), floors = upper.points.T, upper.floors
    for base in others:
        outline = base.found.shape.polygon
        if outline.area > upper.found.shape.polygon.area:
            under = base.points[KDTree(base.points[:, :2]).query(upper.points[:, :2])[1], 2]
            floors = np.where(shapely.contains_xy(outline, x, y) & (z > under), under, floors)
    return replace(upper, floors=floors)
