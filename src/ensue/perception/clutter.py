"""Remembers depth that nothing explains, so that the robot can be kept away from it."""

from collections.abc import Sequence

import numpy as np

from ensue.motion.collisions import CollisionScene
from ensue.state import voxels
from ensue.state.belief import Belief, Body
from ensue.state.geometry import Array, Box, Solids, View

_PADDING = 0.01
"""A voxel is taken if a measured point lies this close to it."""
_MIN_POINTS = 2
_SEEN_THROUGH = 0.03
_WIDTH = 160


class Clutter:
    def __init__(self, kinematics: CollisionScene, reach: float, tolerance: float) -> None:
        """Within a reach of the shoulder, and further than a tolerance from all that is known."""
        self.middles: Array = np.empty((0, 3))
        self._kinematics, self._reach, self._tolerance = kinematics, reach, tolerance

    def clear(self) -> None:
        self.middles = np.empty((0, 3))

    def update(self, view: View, body: Body, belief: Belief, known: Sequence[Box]) -> None:
        """Add what is neither the robot, its load, its floor nor known. Forget what has gone."""
        kinematics, reach, tolerance = self._kinematics, self._reach, self._tolerance
        kinematics.base = body.base
        shoulder = kinematics.shoulder
        floor = [Box(body.base, (3 * reach, 3 * reach, 0.0))] if kinematics.robot.base else []
        solids = Solids(
            [box for box in (*known, *floor) if box.is_within(shoulder, reach)], tolerance
        )
        # The fingers may be anywhere on what they hold.
        load = float(np.linalg.norm(belief.held.shape.box.size)) if belief.held else 0.0

        def news(points: Array) -> Array:
            points = points[np.linalg.norm(points - shoulder, axis=1) < reach]
            points = points[~solids.contain(points)]
            points = points[np.linalg.norm(points - body.tcp[:3, 3], axis=1) > load + tolerance]
            return points[~kinematics.on_robot(body, points, tolerance)]

        kept = news(self.middles[~(view.beyond(self.middles) > _SEEN_THROUGH)])
        points = news(view.coarse(_WIDTH).points())
        # A point with no other in its cube of twice the size is noise.
        _, cube, counts = np.unique(
            voxels.keys(points / 2), return_inverse=True, return_counts=True
        )
        fresh = voxels.around(points[counts[cube] >= _MIN_POINTS], _PADDING)
        self.middles = voxels.around(np.vstack([kept, fresh]), 0.0)
