"""Hand paths like a person's: overlapping minimum-jerk strokes, with hesitations and tremor.

A hand's state is six numbers in the map frame: x, y, z, heading, and two small tilts.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import ndimage
from scipy.spatial.transform import Rotation

from ensue.state import geometry
from ensue.state.geometry import Array, Pose

PERIOD = 0.1
"""Seconds between the states of a path."""
_DOWN = np.diag([1.0, -1.0, -1.0])
_LEVER = 0.12
"""Metres that take a hand as long as a radian does."""
_HESITATES = 0.5
"""The chance of a pause within a gesture."""


@dataclass(frozen=True)
class Style:
    speed: float
    """The mean speed of a long stroke, in metres a second."""
    tremor: float
    """Its standard deviation, in metres."""
    touching: bool
    """Whether the teacher's own arm is at the robot's wrist."""


STYLES = {"teleoperated": Style(0.3, 0.0006, False), "hand_guided": Style(0.2, 0.0016, True)}


@dataclass(frozen=True, eq=False)
class Stroke:
    to: Array
    care: float = 1.0
    """It takes so many times as long as a free stroke."""
    overlap: float = 0.3
    """It begins when this share of the shorter of itself and the stroke before is left."""
    bow: Array | None = None
    """How far its middle lies beside the straight line."""


def pose_of(state: Array) -> Pose:
    turn = Rotation.from_euler("ZYX", state[3:]).as_matrix()
    return geometry.rigid(turn @ _DOWN, state[:3])


def state_of(tcp: Pose) -> Array:
    return np.array([*tcp[:3, 3], *Rotation.from_matrix(tcp[:3, :3] @ _DOWN).as_euler("ZYX")])


def _minimum_jerk(phase: Array) -> Array:
    t = phase.clip(0, 1)
    return t**3 * (10 - 15 * t + 6 * t**2)


def gesture(
    start: Array, strokes: Sequence[Stroke], style: Style, rng: np.random.Generator
) -> Array:
    """The hand's states, a period apart, from rest to rest."""
    steps = np.diff([start, *(each.to for each in strokes)], axis=0)
    spans: list[tuple[float, float]] = []
    end = last = 0.0
    for stroke, step in zip(strokes, steps, strict=True):
        length = float(np.linalg.norm(step[:3])) + _LEVER * abs(step[3])
        duration = (0.35 + length / style.speed) * stroke.care * rng.uniform(0.8, 1.3)
        spans.append((end - stroke.overlap * min(duration, last), duration))
        end, last = spans[-1][0] + duration, duration
    clock = _clock(end, rng)
    path = np.tile(start, (len(clock), 1))
    for stroke, step, (begin, duration) in zip(strokes, steps, spans, strict=True):
        progress = _minimum_jerk((clock - begin) / duration)[:, None]
        path += progress * step
        if stroke.bow is not None:
            path[:, :3] += 4 * progress * (1 - progress) * stroke.bow
    shake = ndimage.gaussian_filter1d(rng.standard_normal(path.shape), 1.2, axis=0) / 0.49
    ends = np.minimum(np.arange(len(path)), np.arange(len(path))[::-1]) * PERIOD
    fading = _minimum_jerk(ends / 0.6)[:, None]
    return path + fading * shake * style.tremor * np.repeat([1, 0.4 / _LEVER], 3)


def _clock(end: float, rng: np.random.Generator) -> Array:
    """The gesture's own time at each period. It may stand still for a moment on the way."""
    pause = rng.uniform(0.4, 1.2) if rng.random() < _HESITATES and end > 1.5 else 0.0
    middle = rng.uniform(0.25, 0.7) * end + pause / 2
    times = np.arange(math.ceil((end + pause) / PERIOD)) * PERIOD
    running = (np.abs(times - middle) >= pause / 2).astype(float)
    clock = np.cumsum([0, *ndimage.uniform_filter1d(running, 5, mode="nearest")])
    return clock * end / clock[-1]
