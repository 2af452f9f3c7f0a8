"""Watches one take, and says what the hand did to which object, and when."""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage

from ensue.learning.take import Take
from ensue.model.files import InputError
from ensue.model.robot import Robot
from ensue.model.site import Site
from ensue.perception.estimator import Estimator
from ensue.perception.perceiver import Perceiver
from ensue.perception.segmenters import Setup, make_segmenter
from ensue.state.belief import EMPTY_GAP, UNKNOWN, Belief, Body, Track
from ensue.state.geometry import Array, Pose

_RATE = 25.0
_FRAME_PERIOD = 0.35
_FINGERS_MOVE = 0.012
"""Metres a second, above which the fingers are opening or closing."""
_LEAST_STROKE = 0.0055
_WOBBLE = 17
"""A load that swings works the fingers to and fro, over half this many samples at most."""
_REACH = 0.025
"""A TCP this near an object's box may be touching it."""
_SLID, _SUNK = 0.015, 0.007
_DEEPEST = 0.001


@dataclass(frozen=True, eq=False)
class Trace:
    """The hand through one take, at an even rate."""

    times: Array
    poses: Array
    gaps: Array

    @classmethod
    def of(cls, bodies: Sequence[Body]) -> "Trace":
        stamps = np.array([body.stamp for body in bodies])
        times = np.arange(stamps[0], stamps[-1], 1 / _RATE)
        poses = np.array([body.tcp for body in bodies])[np.searchsorted(stamps, times)]
        for axis, places in enumerate(np.transpose([body.tcp[:3, 3] for body in bodies])):
            poses[:, axis, 3] = np.interp(times, stamps, places)
        gaps = np.interp(times, stamps, [body.gap for body in bodies])
        return cls(times, poses, ndimage.median_filter(gaps, _WOBBLE))

    @cached_property
    def points(self) -> Array:
        return self.poses[:, :3, 3]


@dataclass(frozen=True, eq=False)
class Act:
    """One spell of the hand on an object. ``first`` and ``last`` are places in the trace."""

    source: str
    trace: Trace
    first: int
    last: int
    is_held: bool
    before: Belief
    after: Belief
    """The first that shows the object afresh, once the hand has left it."""
    thing: str
    site: Site
    """With the furniture where it was found."""

    @property
    def start(self) -> Track:
        return self.before.tracks[self.thing]

    @property
    def end(self) -> Track:
        return self.after.tracks[self.thing]

    @property
    def meeting(self) -> Pose:
        return self.trace.poses[self.first]

    @property
    def path(self) -> Array:
        return self.trace.points[self.first : self.last + 1]

    @property
    def boundaries(self) -> list[float]:
        """When each of its stages ends: a grasp and what follows it, or a push."""
        return self.trace.times[[self.first, self.last] if self.is_held else [self.last]].tolist()

    def __str__(self) -> str:
        return f"{'moves' if self.is_held else 'pushes'} the {self.start.kind.replace('_', ' ')}"


def watch(take: Take, robot: Robot, site: Site, segmenter: str) -> list[Act]:
    """Raises ``InputError`` if the take shows nothing to learn from."""
    if len(take.bodies) < 2 or take.bodies[-1].stamp - take.bodies[0].stamp < 1:
        raise InputError(f"{take.source}: it is shorter than a second")
    trace = Trace.of(take.bodies)
    beliefs, grips = _replay(take, trace, robot, site, segmenter)
    scenes = _Scenes(take.source, trace, beliefs, site, [first for first, _ in grips])
    acts = [scenes.hold(first, last) for first, last in grips]
    acts += scenes.pushes(grips)
    if not acts:
        seen = sorted({track.kind for belief in beliefs for track in belief.objects} - {UNKNOWN})
        raise InputError(
            f"{take.source}: the hand visibly moves nothing that is recognised "
            f"(in sight: {', '.join(seen) or 'nothing'})"
        )
    return sorted(acts, key=lambda act: act.first)


def _spells(flags: ArrayLike) -> list[tuple[int, int]]:
    """The first and the last place of each run of true values."""
    return [(run.start, run.stop - 1) for (run,) in ndimage.find_objects(ndimage.label(flags)[0])]


def _stalls(trace: Trace) -> Iterator[tuple[int, int]]:
    """From when closing fingers stop short of each other, until they open or lose their hold."""
    gaps, speeds = trace.gaps, np.gradient(trace.gaps) * _RATE
    strokes = sorted(_spells(speeds < -_FINGERS_MOVE) + _spells(speeds > _FINGERS_MOVE))
    strokes = [(a, b) for a, b in strokes if abs(gaps[b] - gaps[a]) > _LEAST_STROKE]
    ending = len(gaps) - 1, len(gaps) - 1
    for (a, b), (c, d) in zip(strokes, [*strokes[1:], ending], strict=False):
        ends = gaps[d] >= gaps[c] - _LEAST_STROKE or gaps[d] < EMPTY_GAP
        if gaps[a] > gaps[b] > 1.5 * EMPTY_GAP and ends and c > b:
            yield b, c


def _replay(
    take: Take, trace: Trace, robot: Robot, site: Site, segmenter: str
) -> tuple[list[Belief], list[tuple[int, int]]]:
    """What the robot would have believed after each frame, and the stalls that were grips."""
    perceiver = Perceiver(make_segmenter(segmenter, Setup(site.domain, site, robot)))
    estimator, beliefs = Estimator(robot, site), [Belief()]
    stalls, grips = list(_stalls(trace)), list[tuple[int, int]]()
    bodies, felt, seen = take.bodies, 0, dict[str, float]()

    def is_gripping(time: float) -> bool:
        while stalls and trace.times[stalls[0][0]] <= time:
            first, last = stalls.pop(0)
            if _nearest(beliefs[-1], trace.points[first]):
                grips.append((first, last))
        return bool(grips) and time <= trace.times[grips[-1][1]]

    for frame in take.frames():
        while felt < len(bodies) and bodies[max(felt - 1, 0)].stamp <= frame.stamp + 1 / _RATE:
            estimator.feel(bodies[felt], is_gripping(bodies[felt].stamp))
            felt += 1
        is_due = frame.stamp >= seen.get(frame.camera, -math.inf) + _FRAME_PERIOD
        if is_due and not is_gripping(frame.stamp):
            seen[frame.camera] = frame.stamp
            estimator.see(perceiver.observe(replace(frame, belief=beliefs[-1])))
            beliefs.append(replace(estimator.belief(), stamp=frame.stamp))
    is_gripping(math.inf)
    return beliefs[1:], grips


def _nearest(belief: Belief, point: Array) -> Track | None:
    """What the hand is at. Of one thing on or in another, that is the smaller."""
    for reach in (_REACH / 5, _REACH):
        near = [t for t in belief.objects if not t.lost and t.shape.box.is_within(point, reach)]
        if near:
            return min(near, key=lambda t: (t.kind == UNKNOWN, t.shape.polygon.area))
    return None


@dataclass(frozen=True)
class _Scenes:
    """The beliefs of one take, looked up by the place in its trace."""

    source: str
    trace: Trace
    beliefs: list[Belief]
    site: Site
    grasps: list[int]

    def _index(self, place: int) -> int:
        return bisect_left(self.beliefs, self.trace.times[place], key=lambda each: each.stamp)

    def _at(self, place: int) -> Belief:
        return self.beliefs[index - 1] if (index := self._index(place)) else Belief()

    def _before(self, place: int, thing: str) -> Belief:
        """The latest in which the hand did not yet hide any of an object."""
        earlier = [each for each in self.beliefs[: self._index(place)] if thing in each.tracks]
        return next((each for each in earlier[::-1] if each.tracks[thing].whole), earlier[-1])

    def _after(self, place: int, thing: str) -> Belief | None:
        """The last that shows an object whole after a time, before anything else is grasped."""
        until = next((self._index(each) for each in self.grasps if each > place), None)
        later = self.beliefs[self._index(place) :]
        shown = [
            (index, belief)
            for index, belief in enumerate(later, self._index(place))
            if (track := belief.tracks.get(thing))
            and track.whole
            and not track.lost
            and track.last_seen > self.trace.times[place]
        ]
        in_time = [belief for index, belief in shown if until is None or index < until]
        return in_time[-1] if in_time else shown[0][1] if shown else None

    def _act(
        self, first: int, last: int, is_held: bool, before: Belief, after: Belief, thing: str
    ) -> Act:
        site = self.site.shifted(before.shifts)
        return Act(self.source, self.trace, first, last, is_held, before, after, thing, site)

    def hold(self, first: int, last: int) -> Act:
        track = _nearest(self._at(first), self.trace.points[first])
        assert track
        when = f"{self.trace.times[first] - self.trace.times[0]:.0f} s in"
        if track.kind == UNKNOWN:
            raise InputError(
                f"{self.source}: what is grasped {when} is of no kind that is enrolled"
            )
        if not (after := self._after(last, track.id)):
            raise InputError(
                f"{self.source}: the {track.kind} that is grasped {when} is not seen whole again; "
                "let go of it, and draw the hand away before the take ends"
            )
        return self._act(first, last, True, self._before(first, track.id), after, track.id)

    def pushes(self, grips: list[tuple[int, int]]) -> Iterator[Act]:
        """Each visit of an empty hand after which the object is somewhere else."""
        points, busy = self.trace.points, 0
        for place, point in enumerate(points):
            track = _nearest(self._at(place), point) if place >= busy else None
            if not track or track.kind == UNKNOWN:
                continue
            busy = place + 1
            while busy < len(points) - 1 and self._is_by(track, busy):
                busy += 1
            is_grip = any(first <= busy and place <= last + _RATE for first, last in grips)
            if is_grip or busy >= len(points) or not (after := self._after(busy, track.id)):
                continue
            before = self._before(place, track.id)
            old, new = before.tracks[track.id].shape, after.tracks[track.id].shape
            slid, sunk = new.centre[:2] - old.centre[:2], new.top - old.top
            way = np.array([*slid * (math.hypot(*slid) > _SLID), sunk * (abs(sunk) > _SUNK)])
            if length := math.hypot(*way):
                depth = points[place:busy] @ way / length
                deepest = np.flatnonzero(depth > depth.max() - _DEEPEST)
                last = int(np.median(deepest))
                short = np.flatnonzero(depth[:last] <= depth.max() - length)
                first = short[-1] if len(short) else 0
                yield self._act(place + first, place + last, False, before, after, track.id)

    def _is_by(self, track: Track, place: int) -> bool:
        """Whether the hand is at an object: where it was, where it is, or on the way between."""
        after = self._after(place, track.id)
        ends = track.shape.box, (after.tracks[track.id] if after else track).shape.box
        point, way = self.trace.points[place], ends[1].pose[:3, 3] - ends[0].pose[:3, 3]
        return any(ends[0].is_within(point - share * way, _REACH) for share in np.linspace(0, 1, 9))
