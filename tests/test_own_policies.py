"""A LeRobot policy as a taught stage's tool. A script stands in for the Python that has lerobot."""

import json
import math
import shlex
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ensue.bench.in_mujoco import Simulation
from ensue.bench.trial import Trial
from ensue.model.files import InputError
from ensue.model.policy_folder import PolicyFolder
from ensue.model.repertoire import Repertoire
from ensue.state.calls import Fault
from ensue.tools.own_policies import INTERPRETER
from ensue.tools.policies import Course

WRIST = "observation.images.wrist"
PLUNGER = """
import base64, json, sys
print("{}", flush=True)
for line in sys.stdin:
    asked = json.loads(line)
    assert len(base64.b64decode(asked["images"]["observation.images.wrist"])) == 64 * 48 * 3
    assert asked["task"] == "press the button"
    first, shoulder, *rest = asked["state"]
    actions = [[first + 0.02 * n, shoulder + 0.1 * n, *rest] for n in range(1, 6)]
    print(json.dumps({"actions": actions}), flush=True)
"""
"""It would swing the hand sideways, and deep into the table."""


def policy_folder(folder, step="registry_name", **changes):
    inputs = {"observation.state": {"shape": [8]}, WRIST: {"shape": [3, 48, 64]}}
    config = {
        "type": "act",
        "input_features": inputs,
        "output_features": {"action": {"shape": [8]}},
    }
    folder.mkdir()
    (folder / "config.json").write_text(json.dumps(config | changes))
    (folder / "model.safetensors").touch()
    for name in ("pre", "post"):
        (folder / f"policy_{name}processor.json").write_text(json.dumps({"steps": [{step: "x"}]}))
    return folder


def test_a_wild_policy_is_held_to_the_stage_and_a_dead_one_moves_nothing(
    robot, tmp_path, monkeypatch
):
    folder, python = policy_folder(tmp_path / "act"), tmp_path / "python"
    task = Repertoire(robot, simulated=True).revise(
        "press_the_button", lambda task: task.with_motion("push_button", policy=str(folder))
    )
    python.write_text("#!/bin/sh\nexit 1")
    python.chmod(0o755)
    monkeypatch.setenv(INTERPRETER, str(python))
    with Simulation(Trial("button", way="policy")) as simulation:
        world, points = simulation.world, []
        stage = {"task": "press_the_button", "stage": "push_button", "by": "policy"}
        outcome = simulation.run_tool("taught", "button#1", "housing#1", **stage)
        assert outcome.code is Fault.BAD_CALL
        assert f"{folder} cannot run: its process has ended" in outcome.message
        assert world.joints()[:7] == pytest.approx(robot.arm.stow, abs=0.001)

        python.write_text(f"#!/bin/sh\nexec {shlex.join([sys.executable, '-c', PLUNGER])}")
        button, run = world.truth().objects["button"][:3, 3], simulation.begin("press the button")
        while run.result is None:
            simulation.step()
            points.append(world.truth().tcp)
        assert run.result.success
        assert simulation.referee.verdict().success
    low = np.array([each for each in points if each[2] < min(p[2] for p in points) + 0.02])
    assert 0.005 < max(math.dist(each[:2], button[:2]) for each in low) < 0.03
    speed = task.stages["push_button"].motion.speed
    assert -np.diff(low[:, 2]).min() / 0.04 < 1.3 * speed


POINT = st.tuples(*[st.floats(-1, 1)] * 3).map(np.array)


@given(POINT, st.lists(POINT, max_size=20))
def test_no_way_leaves_the_course_or_passes_its_end(end, wanted):
    course = Course(np.zeros(3), end / 10, 0.015)
    points = np.array([course.start, *course.along(wanted, course.start, 0.05)])
    assert course.clamp(points) == pytest.approx(points)
    assert np.linalg.norm(np.diff(points, axis=0), axis=1).sum() <= 0.05 + 1e-9
    assert np.all(points @ course.end <= course.end @ course.end + 1e-9)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"step": "class"}, "names a class to import"),
        ({"type": "groot"}, "type: Input should be 'act'"),
        ({"output_features": {"action": {"shape": [6]}}}, "the arm's 7 joints"),
        (
            {
                "input_features": {
                    "observation.state": {"shape": [7]},
                    "top.image": {"shape": [3, 9, 9]},
                }
            },
            "unknown camera 'top'",
        ),
    ],
)
def test_a_policy_that_could_run_code_or_is_for_another_robot_is_refused(
    robot, tmp_path, changes, cause
):
    with pytest.raises(InputError, match=cause):
        PolicyFolder(policy_folder(tmp_path / "act", **changes), robot)


def test_weights_in_a_pickle_are_refused(robot, tmp_path):
    folder = policy_folder(tmp_path / "act")
    (folder / "model.safetensors").rename(folder / "model.pt")
    with pytest.raises(InputError, match="pickles are never loaded"):
        PolicyFolder(folder, robot)
