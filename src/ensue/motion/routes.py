"""Routes for a round base on an occupancy grid, in the map frame."""

import math

import numpy as np
import shapely
from scipy import ndimage
from skimage.graph import MCP_Geometric

from ensue.model.floor import OCCUPIED, UNKNOWN, Floor, Grid
from ensue.model.robot import Robot
from ensue.model.site import Site
from ensue.motion.collisions import CollisionScene
from ensue.state.geometry import Array

SLACK = 0.02
"""The base's radius includes this much room to spare."""
_LOAD = 0.13
"""How far the stowed hand, or what it holds, may reach beyond and below the TCP."""
_CELL = 0.04
_COMFORT = 0.1
"""The further room that a route keeps where it can."""
_ENDS = 0.6
"""Within this distance of its ends, a route may be as tight as they are."""
_SAME_THING = 0.12
"""A return or an occupied cell this close to a piece of furniture is that piece."""
_DETOURS = (3.0, 15.0, math.inf)
"""How far round the ends a route is looked for, in turn, so that a large map costs no more."""


class Router:
    """Keeps room for the base, and beside tall things for the stowed arm too.

    What is only on the map or in a scan has no known height, and counts as tall.
    """

    def __init__(self, robot: Robot) -> None:
        assert robot.base
        hand = CollisionScene(robot).pose(np.array(robot.arm.stow))[:3, 3]
        self._radius, self._tall = robot.base.radius, hand[2] - _LOAD
        self.sweep = max(self._radius, float(np.linalg.norm(hand[:2])) + _LOAD)
        """The radius that takes in the stowed hand and its load."""

    def room(self, site: Site, point: Array) -> float:
        """How far the base could move from a point before it met furniture or a keep-out zone."""
        here = shapely.Point(point)
        gaps = (
            box.footprint.distance(here) - (self.sweep if box.top > self._tall else self._radius)
            for box in site.solids + site.zones
        )
        return min(gaps, default=math.inf)

    def is_on_free_floor(self, site: Site, point: Array) -> bool:
        floor = site.floor(resolution=_CELL).crop(point[None], 1.0)
        return bool(self._clearance(site, floor, np.empty((0, 2)))[*floor.cell_of(point)] >= 0)

    def route(self, site: Site, start: Array, goal: Array, seen: Array) -> list[Array] | None:
        """The points to drive through after the start, round the lidar's returns that are given.

        None if the goal is cut off. A goal that only the map or a return blocks still gets a
        route, on which the base will stop short.
        """
        whole, ends = site.floor(resolution=_CELL), np.array([start, goal])
        if not whole.covers(goal):
            return None
        for detour in _DETOURS:
            floor = whole.crop(ends, detour)
            clearance = self._clearance(site, floor, seen)
            if (cells := _search(floor, clearance, ends)) is not None:
                points = np.vstack([start, floor.point_of(cells[1:-1]), goal])
                return _straighten(floor, clearance, points)
            if floor.cells.shape == whole.cells.shape:
                break
        return None

    def _clearance(self, site: Site, floor: Floor, seen: Array) -> Array:
        """For each cell, the room that the robot would have to spare there."""
        boxes = site.solids + site.zones
        measured = floor.cells == OCCUPIED
        measured[*floor.cell_of(seen[floor.covers(seen)]).T] = True
        tall = floor.under([box for box in boxes if box.top > self._tall])
        tall |= measured & ~floor.under(site.solids, _SAME_THING)

        def distance(blocked: Grid) -> Array:
            if not blocked.any():
                return np.full(blocked.shape, 1e3)
            return (ndimage.distance_transform_edt(~blocked) - 0.5) * floor.resolution

        low = distance(measured | floor.under(boxes)) - self._radius
        clearance = np.minimum(low, distance(tall) - self.sweep)
        return np.where(floor.cells == UNKNOWN, np.minimum(clearance, -SLACK), clearance)


def _search(floor: Floor, clearance: Array, ends: Array) -> Array | None:
    cells = floor.cell_of(ends)
    x, y = np.ogrid[: clearance.shape[0], : clearance.shape[1]]
    passable = clearance >= 0
    for i, j in cells:
        close = np.hypot(x - i, y - j) * floor.resolution < _ENDS
        passable |= close & (clearance >= clearance[i, j] - floor.resolution / 4)
    crowding = np.maximum(1 - clearance / (2 * _COMFORT), 0)
    search = MCP_Geometric(np.where(passable, 1 + 3 * crowding, np.inf))
    costs, _ = search.find_costs(cells[:1].tolist(), cells[1:].tolist())
    return np.array(search.traceback(cells[1].tolist())) if costs[*cells[1]] < np.inf else None


def _straighten(floor: Floor, clearance: Array, points: Array) -> list[Array]:
    """The base stops to turn at each corner, so each leg goes as far as it has room to."""
    room = clearance[*floor.cell_of(points).T]

    def has_room(first: int, last: int) -> bool:
        length = math.dist(points[first], points[last])
        along = np.linspace(0, 1, math.ceil(2 * length / floor.resolution) + 1)
        line = points[first] + along[:, None] * (points[last] - points[first])
        near_ends = np.minimum(
            room[first] + 0.1 * length * along, room[last] + 0.1 * length * (1 - along)
        )
        wanted = np.minimum(near_ends, min(_COMFORT, float(np.median(room[first : last + 1]))))
        return bool((clearance[*floor.cell_of(line).T] >= wanted - floor.resolution / 2).all())

    corners = [0]
    while (first := corners[-1]) < len(points) - 1:
        farthest = (last for last in range(len(points) - 1, first + 1, -1) if has_room(first, last))
        corners.append(next(farthest, first + 1))
    return list(points[corners[1:]])
