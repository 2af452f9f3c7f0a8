"""Draws the site, the objects and the plan as RViz markers, in the map frame."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from geometry_msgs.msg import Point, Vector3
from numpy.typing import ArrayLike
from rclpy.node import Node
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from ensue.executive.outline import Outline
from ensue.model.files import Vector
from ensue.model.regions import SHUT, Region
from ensue.model.site import Site
from ensue.ros.convert import to_pose
from ensue.ros.node import LATCHED
from ensue.state import geometry, voxels
from ensue.state.belief import Belief, Lid
from ensue.state.geometry import Array, Box, Pose
from ensue.state.intent import Intent

_WHITE, _GREY, _GREEN = (1.0, 1.0, 1.0), (0.6, 0.6, 0.65), (0.2, 0.9, 0.3)
_BLUE, _RED, _AMBER = (0.2, 0.6, 1.0), (1.0, 0.2, 0.2), (1.0, 0.75, 0.1)
_LETTERS = 0.04
_LINE = 0.004


class Canvas:
    """A latched topic. Each array replaces the one before, so that nothing stale remains."""

    def __init__(self, node: Node, name: str, frame: str) -> None:
        self._publisher = node.create_publisher(MarkerArray, f"markers/{name}", LATCHED)
        self._frame = frame
        self._shown: MarkerArray | None = None

    @property
    def watched(self) -> bool:
        return self._publisher.get_subscription_count() > 0

    def show(self, markers: Iterable[Marker]) -> None:
        array = MarkerArray(markers=[Marker(action=Marker.DELETEALL), *markers])
        counts: Counter[str] = Counter()
        for marker in array.markers:
            marker.header.frame_id, marker.id = self._frame, counts[marker.ns]
            counts[marker.ns] += 1
        if array != self._shown:
            self._shown = array
            self._publisher.publish(array)


def of_site(site: Site, lids: Iterable[Lid] = ()) -> Iterator[Marker]:
    """A lid whose angle is not given is drawn shut. The top of a raised lid is no region."""
    angles = {lid.container: lid.angle for lid in lids}
    for piece in site.furniture.values():
        yield _cube("furniture", piece.box, piece.colour, 0.6)
    for name, zone in site.keep_out.items():
        yield _cube("keep_out", zone.box, _RED, 0.3)
        yield _text("names", name, zone.centre, _RED)
    for name, region in site.regions.items():
        if angles.get(region.lid_of or "", 0.0) < SHUT:
            yield from _of_region(name, region, angles.get(name, 0.0))
    for name, pose in site.station_poses.items():
        yield _arrow("stations", geometry.apply(pose, [(0, 0, 0.02), (0.3, 0, 0.02)]), _BLUE, 0.025)
        yield _text("names", name, geometry.apply(pose, (0, 0, 0.1)), _BLUE)


def _of_region(name: str, region: Region, angle: float) -> Iterator[Marker]:
    rims = [_ring(geometry.rectangle(s.pose, *s.size[:2]), s.top + _LINE) for s in region.slots]
    yield _points("regions", Marker.LINE_LIST, np.vstack(rims), _GREEN, (_LINE, 0, 0))
    yield _text("names", name, geometry.apply(region.frame, (-region.size[0] / 2, 0, 0.03)), _GREEN)
    if container := region.container:
        for box in (*region.walls(), container.lid.moved(region.hinge(angle))):
            yield _cube("containers", box, container.colour, 0.6)
        yield _cube("containers", container.handle.moved(region.hinge(angle)), _GREY)


def of_objects(belief: Belief) -> Iterator[Marker]:
    for track in belief.objects:
        colour, shape = _GREY if track.lost else _AMBER, track.shape
        yield _cube("objects", shape.box, colour, 0.25 if track.lost else 0.9)
        label = f"{track.id}?" if track.lost else track.id
        yield _text("ids", label, (*shape.centre[:2], shape.top + _LETTERS), _WHITE)
    if len(belief.clutter):
        yield _points("clutter", Marker.CUBE_LIST, belief.clutter, _RED, (voxels.SIDE,) * 3)


def of_plan(outline: Outline, site: Site, belief: Belief) -> Iterator[Marker]:
    """The stages are written in the air, over the middle of the regions."""
    regions = site.regions_with(belief.objects)
    if lines := outline.lines():
        centres = np.array([each.centre for each in site.regions.values()] or [(0, 0, 0)])
        height = centres[:, 2].max() + 0.6 + _LETTERS * len(lines) / 2
        text = "\n".join(lines).replace(" ", "")  # RViz can draw a space far too wide.
        yield _text("stages", text, (*centres.mean(axis=0)[:2], height), _WHITE)
    for name, goal in outline.goals.items():
        track = belief.tracks.get(name)
        if track and goal in regions and track.region != goal:
            yield _arrow(
                "goals", np.array([track.shape.centre, regions[goal].centre]), _AMBER, 0.008
            )


def of_intent(intent: Intent, links: int) -> Iterator[Marker]:
    """A line for each of the links whose points take turns in the intent."""
    for first in range(links):
        yield _points("path", Marker.LINE_STRIP, intent.points[first::links], _BLUE, (_LINE, 0, 0))


def _marker(
    group: str,
    kind: int,
    pose: Pose,
    scale: Vector,
    colour: Vector,
    alpha: float = 1.0,
    **more: Any,
) -> Marker:
    (x, y, z), (r, g, b) = map(float, scale), map(float, colour)
    size, tint = Vector3(x=x, y=y, z=z), ColorRGBA(r=r, g=g, b=b, a=alpha)
    return Marker(ns=group, type=kind, pose=to_pose(pose), scale=size, color=tint, **more)


def _cube(group: str, box: Box, colour: Vector, alpha: float = 1.0) -> Marker:
    x, y, z = (max(side, 0.001) for side in box.size)  # RViz complains of a scale of 0.
    return _marker(group, Marker.CUBE, box.pose, (x, y, z), colour, alpha)


def _text(group: str, text: str, position: ArrayLike, colour: Vector) -> Marker:
    where = geometry.rigid(np.eye(3), position)
    return _marker(group, Marker.TEXT_VIEW_FACING, where, (0, 0, _LETTERS), colour, text=text)


def _points(group: str, kind: int, points: Array, colour: Vector, scale: Vector) -> Marker:
    listed = [Point(x=x, y=y, z=z) for x, y, z in points.tolist()]
    return _marker(group, kind, np.eye(4), scale, colour, points=listed)


def _arrow(group: str, ends: Array, colour: Vector, shaft: float) -> Marker:
    return _points(group, Marker.ARROW, ends, colour, (shaft, 3 * shaft, 4 * shaft))


def _ring(corners: Array, height: float) -> Array:
    """The two ends of each side of an outline."""
    ends = np.roll(np.repeat(corners, 2, axis=0), -1, axis=0)
    return np.column_stack([ends, np.full(len(ends), height)])
