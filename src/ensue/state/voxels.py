"""Sets of small cubes on a grid in the map frame, each given by its middle (N x 3, metres)."""

import itertools

import numpy as np
from numpy.typing import NDArray

from ensue.state.geometry import Array, Box, pose

SIDE = 0.03
_SPAN = (2**20,) * 3


def keys(points: Array) -> NDArray[np.int64]:
    """One number for the voxel that holds each point."""
    return np.ravel_multi_index(tuple(np.floor(points / SIDE).astype(int).T + 2**19), _SPAN)


def around(points: Array, padding: float) -> Array:
    """The voxels that hold the points, or lie within a padding of at most ``SIDE`` of one."""
    steps = np.array(list(itertools.product({-padding, 0.0, padding}, repeat=3)))
    found = np.unique(keys((points[:, None] + steps).reshape(-1, 3)))
    return (np.column_stack(np.unravel_index(found, _SPAN)) - 2**19 + 0.5) * SIDE


def columns(middles: Array) -> list[Box]:
    """The voxels as boxes, with those that stand on each other joined. They must be in order."""
    runs = np.split(middles, np.flatnonzero(np.diff(keys(middles)) != 1) + 1)
    return [Box(pose(*run.mean(axis=0)), (SIDE, SIDE, len(run) * SIDE)) for run in runs if len(run)]
