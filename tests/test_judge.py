"""Each way to fail is provoked in real physics, by moving things about, and must be caught."""

import numpy as np
import pytest

from ensue.sim.arrangement import arrange
from ensue.sim.judge import Judge
from ensue.sim.mujoco_world import MujocoWorld
from ensue.sim.scene import load_scene
from ensue.state import geometry


class Meddler:
    def __init__(self, name):
        self.scene = load_scene(name)
        self.world = MujocoWorld(self.scene, arrange(self.scene, 0, name))
        self.judge = Judge(self.scene, self.world.truth())

    def _settle(self):
        for _ in range(3):
            self.world.advance(0.12)
            self.judge.watch(self.world.truth())
        return self

    def put(self, name, place, slot=0):
        if place in self.scene.layout.regions:
            region = self.scene.layout.regions[place]
            pose = region.slots[slot].pose
        else:
            pose = self.world.truth().objects[place] @ geometry.pose(0.08 * (slot - 1), 0, 0.007)
        self.world.teleport(name, pose)
        return self._settle()

    def lid(self, degrees):
        self.world.set_lid(next(iter(self.scene.layout.containers)), np.radians(degrees))
        return self._settle()

    def cook(self):
        return self.lid(0).lid(100)


@pytest.fixture
def grill_run():
    """G3 with the grill open, the plate served and the hidden things taken out."""
    run = Meddler("G3").lid(100).put("plate", "serving_area")
    for slot, name in enumerate(("meat1", "meat2")):
        run.put(name, "table", 4 + slot)
    yield run.put("meat3", "plate", 0).put("phone", "table", 0)
    run.world.close()


def serve(run):
    return run.put("meat1", "plate", 1).put("meat2", "plate", 2).judge.verdict()


def test_a_right_run_passes(grill_run):
    verdict = serve(grill_run.put("meat1", "grill", 1).put("meat2", "grill", 2).cook())
    assert (verdict.success, verdict.pgc, verdict.violations) == (True, 1.0, [])
    assert verdict.cook_cycles == {"meat1": 1, "meat2": 1, "meat3": 0}
    assert verdict.at["meat1"] == "plate"
    assert verdict.bystanders == {"phone": True}


def test_cooking_twice_is_caught(grill_run):
    grill_run.put("meat1", "grill", 1).cook()
    verdict = serve(grill_run.put("meat2", "grill", 2).cook())
    assert (verdict.success, verdict.violations) == (False, ["meat1 was cooked twice"])
    assert verdict.unmet == ["meat1 cooked exactly once"]


def test_cooking_what_came_cooked_is_caught(grill_run):
    assert grill_run.put("meat3", "grill").cook().judge.verdict().violations == [
        "meat3 was cooked twice"
    ]


def test_raw_meat_on_the_plate_is_caught_though_it_is_cooked_later(grill_run):
    grill_run.put("meat1", "plate", 1).put("meat1", "grill", 1).put("meat2", "grill", 2).cook()
    verdict = serve(grill_run)
    assert (verdict.success, verdict.pgc) == (False, 1.0)
    assert verdict.violations == ["raw meat meat1 touched the plate"]


def test_closing_the_grill_over_what_is_not_food_is_caught(grill_run):
    verdict = grill_run.put("phone", "grill").lid(0).judge.verdict()
    assert verdict.violations == ["grill closed over phone, which is not food"]


def test_only_a_close_and_a_reopen_cooks():
    run = Meddler("RG3").lid(100)
    assert set(run.judge.verdict().cook_cycles.values()) == {0}
    assert set(run.lid(0).judge.verdict().cook_cycles.values()) == {0}
    assert run.lid(100).judge.verdict().cook_cycles == {"meat1": 0, "meat2": 1, "meat3": 1}


def test_opening_a_lid_with_something_on_it_is_caught():
    assert Meddler("K1").lid(100).judge.verdict().violations == [
        "box was opened with mug1 on its lid"
    ]
    assert Meddler("K1").put("mug1", "table", 9).lid(100).judge.verdict().violations == []


def test_wrong_places_lower_the_share_of_conditions():
    run = Meddler("K1").put("spam", "cupboard", 0).put("mug2", "table", 0)
    run.world.teleport("mug1", geometry.pose(-1.5, 0.5, 0.0))
    verdict = run.lid(0).judge.verdict()
    assert (verdict.success, verdict.pgc) == (False, 0.25)
    assert verdict.at == {"mug1": "floor", "mug2": "table", "spam": "cupboard", "soup": "box"}


def test_a_bystander_that_is_moved_is_caught_even_if_put_back():
    run = Meddler("RK2").put("mug1", "cupboard", 5).lid(100)
    assert run.judge.verdict().bystanders == {"phone": True}
    assert run.put("phone", "table", 9).put("phone", "box").judge.verdict().bystanders == {
        "phone": False
    }


def test_a_blocker_left_in_the_way_is_caught():
    assert Meddler("RK1").judge.verdict().bystanders == {"phone": False}


def test_a_scene_that_expects_nothing_gets_no_score(scene_file):
    verdict = Meddler(scene_file("m mug table")).judge.verdict()
    assert (verdict.success, verdict.pgc, verdict.at) == (None, None, {"m": "table"})
