"""Whole tasks, with the core objects wired together in one process, in MuJoCo, without ROS."""

import subprocess
import sys
from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from helpers import GRILL, KITCHEN, events, picked

from ensue.bench.in_mujoco import Simulation, run_trial
from ensue.bench.random_scenes import scene_file as random_scene
from ensue.bench.trial import Trial
from ensue.model import files
from ensue.planning.planner import Plan
from ensue.state import geometry
from ensue.state.calls import Fault, Finished, Outcome, ToolCall
from ensue.state.events import Kind, Level
from ensue.state.task import Clause, ErrorCode, Task


def is_right(record):
    return record.result.success and record.truth.success and all(record.truth.bystanders.values())


def step_until(simulation, done):
    for _ in range(5000):
        if done():
            return
        simulation.step()
    pytest.fail("it never came about")


def test_k1_is_cleared_with_one_replan_that_keeps_the_work_done():
    record = run_trial(Trial("K1", seed=11))
    assert is_right(record)
    (discovery,), (_, replan) = events(record, Kind.DISCOVERY), events(record, Kind.PLAN)
    assert discovery.message == "found soup_can#1 in box"
    assert "open(box)" not in replan.message
    assert picked(record)[0] == "mug1"
    assert sorted(picked(record)) == ["mug1", "mug1", "mug2", "soup", "spam"]
    assert all(action["ok"] for action in record.actions)


def test_the_core_runs_without_importing_ros(errand):
    program = (
        "import sys; from ensue.bench.in_mujoco import run_trial, Trial;"
        "assert run_trial(Trial(sys.argv[1])).truth.success;"
        "assert not {'rclpy', 'ensue_ros', 'gz', 'pymimir'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program, errand]).returncode == 0


def test_a_run_repeats_exactly():
    first, again = (run_trial(Trial("RG0", seed=4)) for _ in range(2))
    assert first.events == again.events


def test_the_grill_is_emptied_of_what_must_not_cook_and_cooks_long_enough():
    record = run_trial(Trial("G3", seed=11))
    assert is_right(record)
    assert record.truth.cook_cycles == {"meat1": 1, "meat2": 1, "meat3": 0}
    began, done = (e.stamp for e in record.events if e.action.name == "cook")
    assert 5 <= done - began < 6


def test_a_discovery_that_does_not_matter_costs_no_replan():
    record = run_trial(Trial("RK2", seed=11))
    assert is_right(record)
    assert len(events(record, Kind.PLAN)) == len(events(record, Kind.IGNORED)) == 1
    assert "phone" not in picked(record)


def test_blockers_leave_before_the_box_is_filled():
    assert is_right(run_trial(Trial("RK1", seed=11)))


@pytest.mark.parametrize(("name", "seed"), [("random-kitchen", 1001), ("random-grill", 1002)])
def test_a_scene_drawn_at_random_is_finished(tmp_path, name, seed):
    assert is_right(run_trial(Trial(random_scene(name, seed, tmp_path), seed)))


def test_a_kind_that_no_scene_has_used_leaves_the_grill_too(tmp_path, scene_file):
    (tmp_path / "yard.yaml").write_text(
        "extends: grill\nkinds: {lighter: {parts: [{size: [0.08, 0.025, 0.02]}]}}"
    )
    site = files.locate("site", "grill").read_text().replace("domain: grill", "domain: yard.yaml")
    (tmp_path / "site.yaml").write_text(site)
    objects = "p plate rack", "m raw_meat table", "l lighter grill", "a apple grill bystander"
    expect = {"m": "plate", "l": "table", "a": "grill"}
    assert is_right(
        run_trial(Trial(scene_file(*objects, layout="site.yaml", request=GRILL, expect=expect)))
    )


@pytest.mark.parametrize(
    ("layout", "at", "to"),
    [("kitchen", "box", "table"), ("grill", "grill", "rack"), ("kitchen", "cupboard", "box")],
)
def test_a_plate_is_carried_out_of_any_region(scene_file, layout, at, to):
    path = scene_file(
        f"p plate {at}", layout=layout, request=f"move the plate to the {to}", expect={"p": to}
    )
    assert is_right(run_trial(Trial(path)))


def test_what_was_cooked_in_one_task_is_not_cooked_in_the_next():
    with Simulation(Trial("RG0")) as simulation:
        assert simulation.run("cook the meat").result.success
        record = simulation.run(GRILL)
    assert is_right(record)
    assert "close" not in [action["tool"] for action in record.actions]


def test_a_named_object_is_searched_for_and_the_lid_is_closed_again(scene_file):
    with Simulation(Trial(scene_file("a apple box", "m mug table"))) as simulation:
        record = simulation.run("put the apple in the cupboard and close the box")
        assert simulation.world.truth().lids["box"] < 0.05
    assert record.result.success
    assert record.truth.at == {"a": "cupboard", "m": "table"}


def test_the_running_bundle_goes_on_while_a_discovery_is_planned_for(scene_file):
    added = {
        "during": "pick",
        "object": "m",
        "do": "add",
        "name": "s",
        "kind": "spam",
        "at": "cupboard",
    }
    path = scene_file("m mug cupboard", disturbances=[added])
    with Simulation(Trial(path, seed=1)) as simulation:
        planner, slow = simulation.agent.executive.planner, Future()
        real, asked = planner.plan, []
        run = simulation.begin(Task(goal=(Clause("mug", "table"), Clause("spam", "table"))))
        step_until(simulation, lambda: run.graph)
        planner.plan = lambda *args: asked.append(real(*args)) or slow
        step_until(simulation, lambda: asked)
        step_until(simulation, lambda: simulation.referee.verdict().at["m"] == "table")
        assert not run.result
        planner.plan = real
        slow.set_result(asked[0].result())
        step_until(simulation, lambda: run.result)
        assert run.result.success
        assert simulation.referee.verdict().at == {"m": "table", "s": "table"}


@pytest.mark.parametrize(
    ("request_", "code"),
    [
        ("", ErrorCode.EMPTY_REQUEST),
        ("put the mugs in the box " * 100, ErrorCode.UNREADABLE_REQUEST),
        ("put the mugs in the attic", ErrorCode.NEEDS_ANSWER),
        ("put the mug in the box", ErrorCode.NEEDS_ANSWER),
        ("put the mugs on the lid", ErrorCode.NEEDS_ANSWER),
    ],
)
def test_a_refused_request_moves_nothing(request_, code):
    record = run_trial(Trial("K1", request=request_))
    assert (record.result.success, record.result.error_code, record.actions) == (False, code, [])


def test_what_is_nowhere_is_reported_after_looking_everywhere(scene_file):
    record = run_trial(Trial(scene_file("m mug table"), request="put the apple in the cupboard"))
    assert record.result.error_code is ErrorCode.OBJECT_NOT_FOUND
    assert {"tool": "open", "args": ["box"], "ok": True} in record.actions


def test_a_goal_that_turns_out_too_large_is_met_as_far_as_it_can_be(scene_file):
    path = scene_file(
        "a mug table", "b mug box", "c mug box", *(f"s{n} spam cupboard" for n in range(4))
    )
    record = run_trial(Trial(path, request="put the mugs and the groceries in the cupboard"))
    assert record.result.error_code is ErrorCode.UNREACHABLE_GOAL
    assert "needs room(cupboard) >= 1" in record.result.message
    assert len(record.result.unmet) == 1
    assert list(record.truth.at.values()).count("cupboard") == 6


def test_cancel_stops_the_arm_and_keeps_hold_and_the_next_task_carries_on(scene_file):
    with Simulation(Trial(scene_file("s sugar table"))) as simulation:
        run, world = simulation.begin("put the sugar in the cupboard"), simulation.world
        step_until(simulation, lambda: world.truth().objects["s"][2, 3] > 0.88)
        run.cancel()
        cancelled = world.now
        step_until(simulation, lambda: run.result)
        assert world.now - cancelled < 0.4
        stopped = world.joints()
        for _ in range(50):
            simulation.step()
        assert np.abs(world.joints() - stopped).max() < 0.005
        assert run.result.error_code is ErrorCode.CANCELLED
        assert "still holding sugar#1" in run.result.message
        assert simulation.referee.verdict().at == {"s": "gripper"}
        assert simulation.run("put the sugar in the cupboard").truth.at == {"s": "cupboard"}


def test_a_deadline_ends_the_task_with_what_is_unmet():
    with Simulation(Trial("K1")) as simulation:
        record = simulation.run(Task(KITCHEN, deadline=3.0))
    assert record.result.error_code is ErrorCode.DEADLINE_EXCEEDED
    assert record.sim_s < 3.5
    assert "at(spam#1) = cupboard" in map(str, record.result.unmet)


def test_the_replanning_budget_is_kept():
    with Simulation(Trial("G1")) as simulation:
        executive = simulation.agent.executive
        executive.settings = replace(executive.settings, replan_budget=0)
        record = simulation.run(GRILL)
    assert record.result.error_code is ErrorCode.REPLAN_BUDGET_SPENT
    assert record.truth.violations == []


@pytest.mark.parametrize(("without", "claims"), [(None, False), ("verification", True)])
def test_a_tool_s_own_word_is_no_proof(scene_file, without, claims):
    with Simulation(Trial(scene_file("m mug table"), without=without)) as simulation:
        real = simulation.agent.start
        simulation.agent.start = lambda call: (
            real(call) if call.name == "navigate" else Finished(Outcome())
        )
        record = simulation.run("put the mug in the cupboard")
    assert record.result.success == claims
    if not claims:
        failure = events(record, Kind.FAILURE)[0]
        assert (failure.level, failure.code) == (Level.EXECUTION, Fault.EFFECT_UNSEEN)
        assert (failure.source, str(failure.action)) == ("planner", "pick(mug#1)")
        assert failure.stage == 2
        assert str(failure.evidence[0]) == "held = nothing"
        assert record.result.error_code is ErrorCode.EXECUTION_FAILED
        assert len(picked(record)) == 4


def test_l1_turns_an_unsound_plan_down_before_anything_moves(scene_file):
    with Simulation(Trial(scene_file("m mug box_lid"))) as simulation:
        planner, unsound = simulation.agent.executive.planner, Future()
        unsound.set_result(Plan((ToolCall("open", ("box",)),), {}, 0.0))
        answers, real = [unsound], planner.plan
        planner.plan = lambda *args: answers.pop() if answers else real(*args)
        record = simulation.run("open the box")
    first = record.events[0]
    assert (first.kind, first.level, str(first.action)) == (Kind.FAILURE, Level.L1, "open(box)")
    assert str(first.evidence[0]) == "at(mug#1) = box_lid"
    assert (record.result.success, record.truth.violations) == (True, [])


def test_without_discovery_the_hidden_soup_stays_and_the_judge_sees_it():
    record = run_trial(Trial("K1", without="discovery"))
    assert (record.truth.success, record.truth.unmet) == (False, ["soup at cupboard"])


def test_a_missing_node_ends_the_task_in_bounded_time():
    with Simulation(Trial("K1")) as simulation:
        simulation.agent.trouble = lambda: "not up: navigation"
        record = simulation.run(KITCHEN)
    assert (record.result.error_code, record.result.message) == (
        ErrorCode.NOT_READY,
        "not up: navigation",
    )
    assert record.actions == []


@pytest.mark.parametrize(
    "call", [("pick", "cat#1"), ("place", "mug#1", "table"), ("open", "table"), ("fly",)]
)
def test_a_bad_tool_call_is_a_typed_failure(call):
    with Simulation(Trial("K1")) as simulation:
        simulation.agent.look(0.0)
        assert simulation.run_tool(*call).code is Fault.BAD_CALL


def test_the_manual_s_new_domain_works_with_no_python():
    root = Path(__file__).parents[1]
    example = root / "examples" / "washing"
    assert (example / "domain.yaml").read_text() in (root / "docs" / "domains.md").read_text()
    record = run_trial(Trial(str(example / "scene.yaml")))
    assert is_right(record)
    tools = [action["tool"] for action in record.actions if action["tool"] not in ("look", "stow")]
    assert tools[tools.index("wash") - 1 :][:3] == ["close", "wash", "open"]


def test_a_fetch_searches_one_room_after_another():
    record = run_trial(Trial("apartment", seed=21))
    assert is_right(record)
    assert not events(record, Kind.FAILURE)


def test_the_hand_leaves_a_load_that_touched_down_early_and_goes_no_lower(scene_file, robot_file):
    firm = robot_file("ur5", gripper={"force": 200.0}, arm={"contact_tolerance": 0.01})
    with Simulation(Trial(scene_file("s sugar table", layout="workcell", robot=firm))) as sim:
        assert sim.run_tool("pick", "sugar#1").ok
        sim.world.teleport("s", geometry.pose(z=-0.02) @ sim.world.truth().objects["s"])
        job, heights = sim.agent.start(ToolCall("place", ("sugar#1", "table"))), []
        while (outcome := job.poll()) is None:
            sim.step()
            if not sim.agent.arm.mover.squeezing:
                heights.append(sim.agent.arm.senses.body.tcp[2, 3])
    assert outcome.ok, outcome
    assert min(heights) > heights[0] - 0.002
