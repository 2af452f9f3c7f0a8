"""Corrects wheel odometry by matching lidar scans to the site's furniture."""

import numpy as np
from scipy.spatial import KDTree

from ensue.model.site import Site
from ensue.state import geometry
from ensue.state.geometry import Array, Pose

_SAMPLE_STEP = 0.01
_GATES = (0.15, 0.06, 0.03, 0.02)
"""How far a return may lie from the map to be matched, in each round."""
_ODOMETRY_WEIGHT = 0.5
"""Holds the estimate still along directions that the scan leaves open, as in a corridor."""


class Localiser:
    """Point-to-line matching in the plane, from a known start pose."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._map: tuple[KDTree, Array] | None = None
        self.map_to_odom: Pose = site.start_pose
        """The pose of the odometry frame in the map."""

    def _outline(self, height: float) -> tuple[KDTree, Array]:
        """Points on the furniture's sides at the lidar's height, and their outward normals."""
        points, normals = [np.empty((0, 2))], [np.empty((0, 2))]
        for box in self._site.fixtures:
            if abs(box.pose[2, 3] - height) > box.size[2] / 2:
                continue
            corners = geometry.rectangle(box.pose, *box.size[:2])
            for a, b in zip(corners, np.roll(corners, -1, axis=0), strict=True):
                length = np.linalg.norm(b - a)
                points.append(np.linspace(a, b, int(length / _SAMPLE_STEP) + 2))
                normals.append(np.tile((b - a)[::-1] * (1, -1) / length, (len(points[-1]), 1)))
        return KDTree(np.vstack(points)), np.vstack(normals)

    def update(self, lidar: Pose, returns: Array) -> None:
        """Take the lidar's pose in the odometry frame, and its returns (N x 2) in its own."""
        self._map = self._map or self._outline(lidar[2, 3])
        tree, normals = self._map
        for gate in _GATES:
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
