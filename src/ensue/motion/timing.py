"""Turns a path into a smooth trajectory within joint velocity and acceleration limits."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.interpolate import CubicSpline

from ensue.state.geometry import Array

_SAMPLE_TIME = 0.04
_RAMPS = (0.1, 0.2, 0.35, 0.5)
"""The shares of a move's duration that speeding up may take."""


@dataclass(frozen=True, eq=False)
class Trajectory:
    times: Array
    positions: Array
    velocities: Array

    def nearest(self, joints: Array) -> tuple[int, float]:
        """The sample closest to a posture, and the radians by which a joint differs at most."""
        apart = np.abs(self.positions - joints).max(axis=1)
        return int(apart.argmin()), float(apart.min())


def _spline(path: Sequence[Array]) -> CubicSpline:
    """A curve through the waypoints, over 0 to 1."""
    points = [path[0], *(b for a, b in itertools.pairwise(path) if np.abs(b - a).max() > 1e-5)]
    if len(points) == 1:
        return CubicSpline([0, 1], points * 2)
    along = np.cumsum([0, *np.linalg.norm(np.diff(points, axis=0), axis=1)])
    return CubicSpline(along / along[-1], points, bc_type="natural")


def curve(path: Sequence[Array]) -> list[Array]:
    """The curve that ``time_path`` will follow, for checking collisions."""
    return list(path if len(path) < 3 else _spline(path)(np.linspace(0, 1, 3 * len(path))))


def _profile(ramp: float, phase: Array) -> tuple[Array, Array, Array]:
    """Progress from 0 to 1 and its two derivatives: a cruise between two half-cosine ramps."""
    cruise = 1 / (1 - ramp)
    edge = np.minimum(phase, 1 - phase)
    angle = np.pi * np.minimum(edge / ramp, 1)
    covered = cruise * (ramp * (angle - np.sin(angle)) / (2 * np.pi) + np.maximum(edge - ramp, 0))
    rising = phase < 0.5
    push = cruise * np.pi / (2 * ramp) * np.sin(angle)
    progress = np.where(rising, covered, 1 - covered)
    return progress, cruise * (1 - np.cos(angle)) / 2, np.where(rising, push, -push)


def time_path(path: Sequence[Array], speed_limits: Array, acceleration_limit: float) -> Trajectory:
    """The acceleration is continuous, so that a load held by friction feels no jolt."""
    spline = _spline(path)

    def shortest(ramp: float) -> float:
        progress, rate, push = (each[:, None] for each in _profile(ramp, np.linspace(0, 1, 201)))
        slope, bend = spline(progress[:, 0], 1), spline(progress[:, 0], 2)
        by_speed = np.abs(slope * rate / speed_limits).max()
        by_push = math.sqrt(np.abs(slope * push + bend * rate**2).max() / acceleration_limit)
        return max(float(by_speed), by_push, _SAMPLE_TIME)

    duration, ramp = min((shortest(ramp), ramp) for ramp in _RAMPS)
    phase = np.linspace(0, 1, math.ceil(duration / _SAMPLE_TIME) + 1)
    progress, rate, _ = _profile(ramp, phase)
    return Trajectory(
        phase * duration, spline(progress), spline(progress, 1) * rate[:, None] / duration
    )
