"""Notes when things happen in a simulator's process, for the ``reaction`` benchmark."""

import time
from typing import NamedTuple


class Mark(NamedTuple):
    clock: float
    """The monotonic clock, which all processes on a host share."""
    what: str
    """A disturbance, a camera that has published depth, a command or event received, or ``tcp``."""
    value: float
    """The simulated time of a disturbance or a frame, or the metres that the TCP has gone."""


class Stopwatch:
    def __init__(self, running: bool) -> None:
        self.running = running
        self.marks: list[Mark] = []

    def mark(self, what: str, value: float = 0.0) -> None:
        if self.running:
            self.marks.append(Mark(time.monotonic(), what, value))
