"""Works out where the base should stand, for regions that the site file gives no station."""

import itertools
import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from ensue.model.files import InputError
from ensue.model.regions import Region
from ensue.model.robot import Robot
from ensue.model.site import Site, as_place, on_floor
from ensue.motion.arm import ArmPlanner
from ensue.motion.collisions import CollisionScene
from ensue.motion.grasps import tool_pose
from ensue.motion.lids import swings
from ensue.motion.routes import Router
from ensue.state import geometry
from ensue.state.geometry import Array, Pose

_HEADINGS = np.radians([0, 30, -30, 90, -90, 180])
_SIDESTEPS = (0.0, 0.15, -0.15, 0.3, -0.3)
_DISTANCES = np.arange(0.55, 1.2, 0.05)
_ROOM = 0.02
_HEIGHTS = (0.04, 0.16)
"""Above a slot: where an object is gripped, and where the gripper comes from."""
_MOUNT = "mount"


def settle(site: Site, robot: Robot) -> Site:
    """The site with a station for every region. A fixed base has one, where it stands."""
    regions, stations = dict(site.regions), dict(site.stations)
    if not robot.base:
        regions = {n: each.model_copy(update={"station": _MOUNT}) for n, each in regions.items()}
        start = (0.0, 0.0, 0.0) if robot.map_frame == robot.root else site.start
        return site.changed(regions=regions, stations={_MOUNT: start}, start=start)
    unserved = [name for name, region in regions.items() if not region.station]
    if not unserved:
        return site
    search = _Search(site, robot)
    for name in sorted(unserved, key=lambda name: bool(regions[name].lid_of)):
        region = regions[name]
        station = regions[region.lid_of].station if region.lid_of else None
        if station is None:
            station = f"at_{name}"
            while station in stations:
                station += "_"
            stations[station] = as_place(search.station(name, region))
        regions[name] = region.model_copy(update={"station": station})
    return site.changed(regions=regions, stations=stations)


def reach(site: Site, robot: Robot) -> dict[str, float]:
    """For each region of a settled site, the share of its slots that the arm reaches."""
    search = _Search(site, robot)
    return {
        name: search.share(region, on_floor(site.stations[region.station or ""]))
        for name, region in site.regions.items()
    }


class _Search:
    def __init__(self, site: Site, robot: Robot) -> None:
        self._site, self._robot = site, robot
        self._planner = ArmPlanner(CollisionScene(robot), np.random.default_rng(0))

    @cached_property
    def _router(self) -> Router:
        return Router(self._robot)

    def station(self, name: str, region: Region) -> Pose:
        """Of the poses that reach the most slots, the one most squarely in front."""
        best, most = None, 0.0
        for base in self._poses(region):
            if (share := self.share(region, base)) > most:
                best, most = base, share
            if most == 1:
                break
        if best is None:
            raise InputError(f"regions.{name}: the arm reaches it from nowhere on the free floor")
        return best

    def _poses(self, region: Region) -> Iterator[Pose]:
        """From each side, the nearest places that the base fits."""
        router, site = self._router, self._site
        headings = _HEADINGS[:3] if region.container or region.from_side else _HEADINGS
        for heading, aside in itertools.product(headings, _SIDESTEPS):
            facing = geometry.pose(*region.centre[:2], 0, math.radians(region.yaw) + heading)
            line = (facing @ geometry.pose(-distance, aside) for distance in _DISTANCES)
            clear = (base for base in line if router.room(site, base[:2, 3]) > _ROOM)
            fits = (base for base in clear if router.is_on_free_floor(site, base[:2, 3]))
            yield from itertools.islice(fits, 0, 3, 2)

    def share(self, region: Region, base: Pose) -> float:
        """Of a container whose lid the arm cannot lead round from there, none."""
        around = [box.widened(_ROOM / 2) for box in self._site.solids] + self._site.zones
        if region.container:
            ways = swings(region, 0.0, math.radians(region.container.opens_to))
            if not any(way.plan(self._planner, base, around) for way in ways):
                return 0.0
        self._planner.scene.arrange(base, 0.0, self._site.solids + self._site.zones)
        heights = _HEIGHTS[:1] if region.from_side else _HEIGHTS
        spots = [[slot.pose[:3, 3] + (0, 0, z) for z in heights] for slot in region.slots]
        return float(np.mean([all(self._reaches(p, region) for p in each) for each in spots]))

    def _reaches(self, point: Array, region: Region) -> bool:
        pitches = np.radians((60, 45) if region.from_side else (90, 65))
        poses = (
            (0.0, tool_pose(point, math.radians(region.yaw), pitch, flipped))
            for pitch, flipped in itertools.product(pitches, (False, True))
        )
        return any(self._planner.postures(poses))
