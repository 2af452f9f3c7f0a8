"""The simulated robot's controllers and wheel odometry, shared by both simulators.

Each step turns measured joint positions into joint velocities, in the order of ``driven``.
"""

import math

import numpy as np
from scipy.interpolate import CubicHermiteSpline

from ensue.model.robot import Robot
from ensue.model.robot_parts import Wheels
from ensue.motion.timing import Trajectory
from ensue.state import geometry
from ensue.state.calls import Fault, Outcome
from ensue.state.geometry import Array

_GAIN = 20.0
_SETTLED = 0.002
_GOAL_TOLERANCE = 0.01
_SETTLING_TIME = 0.3
_BRAKING = 11.0
"""Radians per second squared."""
_FINGER_SPEED = 0.08
_FINGER_COUPLING = 60.0
"""Stands in for the gear between the fingers, so that a squeezed object stays in the middle."""
_STALL_TIME = 0.1
_COMMAND_TIMEOUT = 0.5
_WHEEL_ACCELERATION = 25.0
_WEAR = (1.012, 0.996)
"""The wheels' radii as the odometry has them, against the true ones. So it drifts, as any does."""


def driven(robot: Robot) -> tuple[str, ...]:
    """Every joint that a simulator drives: the arm's, the fingers' and the wheels'."""
    wheels = robot.base and robot.base.wheels
    return *robot.joints, *robot.gripper.joints, *(wheels.joints if wheels else ())


class Goal:
    """A controller's goal, as a ``Job``."""

    def __init__(self) -> None:
        self.outcome: Outcome | None = None
        self.cancelled = False

    def poll(self) -> Outcome | None:
        return self.outcome

    def cancel(self) -> None:
        self.cancelled = True

    def end(self, code: Fault = Fault.NONE, message: str = "") -> None:
        self.outcome = self.outcome or Outcome(code, message)


class ArmController:
    """Tracks a trajectory. On a cancel it brakes along the path, and then holds still."""

    def __init__(self, start: Array) -> None:
        self.target = start
        self._phase = self._rate = 0.0
        self._goal: Goal | None = None

    @property
    def moving(self) -> bool:
        return self._goal is not None and self._goal.outcome is None

    def follow(self, trajectory: Trajectory, tolerance: float) -> Goal:
        if self._goal:
            self._goal.end(Fault.CANCELLED, "another trajectory took over")
        self._spline = CubicHermiteSpline(
            trajectory.times, trajectory.positions, trajectory.velocities
        )
        self._end, self._tolerance = float(trajectory.times[-1]), tolerance or math.inf
        self._phase, self._rate = 0.0, 1.0
        self._goal = Goal()
        return self._goal

    def ahead(self) -> Array:
        """Postures along what is left of the trajectory."""
        return self._spline(np.arange(self._phase, self._end, 0.1)) if self.moving else np.empty(0)

    def step(self, joints: Array, dt: float) -> Array:
        error, goal = self.target - joints, self._goal
        if goal is None or goal.outcome:
            return _GAIN * error
        lag = float(np.abs(error).max())
        overdue = self._phase > self._end + _SETTLING_TIME
        if lag > (_GOAL_TOLERANCE if overdue else self._tolerance):
            goal.end(Fault.RESISTED, f"joint {np.abs(error).argmax() + 1} lags by {lag:.3f} rad")
            self.target = joints.copy()
            return np.zeros_like(joints)
        if goal.cancelled:
            fastest = np.abs(self._spline(min(self._phase, self._end), 1)).max()
            self._rate = max(0.0, self._rate - dt * _BRAKING / max(fastest, 1e-3))
            if self._rate == 0:
                goal.end(Fault.HALTED, "the arm's move was cancelled")
        elif overdue or (self._phase >= self._end and lag < _SETTLED):
            goal.end()
        self._phase += self._rate * dt
        before, self.target = self.target, self._spline(min(self._phase, self._end))
        return (self.target - before) / dt + _GAIN * error


class GripperController:
    """Drives the fingers towards a position. Against an object they stall, and keep pressing."""

    def __init__(self, start: float) -> None:
        self.target = start
        self.stalled = False
        self._goal: Goal | None = None
        self._rest = start, 0.0
        """Where the fingers were when they last moved, and for how long they have not."""

    def grip(self, position: float) -> Goal:
        if self._goal:
            self._goal.end(Fault.CANCELLED, "another command took over")
        self.target, self._rest, self._goal = position, (math.inf, 0.0), Goal()
        return self._goal

    def step(self, fingers: Array, dt: float) -> Array:
        mean = float(fingers.sum()) / len(fingers)
        if self._goal and not self._goal.outcome:
            still = abs(mean - self._rest[0]) < 3e-4
            self._rest = (self._rest[0], self._rest[1] + dt) if still else (mean, 0.0)
            self.stalled = self._rest[1] > _STALL_TIME
            if self._goal.cancelled:
                self.target = mean
                self._goal.end(Fault.CANCELLED, "cancelled")
            elif self.stalled or abs(self.target - mean) < 5e-4:
                self._goal.end()
        speed = min(max(1.5 * _GAIN * (self.target - mean), -_FINGER_SPEED), _FINGER_SPEED)
        return speed + _FINGER_COUPLING * (mean - fingers)


class BaseController:
    """A differential drive that stops when its commands do."""

    def __init__(self, wheels: Wheels) -> None:
        self._radius, self._track = wheels.radius, wheels.separation
        self._wanted, self._speeds = np.zeros(2), np.zeros(2)
        self._age = math.inf
        self._wheels: Array | None = None
        self._x = self._y = self._heading = 0.0

    @property
    def moving(self) -> bool:
        return bool(self._speeds.any())

    @property
    def odometry(self) -> geometry.Pose:
        """The base in the odometry frame, from the wheels' turns alone."""
        return geometry.pose(self._x, self._y, yaw=self._heading)

    @property
    def velocity(self) -> tuple[float, float]:
        left, right = self._speeds * self._radius
        return (left + right) / 2, (right - left) / self._track

    def drive(self, speed: float, turn: float) -> None:
        self._wanted = (speed + np.array([-1, 1]) * turn * self._track / 2) / self._radius
        self._age = 0.0

    def step(self, wheels: Array, dt: float) -> Array:
        if self._wheels is not None:
            left, right = ((wheels - self._wheels) * self._radius * _WEAR).tolist()
            turn = (right - left) / self._track
            self._x += (left + right) / 2 * math.cos(self._heading + turn / 2)
            self._y += (left + right) / 2 * math.sin(self._heading + turn / 2)
            self._heading += turn
        self._wheels, self._age = wheels, self._age + dt
        if self._age < _COMMAND_TIMEOUT or self.moving:
            wanted = self._wanted if self._age < _COMMAND_TIMEOUT else np.zeros(2)
            limit = _WHEEL_ACCELERATION * dt
            self._speeds = np.clip(wanted, self._speeds - limit, self._speeds + limit)
        return self._speeds


class Controllers:
    """All three. They offer what the tools ask of an arm's and a base's driver."""

    def __init__(self, robot: Robot) -> None:
        self.arm = ArmController(np.array(robot.arm.stow))
        self.gripper = GripperController(robot.gripper.wide)
        wheels = robot.base and robot.base.wheels
        self.base = BaseController(wheels) if wheels else None
        self.follow = self.arm.follow
        self._fingers = slice(len(robot.joints), len(robot.joints) + len(robot.gripper.joints))
        self.start = np.zeros(len(driven(robot)))
        """The joint positions in which a simulator starts the robot."""
        self.start[: len(robot.joints)], self.start[self._fingers] = (
            robot.arm.stow,
            robot.gripper.wide,
        )

    def drive(self, speed: float, turn: float) -> None:
        if self.base:
            self.base.drive(speed, turn)

    def grip(self, position: float, force: float) -> Goal:
        """The force is that of the robot file, which the simulators build into the fingers."""
        return self.gripper.grip(position)

    def step(self, positions: Array, dt: float) -> Array:
        return np.concatenate(
            [
                self.arm.step(positions[: self._fingers.start], dt),
                self.gripper.step(positions[self._fingers], dt),
                self.base.step(positions[-2:], dt) if self.base else (),
            ]
        )
