"""Finds the hand in depth, against where the URDF's collision shapes have it."""

import itertools
from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element

import numpy as np
import open3d
from scipy.spatial.transform import Rotation

from ensue.model.robot import Robot
from ensue.state import geometry
from ensue.state.geometry import Array, Pose, View

REACH = 0.048
"""The furthest along each axis from its modelled place that the hand is looked for."""
_STEPS = (REACH / 8, REACH / 48)
_FITS = 0.008
_NEAREST = 0.002
"""A surface closer to the lens than this is the camera's own housing."""
_WIDTH = 320
_LEAST_POINTS, _MOST_POINTS = 60, 300
_RELUCTANCE = 2.0
"""The cost of a metre of shift, which keeps the hand in place along what the view leaves open."""


@dataclass(frozen=True, eq=False)
class Sighting:
    shift: Array
    """From the modelled hand to the measured one, in the view's frame."""
    fitting: float
    """The share of the hand's pixels that this explains."""


class Model:
    """The robot's collision shapes, at given poses of its links."""

    def __init__(self, robot: Robot, links: dict[str, Pose]) -> None:
        self._scene = open3d.t.geometry.RaycastingScene(nthreads=1)
        self._hand = []
        for link in robot.description().findall("link"):
            name = link.attrib["name"]
            for mesh in filter(lambda m: m.has_triangles(), map(_mesh, link.findall("collision"))):
                placed = open3d.t.geometry.TriangleMesh.from_legacy(mesh.transform(links[name]))
                index = self._scene.add_triangles(placed)
                if name in robot.hand_links:
                    self._hand.append(index)

    def _expected(self, view: View) -> Array:
        """The points of the hand that a camera would see, with the rest of the robot in the way."""
        view = view.coarse(_WIDTH)
        eye = view.pose[:3, 3]
        ways = replace(view, depth=np.ones_like(view.depth)).points() - eye
        starts = eye + _NEAREST * ways
        hits = self._scene.cast_rays(np.hstack([starts, ways]).astype(np.float32), nthreads=1)
        on_hand = np.isin(hits["geometry_ids"].numpy(), self._hand)
        return starts[on_hand] + ways[on_hand] * hits["t_hit"].numpy()[on_hand, None]

    def find(self, view: View) -> Sighting | None:
        """None if the hand is out of view, or has no depth, as when it is too near."""
        points = self._expected(view)
        points = points[np.isfinite(view.beyond(points))]
        if len(points) < _LEAST_POINTS:
            return None
        points = np.random.default_rng(0).permutation(points)[:_MOST_POINTS]
        shift, grid = np.zeros(3), np.array(list(itertools.product(range(-8, 9), repeat=3)))
        for step in _STEPS:
            shifts = shift + step * grid
            misses = np.fmin(np.abs(view.beyond(points + shifts[:, None])) / _FITS, 1)
            best = np.argmin(misses.mean(axis=1) + _RELUCTANCE * np.linalg.norm(shifts, axis=1))
            shift = shifts[best]
        return Sighting(shift, float((misses[best] < 1).mean()))


def _numbers(element: Element | None, key: str, default: str = "0 0 0") -> Array:
    return np.array((default if element is None else element.get(key, default)).split(), float)


def _mesh(collision: Element) -> open3d.geometry.TriangleMesh:
    """A collision shape in its link's frame."""
    meshes, shape = open3d.geometry.TriangleMesh, collision.findall("geometry/*")[0]
    if shape.tag == "box":
        size = _numbers(shape, "size")
        mesh = meshes.create_box(*size).translate(-size / 2)
    elif shape.tag == "cylinder":
        mesh = meshes.create_cylinder(*_numbers(shape, "radius"), *_numbers(shape, "length"))
    elif shape.tag == "sphere":
        mesh = meshes.create_sphere(*_numbers(shape, "radius"))
    else:
        mesh = open3d.io.read_triangle_mesh(shape.get("filename", ""))
        mesh.transform(np.diag([*_numbers(shape, "scale", "1 1 1"), 1.0]))
    origin = collision.find("origin")
    turn = Rotation.from_euler("xyz", _numbers(origin, "rpy")).as_matrix()
    return mesh.transform(geometry.rigid(turn, _numbers(origin, "xyz")))
