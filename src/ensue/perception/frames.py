"""What a camera gives at one time, and the pixels of one object in it."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from ensue.model.files import InputError
from ensue.perception.noise import noise_of, smoothed
from ensue.state import geometry
from ensue.state.belief import Belief, Body, Detection
from ensue.state.geometry import Array, Pose, View

Mask = NDArray[np.bool_]
Colours = NDArray[np.uint8]
"""Rows x columns x red, green and blue."""
DEPTHS = (0.02, 20.0)
"""Metres. A median depth outside these is in another unit than it claims."""
SHUTTER = 0.04
_STEADY = (0.002, 0.003)
LEAST_VALID = 0.1
"""A frame with a smaller share of valid pixels, as through a covered lens, is no frame."""


def project(camera: Pose, intrinsics: tuple[float, ...], points: Array) -> Array:
    """The row and the column (... x 2) at which points in the map frame show; NaN if behind."""
    fx, fy, cx, cy = intrinsics
    x, y, z = np.moveaxis(geometry.apply(geometry.invert(camera), points), -1, 0)
    z = np.where(z > 0, z, np.nan)
    return np.stack([fy * y / z + cy, fx * x / z + cx], axis=-1)


def is_steady(before: Pose, camera: Pose) -> bool:
    """Whether an image can be used, given where its camera was ``SHUTTER`` seconds before."""
    return all(np.less(geometry.separation(before, camera), _STEADY))


def checked_depth(depth: NDArray[np.float32], form: str) -> NDArray[np.float32]:
    """Depth in too small a unit would show every object to be gone."""
    sample = depth[::8, ::8]
    valid = sample[np.isfinite(sample)]
    if len(valid) > LEAST_VALID * sample.size and not (
        DEPTHS[0] < (median := float(np.median(valid))) < DEPTHS[1]
    ):
        raise InputError(
            f"its depth in {form} reads as {median:.3g} m, which is the wrong unit: "
            "fractions (32FC1) must be metres, and whole numbers (16UC1) millimetres"
        )
    return depth


@dataclass(frozen=True, eq=False)
class Picture:
    """A colour image. Its size, lens, frame and time need not be the depth image's."""

    stamp: float
    pose: Pose
    """Its optical frame in the map frame, at its own time."""
    intrinsics: tuple[float, ...]
    """fx, fy, cx, cy in pixels."""
    colours: Colours

    def project(self, points: Array) -> Array:
        return project(self.pose, self.intrinsics, points)

    def colours_at(self, points: Array) -> Colours:
        """Of points in the map frame (N x 3). One out of view has that of the image's edge."""
        places = np.rint(np.nan_to_num(self.project(points)))
        rows, columns = places.clip(0, np.subtract(self.colours.shape[:2], 1)).astype(int).T
        return self.colours[rows, columns]


@dataclass(frozen=True)
class Sighting:
    """A box from the user's own detector, in pixels of the colour image: x right, y down."""

    name: str
    score: float
    centre: tuple[float, float]
    size: tuple[float, float]
    turn: float = 0.0
    """Radians anticlockwise."""


@dataclass(frozen=True, eq=False)
class Segment:
    """An object, or a part of one, in the depth image."""

    kind: str
    """One of the domain's, or ``UNKNOWN``."""
    window: tuple[slice, slice]
    """The rows and columns of the depth image that hold it."""
    mask: Mask
    """Its pixels, within that window."""
    score: float = 1.0
    """How sure the segmenter is of the kind, from 0 to 1."""
    part: str = ""
    """Such as ``handle``, if this is only that part of an object which has a segment too."""
    found: Detection | None = None
    """Its measurement, if the segmenter has had to make one."""

    @property
    def name(self) -> str:
        return f"{self.kind} {self.part}".strip()

    @classmethod
    def of(cls, kind: str, mask: Mask, score: float = 1.0, part: str = "") -> "Segment | None":
        """From a mask as large as the depth image; None if it is empty."""
        windows = ndimage.find_objects(mask.astype(np.uint8))
        return cls(kind, windows[0], mask[windows[0]], score, part) if windows else None


@dataclass(frozen=True, eq=False)
class Frame:
    stamp: float
    """The depth image's."""
    camera: str
    view: View
    labels: NDArray[np.uint16] | None = None
    """Of the depth image's size."""
    picture: Picture | None = None
    body: Body | None = None
    """The robot's posture at the depth image's time."""
    belief: Belief = field(default_factory=Belief)
    """The latest, which says where the furniture was found."""
    noise: float | None = None
    """Once it has been cleaned: the standard deviation that its depth had at 1 m."""
    sightings: tuple[Sighting, ...] | None = None
    """What a detector has found in the picture, if one has looked."""

    def cleaned(self) -> "Frame":
        if self.noise is not None:
            return self
        noise = noise_of(self.view)
        return replace(self, view=smoothed(self.view, noise) if noise else self.view, noise=noise)

    def need_picture(self) -> Picture:
        if self.picture is None:
            raise InputError(f"this segmenter needs a colour image from the camera {self.camera}")
        return self.picture

    @cached_property
    def _in_picture(self) -> Array:
        return np.moveaxis(self.need_picture().project(self.view.grid()), -1, 0)

    def onto_depth(self, mask: Mask) -> Mask:
        """The depth pixels whose points show within a mask of the colour image."""
        places = np.nan_to_num(self._in_picture, nan=-1.0)
        return ndimage.map_coordinates(mask, places, order=0, mode="grid-constant")
