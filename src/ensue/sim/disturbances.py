"""Fires a scene's disturbances, cued by the stage events that the agent publishes."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import numpy as np

from ensue.model.regions import AJAR, SHUT
from ensue.sim.arrangement import Arranger, NoRoomError, Placed
from ensue.sim.controllers import Controllers
from ensue.sim.judge import Judge, Truth
from ensue.sim.scene import Disturbance, Scene
from ensue.state import geometry
from ensue.state.events import Event, Kind
from ensue.state.geometry import Array, Pose
from ensue.state.variables import GRIPPER

_ONSET = (0.2, 2.5)
"""Seconds into a tool at which a disturbance is due. It waits if it would be impossible then."""
_HAND_TIME = 2.0
_HAND_LEAD = 0.2
"""A hand appears on the TCP's path, at least this far ahead of it."""
_FLICKER_TIME = 5.0
_OUT_OF_THE_WAY = 0.17


class World(Protocol):
    controllers: Controllers

    def truth(self) -> Truth: ...

    def teleport(self, name: str, pose: Pose) -> None: ...

    def set_lid(self, container: str, angle: float) -> None: ...

    def show_hand(self, position: Array | None) -> None: ...

    def set_light(self, level: float) -> None: ...

    def tcp_at(self, joints: Array) -> Array:
        """Where the TCP would be with the arm in a posture."""


@dataclass
class _Cue:
    what: Disturbance
    stage: int = 0
    due: float = math.inf
    subject: str | None = None
    passed: int = 0


class Disturber:
    def __init__(self, scene: Scene, world: World, judge: Judge, rng: np.random.Generator) -> None:
        self.fired: list[dict[str, str]] = []
        self._scene, self._site = scene, scene.layout
        self._world, self._judge, self._rng = world, judge, rng
        self._cues = [_Cue(each) for each in scene.disturbances]
        self._hand_until = self._flicker_until = math.inf

    @cached_property
    def _arranger(self) -> Arranger:
        return Arranger(self._scene, self._rng)

    def hear(self, event: Event, args: list[str]) -> None:
        """``args`` are the stage's, by their names in the scene."""
        places = self._judge.places
        involved = [name for name in places if name in args] or self._judge.inside(GRIPPER)
        for cue in self._cues:
            what = cue.what
            wanted = self._scene.named(what.object).name if what.object else None
            # A tool that handles no object cannot be "for" one, so there it names the victim.
            is_for = wanted is None or wanted in involved or not involved
            matches = (
                event.action.get("verb", event.action.name) == (what.during or what.after)
                and is_for
            )
            if event.kind is Kind.STAGE_STARTED and cue.due == math.inf:
                if matches and cue.passed >= what.skip:
                    self._arm(cue, event, wanted or next(iter(involved), None))
            elif event.kind is Kind.STAGE_DONE:
                cue.passed += matches
                cue.due = min(cue.due, event.stamp) if event.stage == cue.stage else cue.due

    def _arm(self, cue: _Cue, event: Event, subject: str | None) -> None:
        what = cue.what
        cue.stage = event.stage
        cue.subject = self._scene.named(what.victim).name if what.victim else subject
        if what.during:
            cue.due = event.stamp + (
                self._rng.uniform(*_ONSET) if what.onset is None else what.onset
            )

    def step(self, now: float) -> None:
        for cue in [cue for cue in self._cues if now >= cue.due]:
            if getattr(self, f"_{cue.what.do}")(cue, now):
                self._cues.remove(cue)
                self.fired.append(cue.what.model_dump(exclude_defaults=True))
                if cue.what.do == "add":
                    break  # The next must wait until the judge has seen the newcomer.
        if now >= self._hand_until:
            self._hand_until = math.inf
            self._world.show_hand(None)
        if self._flicker_until < math.inf:
            over = now >= self._flicker_until
            self._world.set_light(1.0 if over else self._rng.uniform(0.1, 1.3))
            self._flicker_until = math.inf if over else self._flicker_until

    def _resting(self, without: str) -> list[Placed]:
        truth, judge = self._world.truth(), self._judge
        return [
            Placed(
                self._scene.named(name).model_copy(update={"blocking": False}),
                pose,
                judge.shape(name),
                at,
            )
            for name, pose in truth.objects.items()
            if without not in (name, at := judge.places[name]) and at != GRIPPER
        ]

    def _relocate(self, name: str, pose: Pose) -> bool:
        """Teleport an object and what stands on it, unless it would land in the gripper."""
        truth, kind = self._world.truth(), self._scene.kind_of(self._scene.named(name))
        if kind.fixed or kind.slides or math.dist(truth.tcp, pose[:3, 3]) < _OUT_OF_THE_WAY:
            return False
        for rider in self._judge.inside(name):
            self._judge.excuse(rider)
            self._world.teleport(
                rider, pose @ geometry.invert(truth.objects[name]) @ truth.objects[rider]
            )
        self._judge.excuse(name)
        self._world.teleport(name, pose)
        return True

    def _put(self, name: str, place: str) -> bool:
        """Put an object somewhere in a region, if there is room and that breaks no rule."""
        judge, region = self._judge, self._site.regions.get(place)
        lids = self._world.truth().lids
        if region is None and judge.is_raw(name):
            return False
        if region and region.lid_of and lids[region.lid_of] > SHUT:
            return False
        try:
            drawn = self._arranger.draw(self._scene.named(name), place, self._resting(name))
        except (NoRoomError, StopIteration):
            return False
        return self._relocate(name, drawn.pose)

    def _nudge(self, cue: _Cue, now: float) -> bool:
        name = cue.subject or self._anything()
        if name is None or self._judge.places.get(name, GRIPPER) == GRIPPER:
            return False
        others, place = self._resting(name), self._judge.places[name]
        start = Placed(
            self._scene.named(name),
            self._world.truth().objects[name],
            self._judge.shape(name),
            place,
        )
        for _ in range(20):
            heading, distance = self._rng.uniform(0, math.tau), self._rng.uniform(0.05, 0.1)
            shift = geometry.pose(distance * math.cos(heading), distance * math.sin(heading), 2e-4)
            moved = replace(start, pose=shift @ start.pose, shape=start.shape.moved(shift))
            if self._arranger.rests(moved, others) and self._relocate(name, moved.pose):
                return True
        return False

    def _anything(self) -> str | None:
        names = list(self._judge.places)
        return names[self._rng.integers(len(names))] if names else None

    def _move(self, cue: _Cue, now: float) -> bool:
        name = cue.subject or self._anything()
        return name in self._judge.places and self._put(name or "", cue.what.to or "")

    def _add(self, cue: _Cue, now: float) -> bool:
        return self._put(cue.what.name or "", cue.what.at or "")

    def _drop(self, cue: _Cue, now: float) -> bool:
        """The object lands on the nearest spare surface, as if it had fallen there.

        A cloth slips out of the fingers, and lies where it is.
        """
        truth = self._world.truth()
        if (cloth := truth.pinched) and (not cue.what.object or cue.subject == cloth):
            self._world.teleport(cloth, truth.objects[cloth])
            return True
        held = [name for name, at in self._judge.places.items() if at == GRIPPER]
        if not held or (cue.what.object and cue.subject not in held):
            return False
        regions = self._site.regions
        surfaces = [name for name, region in regions.items() if "spare" in region.properties]
        surfaces.sort(key=lambda name: math.dist(regions[name].centre, truth.tcp))
        return any(self._put(held[0], place) for place in surfaces)

    def _close(self, cue: _Cue, now: float) -> bool:
        truth = self._world.truth()
        for name, angle in truth.lids.items():
            region = self._site.regions[name]
            x, y, z = np.abs(geometry.apply(geometry.invert(region.frame), truth.tcp))
            arm_inside = x < region.size[0] + 0.05 and y < region.size[1] + 0.05 and z < 0.33
            if angle > AJAR and not arm_inside and self._judge.may_close(name):
                self._world.set_lid(name, 0.0)
                return True
        return False

    def _hand(self, cue: _Cue, now: float) -> bool:
        tcp = self._world.truth().tcp
        path = [self._world.tcp_at(joints) for joints in self._world.controllers.arm.ahead()]
        spot = next((point for point in path if math.dist(point, tcp) > _HAND_LEAD), None)
        if spot is not None:
            self._hand_until = now + _HAND_TIME
            self._world.show_hand(path[-1] if math.dist(path[-1], tcp) > 2 * _HAND_LEAD else spot)
        return spot is not None

    def _flicker(self, cue: _Cue, now: float) -> bool:
        self._flicker_until = now + _FLICKER_TIME
        return True
