"""What the tools need of a robot's controllers."""

from typing import Protocol

from ensue.motion.timing import Trajectory
from ensue.state.calls import Job
from ensue.state.geometry import Pose
from ensue.state.intent import Intent


class ArmDriver(Protocol):
    def follow(self, trajectory: Trajectory, tolerance: float) -> Job:
        """Run a trajectory, and abort if a joint lags by more than the tolerance, in radians.

        It then ends as ``RESISTED``. If it is cancelled, by whomever, it ends as ``HALTED``.
        """

    def grip(self, position: float, force: float) -> Job:
        """Move the first finger joint. Stalling on an object is success, and keeps squeezing."""


class Watcher(Protocol):
    """The guard, as the arm knows it."""

    @property
    def blocked(self) -> bool: ...

    @property
    def stops(self) -> int:
        """How often it has halted the arm so far."""

    def expect(self, intent: Intent) -> None: ...


class BaseDriver(Protocol):
    def drive(self, speed: float, turn: float) -> None:
        """Set the forward (m/s) and the turning (rad/s) velocity."""


class RemoteNavigator(Protocol):
    """A planner for the base that is not Ensue's own."""

    @property
    def remaining(self) -> float:
        """The metres that it has still to drive."""

    def send(self, goal: Pose, speed: float) -> Job:
        """Drive to a pose in the map frame, at a share of the usual speed."""
