"""What the takes agree on about one act: its variables with their targets, and its motions."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from ensue.learning import paths, references
from ensue.learning.references import Reference, rounded, scatter, within
from ensue.learning.watching import Act
from ensue.model.files import InputError
from ensue.model.taught import Hand, Mark, Verb
from ensue.perception.marks import locate
from ensue.state import geometry
from ensue.state.geometry import Array, Pose

Keys = dict[str, Any]

_LIFTED = 0.045
_WAY = (0.025, 0.08)
"""The distances from a contact at which the ways to it and from it are kept."""
_BENDS = 5
_LEAST_CHANGE = 0.006
_MOST_SCATTER = 0.05
_FINEST = 0.012
"""No tolerance is asked for that perception's own error would use up."""
_ALIKE = math.radians(20)
_SLOWEST = 0.02
_HALF_TURN = Rotation.from_euler("z", math.pi)


@dataclass(frozen=True)
class Step:
    acts: Sequence[Act]
    """The same act in each take."""

    @property
    def kind(self) -> str:
        return self.acts[0].start.kind

    @cached_property
    def verb(self) -> Verb:
        """What is never lifted much above its start and its end stays in contact."""
        if not self.acts[0].is_held:
            return "push"
        rises = [act.path[:, 2].max() - act.path[[0, -1], 2].min() for act in self.acts]
        return "carry" if np.median(rises) > _LIFTED else "drag"

    @cached_property
    def mark(self) -> Mark:
        tracks, meetings = (
            [a.start for a in self.acts],
            np.array([a.meeting[:3, 3] for a in self.acts]),
        )
        is_dragged = self.verb == "drag"
        return references.mark_on(self.acts, tracks, meetings, is_dragged, is_dragged)

    @cached_property
    def _starts(self) -> list[Pose]:
        return [locate(self.mark, act.start.shape, act.site) for act in self.acts]

    @cached_property
    def _finals(self) -> list[Pose]:
        return [locate(self.mark, act.end.shape, act.site) for act in self.acts]

    @cached_property
    def hand(self) -> Hand:
        """The mean of the meetings like the most usual one. Fingers have no left or right."""
        local = [
            geometry.invert(f) @ a.meeting for f, a in zip(self._starts, self.acts, strict=True)
        ]
        places = np.array([pose[:3, 3] for pose in local])
        turns = Rotation.from_matrix([pose[:3, :3] for pose in local])

        def like(model: int) -> tuple[Rotation, Array]:
            flipped = (turns[model].inv() * turns).magnitude() > math.pi / 2
            same = Rotation.concatenate(
                [t * _HALF_TURN if f else t for t, f in zip(turns, flipped, strict=True)]
            )
            apart = np.linalg.norm(places - places[model], axis=1) / _WAY[0]
            return same, np.maximum((turns[model].inv() * same).magnitude() / _ALIKE, apart)

        same, unlike = min(map(like, range(len(local))), key=lambda each: each[1].clip(0, 2).sum())
        turn = same[unlike <= 1].mean().as_euler("xyz", degrees=True)
        return Hand(at=rounded(places[unlike <= 1].mean(axis=0)), turn=rounded(turn, 1))

    @cached_property
    def _tip(self) -> Array:
        """The point of the outline that lies furthest out past the hand."""
        outline = np.array(self.mark.outline)
        reach = outline @ self.hand.at[:2]
        return outline[reach > reach.max() - 0.002 * math.hypot(*self.hand.at[:2])].mean(axis=0)

    @property
    def part(self) -> str:
        """What to call the point by which the object is measured."""
        hand, outline = np.array(self.hand.at[:2]), np.array(self.mark.outline)
        halves = np.ptp(outline, axis=0) / 2
        if self.verb != "drag" or (np.abs(hand) < 0.5 * halves).all():
            return self.kind
        return "corner" if (np.abs(hand) > 0.5 * halves).all() else "handle"

    @cached_property
    def reference(self) -> Reference:
        point = np.zeros(3) if self.part == self.kind else np.append(self._tip, 0.0)
        return references.choose(self.acts, self._finals, point, self.verb == "carry")

    @cached_property
    def target(self) -> Array:
        return self.reference.ends.mean(axis=0)

    @cached_property
    def _errors(self) -> Array:
        """From the target to where each take starts."""
        starts = [geometry.apply(frame, self.reference.point) for frame in self._starts]
        return within(self.reference.frames, starts) - self.target

    @cached_property
    def changing(self) -> NDArray[np.bool_]:
        """The axes along which the takes start clearly further from the target than they end."""
        away = np.sqrt((self._errors**2).mean(axis=0))
        changing = away > np.maximum(2.5 * self.reference.ends.std(axis=0), _LEAST_CHANGE)
        changing = (
            changing | [True, True, False]
            if self.verb == "carry"
            else changing & (away > away.max() / 6)
        )
        sources = ", ".join(act.source for act in self.acts)
        if scatter(self.reference.ends) > _MOST_SCATTER or not changing.any():
            raise InputError(
                f"{sources}: the {self.kind} is brought to no one place, by any object or region "
                f"in sight: at best they are {100 * scatter(self.reference.ends):.0f} cm apart"
            )
        return changing

    @property
    def tolerance(self) -> float:
        """Wide enough for every take's end, and too narrow for any take's start."""
        ends = np.linalg.norm((self.reference.ends - self.target) * self.changing, axis=1)
        starts = np.linalg.norm(self._errors * self.changing, axis=1)
        return float(min(max(1.3 * ends.max(), _FINEST), 0.5 * np.median(starts)))

    @property
    def region(self) -> str | None:
        """The region that the object is brought into, or the kind of tray, if always the same."""
        tracks = [act.after.tracks for act in self.acts]
        ends = {
            each[act.end.region].kind if act.end.region in each else act.end.region
            for act, each in zip(self.acts, tracks, strict=True)
        }
        has_moved = any(act.start.region != act.end.region for act in self.acts)
        known = self.reference.role, *self.acts[0].site.regions
        return ends.pop() if has_moved and len(ends) == 1 and ends <= set(known) else None

    def _way(self, frames: Sequence[Pose], at_end: bool, forwards: bool) -> Array:
        """The usual offsets by which the hand goes from a contact, or backwards came to it."""
        ways = []
        for act, frame in zip(self.acts, frames, strict=True):
            place = act.last if at_end else act.first
            path = act.trace.points[place:] if forwards else act.trace.points[place::-1]
            ways.append(paths.leaving(path, _WAY) @ frame[:3, :3])
        return np.median(ways, axis=0)[:: 1 if forwards else -1]

    def _gap(self, at_end: bool) -> float:
        """Of the fingers, a little way from the contact."""
        gaps = []
        for act in self.acts:
            trace, place = act.trace, act.last if at_end else act.first
            onward = np.s_[place:] if at_end else np.s_[place::-1]
            away = np.linalg.norm(trace.points[onward] - trace.points[place], axis=1)
            gaps.append(trace.gaps[onward][np.argmax(away >= min(_WAY[0], away.max()))])
        return round(max(float(np.median(gaps)), 0.0), 3)

    @cached_property
    def contacts(self) -> list[Array]:
        """The hand's path through each take's drag or push, along the reference's axes."""
        found = []
        for act, frame in zip(self.acts, self.reference.frames, strict=True):
            first = act.first
            if self.verb == "push":
                away = np.linalg.norm(act.trace.points[first::-1] - act.path[0], axis=1)
                first -= int(np.argmax(away >= _WAY[0]))
            found.append(act.trace.points[first : act.last + 1] @ frame[:3, :3])
        return found

    def approach(self) -> Keys:
        way_in = self._way(self._starts, at_end=False, forwards=False)
        return {"hand": self.hand, "gap": self._gap(at_end=False), "way_in": rounded(way_in)}

    def motion(self) -> Keys:
        frames = self.reference.frames
        keys: Keys = {"verb": self.verb, "aim": rounded(self.target), "gap": self._gap(at_end=True)}
        keys["way_out"] = rounded(self._way(frames, at_end=True, forwards=True))
        if self.verb == "carry":
            keys["lift"] = rounded(self._way(self._starts, at_end=False, forwards=True))
            keys["way_in"] = rounded(self._way(frames, at_end=True, forwards=False))
            return keys | {"headings": self._headings()}
        period = float(np.diff(self.acts[0].trace.times[:2])[0])
        speed = np.median([paths.pace(path, period) for path in self.contacts])
        keys["speed"] = round(max(float(speed), _SLOWEST), 3)
        keys["bends"] = rounded(
            np.median([paths.bends_of(p, _BENDS) for p in self.contacts], axis=0)
        )
        hands = [
            (act.path[-1] - act.path[0]) @ f[:3, :3]
            for act, f in zip(self.acts, frames, strict=True)
        ]
        things = (self.reference.ends - self.target - self._errors) * self.changing
        keys["overshoot"] = rounded(np.median(hands - things, axis=0))
        return keys | (self.approach() if self.verb == "push" else {})

    def _headings(self) -> tuple[float, ...]:
        """One, if the takes agree on it, and else each that was shown."""
        pairs = zip(self.reference.frames, self._finals, strict=True)
        turns = np.exp(1j * np.array([geometry.yaw_of(b) - geometry.yaw_of(a) for a, b in pairs]))
        agree = (np.abs(np.angle(turns / turns.mean())) < _ALIKE).all()
        return rounded(np.angle([turns.mean()] if agree else turns[:20], deg=True), 1)
