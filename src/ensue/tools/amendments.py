"""Amendments to a taught motion: those worth trying, and their form in a tool call."""

from collections.abc import Iterator, Sequence

import numpy as np

from ensue.model.files import Vector
from ensue.model.taught import MOST_SHORTENING, Amendment, Motion
from ensue.state.calls import ToolCall
from ensue.state.geometry import Array

_SHIFTS = ("shift_x", "shift_y", "shift_z")
_OTHERS = ("turn", "tilt", "shorten")
_ENOUGH = 0.08
"""A way of this length takes the fingers clear of what they handle."""


def as_parameters(amendment: Amendment) -> dict[str, float]:
    shifts = dict(zip(_SHIFTS, amendment.shift, strict=True))
    return shifts | {name: getattr(amendment, name) for name in _OTHERS}


def from_parameters(call: ToolCall, usual: Amendment) -> Amendment:
    given = {name: call.number(name, value) for name, value in as_parameters(usual).items()}
    x, y, z = (given.pop(name) for name in _SHIFTS)
    return Amendment(shift=(x, y, z), **given)


def _outward(way: Sequence[Vector]) -> tuple[Array, Array, int]:
    """A way's points from the contact on, how far along it each is, and 1 or -1 for its order."""
    order = 1 if np.linalg.norm(way[0]) <= np.linalg.norm(way[-1]) else -1
    points = np.array([(0.0, 0.0, 0.0), *way[::order]])
    return points, np.cumsum([0, *np.linalg.norm(np.diff(points, axis=0), axis=1)]), order


def _longest(motion: Motion) -> float:
    return max(_outward(way)[1][-1] for way in (motion.lift, motion.way_in, motion.way_out) if way)


def cut(way: Sequence[Vector], motion: Motion, share: float) -> Array:
    """A way, no longer than the motion's longest less a share. What is left of it is as it was."""
    points, along, order = _outward(way)
    stops = np.minimum(along[1:], (1 - share) * _longest(motion))
    return np.column_stack([np.interp(stops, along, axis) for axis in points.T])[::order]


def candidates(motion: Motion, amended: Amendment) -> Iterator[Amendment]:
    """Changes that may keep a motion within the joints' limits and clear, the smallest first.

    But a long way first loses all that it can spare: the least cut would suit this one pose only.
    """
    spare = min(1 - _ENOUGH / max(_longest(motion), _ENOUGH), MOST_SHORTENING)
    if (more := 1 - (1 - spare) / (1 - amended.shorten)) > 0.25:
        yield Amendment(shorten=more)
    for size in (1, 2, 3):
        yield Amendment(shorten=0.25 * size)
        if motion.verb == "grasp":
            yield Amendment(shift=(0.0, 0.0, 0.004 * size))
        for angle in (10.0 * size, -10.0 * size):
            yield Amendment(turn=angle)
            if motion.hand:
                yield Amendment(tilt=angle)
    if motion.verb == "grasp":
        yield from (Amendment(shift=(0.0, 0.0, 0.004 * size)) for size in range(4, 11))
