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
def _fit(mark: Mark, shape: Prism, heading: float) -> Pose:
    losses, origins = _fits(mark, shape.outline)
    before, after = np.roll(losses, 1), np.roll(losses, -1)
    away = np.abs((_ANGLES - heading + math.pi) % math.tau - math.pi)
    if np.ptp(losses) < 2 * _AS_GOOD:  # It is round.
        best, yaw = int(away.argmin()), heading
    else:
        lowest = np.min([np.roll(losses, step) for step in range(-10, 11)], axis=0)
        good = (losses <= lowest) & (losses < 1.3 * losses.min() + _AS_GOOD)
        best = int(np.where(good, away, np.inf).argmin())
        bend = max(before[best] - 2 * losses[best] + after[best], 1e-9)
        yaw = _ANGLES[best] + _ANGLES[1] * (before[best] - after[best]) / (2 * bend)
    x, y = geometry.apply(geometry.pose(yaw=_ANGLES[best]), origins[best])
    return geometry.pose(x, y, shape.top if mark.level == "top" else shape.bottom, yaw)


def ahead(site: Site, shape: Prism) -> float:
    """The heading of the region nearest to a shape, which points away from the robot."""
    centre = shapely.Point(shape.centre[:2])
    nearest = min(site.regions.values(), key=lambda region: region.area.distance(centre))
    return math.radians(nearest.yaw)


def locate(mark: Mark, shape: Prism, site: Site) -> Pose:
    """The mark's frame in the map frame. It is level."""
    return _fit(mark, shape, ahead(site, shape) + math.radians(mark.heading))


class Gauge:
    """Reads one task's frames and variables off the tracks."""

    def __init__(self, task: TaughtTask, site: Site, tracks: Mapping[str, Track]) -> None:
        self._task, self._site, self._tracks = task, site, tracks

    def frame(self, name: str, thing: str) -> Pose:
        """A mark's frame on an object, or a region's own."""
        if name not in self._task.marks:
            return self._site.regions[name].frame
        return locate(self._task.marks[name], self._tracks[thing].shape, self._site)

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
                # What was only let go of has not been seen where it is.
                is_held = track.region == GRIPPER
                is_lost = any(self._tracks[each].lost for each in args if each in self._tracks)
                known = (is_held or track.whole) and not is_lost
                value = round(100 * math.hypot(*self.error(variable, args)), 1) if known else None
                yield Variable(name, args, value, body.stamp if is_held else track.last_seen, "cm")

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
        part = geometry.apply(_fit(mark, track.shape, heading), grip.held_at)
        return math.dist(part, body.tcp[:3, 3]) <= grip.within


def mask(offset: Offset) -> Array:
    return np.array([axis in offset.axes for axis in "xyz"], float)
