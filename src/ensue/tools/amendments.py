"""Amendments to a taught motion: those worth trying, and their form in a tool call."""

from collections.abc import Iterator

from ensue.model.taught import Amendment, Motion
from ensue.state.calls import ToolCall

_SHIFTS = ("shift_x", "shift_y", "shift_z")
_OTHERS = ("turn", "tilt", "shorten")


def as_parameters(amendment: Amendment) -> dict[str, float]:
    shifts = dict(zip(_SHIFTS, amendment.shift, strict=True))
    return shifts | {name: getattr(amendment, name) for name in _OTHERS}


def from_parameters(call: ToolCall, usual: Amendment) -> Amendment:
    given = {name: call.number(name, value) for name, value in as_parameters(usual).items()}
    x, y, z = (given.pop(name) for name in _SHIFTS)
    return Amendment(shift=(x, y, z), **given)


def candidates(motion: Motion) -> Iterator[Amendment]:
    """Changes that may keep a motion within the joints' limits and clear, the smallest first."""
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
