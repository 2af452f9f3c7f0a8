"""The ``navigate`` tool of the embedded navigator: turn, drive straight, turn."""

import math
from collections.abc import Callable

import numpy as np

from ensue.model.robot import Robot
from ensue.model.site import Site
from ensue.motion.routes import Router
from ensue.state import geometry
from ensue.state.calls import Fault, ToolCall
from ensue.state.geometry import Array
from ensue.tools.drivers import BaseDriver
from ensue.tools.runner import Senses, Steps, ToolError, ToolRunner, argument

_ARRIVED = 0.008
_ALIGNED = 0.015
_CLOSE_ENOUGH = 0.03
"""A shorter way to a station is not worth two turns."""
_REVERSE_UP_TO = 0.5
"""The lidar faces forwards, so the base backs no further than this."""
_SLACK = 0.02
_STANDOFF = 0.25
_SCAN_AGE = 1.5
_GAIN = 3.5
_STUCK_AFTER = 8.0


def _approach(error: float, top: float, acceleration: float) -> float:
    """The velocity from which to brake comfortably into a target."""
    brakes = math.sqrt(acceleration * abs(error))
    return math.copysign(min(top, brakes, _GAIN * abs(error)), error)


class Navigation(ToolRunner):
    def __init__(self, robot: Robot, site: Site, driver: BaseDriver) -> None:
        super().__init__(Senses(), {"navigate": self._navigate})
        self._base, self._site, self._driver = robot.base, site, driver
        self._router = Router(site, robot)
        self._velocity = np.zeros(2)
        self._returns, self._scanned = np.empty((0, 2)), -math.inf

    def see(self, returns: Array, stamp: float) -> None:
        """Take the lidar's latest returns (N x 2), in the map frame."""
        self._returns, self._scanned = returns, stamp

    def _free_run(self) -> float:
        """How far the base could drive straight ahead before it touched something."""
        radius = self._base.radius - _SLACK
        x, y = self._offset(self._returns).T
        ahead = (x > 0) & (np.abs(y) < radius)
        return float(np.min(x[ahead] - np.sqrt(radius**2 - y[ahead] ** 2), initial=math.inf))

    def _navigate(self, call: ToolCall) -> Steps[None]:
        """``navigate(region)``: drive to the region's station, or to a station of that name."""
        belief, poses = self.senses.belief, self._site.station_poses
        reached_from = {
            name: poses[station]
            for name in self._site.regions_with(belief.objects)
            if (station := self._site.station_for(name, belief.tracks))
        }
        goal = argument(call, 0, poses | reached_from, "a region or a station")
        if belief.values.get(("stowed", ())) is not True:
            raise ToolError(Fault.BAD_CALL, "the arm must be stowed before the base moves")
        route = self._router.route(self.senses.body.base[:2, 3], goal[:2, 3])
        if route is None:
            raise ToolError(Fault.NO_PATH, f"there is no way to {call.args[0]} on the map")
        try:
            for point in route:
                yield from self._drive_to(point, geometry.yaw_of(goal))
            yield from self._turn_to(geometry.yaw_of(goal))
        finally:
            self._velocity = np.zeros(2)
            self._driver.drive(0.0, 0.0)
        rest = self.senses.now + 0.2
        while self.senses.now < rest:
            yield

    def _offset(self, point: Array) -> Array:
        """A point of the map in the base's frame."""
        return geometry.apply(geometry.invert(self.senses.body.base), point)

    def _drive_to(self, point: Array, final_heading: float) -> Steps[None]:
        x, y = point - self.senses.body.base[:2, 3]
        distance, heading = math.hypot(x, y), math.atan2(y, x)
        if distance < _CLOSE_ENOUGH:
            return
        now = geometry.yaw_of(self.senses.body.base)
        headings = [heading, heading + math.pi] if distance < _REVERSE_UP_TO else [heading]
        yield from self._turn_to(
            min(
                headings,
                key=lambda h: sum(abs(geometry.wrap(h - to)) for to in (now, final_heading)),
            )
        )

        def steer() -> tuple[float, float, float]:
            ahead, aside = self._offset(point)
            free = self._free_run()
            # Short of its goal, the base keeps its distance from whatever is in the way.
            allowed = ahead if free >= ahead else max(0.0, free - _STANDOFF)
            speed = _approach(allowed, self._base.speed, self._base.acceleration)
            turn = 2.0 * math.atan(aside / ahead) if abs(ahead) > 0.1 else 0.0
            return abs(ahead) / _ARRIVED, speed, turn

        yield from self._servo(steer)

    def _turn_to(self, heading: float) -> Steps[None]:
        def steer() -> tuple[float, float, float]:
            error = geometry.wrap(heading - geometry.yaw_of(self.senses.body.base))
            turn = _approach(error, self._base.turn_speed, self._base.turn_acceleration)
            return abs(error) / _ALIGNED, 0.0, turn

        yield from self._servo(steer)

    def _servo(self, steer: Callable[[], tuple[float, float, float]]) -> Steps[None]:
        """Follow a steering law, within the acceleration limits, until its error is below 1."""
        limits = np.array([self._base.acceleration, self._base.turn_acceleration])
        best, improved = math.inf, self.senses.now
        before = self.senses.now
        while True:
            error, speed, turn = steer()
            now = self.senses.now
            if now > self._scanned + _SCAN_AGE:
                raise ToolError(Fault.UNAVAILABLE, "the lidar's scans have stopped")
            if error < 1:
                return
            if error < best - 0.5:
                best, improved = error, now
            elif now > improved + _STUCK_AFTER:
                raise ToolError(Fault.BLOCKED, "the base is blocked, or ignores its commands")
            change = limits * min(now - before, 0.1)
            self._velocity += np.clip((speed, turn) - self._velocity, -change, change)
            self._driver.drive(*self._velocity.tolist())
            before = now
            yield
