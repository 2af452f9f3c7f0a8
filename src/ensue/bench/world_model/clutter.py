"""A kitchen table crowded with random things, and what the truth says of handling one of them."""

import functools
import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ensue.bench.world_model import things
from ensue.local.agent import Agent
from ensue.model.kinds import Kind
from ensue.model.site import Site
from ensue.planning.engine import Engine
from ensue.sim import solids
from ensue.sim.arrangement import Placed, waiting_pose
from ensue.sim.optics import optics
from ensue.sim.rewinding import RewindingWorld
from ensue.sim.scene import Scene, SceneObject, load_scene
from ensue.state import geometry
from ensue.state.geometry import Array, Pose
from ensue.world_model.schema import Change

TABLE, BOX = "table", "box"
OPEN = math.radians(100)
_AGREEING = 0.9
"""How often the box is open where things are tall, and shut where they are not."""
_APART = (0.003, 0.015)
_HUDDLED = 0.7
_DRAWS = 300
_TWIN = "_twin"
_MOVED, _MISSED, _LIFTED, _TOPPLED = 0.01, 0.02, 0.05, 0.2
Poses = dict[str, Pose]


@dataclass(frozen=True)
class Conditions:
    counts: tuple[int, int] = (4, 8)
    novel: int = 0
    """So many of the things are of families that training never sees. They are only bystanders."""
    agreeing: float = _AGREEING


USUAL = Conditions()
SHIFTED = Conditions((10, 13), 4, 1 - _AGREEING)


@functools.cache
def _kitchen() -> Scene:
    return load_scene("K1")


class Clutter:
    """The robot stands at the table. With ``twins``, each thing has a resized one out of sight."""

    def __init__(self, seed: int, conditions: Conditions = USUAL, twins: bool = False) -> None:
        self.seed, self.rng = seed, np.random.default_rng([seed, 9])
        rng, tall = self.rng, bool(self.rng.integers(2))
        count = int(rng.integers(*conditions.counts, endpoint=True))
        families = [*rng.choice(things.USUAL, count - conditions.novel)]
        families += [*rng.choice(things.NOVEL, conditions.novel)]
        kinds = {f"{each}_{n}": things.draw(each, rng, tall) for n, each in enumerate(families)}
        usual = list(kinds)[: count - conditions.novel]
        if twins:
            kinds |= {name + _TWIN: things.resized(kind, rng) for name, kind in kinds.items()}
        self.scene, self._resized = _scene(kinds), set[str]()
        self.points = {name: solids.surface_points(kind) for name, kind in kinds.items()}
        self.placed: list[Placed] = []
        for item in self.scene.objects[:count]:
            self._add(item)
        self.usual = [e.item.name for e in self.placed if e.item.name in usual]
        self.world = RewindingWorld(self.scene, self.placed, optics("real", seed))
        self.world.set_lid(BOX, OPEN * (tall == (rng.random() < conditions.agreeing)))
        self.world.advance(0.2)

    def _add(self, item: SceneObject) -> None:
        """Mostly right beside another. One that finds no room is left out."""
        rng, table = self.rng, self.scene.layout.regions[TABLE]
        apart, huddled = rng.uniform(*_APART), bool(self.placed) and rng.random() < _HUDDLED
        for _ in range(_DRAWS):
            x, y = table.centre[:2] + rng.uniform(-0.5, 0.5, 2) * table.size
            pose = geometry.pose(x, y, table.centre[2] + 2e-4, rng.uniform(0, math.tau))
            shape = solids.prism(self.points[item.name], pose)
            room = min((shape.polygon.distance(e.shape.polygon) for e in self.placed), default=1.0)
            if apart < room < (2 * apart if huddled else 9) and table.area.contains(shape.polygon):
                self.placed.append(Placed(item, pose, shape, TABLE))
                return

    def agent(self, engine: Engine, foresight: bool = False) -> Agent:
        robot, site, world = self.scene.robot, self.scene.site, self.world
        return Agent(robot, site, world, world.controllers, engine, self.seed, foresight=foresight)

    def put(self, name: str, pose: Pose, resized: bool) -> None:
        """The thing or its twin, and the other one out of the way."""
        shown, hidden = (name + _TWIN, name) if resized else (name, name + _TWIN)
        self.world.teleport(shown, pose)
        self.world.teleport(hidden, waiting_pose(list(self.points).index(hidden)))
        self._resized = self._resized | {name} if resized else self._resized - {name}

    def poses(self) -> Poses:
        """Of each thing's middle."""
        truth, found = self.world.truth().objects, {}
        for name in (each.item.name for each in self.placed):
            points = self.points[real := name + _TWIN * (name in self._resized)]
            found[name] = truth[real] @ geometry.pose(
                *(points.min(axis=0) + points.max(axis=0)) / 2
            )
        return found


def _scene(kinds: dict[str, Kind]) -> Scene:
    kitchen = _kitchen().layout
    fields: dict[str, Any] = {name: getattr(kitchen, name) for name in Site.model_fields}
    fields |= {"domain": kitchen.domain.model_copy(update={"kinds": kinds}), "start": (0, 0, 0)}
    site = Site.model_construct(**fields)
    objects = tuple(SceneObject(name=name, kind=name, at=TABLE) for name in kinds)
    return _kitchen().model_copy(update={"layout": site, "site": site, "objects": objects})


def _motion(before: Pose, after: Pose, frame: Pose) -> tuple[Array, float]:
    """The shift in a frame, and the angle by which the upright has tilted."""
    tilt = math.acos(min(1.0, max(-1.0, float(before[:3, 2] @ after[:3, 2]))))
    return (after[:3, 3] - before[:3, 3]) @ frame[:3, :3], tilt


def failure(thing: str, before: Poses, after: Poses, placing: bool) -> str:
    """Empty if all went well. For a place, ``before`` has the thing where it was meant to be."""
    motions = {name: _motion(pose, after[name], np.eye(4)) for name, pose in before.items()}
    shift, tilt = motions.pop(thing)
    if not placing and shift[2] < _LIFTED:
        return "not lifted"
    if placing and tilt > _TOPPLED:
        return "toppled"
    if placing and np.linalg.norm(shift) > _MISSED:
        return "off its spot"
    upset = (np.linalg.norm(shift) > _MOVED or tilt > _TOPPLED for shift, tilt in motions.values())
    return "a neighbour was moved" if any(upset) else ""


def change(
    thing: str, others: list[str], before: Poses, after: Poses, frame: Pose, gap: float, ok: bool
) -> Change:
    """``others`` names what each of the robot's other tracks really is."""
    shift, tilt = _motion(before[thing], after[thing], frame)
    own = dict(zip(("ahead", "aside", "rise", "tilt", "gap"), (*shift, tilt, gap), strict=True))
    motions = [_motion(before[name], after[name], frame) for name in others]
    rows = np.reshape([(*shift[:2], tilt) for shift, tilt in motions], (-1, 3)).round(4).T.tolist()
    theirs = zip(("other_ahead", "other_aside", "other_tilt"), map(tuple, rows), strict=True)
    return Change(
        float(ok), {name: round(float(each), 4) for name, each in own.items()}, dict(theirs)
    )
