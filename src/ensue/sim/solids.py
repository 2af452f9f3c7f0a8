"""The solids of a world, from which both simulators build theirs."""

import math
from dataclasses import dataclass

import numpy as np
import shapely
from scipy.spatial.transform import Rotation

from ensue.model.files import Vector
from ensue.model.kinds import Kind, Part, Slide
from ensue.model.regions import Container, tray_boxes
from ensue.model.site import Site
from ensue.state import geometry
from ensue.state.geometry import Array, Box, Pose, Prism

FLOOR_COLOUR = (0.3, 0.33, 0.38)
LID_MASS = 0.4
LID_FRICTION = 0.3
"""Newton metres: the lid stays put above some 65 degrees, and falls shut from below."""
LID_DAMPING = 0.05
LID_STOP = np.radians(112)
JAMMED = 1e-3
"""The angle at which a jammed lid stops."""
SLIDE_DAMPING = 10.0
_SPRING = 3.0
"""Newtons, beyond what a latching slide needs against its friction."""
_CIRCLE = [(math.cos(turn) / 2, math.sin(turn) / 2) for turn in np.arange(32) * math.tau / 32]
_CORNERS = {
    "cone": [(0, 0, 0.5), *((x, y, -0.5) for x, y in _CIRCLE)],
    "wedge": [(x, y, z) for x, z in ((-0.5, -0.5), (0.5, -0.5), (0.5, 0.5)) for y in (-0.5, 0.5)],
}
"""Of the shapes that are built as convex meshes, in a unit box."""
_CENTROIDS = {"cone": (0, 0, -1 / 4), "wedge": (1 / 6, 0, -1 / 6)}


@dataclass(frozen=True)
class Solid:
    box: Box
    """Its pose and full extents. A cylinder's axis is the box's z axis."""
    colour: Vector
    shape: str = "box"
    collides: bool = True

    @property
    def corners(self) -> Array | None:
        """In its box's frame, if it is built as a mesh."""
        return np.multiply(_CORNERS[self.shape], self.box.size) if self.shape in _CORNERS else None

    @property
    def centroid(self) -> Array:
        offset = np.multiply(_CENTROIDS.get(self.shape, 0.0), self.box.size)
        return geometry.apply(self.box.pose, offset)


HAND = [
    Solid(Box(geometry.pose(), (0.09, 0.1, 0.03)), (0.87, 0.66, 0.53), collides=False),
    Solid(Box(geometry.pose(0, -0.13), (0.055, 0.16, 0.05)), (0.87, 0.66, 0.53), collides=False),
]
"""A person's hand and forearm. It shows in depth, and touches nothing."""
OFFSTAGE = geometry.pose(z=-5.0)


def spring(slide: Slide, position: float) -> float:
    """The force along a slide, in newtons: back to its start, or past the latch on to its end."""
    if slide.latch is None:
        return 0.0
    return math.copysign(_SPRING + slide.friction, position - slide.latch)


def floor_height(site: Site) -> float:
    """Zero, unless furniture reaches lower, as where the origin is on a bench."""
    return min([0.0, *(box.bottom for box in site.solids)])


def fixed_solids(site: Site) -> list[Solid]:
    solids = [Solid(piece.box, piece.colour) for piece in site.furniture.values()]
    for name, container in site.containers.items():
        solids += [Solid(wall, container.colour) for wall in site.regions[name].walls()]
    return solids


def lid_solids(container: Container) -> list[Solid]:
    """In the hinge frame: the panel, the bar, and the two arms that carry the bar."""
    bar, steel = container.handle, (0.75, 0.76, 0.8)
    diameter, length, _ = bar.size
    lying = geometry.rigid([[1, 0, 0], [0, 0, -1], [0, 1, 0]], bar.pose[:3, 3])
    x, y, z = container.colour
    solids = [
        Solid(container.lid, (1.15 * x, 1.15 * y, 1.15 * z)),
        Solid(Box(lying, (diameter, diameter, length)), steel, "cylinder"),
    ]
    for side in (-1, 1):
        arm = bar.pose @ geometry.pose(container.handle_offset / 2, side * (length / 2 - 0.004))
        solids.append(Solid(Box(arm, (container.handle_offset, 0.008, 0.008)), steel))
    return solids


def _solid(part: Part) -> Solid:
    turn = Rotation.from_euler("xyz", part.turn, degrees=True).as_matrix()
    box = Box(geometry.rigid(turn, part.centre), part.size)
    return Solid(box, part.colour, part.shape, part.solid)


def object_solids(kind: Kind) -> list[Solid]:
    """In the object's frame, at the middle of its underside."""
    solids = [_solid(part) for part in kind.parts]
    if kind.tray:
        return [Solid(box, solids[0].colour) for box in tray_boxes(solids[0].box, kind.tray)]
    return solids


def surface_points(kind: Kind) -> Array:
    """Points whose convex hull is the object's, in its frame."""
    turn = np.linspace(0, 2 * np.pi, 16, endpoint=False)
    points = []
    for solid in object_solids(kind):
        x, y, z = solid.box.size
        if not solid.collides:
            continue
        ring = geometry.rectangle(np.eye(4), x, y)
        if solid.shape != "box":
            ring = np.column_stack([np.cos(turn), np.sin(turn)]) * x / 2
        layers = [np.column_stack([ring, np.full(len(ring), height)]) for height in (-z / 2, z / 2)]
        if solid.shape == "sphere":
            middle = np.column_stack([ring, np.zeros(len(ring))])
            layers = [middle, middle[:, [0, 2, 1]], middle[:, [2, 0, 1]]]
        if solid.corners is not None:
            layers = [solid.corners]
        points.append(geometry.apply(solid.box.pose, np.vstack(layers)))
    return np.vstack(points)


def prism(points: Array, where: Pose) -> Prism:
    """The upright prism round an object's surface points, at a pose."""
    placed = geometry.apply(where, points)
    outline = shapely.get_coordinates(shapely.linestrings(placed[:, :2]).convex_hull)[:-1]
    return Prism(outline, float(placed[:, 2].min()), float(placed[:, 2].max()))


def inertia(mass: float, solids: list[Solid]) -> tuple[Array, Array]:
    """The centre of mass and the principal moments, as if the bounding box were filled evenly."""
    reach = [np.abs(each.box.pose[:3, :3]) @ each.box.size / 2 for each in solids]
    centres = np.array([each.box.pose[:3, 3] for each in solids])
    squares = ((centres + reach).max(axis=0) - (centres - reach).min(axis=0)) ** 2
    volumes = [np.prod(each.box.size) for each in solids]
    centre = np.average([each.centroid for each in solids], axis=0, weights=volumes)
    return centre, mass / 12 * (squares.sum() - squares)
