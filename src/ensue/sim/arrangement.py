"""Draws each object's pose from a seed: in its region, with room for the gripper round it."""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np
import shapely

from ensue.model.files import InputError, fold
from ensue.model.regions import SLOT_EDGE, Region, tray_boxes, tray_region
from ensue.motion.collisions import CollisionScene
from ensue.sim import solids
from ensue.sim.scene import Scene, SceneObject
from ensue.sim.script import Scatter
from ensue.state import geometry
from ensue.state.geometry import Array, Box, Pose, Prism

_DRAWS = 150
_RESTARTS = 25
_APART = 0.015
_MAY_HIDE = 0.4
_MAY_CROWD = 0.8
"""Past these strains an object may hide another from the start pose, and hem another in."""
_SHELF_YAW = math.radians(20)


class NoRoomError(Exception):
    pass


@dataclass(frozen=True)
class Placed:
    item: SceneObject
    pose: Pose
    shape: Prism
    place: str
    """A region's name, or a tray's."""


def arrange(scene: Scene, seed: int, source: str) -> list[Placed]:
    """The objects' starting poses. ``source`` names the scene's file in an error."""
    try:
        return Arranger(scene, np.random.default_rng(seed)).arrange()
    except NoRoomError as error:
        raise InputError(f"{source}: {error}") from None


def waiting_pose(index: int) -> Pose:
    """Where an object lies, far out of sight, until a disturbance adds it."""
    return geometry.pose(-12.0 + 0.4 * (index // 50), 0.4 * (index % 50) - 10.0)


class Arranger:
    def __init__(self, scene: Scene, rng: np.random.Generator) -> None:
        self._scene, self._site, self._rng = scene, scene.layout, rng
        kinds = self._site.domain.kinds
        self._points = {each.kind: solids.surface_points(kinds[each.kind]) for each in scene.cast}
        robot = CollisionScene(scene.robot)
        head = next((each for each in scene.robot.cameras.values() if not each.on_arm), None)
        stowed = np.array(scene.robot.arm.stow)
        self._eye = (scene.start @ robot.pose(stowed, head.frame))[:3, 3] if head else None

    def arrange(self) -> list[Placed]:
        """Trays first, since others stand on them; then blockers, which need the middle."""
        scene, trays = self._scene, self._scene.trays()
        loose = [each for each in scene.objects if not scene.kind_of(each).slides]
        order = sorted(loose, key=lambda each: (each not in trays, not each.blocking))
        order += self._distractors()
        for attempt in range(_RESTARTS):
            placed: list[Placed] = []
            try:
                for item in order:
                    if not item.scatter:
                        self._check_count(item, placed)
                    placed.append(self.draw(item, item.at, placed, attempt / _RESTARTS))
                    placed += self._sliders(placed[-1])
            except _Crowded as error:
                crowded = error
            else:
                return placed
        raise crowded

    def _distractors(self) -> list[SceneObject]:
        if not (pool := self._scene.distractors):
            return []
        count, extras = self._rng.integers(*pool.count, endpoint=True), self._scene.extras
        return [extras[index] for index in self._rng.permutation(len(extras))[:count]]

    def _sliders(self, host: Placed, share: float = 0.0) -> list[Placed]:
        """What slides in an object, at a share of its travel."""
        found = []
        for item in self._scene.objects:
            if (slide := self._scene.kind_of(item).slides) and item.at == fold(host.item.name):
                where = host.pose @ geometry.pose(*np.add(slide.at, np.multiply(share, slide.by)))
                shape = solids.prism(self._points[item.kind], where)
                found.append(Placed(item, where, shape, host.item.name))
        return found

    def _leaves_room(self, new: Placed, placed: list[Placed]) -> bool:
        """Whether it keeps every clearance, and clear of wherever anything can slide."""

        def ground(each: Placed) -> shapely.Geometry:
            parts = (each, *self._sliders(each), *self._sliders(each, 1.0))
            covered = shapely.union_all([part.shape.polygon for part in parts])
            if anchor := self._anchor(each.item, [*placed, new]):
                assert each.item.scatter
                way = anchor.pose[:3, 3] - geometry.apply(each.pose, each.item.scatter.point)
                return (covered | each.shape.moved(geometry.pose(*way)).polygon).convex_hull
            return covered

        def clearance(*pair: Placed) -> float:
            return max(each.item.scatter.clearance if each.item.scatter else 0.0 for each in pair)

        def is_plain(each: Placed) -> bool:
            return not (each.item.scatter or self._scene.kind_of(each.item).fixed)

        return not any(
            ground(new).dwithin(ground(each), clearance(new, each))
            for each in placed
            if each.place == new.place
            and not (is_plain(new) and is_plain(each))
            and not self._anchor(new.item, [each])
        )

    def _anchor(self, item: SceneObject, placed: list[Placed]) -> Placed | None:
        """The object in whose frame another's pose is drawn."""
        name = item.scatter and item.scatter.frame
        return next((each for each in placed if name and fold(each.item.name) == fold(name)), None)

    def _scatter(self, item: SceneObject, place: str, placed: list[Placed]) -> Placed:
        ranges = item.scatter or Scatter()
        name, region = self._place(place, placed)
        (length, width), rng = region.size, self._rng
        anchor = self._anchor(item, placed)
        frame, (a, b, _) = anchor.pose if anchor else region.frame, ranges.point
        for _ in range(_DRAWS):
            x = rng.uniform(*ranges.x or (-length / 2, length / 2))
            y = rng.uniform(*ranges.y or (-width / 2, width / 2))
            heading = math.radians(rng.uniform(*ranges.heading))
            where = frame @ geometry.pose(x, y, 2e-4, heading) @ geometry.pose(-a, -b)
            new = Placed(item, where, solids.prism(self._points[item.kind], where), name)
            inside = (ranges.x and ranges.y) or region.area.contains(new.shape.polygon)
            hidden = (self._hides(new, each) or self._hides(each, new) for each in placed)
            apart = not (anchor and anchor.shape.polygon.intersects(new.shape.polygon))
            if inside and apart and self._leaves_room(new, placed) and not any(hidden):
                return new
        raise _Crowded(f"objects.{item.name}: no room for it and its clearance is left in {name}")

    def _place(self, place: str, placed: list[Placed]) -> tuple[str, Region]:
        if place in self._site.regions:
            return place, self._site.regions[place]
        tray = next(each for each in placed if each.item in self._scene.trays(place))
        kind = self._site.domain.kinds[tray.item.kind]
        assert kind.tray
        return tray.item.name, tray_region(tray.shape, kind.tray)

    def _size(self, item: SceneObject, region: Region) -> int:
        return region.slots_for(solids.prism(self._points[item.kind], np.eye(4)))

    def _check_count(self, item: SceneObject, placed: list[Placed]) -> None:
        name, region = self._place(item.at, placed)
        used: Counter[str] = Counter()
        for each in placed:
            used[each.place] += self._size(each.item, region)
        if used[name] + self._size(item, region) > len(region.slots):
            room = len(region.slots)
            raise NoRoomError(
                f"objects.{item.name}: does not fit in {name}, which has room for {room}"
            )

    def draw(
        self, item: SceneObject, place: str, placed: list[Placed], strain: float = 0.0
    ) -> Placed:
        """A pose for one more object.

        As ``strain`` goes from 0 to 1, poses get neater, and then less is asked of them.
        """
        if item.scatter and place == item.at:
            return self._scatter(item, place, placed)
        name, region = self._place(place, placed)
        neighbours = [each for each in placed if each.place == name]
        blockers = [each for each in neighbours if each.item.blocking]
        tidy = [each for each in neighbours if not each.item.blocking]
        taken = set[int]().union(*(region.covered(each.shape.polygon) for each in tidy))
        size, bounds = self._size(item, region), region.area.buffer(SLOT_EDGE)
        for draw in range(_DRAWS):
            where = self._pose(
                item, region, size, bool(blockers), min(1.0, max(strain / _MAY_HIDE, draw / _DRAWS))
            )
            new = Placed(item, where, solids.prism(self._points[item.kind], where), name)
            covered = region.covered(new.shape.polygon, 0.0 if item.blocking else SLOT_EDGE)
            if item.blocking:
                fits = len(covered) >= min(2, len(region.slots))
            else:
                fits = len(covered) <= size and not covered & taken
            if fits and bounds.contains(new.shape.polygon) and self.suits(new, placed, strain):
                return new
        raise _Crowded(f"objects.{item.name}: no room for it and the gripper is left in {name}")

    def _pose(
        self, item: SceneObject, region: Region, size: int, blocked: bool, neatness: float
    ) -> Pose:
        rng = self._rng
        if item.blocking and blocked:
            centre, spread = region.frame[:2, 3], 0.13
        elif item.blocking:
            centre, spread = region.frame[:2, 3], 0.008
        else:
            centres = [slot.pose[:2, 3] for slot in region.slots] if size == 1 else region.seams
            centre, spread = centres[rng.integers(len(centres))], 0.03 * (1 - neatness)
        along_x = size == 1 and (region.from_side or rng.random() < neatness - 0.2)
        yaw = rng.integers(2) * math.pi if along_x else rng.integers(4) * math.pi / 2
        yaw += (
            rng.uniform(-1, 1) * (1 - neatness) * (_SHELF_YAW if region.from_side else math.pi / 4)
        )
        x, y = centre + rng.uniform(-spread, spread, 2)
        return geometry.pose(x, y, region.centre[2] + 2e-4, math.radians(region.yaw) + yaw)

    def rests(self, new: Placed, placed: list[Placed]) -> bool:
        """Whether an object lies on its region, in reach, and clear of the others."""
        if new.place not in (*self._site.regions, *(each.item.name for each in placed)):
            return False
        _, region = self._place(fold(new.place), placed)
        return region.area.buffer(SLOT_EDGE).contains(new.shape.polygon) and self.suits(new, placed)

    def suits(self, new: Placed, placed: list[Placed], strain: float = _MAY_HIDE) -> bool:
        """Whether an object and all its neighbours could each still be grasped."""
        others = [each for each in placed if math.dist(each.pose[:2, 3], new.pose[:2, 3]) < 0.45]
        if not self._leaves_room(new, others):
            return False
        level = [each for each in others if abs(each.shape.bottom - new.shape.bottom) < 0.05]
        for other in level:
            stacked = new.place == other.item.name or other.place == new.item.name
            if not stacked and new.shape.polygon.dwithin(other.shape.polygon, _APART):
                return False
            riding = new.place == other.item.name
            if strain < _MAY_CROWD and not riding and self._is_hemmed_in(other, self._boxes(new)):
                return False
            hidden = not stacked and (self._hides(new, other) or self._hides(other, new))
            if strain < _MAY_HIDE and hidden:
                return False
        boxes = [box for other in level for box in self._boxes(other) if strain < _MAY_CROWD]
        return not self._is_hemmed_in(new, [*self._site.solids, *boxes])

    def _boxes(self, placed: Placed) -> list[Box]:
        tray = self._site.domain.kinds[placed.item.kind].tray
        return tray_boxes(placed.shape.box, tray) if tray else [placed.shape.box]

    def _is_hemmed_in(self, placed: Placed, boxes: list[Box]) -> bool:
        """Whether something stands where the fingers or the hand go, for a grasp from above."""
        gripper, shape = self._scene.robot.gripper, placed.shape
        width = float(np.ptp(self._points[placed.item.kind][:, 1]))
        tips = max(shape.top - 0.03 - gripper.fingertip, shape.bottom + 0.002)
        if tray := self._site.domain.kinds[placed.item.kind].tray:
            rims = (placed.pose @ geometry.pose(y=side * width / 2) for side in (-1, 1))
            return all(self._obstructs(boxes, rim, tray.wall, tips + tray.wall) for rim in rims)
        return self._obstructs(boxes, placed.pose, width, tips)

    def _obstructs(self, boxes: list[Box], grasp: Pose, width: float, tips: float) -> bool:
        """For fingers that close along a frame's y axis, with their tips at a height."""
        gripper = self._scene.robot.gripper
        palm = tips + gripper.fingertip + gripper.palm
        zones = (
            (geometry.rectangle(grasp, 0.04, width + 0.084), tips),
            (geometry.rectangle(grasp, 0.085, gripper.hand[1] + 0.012), palm - 0.004),
        )
        return any(
            box.pose[2, 3] + box.size[2] / 2 > height
            and box.pose[2, 3] - box.size[2] / 2 < height + 0.1
            and box.footprint.intersects(shapely.Polygon(corners))
            for corners, height in zones
            for box in boxes
        )

    def _hides(self, front: Placed, back: Placed) -> bool:
        region = self._site.regions.get(back.place)
        if self._eye is None or front.shape.top <= back.shape.top or (region and region.container):
            return False
        top: Array = np.array([*back.shape.centre[:2], back.shape.top])
        clears = top + (self._eye - top) * (front.shape.top - top[2]) / (self._eye[2] - top[2])
        return bool(front.shape.polygon.intersects(shapely.LineString([top[:2], clears[:2]])))


class _Crowded(NoRoomError):
    """Another draw of the whole scene may do better."""
