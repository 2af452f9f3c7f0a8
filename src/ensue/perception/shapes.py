"""Measures a segmented object from depth: where it is, and how large."""

import numpy as np
import open3d
import shapely
from numpy.typing import NDArray
from scipy import ndimage

from ensue.perception.frames import Segment
from ensue.perception.relief import relief
from ensue.state import geometry
from ensue.state.belief import Detection
from ensue.state.geometry import Array, Prism, View

_MIN_PIXELS = 8
_IN_FRONT = 0.025
"""A neighbouring pixel this much nearer belongs to something that may hide part of the object."""
_TOP_LAYER = 0.012
_HIDDEN_SHARE = 0.1


def measure(segment: Segment, view: View) -> Detection | None:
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
    bottom, top = points[kept, 2].min(), points[kept, 2].max()
    # Pixel centres fall short of the true edge, by a quarter of a pixel at the hull.
    hull = shapely.linestrings(points[kept, :2]).convex_hull
    outline = hull.buffer(resolution / 4, join_style="mitre", cap_style="square").simplify(3e-4)
    on_top = np.zeros_like(mask)
    on_top[mask] = kept & (points[:, 2] > top - _TOP_LAYER)
    surface = relief(points[kept], outline, resolution)
    shape = Prism(shapely.get_coordinates(outline)[:-1], float(bottom), float(top), surface)
    return Detection(segment.kind, shape, _is_whole(segment, view, on_top), resolution)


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


def _is_whole(segment: Segment, view: View, on_top: NDArray[np.bool_]) -> bool:
    """Whether the edge of the object's top is its own, not the image's or a nearer thing's."""
    rows, columns = segment.window
    height, width = view.depth.shape
    if min(rows.start, columns.start) == 0 or rows.stop == height or columns.stop == width:
        return False
    around = view.depth[rows.start - 1 : rows.stop + 1, columns.start - 1 : columns.stop + 1]
    others = np.where(np.pad(segment.mask, 1), np.inf, np.nan_to_num(around, nan=1e3))
    nearest = ndimage.minimum_filter(others, 3)[1:-1, 1:-1]
    edge = on_top & np.isfinite(nearest)
    hidden = edge & (nearest < view.depth[segment.window] - _IN_FRONT)
    return bool(hidden.sum() <= _HIDDEN_SHARE * edge.sum())
