"""Finds what stays the same across takes: a frame on each object, and what it is brought to."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from ensue.learning.watching import Act
from ensue.model.taught import Mark
from ensue.perception.marks import ahead, locate
from ensue.state import geometry
from ensue.state.belief import UNKNOWN, Track
from ensue.state.geometry import Array, Pose

_NEARER = 0.03
"""Of references that explain the takes equally well, the nearer wins, by this much a metre."""
_PRIOR = 0.07
"""The pull of an object's middle on the point of it that ends in the same place each time."""
_SAME_HEADING = math.cos(math.radians(8))
_ODD, _TIMES = 0.025, 4.0
"""A take is odd if it ends this far from the others, and so many times further than they do."""


def within(frames: Sequence[Pose], points: Sequence[Array] | Array) -> Array:
    """Each take's point in its own take's frame."""
    pairs = zip(frames, points, strict=True)
    return np.array([geometry.apply(geometry.invert(frame), point) for frame, point in pairs])


def scatter(points: Array) -> float:
    return float(np.sqrt(points.var(axis=0).sum()))


def trimmed(points: Array) -> tuple[float, int | None]:
    """The scatter of some points, and the one that is odd and has been left out of it, if any."""
    scatters = [scatter(np.delete(points, n, axis=0)) for n in range(len(points))]
    worst = int(np.argmin(scatters))
    apart = math.dist(points[worst], np.delete(points, worst, axis=0).mean(axis=0))
    is_odd = len(points) > 3 and apart > max(_ODD, _TIMES * scatters[worst])
    return (scatters[worst], worst) if is_odd else (scatter(points), None)


def mark_on(
    acts: Sequence[Act],
    tracks: Sequence[Track],
    points: Array,
    focused: bool = False,
    flat: bool = False,
) -> Mark:
    """The mark in whose frame each take's point lies most nearly in the same place.

    ``focused`` makes the part at that point count most, and ``flat`` takes heights from the floor.
    """
    areas = [track.shape.polygon.area for track in tracks]
    usual = min(
        range(len(tracks)), key=lambda n: (not tracks[n].whole, abs(areas[n] - np.median(areas)))
    )
    shape, forward = tracks[usual].shape, ahead(acts[usual].site, tracks[usual].shape)
    heading = math.remainder(geometry.yaw_of(shape.box.pose) - forward, math.pi / 2)
    x, y = shape.box.pose[:2, 3]
    into = geometry.invert(geometry.pose(x, y, yaw=forward + heading))
    outline = shapely.get_coordinates(shape.polygon.simplify(5e-4))[:-1]
    mark = Mark(
        kind=tracks[usual].kind,
        focus=rounded(geometry.apply(into, points[usual][:2]) * focused),
        level="floor" if flat else "top",
        outline=rounded(geometry.apply(into, outline)),
    )

    def facing(degrees: float) -> Mark:
        return mark.model_copy(update={"heading": round(degrees, 1)})

    def frames(mark: Mark) -> list[Pose]:
        return [locate(mark, t.shape, act.site) for act, t in zip(acts, tracks, strict=True)]

    priors = (facing(math.degrees(heading) + turn) for turn in (0, -25, 25, -50, 50))
    best = min(priors, key=lambda each: round(scatter(within(frames(each), points)), 2))
    turns = [geometry.yaw_of(frame) - forward for frame in frames(best)]
    return facing(math.degrees(np.angle(np.exp(1j * np.array(turns)).mean())))


def rounded(values: Array, digits: int = 4) -> tuple:  # type: ignore[type-arg]
    return tuple((np.round(values, digits) + 0.0).tolist())


@dataclass(frozen=True)
class Reference:
    """Something that an object may have been brought to, and where in its frame that was."""

    role: str
    mark: Mark | None
    """None for a region."""
    frames: list[Pose]
    point: Array
    """Of the object, in its own frame."""
    ends: Array

    @cached_property
    def _trimmed(self) -> tuple[float, int | None]:
        return trimmed(self.ends)

    @property
    def odd(self) -> int | None:
        return self._trimmed[1]

    @property
    def cost(self) -> float:
        """Leaving a take out has to pay for itself."""
        distance = float(np.linalg.norm(self.ends[:, :2], axis=1).mean())
        return self._trimmed[0] + _NEARER * distance + _ODD / 4 * (self.odd is not None)


def choose(acts: Sequence[Act], finals: Sequence[Pose], point: Array, is_rigid: bool) -> Reference:
    """The object or the region against which an object ends most nearly the same in each take.

    Of a rigid object that ends at various headings, the point that does so is found too.
    """
    ends = np.array([geometry.apply(final, point) for final in finals])
    regions = (
        (name, None, [act.site.regions[name].frame for act in acts])
        for name in acts[0].site.regions
    )
    options = []
    for role, mark, frames in itertools.chain(_objects(acts, ends), regions):
        local = [geometry.invert(f) @ final for f, final in zip(frames, finals, strict=True)]
        odd = trimmed(within(frames, ends))[1]
        sound = [pose for n, pose in enumerate(local) if n != odd]
        own = _steadiest(sound, point) if is_rigid else point
        options.append(
            Reference(role, mark, frames, own, np.array([geometry.apply(p, own) for p in local]))
        )
    return min(options, key=lambda each: each.cost)


def _objects(acts: Sequence[Act], ends: Array) -> list[tuple[str, Mark | None, list[Pose]]]:
    """Each other kind that is in every take; of several of a kind, the nearest."""
    seen = [[t for t in act.before.objects if not t.lost] for act in acts]
    kinds = set.intersection(*({track.kind for track in tracks} for tracks in seen))
    found: list[tuple[str, Mark | None, list[Pose]]] = []
    for kind in sorted(kinds - {UNKNOWN, acts[0].start.kind}):
        tracks = [
            min((t for t in tracks if t.kind == kind), key=lambda t: math.dist(t.shape.centre, end))
            for tracks, end in zip(seen, ends, strict=True)
        ]
        # A region's floor is known better than any top that is measured.
        on_floor = all(
            t.region in act.site.regions and t.shape.bottom == act.site.regions[t.region].centre[2]
            for act, t in zip(acts, tracks, strict=True)
        )
        mark = mark_on(acts, tracks, ends, flat=on_floor)
        frames = [locate(mark, t.shape, act.site) for act, t in zip(acts, tracks, strict=True)]
        found.append((kind, mark, frames))
    return found


def _steadiest(poses: Sequence[Pose], prior: Array) -> Array:
    """The point of a frame, near a given one, that moves least between some poses of it."""
    turns = np.array([pose[:2, :2] for pose in poses])
    places = np.array([geometry.apply(pose, prior[:2]) for pose in poses])
    if np.linalg.norm(turns[:, 0].mean(axis=0)) > _SAME_HEADING:
        return prior
    spread = np.vstack([*(turns - turns.mean(axis=0)), _PRIOR * np.eye(2)])
    wanted = np.concatenate([*(places.mean(axis=0) - places), np.zeros(2)])
    return prior + np.append(np.linalg.lstsq(spread, wanted, rcond=None)[0], 0.0)
