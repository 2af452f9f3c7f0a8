"""Example views of simulated kinds. ``python -m ensue.sim.enrolment`` renews the built-in ones.

They are taken in the colours that the domain gives, under the usual light.
"""

import contextlib
import math
import zlib
from collections.abc import Mapping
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
from ensue.perception.clusters import Cluster, Clusterer
from ensue.perception.frames import Frame, Picture
from ensue.perception.stacks import standing_on
from ensue.sim import solids
from ensue.sim.mujoco_world import MujocoWorld
from ensue.sim.optics import RealOptics
from ensue.sim.scene import Scene, SceneObject
from ensue.state import geometry
from ensue.state.geometry import Pose, Prism, Solids

_UPRIGHT, _LYING = 36, 16
_ELEVATIONS = (25.0, 88.0)
_NEAREST, _FURTHEST = 0.3, 1.7
_SHOWN = 0.55
"""A view with less of the outline than this would pass a mere face of the object for all of it."""
_SEAM = 0.005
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
    return placed[:_UPRIGHT] if kind.tray or kind.cloth or kind.fixed else placed


def photograph(kind: Kind, kinds: Mapping[str, Kind] | None = None) -> list[Cutout]:
    """From all round, near and far, found in noisy depth just as the segmenter finds things.

    What slides is shown all along its travel, in its host, which ``kinds`` has.
    """
    if not kind.parts:
        raise InputError("a simulator can picture only a kind that has 'parts'")
    host = (kinds or {})[kind.slides.inside] if kind.slides else None
    sensor, clusterer, cutouts = RealOptics(0), Clusterer(), []
    nearest = max(_NEAREST, 1.6 * float(np.ptp(solids.surface_points(host or kind), axis=0).max()))
    shown = {"it": kind.model_copy(update={"slides": None})} | ({"host": host} if host else {})
    site = Site.model_construct(domain=Domain.model_construct(kinds=shown))
    things = tuple(SceneObject(name=name, kind=name, at="floor") for name in shown)
    scene = Scene.model_construct(
        layout=site, site=site, robot=load_robot("mobile_panda"), objects=things
    )
    with contextlib.closing(MujocoWorld(scene, [])) as world:
        for n, pose in enumerate(_poses(host or kind)):
            elevation = float(np.interp(n * math.sqrt(2) % 1, (0, 1), _ELEVATIONS))
            distance = nearest * (_FURTHEST / nearest) ** (n * math.sqrt(3) % 1)
            where = own = _STAGE @ pose
            if slide := kind.slides:
                world.teleport("host", where)
                share = np.clip(1.4 * (n * math.sqrt(7) % 1) - 0.2, 0, 1)  # Often at either end.
                own = where @ geometry.pose(*np.add(slide.at, share * np.array(slide.by)))
            world.teleport("it", own)
            view, colours = world.photograph(_STAGE[:3, 3], 100.0 * n, elevation, distance)
            view = replace(view, depth=sensor.depth("", view.depth))
            picture = Picture(0.0, view.pose, view.intrinsics, sensor.colours(colours))
            largest = max(
                clusterer.clusters(Frame(0.0, "", view, picture=picture)), key=len, default=None
            )
            true = solids.prism(solids.surface_points(kind), own)
            outline = true.polygon
            if largest and host:
                body = solids.prism(solids.surface_points(host), where)
                largest = _outside(largest, body)
                outline = outline - body.polygon if true.top < body.top else outline
            if largest and largest.found.shape.polygon.area > _SHOWN * outline.area:
                cutouts.append(cut(picture, largest.points, largest.size))
    return [each.isolated() if host else each for each in cutouts if each]


def _outside(cluster: Cluster, host: Prism) -> Cluster | None:
    """What of a cluster stands out of a host."""
    within = Solids([host.box], _SEAM).contain(cluster.points)
    found = max(cluster[~within].groups(), key=len, default=None)
    return standing_on(found, [cluster[within]]) if found and within.any() else None


def checksum(kind: Kind) -> str:
    """Of what decides its looks."""
    text = kind.model_dump_json(include={"parts", "tray", "fixed", "slides"}, exclude_defaults=True)
    return f"{zlib.crc32(text.encode()):08x}"


def built_in_kinds() -> dict[str, Kind]:
    domains = [load_domain(name) for name in files.built_in("domain")]
    return {name: kind for each in domains for name, kind in each.kinds.items() if kind.parts}


if __name__ == "__main__":
    every = built_in_kinds()
    for name, kind in every.items():
        if examples.source_of(name, examples.BUILT_IN) != checksum(kind):
            views = photograph(kind, every)
            print(examples.enroll(name, views, examples.BUILT_IN, True, checksum(kind)))
