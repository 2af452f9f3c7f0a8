"""Measures how noisy a depth image is, and takes out what a sensor made up."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ensue.state.geometry import Array, View

Depth = NDArray[np.float32]
_NEAR = 0.75
"""Noise grows with the square of the distance, but is no less than at this one."""
_EXACT = 1e-4
_STEP, _FINE_STEP = 3.0, 7.0
"""In pixel widths, the least step in depth across a stray pixel: in coarse and in full images."""
_APART = 0.012
_SMOOTH = 6.0
"""Three pixels in a row lie on one surface if they bend by less than this many deviations."""


def deviation(noise: float, depth: ArrayLike) -> Array:
    """The standard deviation of depth at a distance, from that at 1 m."""
    return noise * np.maximum(depth, _NEAR) ** 2


def noise_of(view: View) -> float:
    """The standard deviation of depth at 1 m, from how flat surfaces bend; 0 if they do not."""
    height, width = view.depth.shape
    rows = view.depth[:: height // 30 + 1, :: width // 160 + 1]
    middle = rows[:, 1:-1]
    bend = np.abs(1 / rows[:, :-2] + 1 / rows[:, 2:] - 2 / middle) * middle**2
    bends = (bend / deviation(1.0, middle))[np.isfinite(bend)]
    # The median of such a second difference is 1.65 deviations.
    noise = float(np.median(bends)) / 1.65 if len(bends) else 0.0
    return noise if noise > _EXACT else 0.0


def _without_strays(depth: Depth, focal: float, step: float) -> Depth:
    """At an edge, some pixels land in the air between the nearer and the further surface."""
    kept, flat = depth.copy(), depth.ravel()
    for gap in (1, depth.shape[1]):
        a, middle, b = flat[: -2 * gap], flat[gap:-gap], flat[2 * gap :]
        # Few pixels are at an edge or beside an invalid one, which may be on either surface.
        at = np.flatnonzero(~(np.abs(a - b) <= middle * np.float32(step / focal)))
        a, middle, b = a[at], middle[at], b[at]
        pixel = middle / focal
        inside = np.minimum(middle - np.minimum(a, b), np.maximum(a, b) - middle)
        lone = np.isnan(inside) & (np.abs(np.fmin(a, b) - middle) > step * pixel / 2)
        kept.flat[gap + at[lone | (inside > np.minimum(1.5 * pixel, _APART))]] = np.nan
    return kept


def trusted(view: View) -> View:
    """A coarse view without the pixels that its sensor may have made up; itself if exact."""
    if not noise_of(view):
        return view
    return replace(view, depth=_without_strays(view.depth, view.intrinsics[0], _STEP))


def smoothed(view: View, noise: float) -> View:
    """A full view without stray pixels, and with less noise on its surfaces. Edges stay sharp."""
    depth = _without_strays(view.depth, view.intrinsics[0], _FINE_STEP)
    flat = depth.ravel()
    limit = np.square(np.maximum(flat, np.float32(_NEAR))) * np.float32(_SMOOTH * noise / 3)
    for gap in (1, depth.shape[1]):
        middle = flat[gap:-gap]
        mean = flat[: -2 * gap] + flat[2 * gap :]
        mean += middle
        mean /= 3
        np.copyto(middle, mean, where=np.abs(mean - middle) < limit[gap:-gap])
    return replace(view, depth=depth)
