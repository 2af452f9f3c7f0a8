"""The ``navigate`` tool, which is the same over either navigator."""

import math

import numpy as np

from ensue.model.robot import Robot
from ensue.model.site import Site
from ensue.motion.collisions import CollisionScene
from ensue.motion.routes import SLACK, Router
from ensue.motion.surroundings import obstacles
from ensue.perception.clutter import Clutter
from ensue.perception.noise import trusted
from ensue.state.belief import Body
from ensue.state.calls import Fault, ToolCall, ToolError
from ensue.state.events import Event, Kind
from ensue.state.geometry import Array, Pose, View
from ensue.tools.drivers import BaseDriver, RemoteNavigator
from ensue.tools.helm import Helm, ObstructedError
from ensue.tools.navigators import Delegated, Embedded, Navigator
from ensue.tools.runner import Senses, Steps, ToolRunner, argument, watched

_PATIENCE = 8.0
"""Seconds for which the base waits for its way to clear."""
_HEADWAY = 0.2
_TIMEOUT = 300.0
_DEPTH_PERIOD = 0.15
_DEPTH_RANGE = 1.7
_TOLERANCE = 0.06
"""Depth this close to the floor, the robot or what is known belongs to it, even on the move."""


class Navigation(ToolRunner):
    def __init__(
        self, robot: Robot, site: Site, driver: BaseDriver, remote: RemoteNavigator | None = None
    ) -> None:
        assert robot.base
        super().__init__(Senses(site), {"navigate": self._navigate})
        self.helm, self._router = Helm(robot.base, self.senses, driver), Router(robot)
        self._navigator: Navigator = (
            Delegated(self._router, self.helm, self.senses, remote)
            if remote
            else Embedded(self._router, self.helm)
        )
        self._clutter = Clutter(CollisionScene(robot), _DEPTH_RANGE, _TOLERANCE)
        self._glimpsed = -math.inf

    def see_scan(self, returns: Array, stamp: float) -> None:
        """Take the lidar's latest returns (N x 2), in the map frame."""
        self.helm.scan, self.helm.scanned = returns, stamp

    def wants_depth(self, stamp: float) -> bool:
        return self.busy and stamp > self._glimpsed + _DEPTH_PERIOD

    def see_depth(self, view: View, body: Body) -> None:
        """Note what the lidar would pass over or under, such as an arm held out."""
        belief, self._glimpsed = self.senses.belief, body.stamp
        self._clutter.update(trusted(view), body, belief, obstacles(self.senses.site, belief, 0.0))
        self.helm.overhead = self._clutter.middles[:, :2]

    def _navigate(self, call: ToolCall) -> Steps[None]:
        """``navigate(place)``: drive to a region's station, or to a station of that name."""
        senses, timeout = self.senses, call.number("timeout", _TIMEOUT / self.senses.speed)
        limit = senses.now + timeout

        def watch() -> None:
            if senses.belief.values.get(("stowed", ())) is not True:
                raise ToolError(Fault.BAD_CALL, "the arm must be stowed while the base moves")
            if senses.now > limit:
                raise ToolError(Fault.TIMEOUT, f"{call} took longer than {timeout:g} s")

        self._station(call)
        self._clutter.reset()
        self.helm.overhead = np.empty((0, 2))
        yield from watched(self._drive(call), watch)
        yield from senses.wait(0.2)

    def _station(self, call: ToolCall) -> Pose:
        site, belief = self.senses.site, self.senses.belief
        reached_from = {
            name: site.station_poses[station]
            for name in site.regions_with(belief.objects)
            if (station := site.station_for(name, belief.tracks))
        }
        return argument(call, 0, site.station_poses | reached_from, "a region or a station")

    def _drive(self, call: ToolCall) -> Steps[None]:
        """Each stop is a look too, which may show that the station is not where it was thought."""
        senses, helm = self.senses, self.helm
        stopped_at, since = None, senses.now
        while True:
            goal = self._station(call)
            if self._router.room(senses.site, goal[:2, 3]) < -SLACK:
                message = f"the base does not fit at the station of {call.args[0]}"
                raise ToolError(Fault.NO_PATH, message)
            try:
                return (yield from self._navigator.go(senses.site, goal))
            except ObstructedError as error:
                if stopped_at is None or math.dist(helm.position, stopped_at) > _HEADWAY:
                    stopped_at, since = helm.position, senses.now
                    senses.events.append(Event(since, Kind.SAFETY_STOP, "navigation", str(error)))
                elif senses.now > since + _PATIENCE:
                    raise
            yield from senses.wait(0.3)
            yield from senses.glance()
