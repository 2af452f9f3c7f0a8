"""Learning from demonstrations, and the commands for it. All takes are made in MuJoCo."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import yaml
from helpers import ensue, ensue_json
from hypothesis import given
from hypothesis import strategies as st

from ensue.bench.in_mujoco import run_trial
from ensue.bench.trial import Trial
from ensue.learning.cloning import clone
from ensue.learning.teaching import learn, teach
from ensue.learning.watching import watch
from ensue.model import files
from ensue.model.files import InputError
from ensue.model.repertoire import Repertoire
from ensue.model.taught import Mark
from ensue.perception.marks import locate
from ensue.sim.scene import load_scene
from ensue.sim.takes import demonstrate
from ensue.state import geometry
from ensue.state.geometry import Prism
from ensue.tools.policies import STEP, ClonedPolicy, Course

STYLES = ("teleoperated", "hand_guided")


def watched(scene, seed, flaw=None):
    shown = demonstrate(scene, seed, STYLES[seed % 2], flaw=flaw, rate=1.0)
    return shown, watch(shown.take, scene.robot, scene.site, "labels")


def test_a_task_is_recorded_taught_revised_and_run_from_the_command_line(tmp_path):
    name, scene = ("warm the pan", ("--scene", "pot"))
    assert ensue("record", tmp_path / "takes", *scene, "--takes", 4, "--seed", 50).returncode == 0
    bag = next((tmp_path / "takes/take-004").glob("*.mcap"))
    bag.write_bytes(bag.read_bytes()[:5000])
    status, taught = ensue_json("teach", name, tmp_path / "takes", *scene)
    assert status == 0
    assert [each["name"] for each in taught["stages"]] == ["grasp_pot", "carry_pot"]
    assert len(taught["used"]) == 3 and "take-004" in taught["aside"][0]
    assert "(pot, stove)" in taught["goal"][0]
    assert "carry_pot" in Path(taught["picture"]).read_text()
    assert ensue("task", "revise", name, "8 cm further left", *scene).returncode == 0
    record = run_trial(Trial("pot", 7, "Please warm the pan."))
    assert record.result.success and not record.truth.success
    assert ensue("task", "rollback", name, *scene).returncode == 0
    assert run_trial(Trial("pot", 7, "warm the pan")).truth.success
    _, listed = ensue_json("task", "revisions", name, *scene)
    assert [each["by"] for each in listed["revisions"]] == ["teaching", "person", "rollback"]
    site = files.locate("site", "worktop")
    real = ensue("teach", name, tmp_path / "takes", "--robot", "mobile_panda", "--site", site)
    assert real.returncode == 2 and "from a simulator" in real.stderr


def test_stages_are_found_in_time_and_a_bad_take_is_named_and_left_aside():
    scene = load_scene("pot")
    takes = [watched(scene, seed, "miss" if seed == 62 else None) for seed in range(60, 65)]
    for shown, acts in takes:
        found = [time for act in acts for time in act.boundaries]
        assert found == pytest.approx([each.time for each in shown.boundaries], abs=0.5)
    seen = {shown.take.source: acts for shown, acts in takes}
    learnt = learn("mine", seen, [], scene.site)
    assert [cause.partition(":")[0] for cause in learnt.aside] == ["demonstration 62"]
    assert learnt.task.roles == ["pot", "stove"]

    other = load_scene("button")
    mixed = dict(list(seen.items())[:2]) | {f"b{n}": watched(other, n)[1] for n in (1, 2)}
    with pytest.raises(InputError, match="b1: it pushes the button, where demonstration 60 moves"):
        learn("mine", mixed, [], scene.site)
    take = takes[0][0].take
    swinging = [
        replace(body, gap=body.gap + 0.006 * (body.gap < 0.04 and body.stamp % 1 < 0.2))
        for body in take.bodies
    ]
    (act,) = watch(replace(take, bodies=swinging), scene.robot, scene.site, "labels")
    assert act.boundaries == pytest.approx([each.time for each in takes[0][0].boundaries], abs=0.5)
    with pytest.raises(InputError, match=r"demonstration 60: 1 demonstration.*at least 3"):
        teach("mine", [take], scene.robot, scene.site, "labels")
    with pytest.raises(InputError, match="demonstration 60: the hand visibly moves nothing"):
        watch(replace(take, bodies=take.bodies[:60]), scene.robot, scene.site, "labels")


@pytest.mark.parametrize("in_either_order", [False, True])
def test_steps_are_ordered_only_where_the_takes_agree(tmp_path, robot, in_either_order):
    content = yaml.safe_load(files.locate("scene", "pot").read_text())
    things = {"spam": -0.25, "sugar": 0.25}
    content["objects"] = [
        {
            "name": kind,
            "kind": kind,
            "at": "table",
            "scatter": {"x": [-0.1, -0.05], "y": [y - 0.03, y + 0.03], "heading": [-20, 20]},
        }
        for kind, y in things.items()
    ] + [
        {
            "name": "stove",
            "kind": "stove",
            "at": "table",
            "scatter": {"x": [0, 0.1], "y": [-0.05, 0.05], "heading": [-20, 20]},
        }
    ]
    steps = [
        [{"do": "grasp", "object": kind, "at": [0, 0, 0.045 + 0.025 * (y > 0)]},
         {"do": "carry", "to": "stove", "at": [-0.2 * y, 0, 0.03], "turn": 0}]
        for kind, y in things.items()
    ]  # fmt: skip
    del content["distractors"], content["expect"]
    seen = {}
    for seed in range(3):
        first, second = steps[::-1] if in_either_order and seed == 1 else steps
        (path := tmp_path / "two.yaml").write_text(
            yaml.safe_dump(content | {"demonstration": first + second})
        )
        seen[str(seed)] = watched(scene := load_scene(path), 2 * seed)[1]
    task = learn("load", seen, [], scene.site).task
    assert list(task.providers["grasp_sugar"]) == ([] if in_either_order else ["carry_spam"])
    assert not task.providers["grasp_spam"]
    assert Repertoire(robot, True).keep("load", task).stages == task.stages


@given(st.floats(-math.pi, math.pi), st.floats(-1, 1), st.integers(0, 1000))
def test_a_mark_is_found_again_on_a_noisy_outline_at_any_pose(kitchen, yaw, x, seed):
    turns = np.linspace(0, math.tau, 24, endpoint=False)
    outline = np.vstack(
        [0.055 * np.column_stack([np.cos(turns), np.sin(turns)]), [[-0.15, 0.01], [-0.15, -0.01]]]
    )
    where = geometry.pose(x, 0.3, 0.1, yaw)
    seen = geometry.apply(where, outline) + np.random.default_rng(seed).normal(
        0, 5e-4, outline.shape
    )
    found = locate(Mark(kind="pot", outline=outline.tolist()), Prism(seen, 0, 0.1), kitchen)
    distance, angle = geometry.separation(found, where)
    assert distance < 0.003 and angle < math.radians(3)


def test_a_cloned_policy_arcs_as_shown_to_ends_that_were_not_shown():
    rng, shares = np.random.default_rng(0), np.linspace(0, 1, 50)[:, None]
    arc = 0.02 * np.sin(math.pi * shares) * (0, 0, 1)
    paths = [shares * (0.1 + rng.normal(0, 0.01), rng.normal(0, 0.02), 0) + arc for _ in range(5)]
    policy = ClonedPolicy(clone(paths, [True, True, False]))
    for end in ((0.12, 0.04, 0), (0.07, -0.05, 0), (-0.03, 0.02, 0)):
        points = Course(np.zeros(3), np.array(end), 0.03).ahead(policy, np.zeros(3), 50)
        assert math.dist(points[-1], end) < 0.004 and len(points) < 50
        assert end[0] < 0.1 or 0.012 < max(z for _, _, z in points) < 0.028


def test_a_thing_that_is_pushed_along_behind_the_hand_is_still_the_same():
    scene = load_scene(Path(__file__).parents[1] / "examples" / "stall" / "scene.yaml")
    acts = watch(demonstrate(scene, 101_004).take, scene.robot, scene.site, "labels")
    assert list(map(str, acts)) == ["moves the weight", "pushes the crate"]
    assert sum(track.kind == "crate" for track in acts[-1].after.objects) == 1


def test_a_policy_may_go_down_to_where_the_hand_meets_its_object_and_no_further():
    course = Course(np.array([0, 0, 0.02]), np.array([0.1, 0, 0.01]), 0.02, meeting=0.0)
    assert course.clamp(np.array([0.02, 0, -0.01]))[2] == 0


@given(st.lists(st.floats(allow_nan=True, allow_infinity=True), min_size=3, max_size=3))
def test_no_policy_takes_the_hand_out_of_its_box_or_too_far_at_once(move):
    class Wild:
        def act(self, remaining, travelled):
            return np.array(move)

    with np.errstate(all="ignore"):
        points = [
            np.zeros(3),
            *Course(np.zeros(3), np.array([0.1, 0, 0]), 0.02).ahead(Wild(), np.zeros(3), 30),
        ]
    assert (np.array(points) >= (-0.02, -0.02, 0)).all()
    assert (np.array(points) <= (0.1201, 0.02, 0.02)).all()
    assert (np.linalg.norm(np.diff(points, axis=0), axis=1) <= STEP + 1e-9).all()
