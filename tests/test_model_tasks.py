"""Whole tasks with a language model, in MuJoCo, against a scripted server."""

import base64
import io
import json
import re

import numpy as np
import pytest
from helpers import KITCHEN, ensue, ensue_json, events
from PIL import Image
from scripted_server import (
    SILENCE,
    actions,
    clause,
    competent,
    failure,
    given,
    goal,
    scripted,
)

from ensue.bench import tamp
from ensue.bench.in_mujoco import Simulation, run_trial
from ensue.bench.trial import Trial
from ensue.llm.options import ModelOptions
from ensue.state.events import Kind
from ensue.state.task import ErrorCode, Task


@pytest.fixture
def hidden_soup(scene_file):
    expect = {"mug": "table", "soup": "table"}
    request = "put the groceries on the table"
    return scene_file("mug mug box_lid", "soup soup_can box", request=request, expect=expect)


def trial(scene, server, planner, replans=None, **more):
    model = ModelOptions(planner=planner, server=server.address, model="scripted", **more)
    return Trial(scene, model=model, replans=replans)


def test_a_model_s_question_is_answered_and_its_goal_covers_what_is_found_later(hidden_soup):
    replies = goal(question="Onto the table?"), goal(clause("grocery", "table"), why="It is near.")
    with scripted(*replies) as server, Simulation(trial(hidden_soup, server, "goal")) as simulation:
        asked = simulation.run("I'm peckish, dig out whatever is edible")
        assert asked.result.error_code is ErrorCode.NEEDS_ANSWER
        assert (asked.result.message, asked.actions) == ("Onto the table?", [])
        record = simulation.run(Task(task_id=asked.result.task_id, answer="yes, there"))
    assert (record.result.success, record.truth.success) == (True, True)
    assert record.as_json()["model_calls"] == 1
    assert len(events(record, Kind.DISCOVERY)) == 1
    assert re.search("(?s)edible.*Onto the table.*yes, there", given(server.requests[1])["request"])


def test_the_model_plans_again_on_a_rejection_and_on_a_discovery(hidden_soup):
    with scripted(actions("open box"), competent) as server:
        record = run_trial(trial(hidden_soup, server, "plan", vision=True))
    assert (record.result.success, record.truth.success) == (True, True)
    first, second, third = map(given, server.requests)
    assert first["rejected"] == third["rejected"] == []
    assert second["rejected"] == [
        {"actions": ["open(box)"], "reason": "action 1: open(box) needs at(mug#1) != box_lid"}
    ]
    assert "soup" not in json.dumps([first, second])
    assert third["completed"][-3:] == ["pick(mug#1)", "place(mug#1, table)", "open(box)"]
    assert third["trigger"].startswith("soup_can#1 found")
    assert third["events"] == [{"kind": "discovery", "observed": ["at(soup_can#1) = box"]}]
    assert not re.search(r"\d\.\d", json.dumps([first, second, third]))

    figures = tamp.figures([record.as_json()])
    counted = ("model_calls", "discovery_replans", "failure_replans")
    assert [figures[name].value for name in counted] == [3, 1, 1]

    urls = (each["messages"][-1]["content"][0]["image_url"]["url"] for each in server.requests)
    before, _, after = (Image.open(io.BytesIO(base64.b64decode(u.split(",")[1]))) for u in urls)
    assert before.size == (1280, 480)
    assert np.abs(np.subtract(before, after, dtype=int)).mean() > 5


def test_a_model_that_fails_stalls_or_claims_success_moves_nothing(hidden_soup):
    replies = failure(400, "no such model"), SILENCE, actions()
    with scripted(*replies) as server, Simulation(trial(hidden_soup, server, "plan", 2)) as sim:
        failed = sim.run(KITCHEN)
        assert failed.result.error_code is ErrorCode.MODEL_FAILED
        assert [str(each.code) for each in events(failed, Kind.FAILURE)] == ["model_refused"]

        run = sim.begin(KITCHEN)
        while len(server.requests) < 2:
            sim.step()
        asked_at = sim.world.now
        assert [sim.step() for _ in range(3)] == [()] * 3
        assert (sim.world.now, run.result) == (asked_at, None)
        run.cancel()
        sim.step()
        assert (run.result.error_code, run.result.model_calls) == (ErrorCode.CANCELLED, 1)
        assert server.hung_up.wait(30)

        idle = sim.run(KITCHEN)
    assert (idle.result.error_code, idle.result.model_calls) == (ErrorCode.REPLAN_BUDGET_SPENT, 3)
    assert "the goal needs" in idle.result.message
    assert failed.actions == idle.actions == []


def test_the_benchmark_compares_modes_and_models(hidden_soup, tmp_path):
    with scripted(failure(404, "no such model"), goal(question="Why?")) as server:
        status, report = ensue_json(
            *("bench", "tamp", "--scenes", hidden_soup, "--trials", 1, "--jobs", 1),
            *("--planner", "goal", "--server", server.address, "--model", "a", "b"),
            *("--output", tmp_path),
        )
    assert status == 0
    assert [each["model"] for each in server.requests] == ["a", "b"]
    assert {name: list(each["failures"]) for name, each in report["planners"].items()} == {
        "goal, a, zero-shot": ["MODEL_FAILED (model_refused)"],
        "goal, b, zero-shot": ["NEEDS_ANSWER"],
    }
    assert (report["figures"]["tsr"], report["figures"]["model_calls"]) == (0, 1)


def test_there_is_no_default_server():
    done = ensue("plan", "K1", "--planner", "goal", "--model", "small")
    assert (done.returncode, done.stderr) == (2, "ensue: --planner goal: name the server too\n")
