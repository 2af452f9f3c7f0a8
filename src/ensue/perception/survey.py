"""Reads depth against the site: where fixtures stand, how lids are, and what else is there."""

import math
from collections.abc import Iterable

import numpy as np

from ensue.model.regions import SHUT
from ensue.model.robot import Robot
from ensue.model.site import Site
from ensue.motion import surroundings
from ensue.motion.collisions import CollisionScene
from ensue.perception.clutter import Clutter
from ensue.perception.lids import LidGauge
from ensue.perception.registration import Cloud, Registration
from ensue.state import geometry
from ensue.state.belief import (
    SIGHT,
    UNKNOWN,
    Belief,
    Body,
    Detection,
    Lid,
    Observation,
    Shift,
    Track,
)
from ensue.state.geometry import Box, Pose, Solids, View

_TOLERANCE = 0.022
"""Depth this close to the robot or to a known box belongs to it."""
_QUICK_WIDTH = 80
_BEYOND_REACH = 0.2
_REFIT = 5.0
"""Seconds before fixtures are fitted again from a camera that has not moved."""


class Survey:
    def __init__(self, robot: Robot, site: Site, kinematics: CollisionScene) -> None:
        self.site = self._filed = site
        """With the fixtures where they were found."""
        self.shifts: tuple[Shift, ...] = ()
        self.lids: dict[str, Lid] = {}
        self.clutter = Clutter(kinematics, kinematics.reach + _BEYOND_REACH, _TOLERANCE)
        self._kinematics = kinematics
        self._registration = Registration(site)
        self._gauges = self._make_gauges()
        on_body = [name for name, camera in robot.cameras.items() if not camera.on_arm]
        self._fitted = dict.fromkeys(on_body or robot.cameras, (np.eye(4), -math.inf))
        """The cameras with an overview, and the pose and the time of the last fit from each."""

    def _make_gauges(self) -> dict[str, LidGauge]:
        return {name: LidGauge(self.site.regions[name]) for name in self.site.containers}

    def recall(self, belief: Belief) -> None:
        self._registration.moves |= {each.fixture: each.pose for each in belief.shifts}
        self._adopt()
        self.lids = {lid.container: lid for lid in belief.lids}
        self.clutter.reset(belief.clutter.reshape(-1, 3))

    def _adopt(self) -> None:
        self.shifts = self._registration.shifts
        self.site = self._filed.shifted(self.shifts)
        self._gauges = self._make_gauges()
        self.clutter.reset()

    def register(self, seen: Observation, body: Body, tracks: Iterable[Track]) -> dict[str, Pose]:
        """Fit the fixtures to a frame. Gives the move of each region that this shifts."""
        if seen.camera not in self._fitted:
            return {}
        pose, time = self._fitted[seen.camera]
        if max(geometry.separation(pose, seen.view.pose)) < 0.003 and seen.stamp < time + _REFIT:
            return {}
        self._fitted[seen.camera] = seen.view.pose, seen.stamp
        # What has no name may be furniture that is not where it was thought to be.
        things: list[Detection | Track] = [
            *seen.detections,
            *(each for each in tracks if not (seen.exact or each.lost)),
        ]
        loose = [each.shape.box for each in things if each.kind != UNKNOWN]
        if not self._registration.is_off(self._cloud(seen.view.coarse(_QUICK_WIDTH), loose, body)):
            return {}
        before = dict(self._registration.moves)
        self._registration.fit(
            self._cloud(seen.view, loose, body), seen.view.pose[:3, 3], seen.exact
        )
        after = self._registration.moves
        moves = {
            region: after[fixture] @ geometry.invert(before[fixture])
            for region, fixture in self._filed.bearers.items()
            if fixture and not np.array_equal(after[fixture], before[fixture])
        }
        if self._registration.shifts != self.shifts:
            self._adopt()
        return moves

    def _cloud(self, view: View, objects: list[Box], body: Body) -> Cloud:
        """What is near enough to be sharp, and is no object, no raised lid and not the robot."""
        cloud = Cloud.of(view.grid(), view.pose[:3, 3])
        near = np.linalg.norm(cloud.points - view.pose[:3, 3], axis=1) < SIGHT
        cloud = cloud[near]
        loose = objects + self._panels(raised=True)
        cloud = cloud[~Solids(loose, _TOLERANCE / 2).contain(cloud.points)]
        return cloud[~self._kinematics.on_robot(body, cloud.points, _TOLERANCE)]

    def _panels(self, raised: bool = False) -> list[Box]:
        angles = ((name, each.angle) for name, each in self.lids.items())
        return [
            self.site.containers[name].panel.moved(self.site.regions[name].hinge(angle))
            for name, angle in angles
            if angle > SHUT or not raised
        ]

    def read_lids(self, seen: Observation) -> None:
        for name, gauge in self._gauges.items():
            if (angle := gauge.read(seen.view)) is not None:
                self.lids[name] = Lid(name, angle, seen.stamp)

    def sweep(self, seen: Observation, body: Body, belief: Belief) -> None:
        """Note the depth within the arm's reach that is none of all that is believed."""
        known = surroundings.obstacles(self.site, belief, 0.0) + self._panels()
        self.clutter.update(seen.view, body, belief, known)
