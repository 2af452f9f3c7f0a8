"""Scenes to teach in: their mechanisms, their judge, and the demonstrator, in real physics."""

import math
from dataclasses import replace

import numpy as np
import pytest
import yaml

from ensue.model import files
from ensue.model.files import InputError
from ensue.motion.stations import settle
from ensue.perception.estimator import Estimator
from ensue.perception.perceiver import Perceiver
from ensue.perception.segmenters import Setup, make_segmenter
from ensue.sim.arrangement import arrange
from ensue.sim.scene import load_scene
from ensue.sim.script import played
from ensue.sim.takes import demonstrate

STAGES = {
    "pot": ["grasp", "carry"],
    "button": ["push"],
    "drawer": ["grasp", "drag", "grasp", "carry"],
}
COUNTER = 0.72


@pytest.fixture
def changed(tmp_path):
    """Loads a built-in scene with some keys replaced."""

    def load(name, **keys):
        content = yaml.safe_load(files.locate("scene", name).read_text()) | keys
        (tmp_path / "scene.yaml").write_text(yaml.safe_dump(content))
        return load_scene(tmp_path / "scene.yaml")

    return load


@pytest.mark.parametrize("name", STAGES)
def test_a_take_passes_and_one_that_falls_short_does_not(name):
    scene = load_scene(name)
    good = demonstrate(scene, 1, "hand_guided", rate=0)
    assert good.judgement.success
    assert [each.do for each in good.boundaries] == STAGES[name]
    assert demonstrate(scene, 1, flaw="miss", rate=0).judgement.unmet


def test_moving_a_distractor_fails_a_take():
    judgement = demonstrate(load_scene("button"), 2, flaw="distractor", rate=0).judgement
    assert not judgement.success
    assert "was disturbed" in judgement.violations[0]


def test_what_is_lifted_by_another_part_fails(changed):
    wanted = {"near": "stove", "at": [0, 0, 0.03], "lifted_by": [0, 0, 0.06]}
    shown = demonstrate(changed("pot", expect={"pot": wanted}), 0, rate=0)
    assert shown.judgement.unmet == ["pot lifted by the right part"]


def test_a_new_task_needs_only_a_scene_file(changed):
    scatter = {"x": [-0.1, 0], "y": [-0.1, 0.1], "heading": [-20, 20]}
    scene = changed(
        "pot",
        objects=[{"name": "tin", "kind": "spam", "at": "table", "scatter": scatter}],
        distractors=None,
        expect={"tin": {"near": "tin", "at": [0.08, 0, 0], "within": 0.03}},
        demonstration=[{"do": "push", "object": "tin", "at": [-0.05, 0, 0.02], "by": [0.08, 0, 0]}],
    )
    assert demonstrate(scene, 0, rate=0).judgement.success


def test_unordered_steps_come_in_either_order(changed):
    pushes = [[{"do": "push", "object": name, "by": [0, 0, 0]}] for name in ("button", "housing")]
    script = changed("button", demonstration=[{"any_order": pushes}]).demonstration
    orders = {
        tuple(each.object for each in played(script, np.random.default_rng(seed)))
        for seed in range(8)
    }
    assert orders == {("button", "housing"), ("housing", "button")}


def test_each_seed_has_its_own_poses_and_distractors():
    layouts = [arrange(load_scene("drawer"), seed, "drawer") for seed in range(6)]
    distractors = [{each.item.kind for each in placed if each.item.bystander} for placed in layouts]
    assert {len(each) for each in distractors} == {2, 3}
    assert len({placed[0].pose.tobytes() for placed in layouts}) == len(layouts)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"objects": [{"name": "button", "kind": "button", "at": "table"}]}, "the kind housing"),
        ({"expect": {"housing": {"slid": 0.01}}}, "its kind does not slide"),
        ({"expect": {"button": {"near": "hosing"}}}, "did you mean 'housing'"),
        ({"expect": {"button": {"slide": 0.01}}}, "expect.button: unknown key 'slide'"),
        ({"demonstration": [{"do": "grasp", "object": "button"}]}, "one carry or drag"),
        ({"demonstration": [{"do": "push", "object": "button"}]}, "needs the key 'by'"),
        ({"distractors": {"at": "table", "kinds": ["mug"]}}, "more than there are"),
    ],
)
def test_a_faulty_task_is_refused_with_its_cause(changed, keys, message):
    with pytest.raises(InputError, match=message):
        changed("button", **keys)


@pytest.mark.parametrize(
    ("name", "segmenter", "tops"),
    [
        ("button", "labels", {"housing": 0.04, "button": 0.058}),
        ("pot", "exemplar", {"stove": 0.03, "pot": 0.1}),
        ("drawer", "exemplar", {"cabinet": 0.085, "drawer": 0.078, "spam": 0.08}),
    ],
)
def test_things_on_and_in_one_another_are_seen_apart(name, segmenter, tops):
    scene = load_scene(name)
    site, exact = settle(scene.site, scene.robot), segmenter == "labels"
    stream, sensors = ("labels", "ideal") if exact else ("color", "real")
    last = demonstrate(scene, 2, rate=0).take.bodies[-1].stamp
    take = demonstrate(scene, 2, stream=stream, sensors=sensors, rate=1 / (last - 0.7)).take
    frame = [each for each in take.frames() if each.camera == "head"][-1]
    seen = Perceiver(make_segmenter(segmenter, Setup(site.domain, site, scene.robot))).observe(
        frame
    )
    estimator = Estimator(scene.robot, site)
    for delay in (0.0, 0.4, 0.8):
        estimator.feel(replace(frame.body, stamp=frame.stamp + delay), False)
        estimator.see(replace(seen, stamp=frame.stamp + delay))
    belief = estimator.belief()
    for kind, top in tops.items():
        (track,) = (each for each in belief.objects if each.kind == kind)
        assert (track.whole, track.region) == (True, "table")
        assert math.isclose(track.shape.top, COUNTER + top, abs_tol=0.004)
    assert len(belief.objects) == len(arrange(scene, 2, name))
    assert not len(belief.clutter)
