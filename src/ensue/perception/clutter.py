"""Remembers depth that nothing explains, so that the robot can be kept away from it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ensue.motion.collisions import CollisionScene
from ensue.state import voxels
from ensue.state.belief import Belief, Body
from ensue.state.geometry import Array, Box, Solids, View

_PADDING = 0.01
"""A voxel is taken if a measured point lies this close to it."""
_MIN_POINTS = 2
_SEEN_THROUGH = 0.03
_WIDTH = 160
_LASTING, _FLEETING = 3.0, 8.0
"""What was seen over less than the first, like a passing hand, is forgotten after the second."""


class Clutter:
    def __init__(self, kinematics: CollisionScene, reach: float, tolerance: float) -> None:
        """Within a reach of the shoulder, and further than a tolerance from all that is known."""
        self._kinematics, self._reach, self._tolerance = kinematics, reach, tolerance
        self.reset()

    def reset(self, lasting: Array | None = None) -> None:
        self.middles: Array = np.empty((0, 3)) if lasting is None else lasting
        self._seen = np.tile([0.0, _LASTING], (len(self.middles), 1))
        """When each voxel was first and last measured."""

    def update(self, view: View, body: Body, belief: Belief, known: Sequence[Box]) -> None:
        """Add what is neither the robot, its load, its floor nor known. Forget what has gone."""
        kinematics, reach, tolerance = self._kinematics, self._reach, self._tolerance
        kinematics.base = body.base
        shoulder = kinematics.shoulder
        floor = [Box(body.base, (3 * reach, 3 * reach, 0.0))] if kinematics.robot.base else []
        near = [box for box in (*known, *floor) if box.is_within(shoulder, reach)]
        solids = Solids(near, tolerance)
        # The fingers may be anywhere on what they hold.
        load = float(np.linalg.norm(belief.held.shape.box.size)) if belief.held else 0.0

        def news(points: Array) -> NDArray[np.intp]:
            at = np.flatnonzero(np.linalg.norm(points - shoulder, axis=1) < reach)
            at = at[~solids.contain(points[at])]
            at = at[np.linalg.norm(points[at] - body.tcp[:3, 3], axis=1) > load + tolerance]
            return at[~kinematics.on_robot(body, points[at], tolerance)]

        first, last = self._seen.T
        # The padding round what has since been recognised is too close to it to be seen through.
        fringe = Solids(near, tolerance + voxels.SIDE).contain(self.middles)
        faded = (last < first + _LASTING) & (fringe | (last < body.stamp - _FLEETING))
        kept = np.flatnonzero(~faded & ~(view.beyond(self.middles) > _SEEN_THROUGH))
        kept = kept[news(self.middles[kept])]
        points = view.coarse(_WIDTH).points()
        points = points[news(points)]
        # A point with no other in its cube of twice the size is noise.
        _, cube, counts = np.unique(
            voxels.keys(points / 2), return_inverse=True, return_counts=True
        )
        fresh = voxels.around(points[counts[cube] >= _MIN_POINTS], _PADDING)
        merged = voxels.around(np.vstack([self.middles[kept], fresh]), 0.0)
        keys, old = voxels.keys(merged), voxels.keys(self.middles)
        seen = np.full((len(merged), 2), body.stamp)
        seen[np.isin(keys, old)] = self._seen[np.isin(old, keys)]
        seen[np.isin(keys, voxels.keys(fresh)), 1] = body.stamp
        self.middles, self._seen = merged, seen
