"""The ``perception`` suite: how well and how fast still scenes are seen from each station."""

import contextlib
import math
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from ensue.bench.statistics import Figure, share
from ensue.motion.collisions import CollisionScene
from ensue.perception.frames import Frame, Picture
from ensue.perception.perceiver import Perceiver
from ensue.perception.segmenters import Setup, make_segmenter, offer
from ensue.sim import solids
from ensue.sim.arrangement import arrange
from ensue.sim.mujoco_world import MujocoWorld
from ensue.sim.optics import optics
from ensue.sim.scene import Scene, load_scene
from ensue.state.belief import UNKNOWN, Body
from ensue.state.geometry import Prism, View

SCENES = ("K3", "RK1-w2", "RK3-n3", "G2", "G3")
TRIALS = 4
_SETTLING, _TIMED = 3, 8
_AT_HAND, _SAME = 1.5, 0.04
"""Objects this near the camera are to be found, and a detection this near one is of it."""


@dataclass
class Sitting:
    """The overview camera at one station."""

    errors: list[float] = field(default_factory=list)
    """From the centre of each rightly named detection to its object's, in metres."""
    named: list[bool] = field(default_factory=list)
    """For each object at hand and not in a container."""
    wrong: int = 0
    first: float = 0.0
    times: list[float] = field(default_factory=list)
    """Seconds of processor time: for the first frame, and for those with nothing new."""


def frames(scene: Scene, world: MujocoWorld, reads: str = "color") -> Iterator[Frame]:
    """From the guard's camera of a robot that stands still at its start, and knows that it does."""
    robot, kinematics = scene.robot, CollisionScene(scene.robot)
    kinematics.base, name = scene.start, robot.guard.camera
    while True:
        world.advance(0.1)
        now, joints = world.now, world.joints()[: len(robot.joints)]
        gap = robot.gripper.gap_at(world.joints()[len(robot.joints)])
        body = Body(now, scene.start, kinematics.pose(joints), joints, gap)
        images, pose = (
            world.capture(name, reads),
            kinematics.pose(joints, robot.cameras[name].frame),
        )
        lens, colours = images.intrinsics, images.colours
        picture = None if colours is None else Picture(now, pose, lens, colours)
        yield Frame(now, name, View(pose, lens, images.depth), images.labels, picture, body)


def _shapes(scene: Scene, world: MujocoWorld) -> dict[str, Prism]:
    poses, kinds = world.truth().objects, scene.layout.domain.kinds
    return {
        each.name: solids.prism(solids.surface_points(kinds[each.kind]), poses[each.name])
        for each in scene.objects
    }


def _sit(scene: Scene, world: MujocoWorld, segmenter: str) -> Sitting:
    perceiver = Perceiver(
        make_segmenter(segmenter, Setup(scene.site.domain, scene.site, scene.robot))
    )
    times, seen = [], []
    for _, frame in zip(
        range(_SETTLING + _TIMED), frames(scene, world, offer(segmenter).reads), strict=False
    ):
        began = time.process_time()
        seen.append(perceiver.observe(frame))
        times.append(time.process_time() - began)
    sitting, shapes, look = (
        Sitting(first=times[0], times=times[_SETTLING:]),
        _shapes(scene, world),
        seen[0],
    )
    right = set()
    for found in (each for each in look.detections if each.kind != UNKNOWN):
        alike = [each.name for each in scene.objects if each.kind == found.kind]
        gaps = {name: math.dist(shapes[name].centre, found.shape.centre) for name in alike}
        nearest = min(gaps, key=gaps.__getitem__, default="")
        if nearest and shapes[nearest].polygon.dwithin(found.shape.polygon.centroid, _SAME):
            right.add(nearest)
            sitting.errors.append(gaps[nearest])
        else:
            sitting.wrong += 1
    for each in scene.objects:
        centre = shapes[each.name].centre
        at_hand = math.dist(centre, look.view.pose[:3, 3]) < _AT_HAND
        if (
            at_hand
            and look.view.beyond(centre[None])[0] > -2 * _SAME
            and each.at not in scene.layout.containers
        ):
            sitting.named.append(each.name in right)
    return sitting


def sittings(name: str, seed: int, segmenter: str, sensors: str) -> Iterator[Sitting]:
    scene = load_scene(name)
    placed = arrange(scene, seed, name)
    for station in scene.layout.stations.values():
        there = scene.model_copy(update={"layout": scene.layout.changed(start=station)})
        with contextlib.closing(MujocoWorld(there, placed, optics(sensors, seed))) as world:
            yield _sit(there, world, segmenter)


def figures(done: Sequence[Sitting]) -> dict[str, Figure]:
    errors, times = (
        [1000 * x for each in done for x in getattr(each, key)] for key in ("errors", "times")
    )
    return {
        "named": share([named for each in done for named in each.named]),
        "wrong_names": Figure(sum(each.wrong for each in done)),
        "detections": Figure(len(errors)),
        "position_median_mm": Figure(float(np.median(errors)) if errors else None),
        "position_p95_mm": Figure(float(np.percentile(errors, 95)) if errors else None),
        "frame_median_ms": Figure(float(np.median(times))),
        "frame_p95_ms": Figure(float(np.percentile(times, 95))),
        "first_frame_median_ms": Figure(1000 * float(np.median([each.first for each in done]))),
    }
