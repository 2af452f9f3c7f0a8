"""Finds the one object in a picture or a frame that was taken to enroll it."""

import numpy as np
from PIL import Image
from scipy import ndimage
from skimage import color, filters

from ensue.model.files import InputError
from ensue.perception.appearance import Cutout, cut
from ensue.perception.clusters import Clusterer
from ensue.perception.frames import Colours, Frame, Mask

_SIDE = 256
_BORDER = 0.04
_LIGHTNESS = 0.4
"""How much a difference in lightness counts beside one in colour. Shadows have the first only."""
_DISTINCT = 7.0
"""In CIELAB."""
_SHARES = (0.005, 0.9)
_CLUTTERED = 0.15
_CENTRAL = 0.3
"""How far from the middle of a frame the object may be, as a share of the image's sides."""


def from_picture(image: Image.Image, name: object) -> Cutout:
    """What is opaque, or else what differs from a plain background."""
    small = image.convert("RGBA")
    small.thumbnail((_SIDE, _SIDE))
    pixels = np.asarray(small)
    colours, opaque = pixels[..., :3], pixels[..., 3] > 127
    shown = opaque if not opaque.all() else _against_background(colours, name)
    labels, _ = ndimage.label(shown)
    sizes = np.bincount(labels.ravel(), minlength=2)[1:]
    if not _SHARES[0] < sizes.max() / shown.size < _SHARES[1]:
        raise InputError(f"{name}: no object stands out from the background")
    if sizes.max() < 0.6 * sizes.sum():
        raise InputError(f"{name}: it shows several things, or only patches of one stand out")
    mask = ndimage.binary_fill_holes(labels == sizes.argmax() + 1)
    (window,) = ndimage.find_objects(mask.astype(np.uint8))
    return Cutout(colours[window], mask[window])


def _against_background(colours: Colours, name: object) -> Mask:
    """The background is a smooth surface of colour, fitted to the picture's border."""
    lab = ndimage.gaussian_filter(color.rgb2lab(colours), (1, 1, 0)) * (_LIGHTNESS, 1, 1)
    y, x = np.indices(lab.shape[:2]) / np.reshape(lab.shape[:2], (2, 1, 1)) - 0.5
    terms = np.dstack([np.ones_like(x), x, y, x * y])
    border = plain = np.maximum(np.abs(x), np.abs(y)) > 0.5 - _BORDER
    for _ in range(3):
        fit = np.linalg.lstsq(terms[plain], lab[plain], rcond=None)[0]
        apart = np.linalg.norm(lab - terms @ fit, axis=2)
        plain = border & (apart <= np.percentile(apart[border], 70))
    if (apart[border] > _DISTINCT).mean() > _CLUTTERED:
        raise InputError(
            f"{name}: show the object alone, with a plain background all round it, "
            "or make the background transparent"
        )
    least = max(_DISTINCT, 0.5 * filters.threshold_otsu(apart))
    return ndimage.binary_closing(ndimage.binary_opening(apart > least), iterations=2)


def from_frame(frame: Frame) -> Cutout:
    """What stands on the table nearest to the middle of a level frame's picture."""
    picture = frame.need_picture()
    offsets = {
        each: np.abs(picture.project(each.points.mean(axis=0)) / picture.colours.shape[:2] - 0.5)
        for each in Clusterer().clusters(frame)
    }
    central = [each for each, offset in offsets.items() if offset.max() < _CENTRAL]
    nearest = min(central, key=lambda each: float(np.hypot(*offsets[each])), default=None)
    if not (nearest and (cutout := cut(picture, nearest.points, nearest.size))):
        raise InputError(f"{frame.camera}: no object stands on a surface in the middle of the view")
    return cutout
