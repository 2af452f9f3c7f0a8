"""The arm as the tools use it: a planner that knows the perceived scene, and a driver."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from ensue.model.regions import Region, tray_boxes
from ensue.model.robot import Robot
from ensue.model.site import Site
from ensue.motion.arm import ArmPlanner, Path
from ensue.motion.collisions import CollisionScene
from ensue.motion.timing import time_path
from ensue.state import geometry
from ensue.state.belief import Track
from ensue.state.calls import Fault, Job, Outcome
from ensue.state.geometry import Array, Box, Pose
from ensue.tools.drivers import ArmDriver
from ensue.tools.runner import Senses, Steps, ToolError, finish

T = TypeVar("T")

MARGINS = (0.008, 0.002)
"""The room kept round obstacles: the first if any plan allows it, else the second."""
_BERTHS = (0.024, 0.01, 0.0)
"""Further room for fast moves, the most that both ends of the move allow."""
EMPTY_GAP = 0.002
"""Fingers closer than this hold nothing."""
_GROUND_CLEARANCE = 0.006
"""A load's underside is left out of collision checks, since it rests on something at both ends."""
_GLANCE_TIMEOUT = 3.0


@dataclass(frozen=True)
class Load:
    """An object, with whatever stands on it, as the gripper holds it."""

    track: Track
    tcp: Pose
    """The TCP pose that goes with the track's shape."""
    ids: frozenset[str]
    boxes: tuple[Box, ...]
    """In the TCP frame."""


class Arm:
    def __init__(
        self,
        robot: Robot,
        site: Site,
        senses: Senses,
        driver: ArmDriver,
        rng: np.random.Generator,
        fallback: bool = True,
    ) -> None:
        self.robot, self.site, self.senses, self.rng = robot, site, senses, rng
        self.fallback = fallback
        """Whether a tool may try another grasp, spot or path when its first fails."""
        self.scene = CollisionScene(robot)
        self.planner = ArmPlanner(self.scene, rng)
        self.squeezing = False
        """True from when the fingers have closed until they are told to open."""
        self._driver = driver

    def options(self, candidates: Iterator[T]) -> Iterator[T]:
        """All the candidates, or the first alone if falling back is turned off."""
        for candidate in candidates:
            yield candidate
            if not self.fallback:
                return

    @property
    def regions(self) -> dict[str, Region]:
        return self.site.regions_with(self.senses.belief.objects)

    def load(self, track: Track, tcp: Pose) -> Load:
        tracks = [track, *(each for each in self.senses.belief.objects if each.region == track.id)]
        into_hand = geometry.invert(tcp)
        boxes = []
        for each in tracks:
            x, y, z = each.shape.box.size
            raised = geometry.pose(z=_GROUND_CLEARANCE / 2) @ each.shape.box.pose
            boxes.append(Box(into_hand @ raised, (x, y, z - _GROUND_CLEARANCE)))
        return Load(track, tcp, frozenset(each.id for each in tracks), tuple(boxes))

    def held(self) -> Load | None:
        track = self.senses.belief.held
        return self.load(track, self.senses.body.tcp) if track else None

    def obstacles(self, margin: float, without: Collection[str] = ()) -> list[Box]:
        """The furniture, lids and objects, less the named objects and the named regions' lids."""
        belief = self.senses.belief
        boxes = [box.widened(margin) for box in self.site.fixtures]
        for name, container in self.site.containers.items():
            if name not in without:
                hinge = self.site.regions[name].hinge(belief.lid_angle(name) or 0.0)
                parts = container.lid, container.handle
                boxes += [part.widened(margin).moved(hinge) for part in parts]
        for track in belief.objects:
            if track.id in without or track.lost:
                continue
            kind = self.site.domain.kinds.get(track.kind)
            if kind and kind.tray:
                boxes += tray_boxes(track.shape.box, kind.tray)
            else:
                boxes.append(track.shape.box.grown(margin))
        return boxes

    def reach(self, goal: Array, gap: float, load: Load | None = None) -> list[Path] | None:
        """Paths from where the arm is to a posture: out of any contact, then through free space."""
        body = self.senses.body
        around = self.obstacles(MARGINS[-1], load.ids if load else ())
        carried = load.boxes if load else ()
        self.scene.arrange(body.base, gap, around, carried)
        way_out = None if self.scene.is_free(body.joints) else self.planner.escape(body.joints)
        start = way_out[-1] if way_out else body.joints
        for berth in _BERTHS:
            self.scene.arrange(body.base, gap, [box.grown(berth) for box in around], carried)
            ends_free = self.scene.is_free(start) and self.scene.is_free(goal)
            if ends_free and (path := self.planner.connect(start, goal, load is not None)):
                return [way_out, path] if way_out else [path]
        return None

    def travel(self, paths: Sequence[Path]) -> Steps[None]:
        """Follow what ``reach`` found."""
        for path in paths[:-1]:
            yield from self.ease(path)
        yield from self._follow(paths[-1], self.robot.arm.speed)

    def ease(self, path: Path) -> Steps[None]:
        """Follow a path slowly, near or in contact."""
        yield from self._follow(path, self.robot.arm.contact_speed)

    def _follow(self, path: Path, speed: float) -> Steps[None]:
        tolerance = self.robot.arm.path_tolerance
        if np.abs(path[0] - self.senses.body.joints).max() > tolerance:
            raise ToolError(Fault.CONTROLLER, "the arm is not where its path starts")
        trajectory = time_path(path, speed * self.scene.speed_limits, self.robot.arm.acceleration)
        job = self._driver.follow(trajectory, tolerance)
        yield from finish(job, self._watch)

    def _watch(self) -> None:
        if self.senses.body.gap < EMPTY_GAP and self.squeezing:
            self.squeezing = False
            raise ToolError(Fault.SLIPPED, "the fingers have closed: what they held is gone")

    def spread(self, gap: float) -> Job:
        """Start opening the fingers."""
        self.squeezing = False
        gripper = self.robot.gripper
        return self._driver.grip(gap / gripper.gap * gripper.travel, gripper.force)

    def squeeze(self) -> Steps[bool]:
        """Close the fingers, and say whether there is anything between them."""
        job = self._driver.grip(0.0, self.robot.gripper.force)
        try:
            yield from finish(_Uncancellable(job))
        finally:
            self.squeezing = self.senses.body.gap > 2 * EMPTY_GAP
        return self.squeezing

    def glance(self) -> Steps[None]:
        """Wait until every camera has shown the scene as it is now."""
        start = self.senses.now
        self.senses.looking = True
        try:
            while self.senses.belief.looked < start:
                if self.senses.now > start + _GLANCE_TIMEOUT:
                    raise ToolError(Fault.UNAVAILABLE, "no new camera frames have come")
                yield
        finally:
            self.senses.looking = False


@dataclass(frozen=True)
class _Uncancellable:
    """Lets the fingers finish closing, so that a cancel never leaves a thing half held."""

    job: Job

    def poll(self) -> Outcome | None:
        return self.job.poll()

    def cancel(self) -> None:
        pass
