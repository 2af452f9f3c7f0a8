"""Cloths that differ from seed to seed, and episodes of pulling at them in MuJoCo.

The robot can see a cloth's size and thickness. Its density and its frictions stay hidden.
"""

import contextlib
import math
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import shapely
import yaml

from ensue.model import files
from ensue.motion.arm import ArmPlanner
from ensue.motion.collisions import CollisionScene
from ensue.motion.timing import time_path
from ensue.perception.frames import Frame
from ensue.perception.perceiver import Perceiver
from ensue.perception.segmenters import Setup, make_segmenter
from ensue.sim.arrangement import Placed, arrange
from ensue.sim.controllers import Goal
from ensue.sim.optics import SENSORS, optics
from ensue.sim.rewinding import RewindingWorld
from ensue.sim.scene import Scene, load_scene
from ensue.state import geometry
from ensue.state.geometry import Array, Pose, Prism, View
from ensue.world_model import experience, pictures
from ensue.world_model.dragging import BOUNDS, DRAG, PARAMETERS, Pull, Spread
from ensue.world_model.experience import Experience
from ensue.world_model.pictures import Film, Sight

SCENE = "cloth"
_SIDE, _THICKNESS = (0.19, 0.26), (0.016, 0.022)
_DENSITY = (180.0, 400.0)
_FRICTION, _GRIP = (0.4, 0.9), (0.08, 0.12)
_PULLS = 5
_READINGS = 6
"""Each pull is also an experience of other points and goals, which costs no simulation."""
_TICK = 0.04
_DOWN = geometry.rigid(np.diag([1, -1, -1]), [0, 0, 0])


def scene_with_any_cloth(seed: int, folder: Path) -> Path:
    """The built-in scene, with the seed's cloth in place of its own."""
    draw = np.random.default_rng([seed, 11]).uniform
    scene = yaml.safe_load(files.locate("scene", SCENE).read_text())
    site = yaml.safe_load(files.locate("site", scene["layout"]).read_text())
    side, thickness = round(draw(*_SIDE), 3), round(draw(*_THICKNESS), 4)
    kind = yaml.safe_load(files.locate("domain", site["domain"]).read_text())["kinds"]["cloth"] | {
        "mass": draw(*_DENSITY) * side**2 * thickness,
        "cloth": {"friction": draw(*_FRICTION), "grip": draw(*_GRIP)},
        "parts": [{"size": [side, side, thickness], "colour": draw(0.1, 0.9, 3).tolist()}],
    }
    scene["expect"]["cloth"]["point"][:2] = -side / 2, -side / 2  # Its aliases change with it.
    del scene["demonstration"]
    contents = {
        "domain": {"extends": site["domain"], "kinds": {"cloth": kind}},
        "site": site | {"domain": "domain.yaml"},
        "scene": scene | {"layout": "site.yaml"},
    }
    for name, content in contents.items():
        (folder / f"{name}.yaml").write_text(yaml.safe_dump(content, sort_keys=False))
    return folder / "scene.yaml"


class Bench:
    """A cloth that is spread again for each pull, by an arm that is put straight over it."""

    def __init__(self, scene: Scene, seed: int) -> None:
        placed = arrange(scene, seed, SCENE)
        self._scene, self._robot = scene, scene.robot
        self._cloth: Placed = next(each for each in placed if scene.kind_of(each.item).cloth)
        self._others = [each.shape for each in placed if each is not self._cloth]
        self._world = RewindingWorld(scene, placed, optics(SENSORS[seed % 2], seed))
        self._planner = ArmPlanner(CollisionScene(scene.robot), np.random.default_rng(seed))
        self._planner.scene.base = scene.start
        self._stow, self._camera = np.array(scene.robot.arm.stow), scene.robot.guard.camera
        self._eye = self._planner.scene.pose(self._stow, scene.robot.cameras[self._camera].frame)

    def close(self) -> None:
        self._world.close()

    def look(self) -> Sight:
        images = self._world.capture(self._camera, "color")
        assert images.colours is not None
        return Sight.of(images.colours, self._eye, images.intrinsics)

    def measure(self) -> Spread:
        """The cloth as the robot sees it, with its point and its goal at the scene's corner."""
        images, item = self._world.capture(self._camera), self._cloth.item
        frame = Frame(0.0, "", View(self._eye, images.intrinsics, images.depth), images.labels)
        seen = Perceiver(make_segmenter("labels", Setup(self._scene.site.domain))).observe(frame)
        shape = next(each.shape for each in seen.detections if each.kind == item.kind)
        assert item.scatter
        x, y, _ = geometry.apply(self._cloth.pose, item.scatter.point).tolist()
        floor = self._scene.site.regions[item.at].centre[2]
        return Spread(Prism(shape.outline, floor, shape.top), (x, y), (x, y), 0.0)

    def is_free(self, state: Spread, pull: Pull) -> bool:
        """Whether the cloth and the hand keep off the other objects."""
        start, stroke = state.fingertips(pull), state.stroke(pull)
        swept = (
            state.shape.polygon | state.shape.moved(geometry.pose(*stroke)).polygon
        ).convex_hull
        hand, gripper = shapely.LineString([start[:2], (start + stroke)[:2]]), self._robot.gripper
        return not any(
            each.polygon.dwithin(swept, 0.015)
            or each.polygon.dwithin(
                hand, gripper.hand[1] / 2 if each.top > start[2] + gripper.palm else gripper.gap / 2
            )
            for each in self._others
        )

    def pull(self, state: Spread, pull: Pull) -> tuple[Pose, bool] | None:
        """How the cloth moved and whether it slipped; None if the arm cannot make the move."""
        world, planner, gripper = self._world, self._planner, self._robot.gripper
        x, y, z = state.fingertips(pull)
        heading = geometry.yaw_of(state.corner) - math.pi / 2
        tcp = geometry.pose(x, y, z + gripper.fingertip, heading) @ _DOWN
        _, joints = next(planner.postures([(0.0, tcp)]), (tcp, None))
        end = geometry.pose(*state.stroke(pull)) @ tcp
        if joints is None or not (path := planner.trace(joints, [end])):
            return None
        world.teleport(self._cloth.item.name, self._cloth.pose)
        world.put_arm(joints, gripper.gap / 4)
        self._wait(world.controllers.grip(gripper.shut, gripper.force))
        seconds = math.hypot(*state.stroke(pull)) / pull.speed
        limits = np.full(len(joints), np.abs(np.diff(path, axis=0)).sum(axis=0).max() / seconds)
        self._wait(
            world.controllers.follow(time_path(path, limits, self._robot.arm.acceleration), 0)
        )
        slipped = world.truth().pinched is None
        world.put_arm(path[-1], gripper.gap)
        world.advance(2 * _TICK)
        world.put_arm(self._stow, gripper.gap)
        after = world.truth().objects[self._cloth.item.name]
        return after @ geometry.invert(self._cloth.pose), slipped

    def _wait(self, job: Goal) -> None:
        while job.poll() is None:
            self._world.advance(_TICK)


def _wish(cloth: Spread, stroke: Array, rng: np.random.Generator) -> Spread:
    """A point near the corner, and a goal that a stroke is roughly right for."""
    place = rng.uniform((-0.012, -0.012), (0.045, 0.012)) * rng.choice([0.1, 1.0])
    point = geometry.apply(cloth.corner, place)
    error = (rng.standard_normal(2) * rng.choice([0.003, 0.008])).clip(*BOUNDS["over"])
    (x, y), (a, b) = point.tolist(), (point + stroke[:2] - error).tolist()
    return replace(cloth, point=(x, y), goal=(a, b), tolerance=rng.uniform(0.008, 0.02))


def _pulls(cloth: Spread, rng: np.random.Generator) -> Iterator[tuple[Spread, Pull]]:
    """Mostly outwards. Only a short correction may go any way."""
    for _ in range(10 * _PULLS):
        is_short = rng.random() < 0.2
        length = rng.uniform(0.01, 0.04) if is_short else rng.uniform(0.03, 0.17)
        bearing = math.pi + rng.uniform(-1, 1) * (math.pi if is_short else math.pi / 3)
        stroke = cloth.corner[:3, :3] @ (math.cos(bearing), math.sin(bearing), 0) * length
        inward, aside, clearance = (rng.uniform(*BOUNDS[name]) for name in PARAMETERS[:3])
        speed = math.exp(rng.uniform(*np.log(BOUNDS["speed"])))
        state = _wish(cloth, stroke, rng)
        yield (
            state,
            state.pull(cloth.fingertips(Pull(inward, aside, clearance, speed)), stroke, speed),
        )


def episode(seed: int, pulls: int = _PULLS) -> tuple[list[Experience[Spread, Pull]], Film]:
    rng = np.random.default_rng([seed, 12])
    with tempfile.TemporaryDirectory() as folder:
        scene = load_scene(scene_with_any_cloth(seed, Path(folder)))
    filmed: list[Experience[Spread, Pull]] = []
    reread, after = [], []
    with contextlib.closing(Bench(scene, seed)) as bench:
        cloth, before = bench.measure(), bench.look()
        for state, pull in _pulls(cloth, rng):
            if len(filmed) < pulls and bench.is_free(state, pull):
                if not (outcome := bench.pull(state, pull)):
                    continue
                after.append(bench.look().colours)
                filmed.append(Experience(state, (pull,), (state.change(*outcome),)))
                fingertips, stroke = state.fingertips(pull), state.stroke(pull)
                for other in (_wish(cloth, stroke, rng) for _ in range(_READINGS - 1)):
                    same = other.pull(fingertips, stroke, pull.speed)
                    reread.append(Experience(other, (same,), (other.change(*outcome),)))
    return filmed + reread, Film(
        before, np.array(after, np.uint8).reshape(-1, *before.colours.shape)
    )


def collect(seed: int, folder: Path) -> None:
    if not (path := experience.path_of(folder, DRAG, str(seed))).exists():
        tried, film = episode(seed)
        pictures.write(pictures.film_path(path), film)
        experience.write(folder, DRAG, str(seed), tried)
