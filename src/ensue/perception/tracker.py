"""Keeps objects' identities over time: in view, out of view and in the gripper."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

import shapely

from ensue.model.regions import supporting
from ensue.model.site import Site
from ensue.perception.association import (
    associate,
    bears,
    covers,
    engulfs,
    fills,
    is_missing,
    made_of,
    straddles,
    takes_place_of,
    trails,
)
from ensue.perception.doubts import Doubts
from ensue.perception.load import Load, gripped, has_toppled, is_in_hand, lump
from ensue.perception.revision import dwarfs, revised, strays
from ensue.state.belief import UNKNOWN, Detection, Observation, Track
from ensue.state.geometry import Array, Pose, Prism
from ensue.state.variables import ELSEWHERE, GRIPPER

_HIDDEN_BASE = 0.09
"""This much of an object's lower part may be out of sight, as behind a container's wall."""


class Tracker:
    def __init__(self, site: Site) -> None:
        self.tracks: dict[str, Track] = {}
        self.site = site
        self.doubts = Doubts()
        self._trays = {name for name, kind in site.domain.kinds.items() if kind.tray}
        self._handled: set[str] = set()
        self._counts: Counter[str] = Counter()
        self._glimpsed: set[str] = set()
        """The objects that have never been seen whole, nor held."""
        self._load: Load | None = None
        self._left = ""
        self._wake: shapely.Polygon | None = None
        """What was last let go of, and the ground that it went over, if it was never lifted."""

    @property
    def _carried(self) -> list[str]:
        return self._load.ids if self._load else []

    @property
    def held(self) -> Track | None:
        return next((track for track in self.tracks.values() if track.region == GRIPPER), None)

    def recall(self, tracks: Iterable[Track], tcp: Pose) -> None:
        """Go on from earlier tracks, given where the TCP was then."""
        self.tracks = {track.id: track for track in tracks}
        for track in self.tracks.values():
            stem, _, number = track.id.rpartition("#")
            self._counts[stem] = max(self._counts[stem], int(number))
        if held := self.held:
            self._take(held, tcp)

    def grasp(self, tcp: Pose, now: float) -> None:
        """The fingers have closed on something: the nearest object, or else one never seen."""
        point = tcp[:3, 3]
        track = gripped(point, self.tracks.values(), self._glimpsed, self._trays)
        track = track or self._create(lump(point), now)
        self.tracks[track.id] = replace(track, region=GRIPPER, lost=False)
        self._take(track, tcp)

    def _take(self, track: Track, tcp: Pose) -> None:
        self._load, self._left = Load(track, self.tracks.values(), tcp), ""
        self._glimpsed -= set(self._carried)
        self._handled |= set(self._carried)

    def carry(self, tcp: Pose) -> None:
        for each in self._load.follow(tcp) if self._load else ():
            self.tracks[each.id] = replace(self.tracks[each.id], shape=each.shape, parts=each.parts)

    def shift(self, moves: dict[str, Pose]) -> None:
        """Regions have been found elsewhere, and what is in them goes along."""
        for track in list(self.tracks.values()):
            move = moves.get(self.site.ground(track.region, self.tracks) or "")
            if move is not None:
                self.tracks[track.id] = track.moved(move)

    def release(self) -> None:
        """The fingers hold nothing any more. What was not resting on something has fallen."""
        held = self.held
        assert held and self._load
        region, shape = self._settle(held.shape, held.id, above=0.015)
        fell = region == ELSEWHERE
        for name in self._carried:
            track = self.tracks[name]
            self.tracks[name] = replace(track, whole=False, lost=fell)
        self.tracks[held.id] = replace(self.tracks[held.id], region=region, shape=shape)
        self._left, self._wake = held.id, self._load.wake(shape)
        self._load = None
        self._reidentify()

    def update(self, observation: Observation, tcp: Array) -> None:
        """Take one frame in, given where the TCP was when it was taken."""
        now = observation.stamp
        self.doubts.begin(observation)
        if not observation.exact:
            observation = self._allow_for_drag(observation)
            self._join(observation.detections)
        resting = [each for each in self.tracks.values() if each.id not in self._carried]
        # Trays go first, so that what stands on them finds them in place.
        detections = sorted(observation.detections, key=lambda each: -each.shape.polygon.area)
        detections, glimpsed = self._recognise(detections, resting, observation)
        matches = associate(detections, resting)
        shown = {each.id for each in matches.values()}
        for track in resting:
            if track.id in shown:
                self.doubts.dismiss(track.id)
            elif any(takes_place_of(seen, track, observation.exact) for seen in detections) or (
                is_missing(track.shape, observation)
            ):
                if track.lost or self.doubts.bears_out(track.id, observation):
                    self._lose(track, now)
            elif track.id in glimpsed:
                self.doubts.dismiss(track.id)
                self.tracks[track.id] = replace(track, last_seen=max(now, track.last_seen))
        for index, seen in enumerate(detections):
            if index not in matches:
                # Something in front of an object can make two of it.
                alike = [each for each in matches.values() if each.kind == seen.kind]
                twice = not observation.exact and made_of(seen, alike, self._trays)
                carried = [self.tracks[name] for name in self._carried]
                left = self.tracks.get(self._left)
                fallen = left and left.id not in shown and has_toppled(seen, left, tcp)
                if twice or fallen or is_in_hand(seen, carried, tcp, self.site):
                    continue
                if self.doubts.bears_out(seen, observation):
                    self._create(seen, now)
            elif seen.kind == matches[index].kind:
                self._refresh(matches[index], seen, now)
            elif self.doubts.bears_out(seen, observation):
                self._measured(matches[index].id, seen, matches[index].first_seen, now)
        self._drop_bits(now)
        self._reidentify()

    def _allow_for_drag(self, frame: Observation) -> Observation:
        """More of a dragged thing may have come out behind it, as a drawer's does.

        While that shows as a piece of its own, the thing has not been seen whole.
        """
        if not self._wake or not (track := self.tracks.get(self._left)):
            return frame
        rest = [each for each in frame.detections if not trails(each, track, self._wake)]
        if track.lost or len(rest) == len(frame.detections):
            return frame
        self.tracks[track.id] = replace(track, whole=False)
        marked = (replace(each, whole=False) if fills(each, track) else each for each in rest)
        return replace(frame, detections=tuple(marked))

    def _join(self, detections: Iterable[Detection]) -> None:
        """The parts of one thing may have been taken for several. The first of them stays."""
        for seen in detections:
            parts = [each for each in self.tracks.values() if not each.lost and covers(seen, each)]
            for part in sorted(parts, key=lambda each: each.first_seen)[1:]:
                if part.id not in self._handled:
                    del self.tracks[part.id]

    def _recognise(
        self, detections: list[Detection], resting: list[Track], frame: Observation
    ) -> tuple[list[Detection], set[str]]:
        """Let what is known of a place outweigh how it looks, as in poor light or after cooking.

        Gives the detections with those kinds, and the tracks of which only bits show.
        """
        if frame.exact:
            return detections, set()
        named = [each for each in resting if each.kind != UNKNOWN and not each.lost]
        kept, glimpsed = [], set()
        outlines = shapely.STRtree([each.shape.polygon for each in named])
        for seen in detections:
            near = [named[at] for at in sorted(outlines.query(seen.shape.polygon))]
            track = next((each for each in near if fills(seen, each)), None)
            if track and track.id not in self._handled | self._glimpsed and engulfs(seen, track):
                track = None  # Its outline would grow by what it touches.
            if track and any(straddles(seen, track, each) for each in near):
                track = None
            if track and (
                seen.kind == UNKNOWN
                or track.id in self._handled
                or not seen.whole
                or 1.3 * track.resolution < seen.resolution
            ):
                seen = replace(seen, kind=track.kind)
            if seen.kind == UNKNOWN:
                bits_of = named
            elif seen.whole or track:
                bits_of = []
            else:
                bits_of = [each for each in named if each.kind == seen.kind and each.whole]
            shown = made_of(seen, bits_of, self._trays)
            if shown and not any(is_missing(each.shape, frame) for each in shown):
                glimpsed |= {each.id for each in shown}
            else:
                kept.append(seen)
        return kept, glimpsed

    def _drop_bits(self, now: float) -> None:
        """What had no name may turn out to have been a part of something named, or larger."""
        seen = [each for each in self.tracks.values() if each.last_seen == now]
        for track in list(self.tracks.values()):
            loose = track.kind == UNKNOWN and track.id not in self._handled
            bodies = (each for each in seen if each.kind != UNKNOWN or dwarfs(each, track))
            if loose and made_of(track, list(bodies), self._trays):
                del self.tracks[track.id]

    def _lose(self, track: Track, now: float) -> None:
        # A glimpse by another camera at this very time was of where it has gone.
        self.tracks[track.id] = replace(
            track, lost=True, last_seen=min(track.last_seen, now - 1e-3)
        )
        # Poor glimpses are no ground for a search, and nor is what could not be known again.
        if track.id in self._glimpsed or (track.kind == UNKNOWN and track.id not in self._handled):
            del self.tracks[track.id]

    def _settle(self, shape: Prism, name: str, above: float) -> tuple[str, Prism]:
        """The region under a shape, and the shape standing on its floor or on an object there."""
        others = [each for each in self.tracks.values() if each.id != name]
        regions = self.site.regions_with(others)
        region = supporting(shape, regions.items(), above)
        bases = (each for each in others if each.kind not in self._trays and bears(each, shape))
        base = max(bases, key=lambda each: each.shape.top, default=None)
        if base and (region is None or base.region == region):
            return base.region, replace(shape, bottom=min(shape.bottom, base.shape.top))
        if region is None:
            return ELSEWHERE, shape
        return region, replace(shape, bottom=regions[region].centre[2])

    def _measured(self, name: str, seen: Detection, first_seen: float, now: float) -> Track:
        region, shape = self._settle(seen.shape, name, _HIDDEN_BASE)
        track = Track(
            name, seen.kind, shape, seen.whole, seen.resolution, region, False, first_seen, now
        )
        self.tracks[name] = track = replace(track, parts=seen.parts)
        if seen.whole:
            self._glimpsed.discard(name)
        return track

    def _create(self, seen: Detection, now: float) -> Track:
        self._counts[seen.kind] += 1
        self._glimpsed.add(name := f"{seen.kind}#{self._counts[seen.kind]}")
        return self._measured(name, seen, now, now)

    def _refresh(self, track: Track, seen: Detection, now: float) -> None:
        """Keep the better of the old measurement and the new, unless the object has moved."""
        if better := revised(seen, track):
            self._measured(track.id, better, track.first_seen, now)
        else:
            whole = track.whole and not strays(seen, track)
            self.tracks[track.id] = replace(track, whole=whole, last_seen=max(now, track.last_seen))

    def _was_glimpse_of(self, old: Track, new: Track) -> bool:
        """A thing that is pushed along shows in pieces round the hand, which look like two."""
        if old.whole or new.lost or old.id in self._handled or new.first_seen <= old.first_seen:
            return False
        outline = old.shape.polygon
        return 2 * outline.intersection(new.shape.polygon).area > outline.area

    def _reidentify(self) -> None:
        """An object of the same kind that first appeared after one went missing is that one."""
        for old in [track for track in self.tracks.values() if track.lost]:
            if old.id not in self.tracks:
                continue
            later = [
                track
                for track in self.tracks.values()
                if track.kind == old.kind
                and (track.first_seen > old.last_seen or self._was_glimpse_of(old, track))
                and track.id not in self._carried
            ]
            if not later:
                continue
            new = min(later, key=lambda t: (t.lost, math.dist(t.shape.centre, old.shape.centre)))
            del self.tracks[new.id]
            self.tracks[old.id] = replace(new, id=old.id, first_seen=old.first_seen)
            if new.id == f"{new.kind}#{self._counts[new.kind]}" and new.first_seen == new.last_seen:
                self._counts[new.kind] -= 1
            for rider in [track for track in self.tracks.values() if track.region == new.id]:
                self.tracks[rider.id] = replace(rider, region=old.id)
