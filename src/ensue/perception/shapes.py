"""Measures a segmented object from depth: where it is, and how large."""

import numpy as np
import open3d
import shapely
from numpy.typing import NDArray
from scipy import ndimage

from ensue.perception.frames import Mask, Segment
from ensue.perception.noise import deviation
from ensue.perception.relief import relief
from ensue.state import geometry
from ensue.state.belief import Detection
from ensue.state.geometry import Array, Prism, View

_MIN_PIXELS = 8
_IN_FRONT = 0.025
"""A neighbouring pixel this much nearer belongs to something that may hide part of the object."""
_TOP_LAYER = 0.012
_HIDDEN_SHARE = 0.1
_RIDING = 0.1
"""What is over an outline, and no more than this above it, is taken to stand on the object."""
_INSET = 0.01
_OUTWARD = 0.4
"""By so many deviations of the noise, a hull lies outside the true outline."""


def measure(segment: Segment, view: View, noise: float = 0.0) -> Detection | None:
    """The upright prism round a segment's points; None if it has too few."""
    rows, columns = segment.window
    depth = view.depth[segment.window]
    mask = segment.mask & (depth > 0)
    if mask.sum() < _MIN_PIXELS:
        return None
    fx, fy, cx, cy = view.intrinsics
    lens = open3d.camera.PinholeCameraIntrinsic(
        *mask.shape[::-1], fx, fy, cx - columns.start, cy - rows.start
    )
    image = open3d.geometry.Image(np.where(mask, depth, 0).astype(np.float32))
    cloud = open3d.geometry.PointCloud.create_from_depth_image(
        image, lens, geometry.invert(view.pose), depth_scale=1.0
    )
    points = np.asarray(cloud.points)
    resolution = float(np.median(depth[mask])) / fx
    kept = _on_object(cloud, resolution)
    if kept.sum() < _MIN_PIXELS:
        return None
    mask[mask] = kept
    return detection_of(segment, view, mask, points[kept], resolution, noise)


def detection_of(
    segment: Segment, view: View, mask: Mask, points: Array, resolution: float, noise: float
) -> Detection:
    """From the points of those of a segment's pixels that are in a mask, row by row."""
    heights = points[:, 2]
    bottom, top = float(heights.min()), float(heights.max())
    hull = shapely.linestrings(points[:, :2]).convex_hull
    # Pixel centres fall short of the true edge, by a quarter of a pixel at the hull.
    outline = hull.buffer(resolution / 4, join_style="mitre", cap_style="square")
    if noise:  # The outermost of many noisy points lie outside the object.
        error = float(deviation(noise, resolution * view.intrinsics[0]))
        upper = np.sort(heights[heights > top - 3 * error])
        top = max(float(upper[3 * len(upper) // 4]), bottom + error)
        inner = outline.buffer(-_OUTWARD * error, join_style="mitre")
        outline = inner if inner.area > outline.area / 2 else outline
    outline = outline.simplify(3e-4)
    on_top = np.zeros_like(mask)
    on_top[mask] = heights > top - _TOP_LAYER
    surface = relief(points, outline, resolution)
    shape = Prism(shapely.get_coordinates(outline)[:-1], bottom, top, surface)
    whole = _is_whole(segment, view, shape, on_top, 3 if noise else 1)
    return Detection(segment.kind, shape, whole, resolution)


def _on_object(cloud: open3d.geometry.PointCloud, resolution: float) -> NDArray[np.bool_]:
    """Drop stray points, as where a mask's edge spills onto the background."""
    spacing = max(2 * resolution, 0.006)
    sparse = cloud.voxel_down_sample(spacing)
    clusters = np.asarray(sparse.cluster_dbscan(2.5 * spacing, 1))
    sizes = np.bincount(clusters)
    body: Array = np.asarray(sparse.points)[sizes[clusters] >= 0.2 * sizes.max()]
    points = np.asarray(cloud.points)
    inside = (points >= body.min(axis=0) - spacing) & (points <= body.max(axis=0) + spacing)
    return inside.all(axis=1)


def _is_whole(segment: Segment, view: View, shape: Prism, on_top: Mask, reach: int) -> bool:
    """Whether the edge of the object's top is its own, not the image's or a nearer thing's.

    Neighbours are those within a reach in pixels, since a real edge has invalid ones along it.
    What stands on the object hides some of its top, but little of its outline.
    """
    rows, columns = (slice(each.start - reach, each.stop + reach) for each in segment.window)
    height, width = view.depth.shape
    if min(rows.start, columns.start) < 0 or rows.stop > height or columns.stop > width:
        return False
    others, inner = np.fmin(view.depth[rows, columns], 1e3), np.s_[reach:-reach, reach:-reach]
    others[inner][segment.mask] = np.inf

    def is_clear() -> bool:
        nearest = ndimage.minimum_filter(others, 2 * reach + 1)[inner]
        edge = on_top & np.isfinite(nearest)
        hidden = edge & (nearest < view.depth[segment.window] - _IN_FRONT)
        return bool(hidden.sum() <= _HIDDEN_SHARE * edge.sum())

    if is_clear():
        return True
    fx, fy, cx, cy = view.intrinsics
    window = View(
        view.pose, (fx, fy, cx - columns.start, cy - rows.start), view.depth[rows, columns]
    )
    x, y, z = np.moveaxis(window.grid(), -1, 0)
    over = shapely.contains_xy(shape.polygon.buffer(-_INSET), x, y) & (z > shape.top)
    # A hand that hovers over it does not reach down to it.
    if not (z[over] < shape.top + _TOP_LAYER).any():
        return False
    others[over & (z < shape.top + _RIDING)] = np.inf
    return is_clear()
