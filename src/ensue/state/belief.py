"""What the sensors report, and what the robot believes. All geometry is in the map frame."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ensue.state import geometry
from ensue.state.geometry import Array, Pose, Prism, View
from ensue.state.variables import NOTHING, Key, Value, Variable

UNKNOWN = "unknown"
"""The kind of an object that has not been recognised."""
SIGHT = 3.0
"""Further away than this, in metres, a small object may go unseen by the best of cameras."""
EMPTY_GAP = 0.002
"""Fingers closer than this hold nothing."""
MOVED = 0.02
"""A smaller shift of an object than this is a better measurement, not a change."""


def is_object(name: str) -> bool:
    """Whether a name is an object's id, such as ``mug#1``, and so no name from a file."""
    return "#" in name


@dataclass(frozen=True, eq=False)
class Body:
    """The robot's own posture at one time."""

    stamp: float
    base: Pose
    tcp: Pose
    """The point between the fingertips: z leads away from the wrist, y is the closing axis."""
    joints: Array
    """The arm's joint positions, in the order of the robot file."""
    gap: float
    """The distance between the fingers."""
    efforts: Array | None = None
    """Of the arm's joints, if their driver reports them."""


@dataclass(frozen=True)
class Part:
    """A named part of an object, such as its handle."""

    name: str
    shape: Prism


@dataclass(frozen=True)
class Detection:
    """An object in one camera frame."""

    kind: str
    shape: Prism
    whole: bool
    """False if part of its top may be hidden, so that the outline may be too small."""
    resolution: float
    """The width of a pixel at the object."""
    parts: tuple[Part, ...] = ()


@dataclass(frozen=True)
class Lid:
    container: str
    angle: float
    observed: float


@dataclass(frozen=True)
class Observation:
    """All that perception found in one frame of one camera."""

    stamp: float
    camera: str
    view: View
    detections: tuple[Detection, ...]
    exact: bool = True
    """False if it may be wrong by chance, so that a change which it shows needs a second frame."""
    sight: float = SIGHT
    """Further away than this, a small object may have gone unseen."""


@dataclass(frozen=True)
class Shift:
    """How a fixture stands apart from the site file: turned about the map's origin, then moved."""

    fixture: str
    x: float
    y: float
    z: float
    yaw: float

    @classmethod
    def of(cls, fixture: str, pose: Pose) -> "Shift":
        x, y, z = pose[:3, 3].tolist()
        return cls(fixture, x, y, z, geometry.yaw_of(pose))

    @property
    def pose(self) -> Pose:
        return geometry.pose(self.x, self.y, self.z, self.yaw)


@dataclass(frozen=True)
class Track:
    """An object followed over time, with the best measurement of it that still holds."""

    id: str
    kind: str
    shape: Prism
    whole: bool
    resolution: float
    region: str
    """Where it was last known to be: a region, a tray's id, the gripper or elsewhere."""
    lost: bool
    """True if that place has since been seen without it."""
    first_seen: float
    last_seen: float
    parts: tuple[Part, ...] = ()

    def moved(self, transform: Pose) -> "Track":
        parts = tuple(Part(each.name, each.shape.moved(transform)) for each in self.parts)
        return replace(self, shape=self.shape.moved(transform), parts=parts)


@dataclass(frozen=True, eq=False)
class Belief:
    """A snapshot of the causal state."""

    stamp: float = 0.0
    looked: float = 0.0
    """Every camera has contributed a frame taken at or after this time; 0 until then."""
    objects: tuple[Track, ...] = ()
    lids: tuple[Lid, ...] = ()
    variables: tuple[Variable, ...] = ()
    shifts: tuple[Shift, ...] = ()
    clutter: Array = field(default_factory=lambda: np.empty((0, 3)))
    """The middles of the voxels with depth in them that is neither furniture nor an object."""

    @cached_property
    def tracks(self) -> dict[str, Track]:
        return {track.id: track for track in self.objects}

    @cached_property
    def values(self) -> dict[Key, Value]:
        """The variables that are known."""
        return {each.key: each.value for each in self.variables if each.value is not None}

    @cached_property
    def _by_key(self) -> dict[Key, Variable]:
        return {variable.key: variable for variable in self.variables}

    def variable(self, key: Key) -> Variable:
        return self._by_key.get(key) or Variable(*key, value=None)

    @property
    def held(self) -> Track | None:
        return self.tracks.get(str(self.values.get(("held", ()), NOTHING)))

    def lid_angle(self, container: str) -> float | None:
        return next((lid.angle for lid in self.lids if lid.container == container), None)
