"""Occupancy maps, read and written in the format of ROS's map server. Metres, map frame."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Self

import numpy as np
import shapely
import yaml
from numpy.typing import NDArray
from PIL import Image
from pydantic import BaseModel, Field

from ensue.model import files
from ensue.model.files import InputError, Positive, Vector
from ensue.state import geometry
from ensue.state.geometry import Array, Box, Pose

FREE, UNKNOWN, OCCUPIED = 254, 205, 0
"""The grey of each sort of cell in an image that is written."""
MAX_CELLS = 25_000_000
Grid = NDArray[np.bool_]


class _MapFile(BaseModel):
    image: Path
    resolution: Positive
    origin: Vector
    negate: bool = False
    occupied_thresh: Annotated[float, Field(ge=0, le=1)] = 0.65
    free_thresh: Annotated[float, Field(ge=0, le=1)] = 0.196


@dataclass(frozen=True, eq=False)
class Floor:
    origin: Pose
    """The outer corner of the first cell."""
    resolution: float
    cells: NDArray[np.uint8]
    """Indexed by x and then by y."""

    @classmethod
    def around(cls, points: Array, margin: float, resolution: float) -> Self:
        """An empty floor that reaches a margin beyond some points."""
        low, high = points.min(axis=0) - margin, points.max(axis=0) + margin
        shape = np.ceil((high - low) / resolution).astype(int)
        return cls(geometry.pose(*low), resolution, np.full(shape, FREE, np.uint8))

    def _local(self, points: Array) -> Array:
        return geometry.apply(geometry.invert(self.origin), points) / self.resolution

    def covers(self, points: Array) -> NDArray[np.bool_]:
        local = self._local(points)
        return np.asarray(((local >= 0) & (local < self.cells.shape)).all(axis=-1))

    def cell_of(self, points: Array) -> NDArray[np.int_]:
        """The indices of the cell under each point, or of the nearest one."""
        return np.clip(self._local(points), 0, np.subtract(self.cells.shape, 1)).astype(int)

    def crop(self, points: Array, margin: float) -> "Floor":
        """The part that reaches a margin beyond some points."""
        local, more = self._local(points), margin / self.resolution
        ends = [local.min(axis=0) - more, local.max(axis=0) + more]
        low, high = np.clip(ends, 0, np.subtract(self.cells.shape, 1)).astype(int)
        origin = self.origin @ geometry.pose(*low * self.resolution)
        return Floor(origin, self.resolution, self.cells[tuple(map(slice, low, high + 1))])

    def point_of(self, cells: Array | NDArray[np.int_]) -> Array:
        return geometry.apply(self.origin, (np.asarray(cells) + 0.5) * self.resolution)

    def under(self, boxes: Sequence[Box], margin: float = 0.0) -> Grid:
        """The cells whose middles lie in the boxes' footprints, or within a margin of them."""
        covered = np.zeros(self.cells.shape, bool)
        for box in boxes:
            sides = (max(side + 2 * margin, self.resolution) for side in box.size[:2])
            corners = geometry.rectangle(box.pose, *sides)
            spanned = self.cell_of(corners)
            window = tuple(map(slice, spanned.min(axis=0), spanned.max(axis=0) + 1))
            x, y = np.moveaxis(self.point_of(np.moveaxis(np.mgrid[window], 0, -1)), -1, 0)
            covered[window] |= shapely.intersects_xy(shapely.Polygon(corners), x, y)
        return covered

    def save(self, path: Path) -> None:
        """Write a YAML file, and beside it the image."""
        image = path.with_suffix(".pgm")
        Image.fromarray(self.cells.T[::-1]).save(image)
        origin = (float(self.origin[0, 3]), float(self.origin[1, 3]), geometry.yaw_of(self.origin))
        header = _MapFile(image=Path(image.name), resolution=self.resolution, origin=origin)
        path.write_text(yaml.safe_dump(header.model_dump(mode="json") | {"negate": 0}))


def load_floor(path: Path) -> Floor:
    header = files.validate(_MapFile, files.read(path), path)
    try:
        with Image.open(path.parent / header.image) as image:
            if image.width * image.height > MAX_CELLS:
                raise InputError(f"{path}: the map has more than {MAX_CELLS} cells")
            grey = np.asarray(image.convert("L"))[::-1].T
    except (OSError, Image.DecompressionBombError) as error:
        raise InputError(f"{path}: image: {error}") from None
    darkness = grey / 255 if header.negate else 1 - grey / 255
    # Map savers write unknown cells in a grey that their own usual threshold would call free.
    free = (darkness < header.free_thresh) & (grey != UNKNOWN)
    cells = np.select([darkness > header.occupied_thresh, free], [OCCUPIED, FREE], UNKNOWN)
    x, y, yaw = header.origin
    return Floor(geometry.pose(x, y, yaw=yaw), header.resolution, cells.astype(np.uint8))
