"""Seeing from colour and noisy depth, with the real model, in colours and light never enrolled."""

import contextlib
import itertools
import math
from dataclasses import replace

import numpy as np
import pytest
import yaml
from PIL import Image

from ensue.bench.in_mujoco import run_trial
from ensue.bench.perception import frames
from ensue.bench.trial import Trial
from ensue.model.files import InputError
from ensue.perception import appearance, examples, noise
from ensue.perception.segmenters import Setup, make_segmenter
from ensue.sim import enrolment
from ensue.sim.mujoco_world import MujocoWorld
from ensue.sim.optics import RealOptics
from ensue.sim.scene import load_scene
from ensue.state import geometry
from ensue.state.events import Kind
from ensue.state.geometry import View

SPOTS = {"m": (0.55, -0.45), "s": (0.55, -0.25), "t": (0.55, -0.05), "x": (0.75, -0.25)}
ODD = {"parts": [{"shape": "cylinder", "size": [0.05, 0.05, 0.05], "colour": [0.6, 0.1, 0.8]}]}


@pytest.fixture(autouse=True)
def own_examples(tmp_path, monkeypatch):
    monkeypatch.setenv("ENSUE_EXAMPLES", str(tmp_path / "examples"))


class Counter:
    """A mug, two cans of spam and something odd, before a robot that stands still."""

    def __init__(self, scene):
        self.scene, self.world = scene, MujocoWorld(scene, [], RealOptics(7))
        for name, (x, y) in SPOTS.items():
            self.put(name, x, y)
        self.frames = frames(scene, self.world)
        self.restart()

    def restart(self):
        site = self.scene.site
        self.segmenter = make_segmenter("exemplar", Setup(site.domain, site, self.scene.robot))

    def put(self, name, x, y, yaw=0.0):
        self.world.teleport(name, geometry.pose(x, y, 0.72, yaw))

    def see(self, change=lambda frame: frame):
        """The kind that is found at each object's place, to within 8 mm."""
        found = [each.found for each in self.segmenter.segment(change(next(self.frames)))]
        near = (
            (name, each.kind)
            for each, (name, pose) in itertools.product(found, self.world.truth().objects.items())
            if math.dist(each.shape.centre[:2], pose[:2, 3]) < (0.012 if name == "m" else 0.008)
        )
        return dict(near) | {"count": len(found)}


SEEN = {"m": "mug", "s": "spam", "t": "spam", "x": "unknown", "count": 4}


@pytest.fixture
def counter(tmp_path, site_file, scene_file):
    domain = tmp_path / "odd.yaml"
    domain.write_text(yaml.safe_dump({"extends": "kitchen", "kinds": {"odd": ODD}}))
    layout = site_file("site", lambda site: site.update(domain=str(domain), start=[0, 0, 0]))
    objects = "m mug table", "s spam table", "t spam table", "x odd table"
    counter = Counter(load_scene(scene_file(*objects, layout=layout)))
    with contextlib.closing(counter.world):
        yield counter


def test_only_what_is_new_or_changed_is_shown_to_the_model(counter):
    assert [counter.see() for _ in range(4)] == [SEEN] * 4
    assert counter.segmenter.embeddings.count == 3
    counter.put("t", 0.6, -0.1, 0.5)
    assert counter.see() == SEEN
    assert counter.segmenter.embeddings.count == 4


@pytest.mark.parametrize(
    ("name", "x", "y"), [("t", 0.58, -0.201), ("m", 0.55, -0.304), ("x", 0.55, -0.2)]
)
def test_things_that_touch_are_split(counter, name, x, y):
    counter.put(name, x, y)
    assert counter.see() == SEEN


def test_a_hand_held_over_the_table_is_no_object(counter):
    counter.world.show_hand(np.array([0.8, -0.5, 0.9]))
    assert counter.see() == SEEN


def test_colour_may_be_finer_than_depth_and_a_table_may_be_bent(counter):
    def change(frame):
        fx, fy, cx, cy = frame.picture.intrinsics
        colours = np.array(Image.fromarray(frame.picture.colours).resize((1280, 960)))
        lens = 2 * fx, 2 * fy, 2 * cx + 0.5, 2 * cy + 0.5
        bend = 0.007 * np.sin(np.arange(640, dtype=np.float32) / 50)
        view = replace(frame.view, depth=frame.view.depth + bend)
        return replace(
            frame, view=view, picture=replace(frame.picture, colours=colours, intrinsics=lens)
        )

    assert counter.see(change) == SEEN


def test_in_the_dark_things_are_unknown_and_a_blind_camera_finds_none(counter):
    def dark(frame):
        return replace(frame, picture=replace(frame.picture, colours=frame.picture.colours // 50))

    def blind(frame):
        return replace(frame, view=replace(frame.view, depth=frame.view.depth * np.nan))

    assert [counter.see() for _ in range(2)] == [SEEN] * 2
    assert counter.see(dark) == dict.fromkeys(SPOTS, "unknown") | {"count": 4}
    assert counter.see(blind) == {"count": 0}


def test_a_kind_of_one_s_own_is_enrolled_from_simulation(counter):
    next(counter.frames)
    frame = next(counter.frames)
    examples.enroll("odd", enrolment.photograph(counter.scene.site.domain.kinds["odd"])[:12])
    counter.restart()
    assert counter.see(lambda _: frame) == SEEN | {"x": "odd"}


def test_the_built_in_views_are_of_the_built_in_kinds_as_they_are():
    kinds = enrolment.built_in_kinds()
    made_of = {name: examples.source_of(name, examples.BUILT_IN) for name in kinds}
    assert made_of == {name: enrolment.checksum(kind) for name, kind in kinds.items()}, (
        "run: python -m ensue.sim.enrolment"
    )


def test_a_model_that_cannot_be_loaded_is_named(tmp_path, monkeypatch):
    (tmp_path / "config.json").write_text("{")
    monkeypatch.setenv("ENSUE_PICTURE_MODEL", str(tmp_path))
    with pytest.raises(InputError, match=f"model in {tmp_path} cannot be loaded"):
        appearance.model.__wrapped__()


def test_a_sensor_s_noise_is_measured_and_its_stray_pixels_are_dropped():
    true = np.full((240, 320), 1.2, np.float32)
    true[60:180, 80:240] = 1.0
    ideal = View(np.eye(4), (300.0, 300.0, 160.0, 120.0), true)
    view = replace(ideal, depth=RealOptics(0).depth("head", true))
    assert noise.noise_of(ideal) == 0
    assert noise.noise_of(view) == pytest.approx(0.0017, rel=0.2)
    depths = view.depth, noise.smoothed(view, noise.noise_of(view)).depth
    before, after = (np.sum(np.abs(each - 1.1) < 0.08) for each in depths)
    assert before > 200
    assert after < before / 50
    assert np.isnan(depths[1]).mean() < 0.03


def test_meat_is_cooked_and_served_by_sight_with_no_needless_stop():
    record = run_trial(Trial("RG0", seed=3, segmenter="exemplar"))
    assert (record.result.success, record.truth.success) == (True, True)
    assert Kind.SAFETY_STOP not in {event.kind for event in record.events}


def test_a_drawer_that_shows_in_pieces_round_the_arm_is_still_filled():
    record = run_trial(Trial("drawer", seed=1002, segmenter="exemplar"))
    assert (record.result.success, record.truth.success) == (True, True)
    assert Kind.FAILURE not in {event.kind for event in record.events}


def test_the_guard_sees_a_hand_in_noisy_depth_that_comes_late(scene_file):
    hand = {"do": "hand", "during": "pick", "onset": 0.5}
    path = scene_file("m mug table", layout="workcell", robot="ur5", disturbances=[hand])
    record = run_trial(Trial(path, request="put the mug on the shelf", sensors="real"))
    kinds = [event.kind for event in record.events]
    assert (record.result.success, len(record.truth.disturbances_fired)) == (True, 1)
    assert Kind.SAFETY_STOP in kinds
