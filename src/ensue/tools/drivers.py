"""What the tools need of a robot's controllers."""

from typing import Protocol

from ensue.motion.timing import Trajectory
from ensue.state.calls import Job


class ArmDriver(Protocol):
    def follow(self, trajectory: Trajectory, tolerance: float) -> Job:
        """Run a trajectory, and abort if a joint lags by more than the tolerance, in radians."""

    def grip(self, position: float, force: float) -> Job:
        """Move the first finger joint. Stalling on an object is success, and keeps squeezing."""


class BaseDriver(Protocol):
    def drive(self, speed: float, turn: float) -> None:
        """Set the forward (m/s) and the turning (rad/s) velocity."""
