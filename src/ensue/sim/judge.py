"""The judge: watches ground truth, and says where things are and which rules were broken."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from ensue.model.files import fold
from ensue.model.regions import SHUT, Region, supporting, tray_region
from ensue.sim import solids
from ensue.sim.expectations import Expectations
from ensue.sim.scene import Scene
from ensue.state.geometry import Array, Pose, Prism
from ensue.state.variables import GRIPPER

FLOOR = "floor"
_OPEN = math.radians(45)
"""A lid counts as opened once past this angle, and as closed again only once shut."""
_RESTING = 0.008
_DISTURBED = 0.02


@dataclass(frozen=True)
class Truth:
    """The world as it really is, at one time."""

    objects: dict[str, Pose]
    lids: dict[str, float]
    tcp: Array
    pinched: str | None = None
    """The cloth that the fingers hold. Most of it still lies in its region."""


@dataclass(frozen=True)
class Judgement:
    success: bool | None
    """Every expected relation and procedure is right. None if the scene expects nothing."""
    pgc: float | None
    """The share of those conditions that are met."""
    at: dict[str, str]
    cook_cycles: dict[str, int]
    violations: list[str]
    unmet: list[str]
    bystanders: dict[str, bool]
    """For each object that the request does not concern, whether it was handled rightly."""
    disturbances_fired: list[dict[str, str]] = field(default_factory=list)


class Judge:
    def __init__(self, scene: Scene, truth: Truth) -> None:
        self._scene, self._site = scene, scene.layout
        self._kinds = {each.name: each.kind for each in scene.cast}
        kinds = self._site.domain.kinds
        self._points = {kind: solids.surface_points(kinds[kind]) for kind in self._kinds.values()}
        self._cycles = {name: 0 for name in self._kinds if self._is(name, "meat")}
        self._violations: dict[str, None] = {}
        self._opened = dict.fromkeys(self._site.containers, False)
        self._closed_over: dict[str, list[str]] = {}
        self._on_lid: dict[str, list[str]] = {}
        """What stood on each lid when it last lay flat."""
        self._moved: set[str] = set()
        self._rest: dict[str, Array] = {}
        """Where each object lay when the robot could first have touched it."""
        self._seen: dict[str, tuple[Pose, Prism]] = {}
        self.places: dict[str, str] = {}
        """Each object's region, the name of the tray it stands on, the gripper or the floor."""
        self._starts: dict[str, str] = {}
        self._expectations = Expectations(scene)
        self.watch(truth)

    def _is(self, name: str, quality: str) -> bool:
        return self._site.domain.is_a(self._kinds[name], quality)

    def shape(self, name: str) -> Prism:
        return self._seen[name][1]

    def is_raw(self, name: str) -> bool:
        return name in self._cycles and not self.is_cooked(name)

    def may_close(self, container: str) -> bool:
        """Whether shutting a lid now would break no rule."""
        safe = (
            self._is(name, "food") and not self.is_cooked(name) for name in self.inside(container)
        )
        return "heats" not in self._site.regions[container].properties or all(safe)

    def is_cooked(self, name: str) -> bool:
        return self._is(name, "cooked") or self._cycles.get(name, 0) > 0

    def excuse(self, name: str) -> None:
        """An object is about to be moved by something other than the robot."""
        self._rest.pop(name, None)
        self._starts.pop(name, None)

    def watch(self, truth: Truth) -> None:
        """Call this several times a simulated second."""
        self._expectations.watch(truth.objects, truth.tcp)
        moved = [name for name, pose in truth.objects.items() if self._note(name, pose)]
        # What has been let go of does not move when the hand leaves it.
        if unsettled := list(
            dict.fromkeys([*moved, *(n for n, at in self.places.items() if at == GRIPPER)])
        ):
            self._locate(unsettled, truth)
        for name, angle in truth.lids.items():
            self._watch_lid(name, angle)

    def _note(self, name: str, pose: Pose) -> bool:
        """Record a pose, and say whether it is a new one."""
        if name in self._seen and abs(self._seen[name][0] - pose).max() < 5e-4:
            return False
        self._seen[name] = pose, solids.prism(self._points[self._kinds[name]], pose)
        if math.dist(self._rest.setdefault(name, pose[:3, 3]), pose[:3, 3]) > _DISTURBED:
            self._moved.add(name)
        return True

    def _trays(self) -> Iterator[tuple[str, Region]]:
        for name, (_, shape) in self._seen.items():
            if tray := self._site.domain.kinds[self._kinds[name]].tray:
                yield name, tray_region(shape, tray)

    def _locate(self, names: list[str], truth: Truth) -> None:
        trays = list(self._trays())
        for name in names:
            shape = self.shape(name)
            regions = [*self._site.regions.items(), *(each for each in trays if each[0] != name)]
            place = supporting(shape, regions, above=_RESTING, below=_RESTING)
            if place is None and math.dist(shape.centre, truth.tcp) < 0.16:
                place = GRIPPER
            # What leans on a rim or on another object is still in the region below it.
            self.places[name] = place or supporting(shape, regions, above=0.1) or FLOOR
            self._starts.setdefault(name, self.places[name])
            on_plate = place in self._kinds and self._is(place, "serves")
            if on_plate and self.is_raw(name):
                self._violations[f"raw meat {name} touched the plate"] = None

    def inside(self, region: str) -> list[str]:
        """What is in a region, directly or on a tray."""
        return [name for name, at in self.places.items() if region in (at, self.places.get(at))]

    def _watch_lid(self, name: str, angle: float) -> None:
        heats = "heats" in self._site.regions[name].properties
        if not self._opened[name] and angle < SHUT / 3:
            tops = [top for top, region in self._site.regions.items() if region.lid_of == name]
            self._on_lid[name] = [thing for top in tops for thing in self.inside(top)]
        if not self._opened[name] and angle > SHUT:
            for thing in self._on_lid.get(name, []):
                self._violations[f"{name} was opened with {thing} on its lid"] = None
        if not self._opened[name] and angle > _OPEN:
            self._opened[name] = True
            for thing in self._closed_over.pop(name, []):
                if thing in self._cycles and thing in self.inside(name):
                    if self.is_cooked(thing):
                        self._violations[f"{thing} was cooked twice"] = None
                    self._cycles[thing] += 1
        elif self._opened[name] and angle < SHUT:
            self._opened[name] = False
            self._closed_over[name] = self.inside(name) if heats else []
            for thing in self._closed_over[name]:
                if not self._is(thing, "food"):
                    self._violations[f"{name} closed over {thing}, which is not food"] = None

    def _is_at(self, name: str, place: str, places: dict[str, str]) -> bool:
        actual = places.get(name, "")
        return place in (fold(actual), self._kinds.get(actual))

    def verdict(self) -> Judgement:
        scene = self._scene
        wanted = (scene.expect or {}).items()
        expect = {scene.named(name).name: at for name, at in wanted if isinstance(at, str)}
        conditions = self._expectations.conditions()
        for name, place in expect.items():
            if name not in self.places:
                continue  # The disturbance that adds it never fired.
            conditions[f"{name} at {place}"] = self._is_at(name, place, self.places)
            if name in self._cycles and any(self._is(t.name, "serves") for t in scene.trays(place)):
                once = self._cycles[name] == (0 if self._is(name, "cooked") else 1)
                conditions[f"{name} cooked exactly once"] = once
        bystanders = {}
        for name in (
            each.name for each in scene.cast if each.bystander and each.name in self.places
        ):
            stays = name not in expect or self._is_at(name, expect[name], self._starts)
            bystanders[name] = (
                name not in self._moved if stays else self._is_at(name, expect[name], self.places)
            )
        for each in scene.extras:
            if each.name in self._moved:
                self._violations[f"the {each.kind} was disturbed"] = None
        unmet = [condition for condition, met in conditions.items() if not met]
        judged = scene.expect is not None
        return Judgement(
            success=not unmet and not self._violations if judged else None,
            pgc=1 - len(unmet) / max(len(conditions), 1) if judged else None,
            at={name: self._kinds.get(place, place) for name, place in self.places.items()},
            cook_cycles={
                name: count for name, count in self._cycles.items() if name in self.places
            },
            violations=list(self._violations),
            unmet=unmet,
            bystanders=bystanders,
        )

    def name_of(self, kind: str, centre: Array) -> str | None:
        """The scene's name for what the agent has seen at a point."""
        alike = [name for name in self._seen if self._kinds[name] == kind] or list(self._seen)
        return min(alike, key=lambda name: math.dist(self.shape(name).centre, centre), default=None)
