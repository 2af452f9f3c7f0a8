"""Routes for a round base among the site's furniture, in the map frame."""

import itertools

import numpy as np
import shapely
from scipy.sparse.csgraph import shortest_path

from ensue.model.robot import Robot
from ensue.model.site import Site
from ensue.motion.collisions import CollisionScene
from ensue.state.geometry import Array

_LOAD = 0.13
"""How far the stowed hand, or what it holds, may reach beyond and below the TCP."""
_CORNER_ROOM = 0.08
_STOP = 0.7
"""The base stops to turn at each corner, which costs as much as driving this far."""


class Router:
    """Shortest paths through a visibility graph, with room for the base and for the stowed arm."""

    def __init__(self, site: Site, robot: Robot) -> None:
        hand = CollisionScene(robot).pose(np.array(robot.arm.stow))[:3, 3]
        tall = [box for box in site.fixtures if box.pose[2, 3] + box.size[2] / 2 > hand[2] - _LOAD]
        sweep = max(robot.base.radius, float(np.linalg.norm(hand[:2])) + _LOAD)
        self._layers = [
            (shapely.union_all([box.footprint for box in boxes]), radius)
            for boxes, radius in ((site.fixtures, robot.base.radius), (tall, sweep))
            if boxes
        ]
        """Furniture, and the distance to keep from it."""
        around = (area.buffer(radius + _CORNER_ROOM, quad_segs=2) for area, radius in self._layers)
        self._corners = np.unique(shapely.get_coordinates(shapely.union_all(list(around))), axis=0)

    def route(self, start: Array, goal: Array) -> list[Array] | None:
        """The points to drive through after the start; None if the goal is cut off."""
        points = np.vstack([start, goal, self._corners])
        first, second = np.array(list(itertools.combinations(range(len(points)), 2))).T
        legs = shapely.linestrings(np.stack([points[first], points[second]], axis=1))
        free = np.ones(len(legs), bool)
        for area, radius in self._layers:
            # A base that stands too close already may leave, as long as it comes no closer.
            standing = np.clip(area.distance(shapely.Point(start)) - 0.005, 0.001, radius)
            free &= ~shapely.dwithin(area, legs, np.where(first == 0, standing, radius))
        costs = np.zeros((len(points), len(points)))
        costs[first[free], second[free]] = shapely.length(legs[free]) + _STOP
        distance, previous = shortest_path(
            costs, directed=False, indices=0, return_predecessors=True
        )
        if np.isinf(distance[1]):
            return None
        route, index = [], 1
        while index != 0:
            route.append(points[index])
            index = previous[index]
        return route[::-1]
