"""What the gripper holds: which track the fingers have closed on, and where that goes with them."""

import math
from collections.abc import Collection

import shapely

from ensue.model.regions import supporting
from ensue.model.site import Site
from ensue.perception.association import TOUCHING, VAGUE
from ensue.state import geometry
from ensue.state.belief import UNKNOWN, Detection, Track
from ensue.state.geometry import Array, Pose, Prism

_WITHIN_HAND = 0.25
_LIFTED = 0.01


def gripped(
    tcp: Array, tracks: Collection[Track], glimpsed: set[str], trays: set[str]
) -> Track | None:
    """The track on which fingers have closed at a point, given those never seen whole."""
    point = shapely.Point(tcp[:2])

    def lies_in(inner: Track, outer: Track) -> bool:
        """As a can does in a drawer, so that fingers round the one are within the other too."""
        small, large = inner.shape.polygon, outer.shape.polygon
        is_sure = inner.kind != UNKNOWN and inner.id not in glimpsed
        return is_sure and 2 * small.area < large.area and large.contains(small)

    def distance(track: Track) -> float:
        outline = track.shape.polygon
        if track.kind in trays:
            return point.distance(outline.exterior)
        return point.distance(outline if len(track.shape.relief) else outline.centroid)

    near = [
        track
        for track in tracks
        if track.shape.polygon.dwithin(point, 0.05)
        and track.shape.bottom - 0.01 < tcp[2] < track.shape.top + 0.02
    ]
    around = [each for each in near if not each.lost and each.shape.box.is_within(tcp, 0.0)]
    near = [track for track in near if not any(lies_in(each, track) for each in around)]
    # The gripper is sent only for what has been seen whole.
    return min(near, key=lambda t: (t.lost, t.id in glimpsed, distance(t)), default=None)


def lump(tcp: Array) -> Detection:
    """A guess at what fingers hold that was never seen."""
    x, y, z = tcp
    shape = Prism(geometry.rectangle(geometry.pose(x, y), 0.07, 0.07), z - 0.07, z + 0.02)
    return Detection(UNKNOWN, shape, False, 1.0)


class Load:
    """The held object and what stands on it, as they were when it was grasped."""

    def __init__(self, held: Track, tracks: Collection[Track], tcp: Pose) -> None:
        self._grasped = [held, *(each for each in tracks if each.region == held.id)]
        self._into_hand = geometry.invert(tcp)
        self.ids = [each.id for each in self._grasped]
        self._lifted = False

    def follow(self, tcp: Pose) -> list[Track]:
        """Each track, moved with the TCP."""
        moved = [each.moved(tcp @ self._into_hand) for each in self._grasped]
        self._lifted |= moved[0].shape.bottom > self._grasped[0].shape.bottom + _LIFTED
        return moved

    def wake(self, end: Prism) -> shapely.Polygon | None:
        """The ground over which the held object has been dragged; None if it was lifted."""
        return None if self._lifted else (self._grasped[0].shape.polygon | end.polygon).convex_hull


def has_toppled(seen: Detection, left: Track, tcp: Array) -> bool:
    """Whether a glimpse beside what was just let go of may be that, under the hand."""
    near = math.dist(left.shape.centre, tcp) < _WITHIN_HAND and not left.lost
    alike = seen.kind == left.kind and not seen.whole
    return near and alike and left.shape.polygon.dwithin(seen.shape.polygon, VAGUE)


def is_in_hand(seen: Detection, carried: Collection[Track], tcp: Array, site: Site) -> bool:
    """Like what is carried and near the hand, unless it stands on something apart from it."""
    alike = [each for each in carried if seen.kind in (each.kind, UNKNOWN)]
    if not alike or math.dist(seen.shape.centre, tcp) > _WITHIN_HAND:
        return False
    apart = not any(each.shape.polygon.dwithin(seen.shape.polygon, VAGUE / 2) for each in alike)
    return not (apart and supporting(seen.shape, site.regions.items(), TOUCHING))
