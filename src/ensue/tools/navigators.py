"""The two ways of getting the base to a pose: Ensue's own, and by a planner such as Nav2."""

import math
from typing import Protocol

import numpy as np
import shapely

from ensue.model.site import Site
from ensue.motion.routes import SLACK, Router
from ensue.state import geometry
from ensue.state.calls import Fault, ToolError
from ensue.state.geometry import Array, Pose
from ensue.tools.drivers import RemoteNavigator
from ensue.tools.helm import REVERSE_UP_TO, Helm, ObstructedError
from ensue.tools.runner import Senses, Steps, finish

_NOTHING = np.empty((0, 2))
_IN_SIGHT = 3.0
"""What is further off than this will have moved, or be seen better, when the base gets there."""


class Navigator(Protocol):
    def go(self, site: Site, goal: Pose) -> Steps[None]:
        """Raises ``ObstructedError`` when another try may get further."""


class Embedded:
    """Plans on the site's map, round whatever else the lidar has shown on the way."""

    def __init__(self, router: Router, helm: Helm) -> None:
        self._router, self._helm = router, helm
        self._met: Array = _NOTHING
        """The returns from where the base has had to stop, which may now lie behind it."""

    def go(self, site: Site, goal: Pose) -> Steps[None]:
        helm = self._helm
        helm.check_lidar()
        seen = helm.returns[np.linalg.norm(helm.returns - helm.position, axis=1) < _IN_SIGHT]
        met, self._met = self._met, _NOTHING
        # With no way round, the base drives up to what blocks it, and waits there.
        for obstacles in (np.vstack([met, seen]), seen, _NOTHING):
            if route := self._router.route(site, helm.position, goal[:2, 3], obstacles):
                try:
                    return (yield from helm.follow(route, goal))
                except ObstructedError:
                    self._met = obstacles
                    raise
        raise ToolError(Fault.NO_PATH, "the map has no way there that is wide enough")


class Delegated:
    """Leaves the journey to another planner, but for the way into and out of a station.

    A station is closer to furniture, and is to be met more exactly, than such planners allow.
    """

    def __init__(self, router: Router, helm: Helm, senses: Senses, remote: RemoteNavigator) -> None:
        self._router, self._helm, self._senses, self._remote = router, helm, senses, remote

    def go(self, site: Site, goal: Pose) -> Steps[None]:
        helm, back = self._helm, geometry.pose(-self._helm.base.approach)
        if not self._is_a_step_away(site, goal):
            behind = (self._senses.body.base @ back)[:2, 3]
            room = self._router.room(site, helm.position)
            if room < helm.base.approach / 2 and room < self._router.room(site, behind):
                yield from helm.follow([behind], None)
            before = max(goal @ back, goal, key=lambda at: self._router.room(site, at[:2, 3]))
            helm.check_overhead()
            job = self._remote.send(before, self._senses.speed)
            yield from finish(job, lambda: self._watch(site))
        yield from helm.follow([goal[:2, 3]], goal)

    def _is_a_step_away(self, site: Site, goal: Pose) -> bool:
        ends = self._helm.position, goal[:2, 3]
        if math.dist(*ends) > max(REVERSE_UP_TO, 1.5 * self._helm.base.approach):
            return False
        rooms = [self._router.room(site, point) for point in np.linspace(*ends, 8)]
        return min(rooms) >= min(rooms[0], rooms[-1], 0.0) - SLACK

    def _watch(self, site: Site) -> None:
        self._helm.check_lidar()
        self._helm.check_overhead()
        self._senses.remaining = self._remote.remaining + self._helm.base.approach
        here = shapely.Point(self._helm.position)
        for name, zone in site.keep_out.items():
            if zone.box.footprint.dwithin(here, self._helm.base.radius):
                message = f"Nav2 was leading into {name}; give it the mask from `ensue site map`"
                raise ToolError(Fault.NO_PATH, message)
