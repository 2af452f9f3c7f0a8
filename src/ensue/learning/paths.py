"""What is left of a demonstrated path (N x 3) without its pauses, its pace and its tremor."""

import numpy as np
from scipy import ndimage

from ensue.state.geometry import Array

_STILL = 0.002
_ARRIVED = 0.004


def steadied(path: Array) -> Array:
    """From its start to where it first comes to its end, in steps of at least a few millimetres."""
    smooth, kept = ndimage.gaussian_filter1d(path, 1.5, axis=0), [path[0]]
    for point in smooth:
        if np.linalg.norm(point - path[-1]) < _ARRIVED:
            break
        if np.linalg.norm(point - kept[-1]) > _STILL:
            kept.append(point)
    return np.array([*kept, path[-1]])


def evenly(path: Array, count: int) -> Array:
    """So many points at even steps along it, both ends included."""
    along = np.cumsum([0, *np.linalg.norm(np.diff(path, axis=0), axis=1)])
    stops = np.linspace(0, along[-1], count)
    return np.column_stack([np.interp(stops, along, axis) for axis in path.T])


def bends_of(path: Array, count: int) -> Array:
    """How far it strays from the straight line, at so many even steps between its ends."""
    straight = np.linspace(path[0], path[-1], count + 2)
    return (evenly(steadied(path), count + 2) - straight)[1:-1]


def leaving(path: Array, distances: tuple[float, ...]) -> Array:
    """The offset from its start at which it first is so far from there, for each distance."""
    offsets = path - path[0]
    away = np.linalg.norm(offsets, axis=1)
    places = [int(np.argmax(away >= min(each, away.max()))) for each in distances]
    return offsets[places] * np.minimum(distances / np.maximum(away[places], 1e-6), 1)[:, None]


def pace(path: Array, period: float) -> float:
    """Its speed while it moves briskly, in metres a second."""
    speeds = np.linalg.norm(np.diff(path, axis=0), axis=1) / period
    return float(np.percentile(speeds, 85)) if len(speeds) else 0.0
