"""Draws a site over a camera's picture, to show what was captured."""

import itertools
from collections.abc import Collection, Iterator

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from ensue.model.site import Site
from ensue.perception.frames import project
from ensue.state import geometry
from ensue.state.geometry import Array, Box, View

_WIDTH = 960
_HIDDEN = 0.04
_CORNERS = np.array(list(itertools.product((-0.5, 0.5), repeat=3)))
_EDGES = np.array([(a, b) for a, b in itertools.combinations(_CORNERS, 2) if sum(a != b) == 1])
_OLD, _FURNITURE, _REGION, _HANDLE = "silver", "deepskyblue", "lime", "magenta"


def sketch(
    site: Site, new: Collection[str], view: View, colours: NDArray[np.uint8] | None
) -> Image.Image:
    """The entries named as new are in colour. Without a colour image, depth is shown in grey."""
    height, width = view.depth.shape
    behind = Image.fromarray(_shaded(view) if colours is None else np.ascontiguousarray(colours))
    picture = behind.convert("RGB").resize((_WIDTH, _WIDTH * height // width))
    draw, font, labels = ImageDraw.Draw(picture), ImageFont.load_default(16), {}
    for name, boxes, colour in _outlines(site):
        colour = colour if name in new else _OLD
        along = np.linspace(_EDGES[:, 0], _EDGES[:, 1], 80, axis=1)
        lines = np.vstack([_project(view, geometry.apply(b.pose, along * b.size)) for b in boxes])
        for line in lines:
            for ends in np.hstack([line[:-1], line[1:]]):
                if np.isfinite(ends).all():
                    draw.line(ends.tolist(), colour, 2)
        shown = lines[np.isfinite(lines[..., 0])]
        if len(shown) and colour != _HANDLE:
            labels[name, colour] = shown.mean(axis=0)
    taken: list[Array] = []
    for (name, colour), spot in labels.items():
        spot = np.clip(spot, (50, 12), np.subtract(picture.size, (50, 12)))
        while any((np.abs(spot - other) < (90, 18)).all() for other in taken):
            spot[1] -= 18
        taken.append(spot)
        draw.text(spot.tolist(), name, colour, font, "mm", stroke_width=2, stroke_fill="black")
    return picture


def _outlines(site: Site) -> Iterator[tuple[str, list[Box], str]]:
    for name, piece in site.furniture.items():
        yield name, [piece.box], _FURNITURE
    for name, region in site.regions.items():
        if region.container:
            yield name, [region.envelope()], _FURNITURE
            yield name, [region.container.handle.moved(region.hinge())], _HANDLE
        else:
            yield name, region.slots, _REGION


def _project(view: View, points: Array) -> Array:
    """Pixels of the picture, and NaN for points that are hidden or out of sight."""
    places = project(view.pose, view.intrinsics, points)[..., ::-1] + 0.5
    shown = view.beyond(points)[..., None] > -_HIDDEN
    return np.where(shown, places * _WIDTH / view.depth.shape[1], np.nan)


def _shaded(view: View) -> NDArray[np.uint8]:
    return np.nan_to_num(230 * np.exp(-view.depth / 1.5)).astype(np.uint8)
