"""Lays a region out on a piece of furniture: where the cameras see, and the arm reaches."""

import itertools
import math
from collections.abc import Iterator

import numpy as np
import shapely

from ensue.model.regions import Region
from ensue.model.robot import Robot
from ensue.model.site import Furniture, Site, as_place
from ensue.motion import stations
from ensue.motion.collisions import CollisionScene
from ensue.perception.surfaces import Depth, lattice
from ensue.state import geometry
from ensue.state.geometry import Box, Pose

SLOT = (0.13, 0.15)
"""A slot's depth, and its width."""
_MOST_SLOTS = (3, 6)
_EDGE = 0.02
_ELBOW_ROOM = 0.04
_NEAREST = 0.3
"""No slot is closer than this to the arm's first joint, as seen from above."""
_FACING = math.cos(math.radians(45))
_HEADROOM = 0.5
_BEHIND_OBJECT = 0.15
"""What hides the surface from no further than this is taken for an object that stands on it."""
_MOST_MARGIN = 0.6


def lay_out(top: Box, site: Site, depth: Depth, kinematics: CollisionScene) -> Region | None:
    """The largest block of good slots on a top, whose x axis points away from the robot.

    A base that can turn is given a region only on a top that it faces.
    """
    if kinematics.robot.base and top.pose[:2, 0] @ kinematics.base[:2, 0] < _FACING:
        return None
    above = [box for box in site.solids if 0.01 < box.bottom - top.top < _HEADROOM]
    covered = any(box.footprint.intersection(top.footprint).area > 0.02 for box in above)
    grid = _grid(top, covered)
    taken = shapely.union_all([box.footprint for box in _in_the_way(site, top.top)])

    def may_do(slot: Box) -> bool:
        beyond, middle = depth.beyond(lattice(slot, 3)), slot.pose[:3, 3]
        return bool(
            math.dist(middle, kinematics.shoulder) < kinematics.reach
            and math.dist(middle[:2], kinematics.shoulder[:2]) > _NEAREST
            and not taken.dwithin(slot.footprint, _ELBOW_ROOM)
            and np.mean(beyond > -_BEHIND_OBJECT) > 0.8
            and not np.any(beyond > _ELBOW_ROOM)
        )

    trials = {
        str(index): _region(slot.pose, SLOT, from_side=covered)
        for index, slot in enumerate(grid.slots)
        if may_do(slot)
    }
    shares = reached(trials, site, kinematics.robot, kinematics.base)
    good = np.reshape([shares.get(str(n), 0) for n in range(len(grid.slots))], (len(grid.rows), -1))
    every = np.reshape([slot.pose[:3, 3] for slot in grid.slots], (*good.shape, 3))
    blocks = [every[window] for window in _windows(good.shape) if good[window].all()]
    if not blocks:
        return None
    front = geometry.apply(kinematics.base, (kinematics.reach / 2, 0, top.top))
    middles = max(blocks, key=lambda each: (each.size, -math.dist(each.mean(axis=(0, 1)), front)))
    rows, columns, _ = middles.shape
    frame = geometry.rigid(top.pose[:3, :3], middles.mean(axis=(0, 1)))
    region = _region(frame, (rows * SLOT[0], columns * SLOT[1]), (columns,) * rows, covered)
    margin = min(region.area.hausdorff_distance(top.footprint), _MOST_MARGIN)
    return region.model_copy(update={"margin": margin})


def reached(regions: dict[str, Region], site: Site, robot: Robot, base: Pose) -> dict[str, float]:
    """The share of each region's slots that the arm reaches from one place in a site."""
    here = {name: each.model_copy(update={"station": "here"}) for name, each in regions.items()}
    solids = {str(index): piece_of(box) for index, box in enumerate(site.solids)}
    trial = site.changed(furniture=solids, regions=here, stations={"here": as_place(base)})
    return stations.reach(trial, robot)


def piece_of(box: Box, part_of: str | None = None) -> Furniture:
    x, y, yaw = as_place(box.pose)
    return Furniture(
        centre=(x, y, box.pose[2, 3]), size=box.size, yaw=round(yaw, 1), part_of=part_of
    )


def _region(
    frame: Pose, size: tuple[float, float], rows: tuple[int, ...] = (1,), from_side: bool = False
) -> Region:
    centre, yaw = tuple(frame[:3, 3].tolist()), as_place(frame)[2]
    return Region(centre=centre, yaw=yaw, size=size, rows=rows, from_side=from_side)


def _grid(top: Box, covered: bool) -> Region:
    """Slots all over a top, from its near edge. Under a shelf there is only the first row."""
    rows, columns = (max(int((top.size[n] - 2 * _EDGE) / SLOT[n]), 1) for n in (0, 1))
    rows = 1 if covered else rows
    size = rows * SLOT[0], columns * SLOT[1]
    frame = top.pose @ geometry.pose(min((size[0] - top.size[0]) / 2 + _EDGE, 0))
    return _region(frame, size, (min(columns, 100),) * rows)


def _windows(shape: tuple[int, ...]) -> Iterator[tuple[slice, ...]]:
    spans = (
        [slice(a, b) for a, b in itertools.combinations(range(count + 1), 2) if b - a <= most]
        for count, most in zip(shape, _MOST_SLOTS, strict=True)
    )
    return itertools.product(*spans)


def _in_the_way(site: Site, height: float) -> list[Box]:
    panels = [each.panel.moved(site.regions[n].hinge()) for n, each in site.containers.items()]
    boxes = (*site.solids, *site.zones, *panels)
    return [box for box in boxes if box.top > height + 0.02 and box.bottom < height + 0.2]
