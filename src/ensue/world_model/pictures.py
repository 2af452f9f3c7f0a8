"""Small camera views from before and after actions, and what a change of pose does to one."""

import io
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from pathlib import Path

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageDraw
from scipy import ndimage

from ensue.model.files import InputError
from ensue.state import geometry
from ensue.state.geometry import Array, Pose, Prism
from ensue.world_model.experience import MAX_BYTES, Floats, write_whole
from ensue.world_model.network import Tensor

FORMAT = 1
WIDTH = 160
_GRAIN = 0.05
_FINER = 4
"""Silhouettes are drawn so many times larger, to have soft edges."""

Pixels = NDArray[np.uint8]
Move = tuple[Prism, Pose]
"""An object as it lies, and the transform that takes it to where it will."""


def shrunk(colours: Pixels) -> Pixels:
    height, width, _ = colours.shape
    size = WIDTH, round(height * WIDTH / width)
    return np.asarray(Image.fromarray(colours).resize(size, Image.Resampling.BOX))


@dataclass(frozen=True, eq=False)
class Sight:
    colours: Pixels
    pose: Pose
    intrinsics: Array

    @classmethod
    def of(cls, colours: Pixels, pose: Pose, intrinsics: Sequence[float]) -> "Sight":
        centres = np.array([0, 0, 0.5, 0.5])
        scaled = (intrinsics + centres) * WIDTH / colours.shape[1] - centres
        return cls(shrunk(colours), pose, scaled)

    @property
    def values(self) -> Floats:
        """Channels x rows x columns, from 0 to 1."""
        return values_of(self.colours)

    def project(self, points: ArrayLike) -> Array:
        """To columns and rows."""
        local = geometry.apply(geometry.invert(self.pose), points)
        return (
            local[..., :2] / local[..., 2:].clip(min=1e-3) * self.intrinsics[:2]
            + self.intrinsics[2:]
        )

    def silhouette(self, shape: Prism) -> Floats:
        rings = [np.insert(shape.outline, 2, z, axis=1) for z in (shape.bottom, shape.top)]
        hull = shapely.multipoints((self.project(np.vstack(rings)) + 0.5) * _FINER).convex_hull
        height, width, _ = self.colours.shape
        canvas = Image.new("L", (width * _FINER, height * _FINER))
        corners = (shapely.get_coordinates(hull) - 0.5).clip(-1e5, 1e5)
        ImageDraw.Draw(canvas).polygon(corners.ravel().tolist(), fill=255)
        return np.asarray(canvas.reduce(_FINER), np.float32) / np.float32(255)

    def carried(self, shape: Prism, motion: Pose) -> Floats:
        """The view with all of it moved as the top of an object is."""
        rows, columns = np.indices(self.colours.shape[:2])
        flat = (np.dstack([columns, rows]) - self.intrinsics[2:]) / self.intrinsics[:2]
        rays, eye = np.insert(flat, 2, 1, axis=2) @ self.pose[:3, :3].T, self.pose[:3, 3]
        reach = (shape.moved(motion).top - eye[2]) / np.minimum(rays[..., 2:], -1e-3)
        source = self.project(geometry.apply(geometry.invert(motion), eye + reach * rays))
        at = source[..., 1], source[..., 0]
        planes = (
            ndimage.map_coordinates(each, at, order=1, mode="nearest") for each in self.values
        )
        return np.stack(list(planes))

    def sketch(self, moves: Sequence[Move]) -> Floats:
        """Some changes of pose, as five channels.

        The view with the objects cut out and pasted anew, and their old and new silhouettes.
        """
        old, new = np.zeros((2, *self.colours.shape[:2]), np.float32)
        for shape, _ in moves:
            old = np.maximum(old, self.silhouette(shape))
        hole = ndimage.binary_dilation(old > 0)
        rows, columns = ndimage.distance_transform_edt(
            hole, return_distances=False, return_indices=True
        )
        pasted = self.values[:, rows, columns]
        for shape, motion in moves:
            there = self.silhouette(shape.moved(motion))
            pasted += there * (self.carried(shape, motion) - pasted)
            new = np.maximum(new, there)
        return np.stack([*pasted, old, new])


def values_of(colours: Pixels) -> Floats:
    return np.moveaxis(colours, -1, -3).astype(np.float32) / np.float32(255)


def changed(before: Tensor, after: Tensor) -> Tensor:
    """The pixels of which a channel differs by more than a camera's grain, in torch or NumPy."""
    return (abs(after - before) > _GRAIN).any(-3)


def colours_of(values: Floats) -> Pixels:
    return np.rint(255 * np.moveaxis(values, -3, -1).clip(0, 1)).astype(np.uint8)


@dataclass(frozen=True, eq=False)
class Film:
    """The views of an episode whose actions all start from one moment."""

    before: Sight
    after: Pixels
    """One for each of the episode's first entries of experience."""


def film_path(experience: Path) -> Path:
    return experience.with_suffix(".npz")


def write(path: Path, film: Film) -> None:
    np.savez_compressed(
        content := io.BytesIO(), format=FORMAT, after=film.after, **asdict(film.before)
    )
    write_whole(path, content.getvalue())


def read(path: Path) -> Film:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(each.file_size for each in archive.infolist()) > MAX_BYTES:
                raise ValueError(f"expected at most {MAX_BYTES // 10**6} MB of pictures")
        with np.load(path, allow_pickle=False) as file:
            if file["format"] != FORMAT:
                raise ValueError(f"it has format {file['format']}, not {FORMAT}")
            before, after = Sight(*(file[each.name] for each in fields(Sight))), file["after"]
        shapes = (
            before.colours.shape[1:],
            before.pose.shape,
            before.intrinsics.shape,
            after.shape[1:],
        )
        if shapes != ((WIDTH, 3), (4, 4), (4,), before.colours.shape):
            raise ValueError("its arrays have the wrong shapes")
        numbers = np.append(before.pose, before.intrinsics).astype(float)
        if not (after.dtype == before.colours.dtype == np.uint8 and np.isfinite(numbers).all()):
            raise ValueError("expected 8-bit colours, and a camera with finite numbers")
    except (OSError, EOFError, KeyError, ValueError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path}: {error}") from None
    return Film(before, after)
