"""What stands between a rendered image and a real camera's, for both simulators.

The noise in depth is that of Nguyen, Izadi and Lovell's Kinect model (3DIMPVT 2012).
"""

import colorsys
import functools
import math
import zlib

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.spatial.transform import Rotation

from ensue.model.files import InputError, Vector, unknown
from ensue.state import geometry
from ensue.state.geometry import Pose

Depth = NDArray[np.float32]
SENSORS = ("ideal", "real")
_RANGE = (0.1, 6.0)
_EDGE = 0.02
"""A step in depth of this share of the depth, from one pixel to the next, is an edge."""
_FLYING, _LOST = 0.25, 0.15
"""The shares of edge pixels that land anywhere between the two surfaces, and that are invalid."""
_HOLES = 0.01
_GRAIN = 3.0
"""Of a colour image, in 255ths."""
_MOUNT = (0.0007, math.radians(0.08))
_SCALE = 0.001
"""Standard deviations of the calibration: along and about each axis, and of the depth's scale."""
_HUE, _SATURATION, _VALUE = 8 / 360, 0.15, 0.15
_LIGHT, _TINT, _SLANT = (0.7, 1.2), 0.06, 0.5


class Optics:
    """Ideal cameras, with the colours and the light as the files give them."""

    latency = 0.0
    """Seconds from an exposure until its image is delivered."""
    light: Vector = (1.0, 1.0, 1.0)
    """Factors on the red, green and blue of every lamp."""
    slant: Vector = (0.0, 0.0, 0.0)
    """Added to the direction of the sun."""

    def paint(self, thing: str, colour: Vector) -> Vector:
        """A colour of the named thing, as it is in this world."""
        return colour

    def mount(self, camera: str) -> Pose:
        """Where a camera really is, in the optical frame that the robot believes."""
        return np.eye(4)

    def depth(self, camera: str, true: Depth, stride: float = 1.0) -> Depth:
        """``stride`` of the sensor's pixels make one of this image's, along each side."""
        return true

    def colours(self, true: NDArray[np.uint8]) -> NDArray[np.uint8]:
        return true


@functools.cache
def _fields(shape: tuple[int, ...]) -> tuple[Depth, Depth, NDArray[np.bool_]]:
    """White noise, noise with blotches, and holes. Each frame cuts its own piece from them."""
    rng = np.random.default_rng(0)
    white, fine, coarse = rng.standard_normal((3, *(side + 128 for side in shape)), np.float32)
    fine, coarse = ndimage.gaussian_filter(fine, 1.2), ndimage.gaussian_filter(coarse, 1.5)
    return white, 0.8 * white + 0.6 * fine / fine.std(), coarse > np.quantile(coarse, 1 - _HOLES)


class RealOptics(Optics):
    latency = 0.06

    def __init__(self, seed: int) -> None:
        self._seed, self._rng = seed, np.random.default_rng([seed, 3])
        rng = self._rng
        red, green, blue = rng.uniform(*_LIGHT) * rng.uniform(1 - _TINT, 1 + _TINT, 3)
        x, y = rng.uniform(-_SLANT, _SLANT, 2)
        self.light, self.slant = (red, green, blue), (x, y, 0.0)

    def _own(self, name: str) -> np.random.Generator:
        return np.random.default_rng([self._seed, 3, zlib.crc32(name.encode())])

    def paint(self, thing: str, colour: Vector) -> Vector:
        shifts = self._own(thing).uniform(-1, 1, 3) * (_HUE, _SATURATION, _VALUE)
        hue, saturation, value = colorsys.rgb_to_hsv(*np.clip(colour, 0, 1))
        saturation, value = np.minimum((saturation, value) * (1 + shifts[1:]), 1)
        return colorsys.hsv_to_rgb((hue + shifts[0]) % 1, saturation, value)

    def mount(self, camera: str) -> Pose:
        shift, turn = self._own(f"{camera} mount").normal(0, np.reshape(_MOUNT, (2, 1)), (2, 3))
        return geometry.rigid(Rotation.from_rotvec(turn).as_matrix(), shift)

    def _piece(self, shape: tuple[int, ...]) -> tuple[slice, ...]:
        corner = self._rng.integers(128, size=2)
        return tuple(slice(at, at + side) for at, side in zip(corner, shape, strict=False))

    def depth(self, camera: str, true: Depth, stride: float = 1.0) -> Depth:
        rng, (white, blotchy, holes) = self._rng, _fields(true.shape)
        true = np.fmin(true, np.float32(2 * _RANGE[1]))
        depth = true * np.float32(self._own(f"{camera} scale").normal(1, _SCALE))
        for near, far, out in ((true[:-1], true[1:], depth), (true.T[:-1], true.T[1:], depth.T)):
            rows, columns = np.nonzero(np.abs(near - far) > _EDGE * stride * near)
            fate, share = rng.random((2, len(rows)))
            mixed = near[rows, columns] * share + far[rows, columns] * (1 - share)
            mixed[fate < 2 * _LOST / stride] = np.nan
            hit = fate < 2 * (_LOST + _FLYING) / stride  # Each step lies between two pixels.
            out[(rows + rng.integers(2, size=len(rows)))[hit], columns[hit]] = mixed[hit]
        noise = (blotchy if stride == 1 else white)[self._piece(true.shape)]
        depth += noise * (0.0012 + 0.0019 * (true - 0.4) ** 2)
        depth[holes[self._piece(true.shape)] | (true < _RANGE[0]) | (true > _RANGE[1])] = np.nan
        return np.round(depth, 3)

    def colours(self, true: NDArray[np.uint8]) -> NDArray[np.uint8]:
        white = _fields(true.shape[:2])[0]
        grain = np.dstack([white[self._piece(true.shape)] for _ in range(3)])
        return np.clip(true + _GRAIN * grain + 0.5, 0, 255).astype(np.uint8)


def sensors_for(segmenter: str, sensors: str = "") -> str:
    """Unless others are asked for: ideal ones with the label image, and else real ones."""
    if sensors and sensors not in SENSORS:
        raise InputError(f"sensors: {unknown('value', sensors, SENSORS)}")
    return sensors or ("ideal" if segmenter == "labels" else "real")


def optics(sensors: str, seed: int) -> Optics:
    return RealOptics(seed) if sensors == "real" else Optics()
