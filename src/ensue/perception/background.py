"""Tells the pixels of loose things from those of the furniture, the lids and the robot."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import shapely
from numpy.typing import NDArray

from ensue.model.regions import SHUT
from ensue.model.robot import Robot
from ensue.model.site import Site
from ensue.motion.collisions import CollisionScene
from ensue.perception.frames import Frame, Mask
from ensue.perception.lids import LidGauge
from ensue.perception.noise import deviation
from ensue.perception.tabletop import Bend, find_table
from ensue.state import geometry
from ensue.state.belief import SIGHT
from ensue.state.geometry import Array, Box, Solids
from ensue.state.variables import GRIPPER

TALLEST = 0.35
_PROUD = 0.008
"""An object stands out from a surface by this, and a deviation of the noise."""
_BESIDE = 0.012
"""Furniture's sides are known to this, and two deviations."""
_ROBOT, _LOAD = 0.012, 0.02
_LEVEL = 0.02
"""A top is looked for this far above and below its place."""
_BEND = (0.05, 4)
"""The cells and the rounds in which the bend of the furniture's tops is followed."""
_SAMPLES = 200
"""Across the image, in the first and coarse pass."""


@dataclass(frozen=True, eq=False)
class Sieved:
    floors: Array
    """For each point that may be an object's, the height of what it is over; else NaN."""
    own: Mask
    """The robot's points, and its load's."""


class Sieve(Protocol):
    def __call__(self, points: Array, deviations: Array) -> Sieved: ...


@dataclass(frozen=True, eq=False)
class Foreground:
    pixels: NDArray[np.intp]
    """N x row and column."""
    points: Array
    floors: Array
    own: Mask
    """Roughly the robot and its load, in an image of the depth's size."""


def foreground(frame: Frame, background: "Furnished | Tabletop") -> Foreground:
    """A coarse pass finds the places worth a look, and a second one looks at each pixel there."""
    view, noise = frame.view, frame.noise or 0.0
    height, width = view.depth.shape
    stride = -(-width // _SAMPLES)

    def lift(pixels: NDArray[np.intp]) -> tuple[Array, Array]:
        fx, fy, cx, cy = view.intrinsics
        rows, columns = pixels.T
        depth = view.depth[rows, columns]
        points = np.array([(columns - cx) / fx * depth, (rows - cy) / fy * depth, depth])
        return (view.pose[:3, :3] @ points + view.pose[:3, 3:]).T, deviation(noise, depth)

    def spread(cells: NDArray[np.intp]) -> Mask:
        coarse = np.zeros(np.add(view.depth[::stride, ::stride].shape, 2), bool)
        for row, column in np.ndindex(3, 3):
            coarse[cells[:, 0] + row, cells[:, 1] + column] = True
        return coarse[1:-1, 1:-1].repeat(stride, 1).repeat(stride, 0)[:height, :width]

    cells = np.argwhere(view.depth[::stride, ::stride] < SIGHT)
    points, deviations = lift(cells * stride)
    sieve = background.sieve(frame, points)
    first = sieve(points, deviations)
    wanted = spread(cells[np.isfinite(first.floors)]) & np.isfinite(view.depth)
    pixels = np.column_stack(np.divmod(np.flatnonzero(wanted), width))
    points, deviations = lift(pixels)
    floors = sieve(points, deviations).floors
    kept = np.isfinite(floors)
    return Foreground(pixels[kept], points[kept], floors[kept], spread(cells[first.own]))


class Tabletop:
    """With no site: what stands over the level surface in view, and within its outline."""

    def sieve(self, frame: Frame, sample: Array) -> Sieve:
        table = find_table(frame.view, sample)

        def sieve(points: Array, deviations: Array) -> Sieved:
            floors, own = np.full(len(points), np.nan), np.zeros(len(points), bool)
            if table:
                heights, ripples = table.under(points)
                above = points[:, 2] - heights
                loose = (above > _PROUD + np.maximum(deviations, 1.5 * ripples)) & (above < TALLEST)
                loose[loose] = shapely.contains_xy(table.outline, *points[loose, :2].T)
                floors[loose] = heights[loose]
            return Sieved(floors, own)

        return sieve


class Furnished:
    """What stands in one of a site's regions, and is neither furniture, a lid nor the robot."""

    def __init__(self, site: Site, robot: Robot | None) -> None:
        self._filed, self._kinematics = site, robot and CollisionScene(robot)
        self._site: Site | None = None
        self._gauges: dict[str, LidGauge] = {}

    def sieve(self, frame: Frame, sample: Array) -> Sieve:
        site, eye = self._filed.shifted(frame.belief.shifts), frame.view.pose[:3, 3]
        if site is not self._site:
            self._site = site
            self._gauges = {name: LidGauge(site.regions[name]) for name in site.containers}
        angles = {name: self._angle(name, frame) for name in site.containers}
        regions = sorted(
            (each for each in site.regions.values() if not angles.get(each.lid_of or "")),
            key=lambda each: each.centre[2],
        )
        spaces = [
            Box(each.frame @ geometry.pose(z=TALLEST / 2), (*each.size, TALLEST)).widened(
                each.margin
            )
            for each in regions
        ]
        spaces = [box for box in spaces if box.is_within(eye, SIGHT)]
        upright = list(site.solids)
        raised: list[Box] = []
        for name, container in site.containers.items():
            hinge = site.regions[name].hinge(angles[name])
            lid = [container.lid.moved(hinge), container.bracket.moved(hinge)]
            (raised if angles[name] else upright).extend(lid)
        upright = [box for box in upright if box.is_within(eye, SIGHT)]
        warp = _warp(sample[::4], upright)

        def sieve(points: Array, deviations: Array) -> Sieved:
            found, own = np.full(len(points), np.nan), np.zeros(len(points), bool)
            floors, planes = found.copy(), points.T.astype(np.float32)
            for space in spaces:
                floors[_inside(planes, space, 0.0, -_LEVEL, 0.0)] = space.bottom
            at = np.flatnonzero(planes[2] - floors > -_LEVEL)
            error, ripples = warp(points[at])
            planes, floors, noise = planes[:, at], floors[at], deviations[at]
            planes[2] -= error
            beside, proud = _BESIDE + 2 * noise, _PROUD + np.maximum(noise, 1.5 * ripples)
            loose = np.flatnonzero(planes[2] - floors > proud)
            planes, beside, proud = planes[:, loose], beside[loose], proud[loose]
            known = np.zeros(len(loose), bool)
            for box in upright:
                known |= _inside(planes, box, beside, -beside, proud)
            for box in raised:
                known |= _inside(planes, box, 1.5 * beside, -2 * beside, 2 * beside)
            loose = loose[~known]
            found[at[loose]], own[at[loose]] = (
                (floors + error)[loose],
                self._own(frame, points[at[loose]]),
            )
            found[own] = np.nan
            return Sieved(found, own)

        return sieve

    def _angle(self, container: str, frame: Frame) -> float:
        angle = self._gauges[container].read(frame.view)
        if angle is None:
            angle = frame.belief.lid_angle(container) or 0.0
        return angle if angle > SHUT else 0.0

    def _own(self, frame: Frame, points: Array) -> Mask:
        held = frame.belief.held
        load = [each for each in frame.belief.objects if held and each.region in (GRIPPER, held.id)]
        own = Solids([each.shape.box for each in load], _LOAD).contain(points)
        if self._kinematics and frame.body:
            own |= self._kinematics.on_robot(frame.body, points, _ROBOT)
        return own


def _inside(
    planes: NDArray[np.float32],
    box: Box,
    beside: Array | float,
    below: Array | float,
    above: Array | float,
) -> Mask:
    """Which points (3 x N) are in a box, with its sides, its bottom and its top moved so far."""
    into = geometry.invert(box.pose).astype(np.float32)
    x, y, z = into[:3, :3] @ planes + into[:3, 3:]
    length, width, height = (side / 2 for side in box.size)
    within = np.maximum(np.abs(x) - length, np.abs(y) - width) < beside
    return within & (z + height > below) & (z - height < above)


def _warp(points: Array, boxes: Iterable[Box]) -> Callable[[Array], tuple[Array, Array]]:
    """How far the furniture's tops show above their places, and how rough, under any points.

    An error in the camera's pitch, or a bend in its depth, would else lift a table into an object.
    """
    planes, gaps = points.T.astype(np.float32), np.full(len(points), np.inf)
    for box in boxes:
        gap = points[:, 2] - box.top
        if (near := np.abs(gap) < np.minimum(np.abs(gaps), _LEVEL)).any():
            gaps = np.where(near & _inside(planes, box, -_LEVEL, -np.inf, np.inf), gap, gaps)
    places, gaps = points[np.isfinite(gaps), :2], gaps[np.isfinite(gaps)]
    if not len(gaps):
        return lambda points: (np.zeros(len(points)), np.zeros(len(points)))
    middle, slope = places.mean(axis=0), np.zeros(3)
    rows = np.column_stack([places - middle, np.ones(len(gaps))])
    for gate in (_LEVEL, _PROUD, _PROUD / 2):
        near = np.abs(rows @ slope - gaps) < gate
        normal = rows[near].T @ rows[near] + np.diag([0.5, 0.5, 1])
        slope = np.linalg.solve(normal, rows[near].T @ gaps[near])
    bend = Bend(places, gaps - rows @ slope, *_BEND)

    def warp(points: Array) -> tuple[Array, Array]:
        heights, ripples = bend.at(points[:, :2])
        return heights + (points[:, :2] - middle) @ slope[:2] + slope[2], ripples

    return warp
