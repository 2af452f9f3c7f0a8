"""Finds a demonstrated frame on an object again, and measures a taught task's variables by it.

An outline is compared by its support function: how far it reaches in each direction. A turn then
is a shift of that function, and the best translation for each turn is a linear fit.
"""

import itertools
import math
from collections.abc import Iterator, Mapping
from functools import lru_cache

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter1d, minimum_filter1d

from ensue.model.site import Site
from ensue.model.taught import Grip, Mark, Offset, TaughtTask
from ensue.state import geometry
from ensue.state.belief import Body, Track
from ensue.state.geometry import Array, Pose, Prism
from ensue.state.variables import GRIPPER, Variable

_STEPS = 180
_ANGLES = np.arange(_STEPS) * math.tau / _STEPS
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_TURNED = (np.arange(_STEPS)[:, None] + np.arange(_STEPS)) % _STEPS
_NOISE = 0.003
"""An outline that strays much further than this has bent or is hidden there."""
_FOCUS = 3.0
_AS_GOOD = 0.2
"""Fits whose losses differ by less than this cannot be told apart."""
_IN_DOUBT = math.radians(65)


def support(outline: Array) -> Array:
    return (_DIRECTIONS @ np.transpose(outline)).max(axis=1)


def _fits(mark: Mark, outline: Array) -> tuple[Array, Array]:
    """For each turn of the mark: its loss, and where its origin lies along its own axes."""
    own = support(np.array(mark.outline))
    outward = _DIRECTIONS @ mark.focus
    weights = np.exp(_FOCUS * outward / max(own[outward.argmax()], outward.max(), _NOISE))
    weights /= weights.sum()
    gaps = support(outline)[_TURNED] - own
    trust = np.broadcast_to(weights, gaps.shape)
    squares = (_DIRECTIONS[:, :, None] * _DIRECTIONS[:, None]).reshape(_STEPS, 4)
    for scale in _NOISE * np.array([8, 4, 2, 1, 1, 1]):
        normal, pull = (trust @ squares).reshape(-1, 2, 2), (trust * gaps) @ _DIRECTIONS
        origins = np.linalg.solve(normal, pull[..., None])[..., 0]
        errors = 1 + ((gaps - origins @ _DIRECTIONS.T) / scale) ** 2
        trust = weights / errors
    return np.log(errors) @ weights, origins


@lru_cache(maxsize=64)
def _symmetries(mark: Mark) -> NDArray[np.bool_]:
    """The turns that leave the demonstrated outline much as it is, give or take 20 degrees."""
    return maximum_filter1d(_fits(mark, np.array(mark.outline))[0] < 2 * _AS_GOOD, 21, mode="wrap")


@lru_cache(maxsize=64)
def _frames(mark: Mark, shape: Prism, heading: float) -> list[Pose]:
    """Of the best fits, that nearest to a heading, and then any other that is about as near."""
    losses, origins = _fits(mark, shape.outline)
    away = np.abs((_ANGLES - heading + math.pi) % math.tau - math.pi)

    def frame(step: int, yaw: float) -> Pose:
        x, y = geometry.apply(geometry.pose(yaw=_ANGLES[step]), origins[step])
        return geometry.pose(x, y, shape.top if mark.level == "top" else shape.bottom, yaw)

    def refined(step: int) -> Pose:
        before, here, after = losses.take([step - 1, step, step + 1], mode="wrap")
        between = (before - after) / (2 * max(before - 2 * here + after, 1e-9))
        return frame(step, _ANGLES[step] + _ANGLES[1] * between)

    if np.ptp(losses) < 2 * _AS_GOOD:  # It is round.
        return [frame(int(away.argmin()), heading)]
    lowest = minimum_filter1d(losses, 21, mode="wrap")
    # A corner that has been crumpled fits worse than the others, and is no less the one meant.
    alike = (losses < 1.3 * losses.min() + _AS_GOOD) | np.roll(_symmetries(mark), losses.argmin())
    first, *others = sorted(
        np.flatnonzero(alike & (losses <= lowest)).tolist(), key=away.__getitem__
    )
    return [refined(step) for step in (first, *(n for n in others if away[n] < _IN_DOUBT))]


def ahead(site: Site, shape: Prism) -> float:
    """The heading of the region nearest to a shape, which points away from the robot."""
    centre = shapely.Point(shape.centre[:2])
    nearest = min(site.regions.values(), key=lambda region: region.area.distance(centre))
    return math.radians(nearest.yaw)


def locate(mark: Mark, shape: Prism, site: Site) -> Pose:
    """The mark's frame in the map frame. It is level."""
    return _candidates(mark, shape, site)[0]


def _candidates(mark: Mark, shape: Prism, site: Site) -> list[Pose]:
    return _frames(mark, shape, ahead(site, shape) + math.radians(mark.heading))


class Gauge:
    """Reads one task's frames and variables off the tracks."""

    def __init__(self, task: TaughtTask, site: Site, tracks: Mapping[str, Track]) -> None:
        self._task, self._site, self._tracks = task, site, tracks

    def frame(self, name: str, thing: str) -> Pose:
        """A mark's frame on an object, or a region's own.

        Of two corners that could be the one that was shown, it is that nearer to its target.
        """
        if name not in self._task.marks:
            return self._reference(name, thing)
        frames = _candidates(self._task.marks[name], self._tracks[thing].shape, self._site)
        aims = [
            (offset.point, geometry.apply(self._reference(offset.frame, other), offset.target))
            for key, offset in self._task.variables.items()
            if frames[1:] and isinstance(offset, Offset) and offset.of == name
            for other in self._cast(self._task.roles_of(key)[1])
        ]

        def miss(frame: Pose) -> float:
            gaps = (math.dist(geometry.apply(frame, point), aim) for point, aim in aims)
            return round(min(gaps, default=0.0), 1)

        return min(frames, key=miss)

    def _reference(self, name: str, thing: str) -> Pose:
        if mark := self._task.marks.get(name):
            return locate(mark, self._tracks[thing].shape, self._site)
        return self._site.regions[name].frame

    def position(self, offset: Offset, args: tuple[str, ...]) -> Array:
        """Where the variable's point is, in the variable's frame."""
        point = geometry.apply(self.frame(offset.of, args[0]), offset.point)
        return geometry.apply(geometry.invert(self.frame(offset.frame, args[1])), point)

    def error(self, offset: Offset, args: tuple[str, ...]) -> Array:
        """From the target to the point, along the axes that count."""
        return (self.position(offset, args) - offset.target) * mask(offset)

    def variables(self, body: Body) -> Iterator[Variable]:
        for name, variable in self._task.variables.items():
            for args in itertools.product(*map(self._cast, self._task.roles_of(name))):
                track = self._tracks[args[0]]
                if isinstance(variable, Grip):
                    yield Variable(name, args, self._is_held(variable, track, body), body.stamp)
                    continue
                is_lost = any(self._tracks[each].lost for each in args if each in self._tracks)
                value = None if is_lost else round(100 * math.hypot(*self.error(variable, args)), 1)
                # Of what was only let go of, or glimpsed, this is an estimate and verifies nothing.
                seen = body.stamp if track.region == GRIPPER else track.last_seen * track.whole
                yield Variable(name, args, value, seen, "cm")

    def _cast(self, role: str) -> list[str]:
        tracks = [name for name, track in self._tracks.items() if track.kind == role]
        return [role] if role in self._site.regions else tracks

    def _is_held(self, grip: Grip, track: Track, body: Body) -> bool:
        """Any fit that the outline allows will do, since the hand may have turned the object."""
        if track.region != GRIPPER:
            return False
        mark = self._task.marks[grip.of]
        towards = body.tcp[:2, 3] - track.shape.centre[:2]
        heading = math.atan2(towards[1], towards[0]) - math.atan2(grip.held_at[1], grip.held_at[0])
        part = geometry.apply(_frames(mark, track.shape, heading)[0], grip.held_at)
        return math.dist(part, body.tcp[:3, 3]) <= grip.within


def mask(offset: Offset) -> Array:
    return np.array([axis in offset.axes for axis in "xyz"], float)
