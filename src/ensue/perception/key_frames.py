"""Small pictures of what a camera showed, to be kept with a task."""

import io
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from PIL import Image

from ensue.perception.frames import Picture, project
from ensue.state.belief import Track
from ensue.state.geometry import Pose

_SIDE = 640
_QUALITY = 72


@dataclass(frozen=True)
class Mark:
    """Where the robot believed an object to be, in pixels: x right, y down."""

    id: str
    box: tuple[int, int, int, int]
    """Left, top, right and bottom."""
    lost: bool


@dataclass(frozen=True, eq=False)
class KeyFrame:
    stamp: float
    camera: str
    pose: Pose
    """Its optical frame in the map frame."""
    intrinsics: tuple[float, ...]
    """fx, fy, cx, cy in pixels."""
    width: int
    height: int
    jpeg: bytes

    @classmethod
    def of(cls, camera: str, picture: Picture) -> "KeyFrame":
        image, file = Image.fromarray(picture.colours), io.BytesIO()
        image.thumbnail((_SIDE, _SIDE), Image.Resampling.BOX)
        image.save(file, "JPEG", quality=_QUALITY)
        lens = tuple(each * image.width / picture.colours.shape[1] for each in picture.intrinsics)
        return cls(picture.stamp, camera, picture.pose, lens, *image.size, file.getvalue())

    def marks(self, tracks: Iterable[Track]) -> list[Mark]:
        """Of those whose middles lie in the field of view, hidden or not."""
        found = []
        for track in tracks:
            shape = track.shape
            corners = [(*at, z) for at in shape.outline.tolist() for z in (shape.bottom, shape.top)]
            places = project(self.pose, self.intrinsics, np.array(corners))[:, ::-1]
            low, high, size = places.min(axis=0), places.max(axis=0), (self.width, self.height)
            if np.all((low + high > 0) & ((low + high) / 2 < size)):
                left, top, right, bottom = np.clip([low, high], 0, size).astype(int).flat
                box = int(left), int(top), int(right), int(bottom)
                found.append(Mark(track.id, box, track.lost))
        return found
