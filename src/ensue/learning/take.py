"""One demonstration, as the robot's sensors recorded it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from ensue.perception.frames import Frame
from ensue.state.belief import Body


@dataclass(frozen=True)
class Take:
    """It has measurements only: no commands, no stage marks and no ground truth."""

    source: str
    """How messages name it, such as a file's path."""
    bodies: Sequence[Body]
    """In the order of time, at 10 Hz or more, in the map frame."""
    frames: Callable[[], Iterable[Frame]]
    """Reads the cameras' frames in the order of time, each with the body at its stamp."""
    simulated: bool = False
    """Whether it is known to come from a simulator."""
