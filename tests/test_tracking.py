"""Tracks from frames that may each be wrong: one camera's, and two cameras'."""

from dataclasses import replace

import numpy as np
import pytest

from ensue.perception.estimator import Estimator
from ensue.state import geometry
from ensue.state.belief import UNKNOWN, Body, Detection, Observation
from ensue.state.events import Kind
from ensue.state.geometry import Prism, View

TABLE, EYE = 0.72, 1.32
ABOVE = geometry.pose(0.65, -0.26, EYE) @ np.diag([1.0, -1, -1, 1])
LENS = (200.0, 200.0, 159.5, 119.5)


def thing(kind, y, side=0.06, whole=True):
    outline = geometry.rectangle(geometry.pose(0.65, y), side, side)
    return Detection(kind, Prism(outline, TABLE, TABLE + 0.05), whole, 0.003)


MUG, TWIN = thing("mug", -0.2), thing("mug", -0.3)


class Watcher:
    """An estimator over the kitchen's table, which has seen two mugs."""

    def __init__(self, robot, site):
        self.estimator, self.now, self._stow = Estimator(robot, site), 0.0, np.array(robot.arm.stow)
        for camera in ("head", "wrist", "head"):
            self.see(MUG, TWIN, camera=camera)

    def feel(self, y=5.0, z=TABLE + 0.03, squeezing=False):
        self.now += 0.1
        body = Body(self.now, geometry.pose(-9), geometry.pose(0.65, y, z), self._stow, 0.05)
        self.estimator.feel(body, squeezing)

    def see(self, *detections, there=None, depth=None, camera="head", hand=5.0):
        """``there`` are the things that the depth shows, by default those that are detected."""
        self.feel(hand)
        flat = View(ABOVE, LENS, np.full((240, 320), EYE - TABLE - 0.05, np.float32)).grid()
        shown = np.full((240, 320), EYE - TABLE, np.float32)
        for each in detections if there is None else there:
            low, high = each.shape.outline.min(axis=0), each.shape.outline.max(axis=0)
            shown[((flat[..., :2] > low) & (flat[..., :2] < high)).all(axis=2)] -= 0.05
        view = View(ABOVE, LENS, shown if depth is None else np.full_like(shown, depth))
        frame = Observation(self.now, camera, view, detections, exact=False)
        return [event.kind for event in self.estimator.see(frame)]

    @property
    def belief(self):
        return self.estimator.belief()

    @property
    def places(self):
        return {t.id: round(t.shape.centre[1], 2) for t in self.belief.objects if not t.lost}


@pytest.fixture
def watcher(robot, kitchen):
    watcher = Watcher(robot, kitchen)
    assert watcher.places == {"mug#1": -0.2, "mug#2": -0.3}
    return watcher


def test_one_bad_frame_neither_finds_nor_loses_anything_and_is_no_look(watcher):
    assert watcher.see(TWIN, thing("spam", -0.45)) == []
    bad = watcher.now
    watcher.see(MUG, TWIN, camera="wrist")
    assert watcher.belief.looked < bad
    assert [watcher.see(MUG, TWIN) for _ in range(3)] == [[], [], []]
    assert watcher.places == {"mug#1": -0.2, "mug#2": -0.3}
    assert watcher.belief.looked > bad


@pytest.mark.parametrize("second", ["head", "wrist"])
def test_a_second_frame_of_either_camera_settles_it(watcher, second):
    now_there = TWIN, thing("spam", -0.45)
    watcher.see(*now_there)
    assert sorted(watcher.see(*now_there, camera=second)) == [Kind.CHANGE, Kind.DISCOVERY]
    assert watcher.places == {"mug#2": -0.3, "spam#1": -0.45}


@pytest.mark.parametrize("depth", [np.nan, 0.05, None], ids=["blind", "hidden", "overlooked"])
def test_what_is_not_seen_to_be_gone_stays_and_is_not_verified(watcher, depth):
    before = watcher.now
    assert [watcher.see(there=[MUG, TWIN], depth=depth) for _ in range(3)] == [[], [], []]
    at = watcher.belief.variable(("at", ("mug#1",)))
    assert (at.value, at.observed) == ("table", before)


def test_a_look_alike_that_is_carried_past_its_twin_keeps_its_id(watcher):
    watcher.feel(-0.2, squeezing=True)
    watcher.feel(-0.38, squeezing=True)
    watcher.feel(-0.38)
    for _ in range(2):
        watcher.see(TWIN, thing("mug", -0.39))
    assert watcher.places == {"mug#1": -0.39, "mug#2": -0.3}


def test_meat_that_looks_cooked_after_it_was_handled_is_the_same_piece(watcher):
    raw = thing("raw_meat", -0.45)
    for _ in range(2):
        watcher.see(MUG, TWIN, raw)
    watcher.feel(-0.45, squeezing=True)
    watcher.feel(-0.45)
    assert [watcher.see(MUG, TWIN, replace(raw, kind="cooked_meat")) for _ in range(3)] == [[]] * 3
    assert watcher.belief.tracks["raw_meat#1"].last_seen == watcher.now


def test_something_unknown_keeps_its_track_when_it_is_recognised(watcher):
    for kind in (UNKNOWN, UNKNOWN, "spam"):
        watcher.see(MUG, TWIN, thing(kind, -0.45))
    before = watcher.belief.tracks["unknown#1"]
    assert watcher.see(MUG, TWIN, thing("spam", -0.45)) == [Kind.DISCOVERY]
    after = watcher.belief.tracks["unknown#1"]
    assert (before.kind, after.kind, after.first_seen) == (UNKNOWN, "spam", before.first_seen)


def test_a_nameless_glimpse_of_a_known_object_is_no_discovery(watcher):
    bit, dim = thing(UNKNOWN, -0.19, 0.025, whole=False), replace(TWIN, kind=UNKNOWN)
    assert [watcher.see(bit, dim, there=[MUG, TWIN]) for _ in range(3)] == [[], [], []]
    assert {track.last_seen for track in watcher.belief.objects} == {watcher.now}


def test_a_nameless_glimpse_beside_the_grasped_object_is_not_taken_for_it(watcher):
    for _ in range(2):
        watcher.see(MUG, TWIN, thing(UNKNOWN, -0.15, 0.02, whole=False))
    assert "unknown#1" in watcher.places
    watcher.feel(-0.172, squeezing=True)
    assert watcher.belief.held.id == "mug#1"


def slab(kind, near, far, whole=True, height=0.05):
    """Between two places along the table's y axis."""
    outline = geometry.rectangle(geometry.pose(0.65, (near + far) / 2), 0.1, far - near)
    return Detection(kind, Prism(outline, TABLE, TABLE + height), whole, 0.003)


FRONT, HOST = slab("spam", -0.04, 0.0), slab("sugar", 0.0, 0.14)
DRAWN_FRONT, DRAWN = slab("spam", -0.16, -0.12), slab("spam", -0.16, 0.0)


def draw_out(watcher, rise=0.0):
    """Move the front of something 12 cm away from what it is in."""
    for _ in range(2):
        watcher.see(FRONT, HOST, there=[MUG, TWIN, FRONT, HOST])
    watcher.feel(-0.02, squeezing=True)
    watcher.feel(-0.08, TABLE + 0.03 + rise, squeezing=True)
    assert watcher.belief.held.id == "spam#1"
    watcher.feel(-0.14, squeezing=True)
    watcher.feel(-0.14)


@pytest.mark.parametrize("rise", [0.0, 0.05], ids=["dragged", "lifted"])
@pytest.mark.parametrize("kind", [UNKNOWN, "spam"])
def test_what_shows_behind_a_thing_is_more_of_it_only_if_it_was_dragged(watcher, kind, rise):
    draw_out(watcher, rise)
    tail = slab(kind, -0.11, -0.02, whole=False, height=0.03)
    for _ in range(2):
        watcher.see(MUG, TWIN, DRAWN_FRONT, tail, HOST)
    assert watcher.belief.tracks["spam#1"].whole == bool(rise)
    assert len(watcher.places) == (5 if rise else 4)


def test_a_thing_that_shows_more_of_itself_is_not_taken_for_its_nameless_piece(watcher):
    for _ in range(2):
        watcher.see(MUG, TWIN, DRAWN_FRONT, slab(UNKNOWN, -0.12, -0.04, whole=False))
    assert "unknown#1" in watcher.places
    for _ in range(2):
        watcher.see(MUG, TWIN, DRAWN)
    assert watcher.places == {"mug#1": -0.2, "mug#2": -0.3, "spam#1": -0.08}


def test_a_blur_of_two_neighbours_is_a_measurement_of_neither(watcher):
    draw_out(watcher)
    for _ in range(2):
        watcher.see(MUG, TWIN, DRAWN, HOST)
    blur = slab(UNKNOWN, -0.135, 0.055, whole=False)
    for _ in range(3):
        watcher.see(MUG, TWIN, blur, there=[MUG, TWIN, DRAWN, HOST])
    assert watcher.belief.tracks["spam#1"].whole
    assert (watcher.places["spam#1"], len(watcher.places)) == (-0.08, 4)


def test_a_tall_thing_stays_on_the_table_when_only_its_top_is_seen(watcher):
    tall = replace(MUG, shape=replace(MUG.shape, top=TABLE + 0.15))
    top = replace(tall, shape=replace(tall.shape, bottom=TABLE + 0.149), resolution=0.001)
    for seen in (tall, top):
        watcher.see(seen, TWIN, camera="wrist")
    track = watcher.belief.tracks["mug#1"]
    assert (track.region, track.shape.bottom, track.resolution) == ("table", TABLE, 0.001)


def test_a_thing_that_topples_under_the_hand_does_not_become_two(watcher):
    for y, z in ((-0.2, 0.03), (-0.1, 0.15), (-0.1, 0.03)):
        watcher.feel(y, TABLE + z, squeezing=True)
    watcher.feel(-0.1)
    upright, fallen = thing("mug", -0.1), thing("mug", -0.01, side=0.02, whole=False)
    for _ in range(2):
        watcher.see(TWIN, upright, hand=-0.1)
    for _ in range(3):
        watcher.see(TWIN, fallen, there=[TWIN, upright, fallen], hand=-0.1)
    assert set(watcher.places) == {"mug#1", "mug#2"}
    for _ in range(5):
        watcher.see(TWIN, thing("mug", -0.01))
    assert watcher.places == {"mug#1": -0.01, "mug#2": -0.3}
