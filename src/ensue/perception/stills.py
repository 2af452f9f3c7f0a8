"""Frames and pictures from files, and what a frame needs when no robot says where it was taken."""

import math
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from ensue.model import files
from ensue.model.files import InputError
from ensue.perception.frames import Frame, Picture
from ensue.perception.tabletop import levelled
from ensue.state.belief import SIGHT
from ensue.state.geometry import View

MAX_PIXELS = 64_000_000
_NEAREST = 0.05
_WIDEST = 848
"""Wider depth is thinned: it shows no more objects, and takes longer."""
_ASPECT = 0.01
_FIELD = (5, 150)
"""Degrees across. No depth camera sees less, or more."""


def open_image(source: Any, name: object) -> Image.Image:
    """From a path or a stream, turned as its EXIF data says."""
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(source) as image:
            if image.width * image.height > MAX_PIXELS:
                raise ValueError(f"it has more than {MAX_PIXELS} pixels")
            return ImageOps.exif_transpose(image)
    except UnidentifiedImageError:
        raise InputError(f"{name}: not a picture in a known format, such as PNG or JPEG") from None
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise InputError(f"{name}: {getattr(error, 'strerror', None) or error}") from None


def open_colour(path: Path) -> Image.Image:
    if (image := open_image(path, path)).mode.startswith(("I", "F")):
        raise InputError(f"{path}: this looks like depth, where a colour picture is expected")
    return image.convert("RGBA")


def _depth(path: Path) -> NDArray[np.float32]:
    try:
        is_array = path.suffix.lower() == ".npy"
        values = np.load(path, mmap_mode="r") if is_array else np.asarray(open_image(path, path))
    except (OSError, ValueError, EOFError) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from None
    return in_metres(values, path)


def in_metres(values: NDArray[Any], name: object) -> NDArray[np.float32]:
    """Whole numbers are millimetres and fractions metres, as in ROS."""
    values = np.squeeze(values)
    numeric = values.dtype.kind in "uif" and values.itemsize > 1
    if not (numeric and values.ndim == 2 and 0 < values.size <= MAX_PIXELS):
        raise InputError(
            f"{name}: depth must be one channel of 16 or 32 bits, not {values.dtype} in the shape "
            f"{values.shape}; a picture of depth, as made for viewing, has lost the distances"
        )
    depth = np.array(values, np.float32) / (1 if values.dtype.kind == "f" else 1000)
    return np.where(np.isfinite(depth) & (depth > 0), depth, np.nan).astype(np.float32)


def read_intrinsics(given: str, width: int, height: int, what: str) -> tuple[float, ...]:
    """Four numbers, or a file as ROS's calibration writes it, or a ``CameraInfo`` in YAML."""
    try:
        if Path(given).is_file() or Path(given).suffix.lower() in (".yaml", ".yml", ".json"):
            content = files.read(Path(given))
            matrix = content.get("k") or content["camera_matrix"]["data"]
            rectified = content.get("p") or content.get("projection_matrix", {}).get("data")
            if rectified and float(rectified[0]) > 0:
                matrix = [each for at, each in enumerate(rectified) if at % 4 < 3]
            scale = width / float(content.get("image_width") or content.get("width") or width)
            fx, _, cx, _, fy, cy, _, _, _ = (float(each) * scale for each in matrix)
        else:
            fx, fy, cx, cy = map(float, given.replace(",", " ").split())
    except (KeyError, TypeError, AttributeError, ValueError, ZeroDivisionError, OSError):
        raise InputError(
            f"{what}: {given}: give FX,FY,CX,CY in pixels, or a camera info file "
            "with the nine numbers of `k` or of `camera_matrix`"
        ) from None
    fields = (math.degrees(2 * math.atan2(width / 2, focal)) for focal in (fx, fy))
    centred = abs(cx / width - 0.5) < 0.25 and abs(cy / height - 0.5) < 0.25
    if not (centred and all(_FIELD[0] < each < _FIELD[1] for each in fields)):
        raise InputError(
            f"{what}: fx {fx:g}, fy {fy:g}, cx {cx:g} and cy {cy:g} do not suit an image "
            f"of {width} x {height}: check their order, and the size that they were measured at"
        )
    return fx, fy, cx, cy


def read_pair(colour: Path, depth: Path, intrinsics: str) -> Frame:
    """Depth must be registered to the colour image, whose intrinsics these are."""
    picture, depths = open_colour(colour), _depth(depth)
    height, width = depths.shape
    if not math.isclose(picture.width * height, picture.height * width, rel_tol=_ASPECT):
        raise InputError(
            f"{depth} is {width} x {height} and {colour} is {picture.width} x {picture.height}: "
            "the depth must be registered to the colour image"
        )
    lens = read_intrinsics(intrinsics, *picture.size, "--intrinsics")
    view = View(np.eye(4), tuple(each * width / picture.width for each in lens), depths)
    colours = np.asarray(picture.convert("RGB"))
    return Frame(0.0, str(depth), view, picture=Picture(0.0, np.eye(4), lens, colours))


def on_table(frame: Frame, depth_factor: float = 1.0) -> Frame:
    """A frame given in its depth camera's own frame, with the largest plane put at z = 0."""
    view = replace(frame.view, depth=frame.view.depth * np.float32(depth_factor)).coarse(_WIDEST)
    if not np.isfinite(view.depth).any():
        raise InputError(f"{frame.camera}: no pixel has a valid depth: is the lens covered?")
    near, median = np.nanpercentile(view.depth, [5, 50])
    if median < _NEAREST or near > SIGHT:
        raise InputError(
            f"{frame.camera}: the median depth is {median:.4g} m, and objects are found from "
            f"{_NEAREST:g} to {SIGHT:g} m. Whole numbers are read as millimetres and fractions as "
            "metres: for another unit, multiply with --depth-factor"
        )
    view, picture = levelled(view), frame.need_picture()
    return replace(frame, view=view, picture=replace(picture, pose=view.pose @ picture.pose))
