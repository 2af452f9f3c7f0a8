"""Example views of simulated kinds. ``python -m ensue.sim.enrolment`` renews the built-in ones.

They are taken in the colours that the domain gives, under the usual light.
"""

import contextlib
import math
import zlib
from dataclasses import replace

import numpy as np

from ensue.model import files
from ensue.model.domain import Domain, load_domain
from ensue.model.files import InputError
from ensue.model.kinds import Kind
from ensue.model.robot import load_robot
from ensue.model.site import Site
from ensue.perception import examples
from ensue.perception.appearance import Cutout, cut
from ensue.perception.clusters import Clusterer
from ensue.perception.frames import Frame, Picture
from ensue.sim import solids
from ensue.sim.mujoco_world import MujocoWorld
from ensue.sim.optics import RealOptics
from ensue.sim.scene import Scene, SceneObject
from ensue.state import geometry
from ensue.state.geometry import Pose

_UPRIGHT, _LYING = 36, 16
_ELEVATIONS = (25.0, 88.0)
_NEAREST, _FURTHEST = 0.3, 1.7
_SHOWN = 0.55
"""A view with less of the outline than this would pass a mere face of the object for all of it."""
_GOLDEN = (math.sqrt(5) - 1) / 2
_STAGE = geometry.pose(8.0, 8.0)
"""On the floor, out of sight of the robot."""
_ON_SIDE = geometry.pitched(math.pi / 2)


def _poses(kind: Kind) -> list[Pose]:
    """Upright, and but for a tray or a cloth, fallen over each way."""
    turns = [geometry.pose(yaw=math.tau * n * _GOLDEN) for n in range(_UPRIGHT + _LYING)]
    fallen = [_ON_SIDE @ geometry.pose(yaw=n * math.pi / 2) for n in range(_LYING)]
    poses = turns[:_UPRIGHT] + [a @ b for a, b in zip(turns[_UPRIGHT:], fallen, strict=True)]
    points = solids.surface_points(kind)
    shapes = [solids.prism(points, each) for each in poses]
    placed = [
        geometry.pose(-shape.centre[0], -shape.centre[1], -shape.bottom) @ pose
        for shape, pose in zip(shapes, poses, strict=True)
    ]
    return placed[:_UPRIGHT] if kind.tray or kind.cloth else placed


def photograph(kind: Kind) -> list[Cutout]:
    """From all round, near and far, found in noisy depth just as the segmenter finds things."""
    if not kind.parts:
        raise InputError("a simulator can picture only a kind that has 'parts'")
    kind = kind.model_copy(update={"fixed": False, "slides": None})
    sensor, clusterer, cutouts = RealOptics(0), Clusterer(), []
    nearest = max(_NEAREST, 1.6 * float(np.ptp(solids.surface_points(kind), axis=0).max()))
    site, thing = (
        Site.model_construct(domain=Domain.model_construct(kinds={"thing": kind})),
        SceneObject(name="it", kind="thing", at="floor"),
    )
    scene = Scene.model_construct(
        layout=site, site=site, robot=load_robot("mobile_panda"), objects=(thing,)
    )
    with contextlib.closing(MujocoWorld(scene, [])) as world:
        for n, pose in enumerate(_poses(kind)):
            elevation = float(np.interp(n * math.sqrt(2) % 1, (0, 1), _ELEVATIONS))
            distance = nearest * (_FURTHEST / nearest) ** (n * math.sqrt(3) % 1)
            world.teleport("it", _STAGE @ pose)
            view, colours = world.photograph(_STAGE[:3, 3], 100.0 * n, elevation, distance)
            view = replace(view, depth=sensor.depth("", view.depth))
            picture = Picture(0.0, view.pose, view.intrinsics, sensor.colours(colours))
            if found := clusterer.clusters(Frame(0.0, "", view, picture=picture)):
                largest = max(found, key=len)
                true = solids.prism(solids.surface_points(kind), pose).polygon.area
                if largest.found.shape.polygon.area > _SHOWN * true:
                    cutouts.append(cut(picture, largest.points, largest.size))
    return [each for each in cutouts if each]


def checksum(kind: Kind) -> str:
    """Of what decides its looks."""
    text = kind.model_dump_json(include={"parts", "tray"}, exclude_defaults=True)
    return f"{zlib.crc32(text.encode()):08x}"


def built_in_kinds() -> dict[str, Kind]:
    domains = [load_domain(name) for name in files.built_in("domain")]
    return {name: kind for each in domains for name, kind in each.kinds.items() if kind.parts}


if __name__ == "__main__":
    for name, kind in built_in_kinds().items():
        if examples.source_of(name, examples.BUILT_IN) != checksum(kind):
            print(examples.enroll(name, photograph(kind), examples.BUILT_IN, True, checksum(kind)))
