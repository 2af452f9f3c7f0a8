"""The core of the state estimator: fuses observations and the robot's posture into the belief."""

import math
import zlib
from collections import deque
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

import numpy as np

from ensue.model.regions import AJAR, SHUT, Region
from ensue.model.robot import Robot
from ensue.model.site import Site
from ensue.model.taught import TaughtTask
from ensue.motion.collisions import CollisionScene
from ensue.perception.coverage import Coverage
from ensue.perception.marks import Gauge
from ensue.perception.survey import Survey
from ensue.perception.tracker import Tracker
from ensue.state import geometry
from ensue.state.belief import EMPTY_GAP, MOVED, UNKNOWN, Belief, Body, Lid, Observation, Track
from ensue.state.events import Event, Kind
from ensue.state.geometry import Pose
from ensue.state.variables import ELSEWHERE, GRIPPER, NOTHING, Variable

PERIOD = 0.2
"""Seconds between beliefs, when nothing is seen and nothing is grasped or let go."""
_AT_STATION = (0.06, 0.1)
"""The distance and the angle within which the base stands at a station."""
_AT_STOW = 0.05
_STILL = 0.004
"""Radians. Only with the arm this still around a frame's time is it told from the scene."""
_SHARP_ENOUGH = 0.005
"""The largest pixel, in metres, from which a grasp is planned."""
_SECOND_LOOKS = 2
"""At most so many frames in a row are not counted as a look, for leaving something in doubt."""


@dataclass(frozen=True)
class Snapshot:
    """What an estimator needs to go on from another, with the same ids for the same objects."""

    site: str
    belief: Belief
    tcp: Pose
    gripping: bool


class Estimator:
    def __init__(self, robot: Robot, site: Site) -> None:
        kinematics = CollisionScene(robot)
        self._stow_point = kinematics.pose(np.array(robot.arm.stow))[:3, 3]
        self._survey = Survey(robot, site, kinematics)
        self._tracker = Tracker(site)
        self._fingerprint = str(zlib.crc32(repr((site.furniture, site.regions)).encode()))
        self._coverage = {name: Coverage(region) for name, region in site.regions.items()}
        self._looked = dict.fromkeys(robot.cameras, 0.0)
        self._uncounted = dict.fromkeys(robot.cameras, 0)
        self._bodies: deque[Body] = deque(maxlen=100)
        self._gripping = False
        self._hand_changed = -math.inf
        self._slipped = False
        self.tasks: Collection[TaughtTask] = ()
        """Those whose variables it measures too."""

    @property
    def _site(self) -> Site:
        return self._survey.site

    def snapshot(self, belief: Belief) -> Snapshot:
        return Snapshot(self._fingerprint, belief, self._bodies[-1].tcp, self._gripping)

    def recall(self, snapshot: Snapshot, now: float) -> bool:
        """False, and nothing is recalled, if the clock has been set back."""
        belief = snapshot.belief
        if belief.stamp > now:
            return False
        if snapshot.site != self._fingerprint:  # The file has been edited: only objects still hold.
            places = {*self._site.regions, *belief.tracks, GRIPPER, ELSEWHERE}
            belief = Belief(objects=tuple(each for each in belief.objects if each.region in places))
        self._survey.recall(belief)
        self._tracker.site = self._site
        self._tracker.recall(belief.objects, snapshot.tcp)
        self._gripping = snapshot.gripping
        for name, coverage in self._coverage.items():
            coverage.move(self._site.regions[name])
            if (searched := belief.variable(("searched", (name,)))).value:
                coverage.recall(searched.observed)
        return True

    def feel(self, body: Body, squeezing: bool) -> bool:
        """Take the posture in, and whether the fingers press. True if what is held changed."""
        self._bodies.append(body)
        gripping = squeezing and body.gap > EMPTY_GAP
        changed, self._gripping = gripping != self._gripping, gripping
        if not changed:
            return False
        self._hand_changed, self._slipped = (
            body.stamp,
            bool(not gripping and body.gap <= 2 * EMPTY_GAP),
        )
        if gripping and not self._site.handle_at(body.tcp[:3, 3]):
            self._tracker.grasp(body.tcp, body.stamp)
        elif self._tracker.held:
            self._tracker.carry(body.tcp)
            self._tracker.release()
        return True

    def see(self, observation: Observation) -> list[Event]:
        now = observation.stamp
        if not self._bodies or now < self._hand_changed:
            return []
        settled = min(self._looked.values()) > 0
        nearest = sorted(self._bodies, key=lambda each: abs(each.stamp - now))[:2]
        body, still = nearest[0], np.abs(nearest[0].joints - nearest[-1].joints).max() < _STILL
        # What perception took for furniture, or did not, rested on where that was believed to be.
        misled = still and self._register(observation, body) and not observation.exact
        if misled:
            named = tuple(each for each in observation.detections if each.kind != UNKNOWN)
            observation = replace(observation, detections=named)
        self._tracker.carry(self._bodies[-1].tcp)
        before = dict(self._tracker.tracks)
        self._tracker.update(observation, body.tcp[:3, 3])
        self._survey.read_lids(observation)
        if (
            self._gripping
            and not self._tracker.held
            and (handle := self._site.handle_at(body.tcp[:3, 3]))
        ):
            self._survey.lids[handle[0]] = Lid(*handle, now)  # The hand hides it, but feels it.
        if still:
            self._survey.sweep(observation, body, self.belief())
        tracks = self._tracker.tracks.values()
        camera = observation.camera
        doubtful = misled or self._tracker.doubts.wait_for(camera)
        if doubtful and self._uncounted[camera] < _SECOND_LOOKS:
            self._uncounted[camera] += 1
        else:
            self._count(observation)
        news = (_news(before.get(track.id), track, now) for track in tracks)
        return list(filter(None, news)) if settled else []

    def _count(self, look: Observation) -> None:
        seen = [each for each in self._tracker.tracks.values() if each.last_seen == look.stamp]
        for name, coverage in self._coverage.items():
            if self._is_open(name).value:
                coverage.update(look, (each for each in seen if each.region == name))
        self._looked[look.camera], self._uncounted[look.camera] = look.stamp, 0

    def _register(self, observation: Observation, body: Body) -> bool:
        """True if any region is found to be elsewhere."""
        moves = self._survey.register(observation, body, self._tracker.tracks.values())
        self._tracker.site = self._site
        self._tracker.shift(moves)
        for name in moves:
            self._coverage[name].move(self._site.regions[name])
        return bool(moves)

    def belief(self) -> Belief:
        if not self._bodies:
            return Belief()
        body = self._bodies[-1]
        self._tracker.carry(body.tcp)
        objects = tuple(self._tracker.tracks.values())
        looked = min(self._looked.values())
        variables = tuple(self._variables(body))
        survey = self._survey
        lids, clutter = tuple(survey.lids.values()), survey.clutter.middles
        return Belief(body.stamp, looked, objects, lids, variables, survey.shifts, clutter)

    def _variables(self, body: Body) -> Iterator[Variable]:
        tracks, held = self._tracker.tracks, self._tracker.held
        yield Variable("held", (), held.id if held else NOTHING, body.stamp)
        yield Variable("slippage_detected", (), self._slipped, body.stamp)
        for task in self.tasks:
            yield from Gauge(task, self._site, tracks).variables(body)
        tcp = (geometry.invert(body.base) @ body.tcp)[:3, 3]
        yield Variable("stowed", (), math.dist(tcp, self._stow_point) < _AT_STOW, body.stamp)
        for track in tracks.values():
            yield _at(track, body.stamp)
            sharp = track.whole and track.resolution <= _SHARP_ENOUGH and not track.lost
            yield Variable("located", (track.id,), sharp or None, track.last_seen)
        stands_at = {
            name: all(np.less(geometry.separation(body.base, station), _AT_STATION))
            for name, station in self._site.station_poses.items()
        }
        for name, region in self._site.regions_with(tracks.values()).items():
            station = self._site.station_for(name, tracks)
            yield Variable("near", (name,), stands_at.get(station or "", False), body.stamp)
            yield self._is_open(name)
            searched = self._searched(name, region)
            yield Variable("searched", (name,), searched is not None, searched or 0.0)
            inside = [each for each in tracks.values() if each.region == name and not each.lost]
            taken = sum(len(region.covered(each.shape.polygon)) for each in inside)
            yield Variable(
                "room", (name,), float(len(region.slots) - taken), searched or 0.0, "slots"
            )

    def _is_open(self, name: str) -> Variable:
        """True for a region with no lid. A lid between shut and wide open is neither."""
        if name not in self._site.containers:
            return Variable("open", (name,), True, self._bodies[-1].stamp)
        lid = self._survey.lids.get(name)
        if lid is None or SHUT < lid.angle < AJAR:
            return Variable("open", (name,), None, lid.observed if lid else 0.0)
        return Variable("open", (name,), lid.angle >= AJAR, lid.observed)

    def _searched(self, name: str, region: Region) -> float | None:
        if name not in self._coverage:
            return self._tracker.tracks[name].last_seen
        if region.lid_of and (lid := self._survey.lids.get(region.lid_of)) and lid.angle > SHUT:
            return lid.observed
        return self._coverage[name].searched


def _at(track: Track, now: float) -> Variable:
    observed = now if track.region == GRIPPER else track.last_seen
    return Variable("at", (track.id,), None if track.lost else track.region, observed)


def _news(old: Track | None, new: Track, now: float) -> Event | None:
    if old is None:
        kind, message = Kind.DISCOVERY, f"found {new.id} in {new.region}"
    elif new.kind != old.kind:
        kind, message = Kind.DISCOVERY, f"recognised {new.id} in {new.region} as {new.kind}"
    elif new.lost != old.lost:
        kind = Kind.CHANGE
        message = f"{new.id} is {'gone from' if new.lost else 'in sight again in'} {new.region}"
    elif new.region != old.region or (
        old.whole and new.whole and math.dist(old.shape.centre, new.shape.centre) > MOVED
    ):
        kind, message = Kind.CHANGE, f"{new.id} has moved, and is now in {new.region}"
    else:
        return None
    return Event(now, kind, "state_estimator", message, evidence=(_at(new, now),))
