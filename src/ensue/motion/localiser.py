"""Corrects wheel odometry by matching lidar scans to the site's map, or else its furniture."""

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree
from skimage.measure import find_contours

from ensue.model.floor import OCCUPIED, Floor
from ensue.model.site import Site
from ensue.state import geometry
from ensue.state.geometry import Array, Pose

_SAMPLE_STEP = 0.01
_GATES = (0.15, 0.06, 0.03, 0.02)
"""How far a return may lie from the map to be matched, in each round."""
_FIRST_GATES = (0.5, 0.4, 0.3, 0.2)
"""Further rounds for the first scan, since a start pose is only ever rough."""
_ODOMETRY_WEIGHT = 0.5
"""Holds the estimate still along directions that the scan leaves open, as in a corridor."""


class Localiser:
    """Point-to-line matching in the plane, from a known start pose."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._map: tuple[KDTree, Array] | None = None
        self.restart(site.start_pose)

    def restart(self, map_to_odom: Pose) -> None:
        self.map_to_odom = map_to_odom
        """The pose of the odometry frame in the map."""
        self._rough = True

    def update(self, lidar: Pose, returns: Array) -> None:
        """Take the lidar's pose in the odometry frame, and its returns (N x 2) in its own."""
        site = self._site
        self._map = self._map or (_edges(site.map) if site.map else _sides(site, lidar[2, 3]))
        tree, normals = self._map
        gates, self._rough = _FIRST_GATES * self._rough + _GATES, False
        for gate in np.maximum(gates, site.map.resolution if site.map else 0):
            sensor = self.map_to_odom @ lidar
            points = geometry.apply(sensor, returns)
            distance, nearest = tree.query(points, distance_upper_bound=gate)
            matched = np.isfinite(distance)
            normal, points = normals[nearest[matched]], points[matched]
            error = np.sum((tree.data[nearest[matched]] - points) * normal, axis=1)
            x, y = sensor[:2, 3]
            lever = points - (x, y)
            rows = np.column_stack(
                [normal, lever[:, 0] * normal[:, 1] - lever[:, 1] * normal[:, 0]]
            )
            facing = np.sum(lever * normal, axis=1) < 0
            rows, error = rows[facing], error[facing]
            information = rows.T @ rows + _ODOMETRY_WEIGHT * np.eye(3)
            dx, dy, turn = np.linalg.solve(information, rows.T @ error)
            nudge = geometry.pose(x + dx, y + dy, yaw=turn) @ geometry.pose(-x, -y)
            self.map_to_odom = nudge @ self.map_to_odom


def _sides(site: Site, height: float) -> tuple[KDTree, Array]:
    """Points on the furniture's sides at the lidar's height, and their outward normals."""
    points, normals = [np.empty((0, 2))], [np.empty((0, 2))]
    for box in (each for each in site.solids if each.bottom <= height <= each.top):
        corners = geometry.rectangle(box.pose, *box.size[:2])
        for a, b in zip(corners, np.roll(corners, -1, axis=0), strict=True):
            length = np.linalg.norm(b - a)
            points.append(np.linspace(a, b, int(length / _SAMPLE_STEP) + 2))
            normals.append(np.tile((b - a)[::-1] * (1, -1) / length, (len(points[-1]), 1)))
    return KDTree(np.vstack(points)), np.vstack(normals)


def _edges(floor: Floor) -> tuple[KDTree, Array]:
    """The same, round a map's occupied cells."""
    occupied = (floor.cells == OCCUPIED).astype(np.float32)
    points, normals = [np.empty((0, 2))], [np.empty((0, 2))]
    for contour in find_contours(occupied, 0.5, positive_orientation="high"):
        along = ndimage.gaussian_filter1d(contour, 2.0, axis=0, order=1, mode="nearest")
        outward = along[:, ::-1] * (1, -1) / (np.linalg.norm(along, axis=1, keepdims=True) + 1e-9)
        points.append(floor.point_of(contour))
        normals.append(outward @ floor.origin[:2, :2].T)
    return KDTree(np.vstack(points)), np.vstack(normals)
