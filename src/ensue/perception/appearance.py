"""Describes how a thing looks: by DINOv2's features, by its colours and by its size."""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from ensue.model.files import InputError
from ensue.model.pretrained import PICTURES
from ensue.perception.frames import Colours, Mask, Picture
from ensue.state.geometry import Array

_SIDE = 70
"""Pixels. A head camera has fewer on most objects, and the model's time grows with the area."""
_BATCH = 16
_GREY = (124, 116, 104)
_SPREAD = (58.4, 57.1, 57.4)
"""The mean and the deviation of the pictures on which the model was trained."""
_HUES = np.array([[math.cos(turn), math.sin(turn)] for turn in np.arange(4) * math.pi / 4])
_OPPONENT = np.array([[1, -0.5, -0.5], [0, 0.866, -0.866]])
_SHARES = np.linspace(0.08, 0.92, 7)
_BRIGHTNESS = 0.25
"""How much brightness counts beside hue and saturation, which light changes less."""
HUES = len(_HUES) * len(_SHARES)
PALETTE = HUES + len(_SHARES)
"""A palette has so many numbers, of which the first are of hue."""


@dataclass(frozen=True, eq=False)
class Cutout:
    """A small picture of one object."""

    colours: Colours
    mask: Mask
    """The object's pixels in it."""
    size: tuple[float, float, float] | None = None
    """Its length, width and height in metres, if there was depth."""
    turn: float = 0.0
    """Degrees anticlockwise that would set it upright."""

    @cached_property
    def palette(self) -> Array:
        """Quantiles of its pixels along four axes of hue, and of their brightness."""
        colours = self.colours[self.mask]
        shown = shades(colours[:: len(colours) // 400 + 1])
        axes = np.vstack([_HUES @ shown.T[:2], shown.T[2]])
        return np.sort(axes)[:, (_SHARES * len(shown)).astype(int)].ravel()

    def isolated(self) -> "Cutout":
        """With its own middling colour in place of whatever else shows within its outline."""
        own = np.median(self.colours[self.mask], axis=0).astype(np.uint8)
        return replace(self, colours=np.where(self.mask[..., None], self.colours, own))

    def portrait(self) -> Image.Image:
        """Upright and filling a square, on a plain ground."""
        corners = shapely.multipoints(np.argwhere(self.mask)[:, ::-1]).convex_hull.buffer(0.01)
        hull = Image.new("L", self.mask.shape[::-1])
        ImageDraw.Draw(hull).polygon(shapely.get_coordinates(corners).round().ravel().tolist(), 255)
        picture = Image.fromarray(np.dstack([self.colours, np.array(hull)]))
        scale = 2 * _SIDE / max(picture.size)
        size = max(1, round(picture.width * scale)), max(1, round(picture.height * scale))
        picture = picture.resize(size, Image.Resampling.BILINEAR)
        picture = picture.rotate(self.turn, Image.Resampling.BILINEAR, expand=True)
        picture = picture.crop(picture.getbbox())
        side = round(1.1 * max(picture.size))
        square = Image.new("RGB", (side, side), _GREY)
        square.paste(picture, ((side - picture.width) // 2, (side - picture.height) // 2), picture)
        return square.resize((_SIDE, _SIDE), Image.Resampling.BILINEAR)


def shades(colours: NDArray[np.uint8]) -> Array:
    """For each of some pixels (N x 3): two numbers for hue and saturation, one for brightness."""
    shown = colours / 255
    bright = shown.max(axis=1) + 0.12
    return np.vstack([_OPPONENT @ shown.T / bright, _BRIGHTNESS * np.log(bright)]).T


def cut(picture: Picture, points: Array, size: tuple[float, float, float] | None) -> Cutout | None:
    """Where points of an object show in a picture; None if most of them do not."""
    places = np.rint(picture.project(points))
    shown = ((places >= 0) & (places < picture.colours.shape[:2])).all(axis=1)
    if shown.mean() < 0.5:
        return None
    pixels = places[shown].astype(int)
    (top, left), (bottom, right) = pixels.min(axis=0), pixels.max(axis=0) + 1
    mask = np.zeros((bottom - top, right - left), bool)
    mask[tuple((pixels - (top, left)).T)] = True
    down, across = np.diff(picture.project(points[0] + [[0, 0, 0], [0, 0, 0.01]]), axis=0)[0]
    turn = math.degrees(math.atan2(across, -down))
    return Cutout(picture.colours[top:bottom, left:right], mask, size, turn)


@functools.cache
def model() -> Any:
    from transformers import Dinov2Model
    from transformers.utils import logging

    logging.disable_progress_bar()
    logging.set_verbosity_error()
    folder = PICTURES.folder()
    try:
        loading: Any = Dinov2Model.from_pretrained(folder, output_loading_info=True)
    except Exception as error:  # Each layer under transformers has errors of its own.
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"the DINOv2 model in {folder} cannot be loaded: {cause}") from None
    loaded, report = loading
    if report["missing_keys"]:
        raise InputError(f"the model in {folder} cannot be loaded: it is not a DINOv2")
    return loaded.eval()


def embed(cutouts: Sequence[Cutout]) -> NDArray[np.float32]:
    """A unit vector for each."""
    import torch

    pictures = (np.array([each.portrait() for each in cutouts]) - _GREY) / _SPREAD
    batches = torch.from_numpy(pictures.astype(np.float32)).permute(0, 3, 1, 2).split(_BATCH)
    with torch.inference_mode():
        tokens = torch.cat([model()(batch).last_hidden_state for batch in batches])
    features = torch.nn.functional.normalize(tokens[:, 0] + tokens[:, 1:].mean(dim=1))
    return features.numpy()
