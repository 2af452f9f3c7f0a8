"""Draws what a segmenter has found over the colour image."""

import colorsys
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from scipy import ndimage

from ensue.perception.appearance import Cutout
from ensue.perception.frames import Frame, Segment

_WIDTH = 1280
_TINT = 0.3
_TILE = 160


def annotate(frame: Frame, found: Sequence[tuple[Segment, str]]) -> Image.Image:
    """Each segment is tinted, outlined and captioned."""
    picture, grid = frame.need_picture(), frame.cleaned().view.grid()
    height, width = picture.colours.shape[:2]
    scale = _WIDTH / width
    canvas = np.array(Image.fromarray(picture.colours).resize((_WIDTH, round(height * scale))))
    # A depth pixel covers so many of the canvas's.
    side = int(np.ceil(scale * picture.intrinsics[0] / frame.view.intrinsics[0])) + 1
    captions = []
    for index, (segment, caption) in enumerate(found):
        colour = tuple(round(255 * v) for v in colorsys.hsv_to_rgb(index * 0.382 % 1, 0.6, 1.0))
        places = (picture.project(grid[segment.window][segment.mask]) + 0.5) * scale
        places = places[((places >= 0) & (places < canvas.shape[:2])).all(axis=1)].astype(int)
        if not len(places):
            continue
        mask = np.zeros(canvas.shape[:2], bool)
        mask[tuple(places.T)] = True
        mask = ndimage.maximum_filter(mask, side)
        canvas[mask] = (1 - _TINT) * canvas[mask] + _TINT * np.array(colour)
        canvas[ndimage.maximum_filter(mask, 5) & ~mask] = colour
        captions.append((np.array([places[:, 1].mean(), places[:, 0].min() - 14]), caption, colour))
    image = Image.fromarray(canvas)
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(20)
    for spot, caption, colour in captions:
        margin = np.array([draw.textlength(caption, font) / 2 + 4, 14])
        spot = np.clip(spot, margin, image.size - margin).tolist()
        draw.text(spot, caption, "black", font, "mm", stroke_width=4, stroke_fill=colour)
    return image


def contact_sheet(cutouts: Sequence[Cutout], columns: int = 8) -> Image.Image:
    """The views as the model is shown them."""
    rows = -(-len(cutouts) // columns)
    sheet = Image.new("RGB", (_TILE * min(columns, len(cutouts)), _TILE * rows))
    for index, cutout in enumerate(cutouts):
        row, column = divmod(index, columns)
        sheet.paste(cutout.portrait().resize((_TILE, _TILE)), (_TILE * column, _TILE * row))
    return sheet
