"""Which detection shows which track, and which track a frame shows to be gone."""

import math
from collections.abc import Sequence

import numpy as np
import shapely
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from ensue.state import geometry
from ensue.state.belief import UNKNOWN, Detection, Observation, Track, is_object
from ensue.state.geometry import Array, Prism
from ensue.state.variables import GRIPPER

TOUCHING = 0.018
"""A glimpse of a part never seen before, such as a handle, may lie this far outside a track."""
VAGUE = 0.1
_FAR = 0.3
_APART = 1e3
_NAMELESS = 0.05
"""A track with no kind yet counts as so much further from a detection that has one."""
_OVERLAP, _COVERED = 0.3, 0.75
_ENGULFED = 0.9
_STAKE = 0.25
"""With this share of an outline, something is more to it than an error of measurement."""
_SAME_HEIGHT = 0.012
_EMPTY = _ASIDE = 0.004
"""Space is empty if the camera sees this far past it, and past what is this far to each side."""
_WALL = 0.01


def associate(detections: Sequence[Detection], tracks: Sequence[Track]) -> dict[int, Track]:
    """The track, if any, that each detection shows again in the same place."""
    costs = cdist(_places(detections), _places(tracks))
    near = costs <= _FAR
    costs[~near] = _APART
    costs[near] = [_mismatch(detections[row], tracks[column]) for row, column in np.argwhere(near)]
    pairs = zip(*linear_sum_assignment(costs), strict=True)
    return {int(row): tracks[column] for row, column in pairs if costs[row, column] < _APART}


def _places(things: Sequence[Detection | Track]) -> Array:
    return np.reshape([each.shape.centre[:2] for each in things], (-1, 2))


def _mismatch(seen: Detection, track: Track) -> float:
    """The distance between two that may be the same object in the same place, else ``_APART``."""
    a, b = seen.shape, track.shape
    distance = math.dist(a.centre[:2], b.centre[:2])
    if a.bottom > b.top + 0.01 or b.bottom > a.top:
        return _APART
    if seen.kind != track.kind:
        named = track.kind == UNKNOWN and _shared(a, b) > _OVERLAP * b.polygon.area
        return distance + _NAMELESS if named else _APART
    if distance > _NAMELESS / 2 and track.kind != UNKNOWN and covers(seen, track):
        return _NAMELESS / 2  # More of it shows, and a nameless piece may be nearer its middle.
    if not track.whole and is_object(track.region) and track.kind != UNKNOWN:
        return distance  # What rode on a tray may have slid to any part of it.
    # Two glimpses may be of an object's two ends.
    gate = TOUCHING if track.whole or seen.whole or track.kind == UNKNOWN else VAGUE
    return distance if a.polygon.dwithin(b.polygon, gate) else _APART


def _shared(a: Prism, b: Prism) -> float:
    return a.polygon.intersection(b.polygon).area


def fills(seen: Detection, track: Track) -> bool:
    """Whether a detection has the very place and shape of a track."""
    a, b = seen.shape, track.shape
    if not track.whole and seen.kind == UNKNOWN:  # Just let go of, it may have tipped or slid.
        level = abs(a.top - b.top) < b.box.size[0] / 2
        return level and _shared(a, b) > 0.45 * max(a.polygon.area, b.polygon.area)
    alike = abs(a.top - b.top) < _SAME_HEIGHT
    return alike and _shared(a, b) > 0.6 * max(a.polygon.area, b.polygon.area)


def made_of(seen: Detection | Track, tracks: Sequence[Track], trays: set[str]) -> list[Track]:
    """The tracks of which something is only a glimpse; none if there is more to it."""
    a = seen.shape

    def slack(track: Track) -> float:
        adrift = track.kind in trays and not track.whole  # Carried by its rim, it may have swung.
        return seen.resolution + (VAGUE / 2 if adrift else TOUCHING / 2)

    def touches(track: Track) -> bool:
        b = track.shape
        solid = b.polygon.exterior.buffer(_WALL, 2) if track.kind in trays else b.polygon
        return b.bottom < a.top and a.bottom < b.top and solid.dwithin(a.polygon, slack(track) / 2)

    under = list(filter(touches, tracks))
    if not under or a.top > max(each.shape.top for each in under) + _SAME_HEIGHT:
        return []
    outline = shapely.union_all([each.shape.polygon.buffer(slack(each), 2) for each in under])
    if outline.intersection(a.polygon).area < _COVERED * a.polygon.area:
        return []
    return under


def engulfs(seen: Detection, track: Track) -> bool:
    """Whether something nameless is a track in its place, together with something else."""
    a, b = seen.shape, track.shape
    larger = a.polygon.area > b.polygon.buffer(_ASIDE).area
    there = a.top > b.top - _SAME_HEIGHT and _shared(a, b) > _ENGULFED * b.polygon.area
    return seen.kind == UNKNOWN and larger and there


def straddles(seen: Detection, track: Track, other: Track) -> bool:
    """Whether something nameless reaches from a track over one as tall that stands beside it."""
    a, b, c = seen.shape, track.shape, other.shape
    if seen.kind != UNKNOWN or abs(a.top - c.top) > _SAME_HEIGHT:
        return False
    beside = _shared(b, c) < _OVERLAP * min(b.polygon.area, c.polygon.area)
    return beside and _shared(a, c) > _STAKE * a.polygon.area


def trails(seen: Detection, track: Track, wake: shapely.Polygon) -> bool:
    """Whether something adjoins a track, on the ground over which that was dragged."""
    a, b = seen.shape.polygon, track.shape.polygon
    if seen.kind not in (track.kind, UNKNOWN) or not a.dwithin(b, TOUCHING):
        return False
    return a.intersection(b).area < b.area / 2 and (a & (wake - b)).area > _STAKE * b.area


def covers(seen: Detection, track: Track) -> bool:
    """Whether a track is all or part of a whole detection of its kind."""
    a, b = seen.shape, track.shape
    alike = seen.whole and seen.kind == track.kind and a.bottom < b.centre[2] < a.top
    return alike and _shared(a, b) > _COVERED * b.polygon.area


def bears(base: Track, shape: Prism) -> bool:
    """Whether a shape stands on a larger object, or in it."""
    b = base.shape
    if base.lost or base.kind == UNKNOWN or base.region == GRIPPER:
        return False
    level = b.bottom + _WALL < shape.bottom < b.top + TOUCHING and shape.top > b.top - _SAME_HEIGHT
    larger = b.polygon.area > shape.polygon.area
    return level and larger and _shared(shape, b) > 0.6 * shape.polygon.area


def takes_place_of(seen: Detection, track: Track, exact: bool) -> bool:
    """Two things cannot fill the same space, though a small one may stand within a large one."""
    a, b = seen.shape, track.shape
    if not b.bottom < a.centre[2] < b.top:
        return False
    if seen.kind == track.kind:
        return _shared(a, b) > _OVERLAP * b.polygon.area
    if exact or not (seen.whole or track.kind == UNKNOWN):
        return False
    return _shared(a, b) > _OVERLAP * max(a.polygon.area, b.polygon.area)


def is_missing(shape: Prism, frame: Observation) -> bool:
    """Whether the camera would surely have seen an object of this shape, which it has not found.

    A segmenter that can overlook things is believed only if the depth shows empty space too.
    """
    if math.dist(shape.centre, frame.view.pose[:3, 3]) > frame.sight:
        return False
    x, y, z = shape.box.size
    inner = geometry.rectangle(shape.box.pose, x / 2, y / 2)
    top = np.column_stack([inner, np.full(4, shape.top)])
    if frame.exact:
        return bool((frame.view.beyond(top) > -0.01).all())
    if len(shape.relief):
        top = shape.relief[shape.relief[:, 2] >= np.median(shape.relief[:, 2])]
    around = top[:, None] + _ASIDE * np.array(
        [(0, 0, 0), (1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0)]
    )
    beyond = np.fmin.reduce(frame.view.beyond(around - (0, 0, z / 4)), axis=1)
    return bool((beyond > _EMPTY).mean() > _COVERED)
