"""Measures how noisy a depth image is, and takes out what a sensor made up."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ensue.state.geometry import Array, View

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


def _without_strays(view: View, step: float) -> NDArray[np.float32]:
    """At an edge, some pixels land in the air between the nearer and the further surface."""
    depth, pixel = view.depth, view.depth / np.float32(view.intrinsics[0])
    kept, apart, across = depth.copy(), np.minimum(1.5 * pixel, _APART), step * pixel
    for a, middle, b in (
        (np.s_[:-2], np.s_[1:-1], np.s_[2:]),
        (np.s_[:, :-2], np.s_[:, 1:-1], np.s_[:, 2:]),
    ):
        # An invalid neighbour may be on either surface.
        nearer = depth[middle] - np.minimum(depth[a], depth[b])
        further = np.maximum(depth[a], depth[b]) - depth[middle]
        between = (np.minimum(nearer, further) > apart[middle]) & (
            nearer + further > across[middle]
        )
        lone = np.abs(np.fmin(depth[a], depth[b]) - depth[middle]) > across[middle] / 2
        kept[middle][between | (lone & np.isnan(nearer))] = np.nan
    return kept


def trusted(view: View) -> View:
    """A coarse view without the pixels that its sensor may have made up."""
    if not noise_of(view):
        return view
    return View(view.pose, view.intrinsics, _without_strays(view, _STEP))


def smoothed(view: View, noise: float) -> View:
    """A full view without stray pixels, and with less noise on its surfaces. Edges stay sharp."""
    depth = _without_strays(view, _FINE_STEP)
    limit = deviation(_SMOOTH * noise, depth)
    for lines, most in ((depth, limit), (depth.T, limit.T)):
        bend = lines[:-2] + lines[2:] - 2 * lines[1:-1]
        lines[1:-1] += np.where(np.abs(bend) < most[1:-1], bend, 0) / 3
    return View(view.pose, view.intrinsics, depth)
