"""Routes for a round base among the site's furniture, in the map frame."""

import itertools

import numpy as np
import shapely
from scipy.sparse.csgraph import shortest_path

from ensue.model.site import Site
from ensue.state.geometry import Array

_CORNER_ROOM = 0.2
"""Corners are rounded this much wider than the base needs, for the stowed arm and its load."""


class Router:
    """Shortest paths through the visibility graph of the furniture, grown by the base's radius."""

    def __init__(self, site: Site, radius: float) -> None:
        self._furniture = shapely.union_all([box.footprint for box in site.fixtures])
        self._radius = radius
        around = self._furniture.buffer(radius + _CORNER_ROOM, quad_segs=2)
        self._corners = shapely.get_coordinates(around)

    def route(self, start: Array, goal: Array) -> list[Array] | None:
        """The points to drive through after the start; None if the goal is cut off."""
        points = np.vstack([start, goal, self._corners])
        first, second = np.array(list(itertools.combinations(range(len(points)), 2))).T
        legs = shapely.linestrings(np.stack([points[first], points[second]], axis=1))
        # A base that stands too close already may leave, as long as it comes no closer.
        standing = self._furniture.distance(shapely.Point(start)) - 0.005
        needed = np.where(first == 0, np.clip(standing, 0.001, self._radius), self._radius)
        free = ~shapely.dwithin(self._furniture, legs, needed)
        lengths = np.zeros((len(points), len(points)))
        lengths[first[free], second[free]] = shapely.length(legs[free]) + 1e-3
        distance, previous = shortest_path(
            lengths, directed=False, indices=0, return_predecessors=True
        )
        if np.isinf(distance[1]):
            return None
        route, index = [], 1
        while index != 0:
            route.append(points[index])
            index = previous[index]
        return route[::-1]
