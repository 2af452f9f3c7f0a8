"""What the single-process agent needs of a robot: no more than drivers would give."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from ensue.state.geometry import Array, Pose
from ensue.tools.drivers import ArmDriver, BaseDriver


@dataclass(frozen=True, eq=False)
class Images:
    intrinsics: tuple[float, ...]
    depth: NDArray[np.float32]
    labels: NDArray[np.uint16] | None = None
    colours: NDArray[np.uint8] | None = None
    latency: float = 0.0
    """They are of now, and may be used only so many seconds later."""


class Sensors(Protocol):
    def joints(self) -> Array:
        """The positions of the arm's joints, then the fingers'."""

    def efforts(self) -> Array | None:
        """Those of the arm's joints, if they are measured."""

    def odometry(self) -> Pose: ...

    def scan(self) -> Array:
        """The lidar's returns (N x 2), in its frame."""

    def capture(self, camera: str, part: str = "labels") -> Images:
        """Depth, and ``labels`` or ``color``."""

    def glimpse(self) -> Images:
        """Coarse depth from the guard's camera."""


class Drives(ArmDriver, BaseDriver, Protocol):
    pass
