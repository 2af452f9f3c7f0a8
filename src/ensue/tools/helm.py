"""Steers the base by velocity commands: turn, drive straight, and stop short of any return."""

import math
from collections.abc import Callable

import numpy as np
from scipy.spatial.distance import cdist

from ensue.model.robot_parts import Base
from ensue.motion.routes import SLACK
from ensue.state import geometry
from ensue.state.calls import Fault, ToolError
from ensue.state.geometry import Array, Pose
from ensue.tools.drivers import BaseDriver
from ensue.tools.runner import Senses, Steps

REVERSE_UP_TO = 0.5
"""The lidar may face forwards only, so the base backs no further than this."""
_ARRIVED = 0.008
_ALIGNED = 0.015
_CLOSE_ENOUGH = 0.03
"""A shorter way is not worth two turns."""
_STANDOFF = 0.25
_SAME_THING = 0.15
_SCAN_AGE = 1.5
_GAIN = 3.5
_STUCK_AFTER = 8.0


class ObstructedError(ToolError):
    """The base has stopped short of something that the lidar or depth shows."""

    def __init__(self, point: Array) -> None:
        x, y = point
        super().__init__(Fault.BLOCKED, f"something at ({x:.2f}, {y:.2f}) is in the base's way")


def _approach(error: float, top: float, acceleration: float) -> float:
    """The velocity from which to brake comfortably into a target."""
    brakes = math.sqrt(acceleration * abs(error))
    return math.copysign(min(top, brakes, _GAIN * abs(error)), error)


class Helm:
    def __init__(self, base: Base, senses: Senses, driver: BaseDriver) -> None:
        self.base, self._senses, self._driver = base, senses, driver
        self.scan: Array = np.empty((0, 2))
        self.overhead: Array = np.empty((0, 2))
        """In the map frame: the lidar's latest returns, and what depth has shown besides."""
        self.scanned = -math.inf
        self._velocity = np.zeros(2)

    @property
    def returns(self) -> Array:
        return np.vstack([self.scan, self.overhead])

    @property
    def position(self) -> Array:
        return self._senses.body.base[:2, 3]

    def check_lidar(self) -> None:
        if self._senses.now > self.scanned + _SCAN_AGE:
            raise ToolError(Fault.UNAVAILABLE, "the lidar's scans have stopped")

    def follow(self, route: list[Array], goal: Pose | None) -> Steps[None]:
        """Drive through points, and turn to the goal's heading if there is one."""
        heading = geometry.yaw_of(self._senses.body.base if goal is None else goal)
        try:
            for index, point in enumerate(route):
                rest = np.linalg.norm(np.diff(route[index:], axis=0), axis=1).sum()
                yield from self._drive_to(point, heading, float(rest))
            yield from self._turn_to(heading)
        finally:
            self._velocity = np.zeros(2)
            self._driver.drive(0.0, 0.0)

    def _offset(self, point: Array) -> Array:
        """A point of the map in the base's frame."""
        return geometry.apply(geometry.invert(self._senses.body.base), point)

    def check_overhead(self) -> None:
        """For when another steers by the lidar: stop for what depth alone shows close ahead."""
        unscanned = cdist(self.overhead, self.scan).min(axis=1, initial=math.inf) > _SAME_THING
        free, obstacle = self._free_run(self.overhead[unscanned], 1.0)
        if free < _STANDOFF + self.base.speed**2 / self.base.acceleration / 2:
            raise ObstructedError(obstacle)

    def _free_run(self, returns: Array, direction: float) -> tuple[float, Array]:
        """How far the base could drive straight on before it touched something, and what."""
        radius = self.base.radius - SLACK
        x, y = (self._offset(returns) * (direction, 1)).T
        ahead = (x > 0) & (np.abs(y) < radius)
        if not ahead.any():
            return math.inf, np.zeros(2)
        runs = x[ahead] - np.sqrt(radius**2 - y[ahead] ** 2)
        return float(runs.min()), returns[ahead][runs.argmin()]

    def _drive_to(self, point: Array, final_heading: float, rest: float) -> Steps[None]:
        x, y = point - self.position
        distance, heading = math.hypot(x, y), math.atan2(y, x)
        if distance < _CLOSE_ENOUGH:
            return
        ends = geometry.yaw_of(self._senses.body.base), final_heading
        headings = [heading, heading + math.pi] if distance < REVERSE_UP_TO else [heading]
        yield from self._turn_to(
            min(headings, key=lambda h: sum(abs(geometry.wrap(h - end)) for end in ends))
        )

        def steer() -> tuple[float, float, float]:
            ahead, aside = self._offset(point)
            self._senses.remaining = abs(ahead) + rest
            free, obstacle = self._free_run(self.returns, math.copysign(1, ahead))
            allowed = ahead
            if free < abs(ahead):
                allowed = math.copysign(max(0.0, free - _STANDOFF), ahead)
                if abs(allowed) < _CLOSE_ENOUGH and abs(self._velocity[0]) < 0.05:
                    raise ObstructedError(obstacle)
            top = self.base.speed * self._senses.speed
            turn = 2.0 * math.atan(aside / ahead) if abs(ahead) > 0.1 else 0.0
            return abs(ahead) / _ARRIVED, _approach(allowed, top, self.base.acceleration), turn

        yield from self._servo(steer)

    def _turn_to(self, heading: float) -> Steps[None]:
        def steer() -> tuple[float, float, float]:
            error = geometry.wrap(heading - geometry.yaw_of(self._senses.body.base))
            top = self.base.turn_speed * self._senses.speed
            return abs(error) / _ALIGNED, 0.0, _approach(error, top, self.base.turn_acceleration)

        yield from self._servo(steer)

    def _servo(self, steer: Callable[[], tuple[float, float, float]]) -> Steps[None]:
        """Follow a steering law, within the acceleration limits, until its error is below 1."""
        limits = np.array([self.base.acceleration, self.base.turn_acceleration])
        best = math.inf
        before = improved = self._senses.now
        while True:
            self.check_lidar()
            error, speed, turn = steer()
            now = self._senses.now
            if error < 1:
                return
            if error < best - 0.5:
                best, improved = error, now
            elif now > improved + _STUCK_AFTER:
                raise ToolError(Fault.CONTROLLER, "the base does not follow its commands")
            change = limits * min(now - before, 0.1)
            self._velocity += np.clip((speed, turn) - self._velocity, -change, change)
            self._driver.drive(*self._velocity.tolist())
            before = now
            yield
