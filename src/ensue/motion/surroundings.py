"""The believed scene as boxes to plan round."""

import math
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from ensue.model.regions import Region, tray_boxes
from ensue.model.site import Site
from ensue.state import geometry
from ensue.state.belief import MOVED, Belief, Track
from ensue.state.geometry import Box, Pose

_GROUND_CLEARANCE = 0.006
"""A load's underside is left out of collision checks, since it rests on something at both ends."""
_TURNED = 0.15


@dataclass(frozen=True)
class Load:
    """An object, with whatever stands on it, as the gripper holds it."""

    track: Track
    tcp: Pose
    """The TCP pose that goes with the track's shape."""
    ids: frozenset[str]
    boxes: tuple[Box, ...]
    """In the TCP frame."""

    @classmethod
    def of(cls, belief: Belief, track: Track, tcp: Pose) -> "Load":
        tracks = [track, *(each for each in belief.objects if each.region == track.id)]
        into_hand = geometry.invert(tcp) @ geometry.pose(z=_GROUND_CLEARANCE / 2)
        boxes = []
        for box in (each.shape.box for each in tracks):
            x, y, z = box.size
            boxes.append(Box(into_hand @ box.pose, (x, y, z - _GROUND_CLEARANCE)))
        return cls(track, tcp, frozenset(each.id for each in tracks), tuple(boxes))

    @property
    def radius(self) -> float:
        """How far it reaches from the TCP, at most."""
        norm = np.linalg.norm
        return max(float(norm(box.pose[:3, 3]) + norm(box.size) / 2) for box in self.boxes)


def obstacles(
    site: Site, belief: Belief, margin: float, without: Collection[str] = ()
) -> list[Box]:
    """The furniture, lids and objects, less the named objects and the named containers' lids."""
    boxes = [box.widened(margin) for box in site.solids]
    for name, container in site.containers.items():
        if name not in without:
            hinge = site.regions[name].hinge(belief.lid_angle(name) or 0.0)
            boxes += [
                part.widened(margin).moved(hinge) for part in (container.lid, container.handle)
            ]
    for track in belief.objects:
        if track.id in without or track.lost:
            continue
        kind = site.domain.kinds.get(track.kind)
        if kind and kind.tray:
            boxes += tray_boxes(track.shape.box, kind.tray)
        else:
            boxes.append(track.shape.box.grown(margin))
    return boxes


def lid_sweep(region: Region, angles: Collection[float]) -> list[Box]:
    """Boxes round a lid and its handle at the given angles, and round all that it may uncover."""
    container = region.container
    assert container
    inside = Box(region.frame @ geometry.pose(z=container.inside[2] / 2), container.inside)
    return [inside, *(container.panel.moved(region.hinge(angle)) for angle in angles)]


def has_moved(name: str, before: Belief, after: Belief) -> bool:
    old, new = before.tracks.get(name), after.tracks.get(name)
    if not (old and new):
        return True
    return old.lost != new.lost or math.dist(old.shape.centre, new.shape.centre) > MOVED


def rearranged(before: Belief, after: Belief, without: Collection[str]) -> str | None:
    """An object or a lid, other than those named, that is not where it was."""
    for track in after.objects:
        handled = track.id in without or track.region in without
        # Where it is now may not be measured yet, if only part of it shows outside its outline.
        blurred = not track.whole and track.id in before.tracks and before.tracks[track.id].whole
        if not handled and (blurred or has_moved(track.id, before, after)):
            return track.id
    for lid in after.lids:
        turned = abs(lid.angle - (before.lid_angle(lid.container) or 0.0)) > _TURNED
        if turned and lid.container not in without:
            return f"the lid of {lid.container}"
    return None
