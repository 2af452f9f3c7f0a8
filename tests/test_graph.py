"""The ROS graph in Gazebo: real processes, called through the RunTask action."""

import os
import re
import signal
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil
import pytest
from ensue_ros.srv import Tell
from helpers import ENSUE, KITCHEN, ensue_json
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import JointState
from std_msgs.msg import Bool

from ensue.bench.in_gazebo import live_graph
from ensue.model.profiles import Profiles
from ensue.ros import graph
from ensue.ros.tool_client import run_tool
from ensue.state.calls import Fault, Outcome, ToolCall
from ensue.state.task import Clause, ErrorCode, Task, TaskError

pytestmark = pytest.mark.live

EXAMPLE = Path(__file__).parents[1] / "examples" / "send_task.py"


def watch_joints(live):
    seen = []
    live.client.node.create_subscription(
        JointState,
        "joint_states",
        lambda state: seen.append(state.position),
        qos_profile_sensor_data,
    )
    return seen


def stands_still(live, joints):
    live.client.spin(0.3)
    joints.clear()
    live.wait(lambda: len(joints) > 30, 30)
    return np.ptp(joints, axis=0).max() < 0.005


def test_k1_is_cleared_through_the_action(tmp_path):
    status, report = ensue_json("run", "K1", "--sim", "gazebo", "--seed", 7, "--output", tmp_path)
    assert (status, report["success"], report["truth"]["success"]) == (0, True, True), report
    assert [e["message"] for e in report["events"] if e["kind"] == "discovery"] == [
        "found soup_can#1 in box"
    ]
    assert {"tool": "pick", "args": ["soup"], "ok": True} in report["actions"]


def call(live, service):
    answer = live.client.trigger(service)
    assert live.wait(answer.done, 20)
    return answer.result().success


def check_that_only_a_resume_ends_a_pause(live, joints):
    button = live.client.node.create_publisher(Bool, "emergency_stop", 1)
    assert not call(live, "resume")
    job = live.client.send(Task("put the sugar in the cupboard", speed=0.3))
    for press in (lambda: call(live, "pause"), lambda: button.publish(Bool(data=True))):
        assert live.wait(lambda: not stands_still(live, joints), 60)
        press()
        live.client.spin(0.5)
        assert stands_still(live, joints)
        if call(live, "resume"):
            continue
        button.publish(Bool(data=False))
        live.client.spin(1.5)
        assert stands_still(live, joints), "releasing the button moves nothing"
        refused = run_tool(live.client, ToolCall("stow"), print, lambda: False)
        assert refused == Outcome(Fault.PAUSED, "the interlock emergency_stop has tripped")
        assert call(live, "resume")
        break
    else:
        pytest.fail("the robot could be resumed with the button still down")
    assert live.wait(lambda: not stands_still(live, joints), 60)
    assert call(live, "stop")
    assert live.wait(job.poll, 20)
    assert live.client.result(job).error_code is ErrorCode.STOPPED
    assert call(live, "resume")


def check_questions_and_profiles(live, memory):
    asked = live.run(Task("put the sugar away", user="ann", plan_only=True))
    assert (asked.error_code, "cupboard" in asked.choices) == (ErrorCode.NEEDS_ANSWER, True)
    planned = live.run(Task(task_id=asked.task_id, answer="on the lid"))
    assert planned.plan[-1].args == ("sugar#1", "box_lid")
    tell = live.client.node.create_client(Tell, "tell")
    assert live.wait(tell.service_is_ready, 20)
    for text, is_kept in (("no, sugar goes in the cupboard", True), ("dance", False)):
        told = tell.call_async(Tell.Request(user="ann", text=text))
        assert live.wait(told.done, 20)
        assert told.result().success is is_kept
    assert Profiles(memory / "profiles").load("ann").corrections == {"sugar": "cupboard"}


def test_one_graph_refuses_rejects_cancels_and_carries_on(scene_file, tmp_path):
    path = scene_file("s sugar table", disturbances=[{"during": "pick", "do": "hand"}])
    with live_graph(graph.simulation(path, tmp_path), tmp_path) as live:
        live.wait_until_ready()
        joints = watch_joints(live)
        assert {*graph.NODES, graph.SIMULATOR} < set(live.client.nodes())

        assert live.run(Task()).error_code is ErrorCode.EMPTY_REQUEST
        assert (
            live.run(Task(goal=(Clause("sugar", "attic"),))).error_code is ErrorCode.UNKNOWN_REGION
        )
        check_questions_and_profiles(live, tmp_path)
        early = live.client.send(Task("put the sugar in the cupboard"))
        early.cancel()
        live.wait(early.poll, 20)
        assert live.client.result(early).error_code is ErrorCode.CANCELLED
        assert stands_still(live, joints)

        feedback = []
        goal = Clause("sugar", "cupboard", quantifier="the")
        job = live.client.send(Task(goal=(goal,), user="test"), feedback.append)
        assert live.wait(lambda: feedback, 20)
        second = live.run(Task("open the box"))
        assert second.message == "planner rejected the goal"
        assert live.wait(lambda: feedback[-1].action.name == "stow", 90)
        job.cancel()
        assert live.wait(job.poll, 20)
        result = live.client.result(job)
        assert (result.error_code, result.task_id) == (ErrorCode.CANCELLED, feedback[0].task_id)
        assert "at(sugar#1) = cupboard" in map(str, result.unmet)
        assert stands_still(live, joints)
        assert 0.015 < joints[-1][7] < 0.025, "the fingers are still on the sugar"
        picking = next(each for each in feedback if each.action.name == "pick")
        assert "held = sugar#1" in map(str, picking.target)
        assert "held = nothing" in map(str, picking.state)
        kinds = [str(event.kind) for each in feedback for event in each.events]
        assert kinds.index("safety_stop") < kinds.index("resumed")

        check_that_only_a_resume_ends_a_pause(live, joints)

        example = subprocess.run(
            [sys.executable, EXAMPLE, "put the sugar on the table"],
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert "stage_started: place(sugar#1, table)" in example.stdout
        assert example.returncode == 0

        second = subprocess.run(
            [sys.executable, "-m", graph.simulation("K1", tmp_path)[0].module],
            env=os.environ | {"GZ_PARTITION": "apart"},  # A robot's drivers share only ROS with it.
            capture_output=True,
            text=True,
            timeout=60,
        )
        assert second.returncode == 2
        assert re.search(
            r"refusing to simulate: \S+ is published by (simulator|another node)", second.stderr
        )


def test_a_node_that_never_comes_up_is_named(tmp_path):
    processes = [
        replace(each, parameters=each.parameters | {"patience": 3.0})
        for each in graph.simulation("ur5", tmp_path)
        if each.name != "manipulation"
    ]
    with live_graph(processes, tmp_path) as live:
        live.wait_until_ready()
        result = live.run(Task(KITCHEN))
    assert (result.error_code, result.message) == (ErrorCode.NOT_READY, "not up: manipulation")


def test_a_planner_with_no_simulator_does_not_wait_for_ever(tmp_path):
    (planner,) = (each for each in graph.simulation("K1", tmp_path) if each.name == "planner")
    with live_graph(
        [replace(planner, parameters=planner.parameters | {"patience": 1.0})], tmp_path
    ) as live:
        assert live.wait(lambda: "planner" in live.client.nodes(), 30)
        live.client.spin(1.0)
        result = live.run(Task(KITCHEN))
    assert result.error_code is ErrorCode.NOT_READY
    assert "time stands still" in result.message


def test_a_parameter_out_of_range_stops_its_node_and_is_named(tmp_path):
    (planner,) = (each for each in graph.simulation("K1", tmp_path) if each.name == "planner")
    wrong = replace(planner, parameters=planner.parameters | {"replan_budget": -1})
    with (
        live_graph([wrong], tmp_path) as live,
        pytest.raises(TaskError, match=r"status 2: .*replan_budget"),
    ):
        live.wait(lambda: False, 30)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL], ids=["ctrl-c", "kill"])
def test_ending_the_command_leaves_no_process_behind(tmp_path, how):
    command = [*ENSUE, "run", "K1", "--sim", "gazebo", "--output", tmp_path]
    robots_domain = os.environ | {"ROS_DOMAIN_ID": "5"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=robots_domain) as run:
        assert any("navigate" in line for line in run.stdout)
        children = psutil.Process(run.pid).children(recursive=True)
        assert len(children) >= len(graph.NODES) + 2
        assert all(child.environ()["ROS_DOMAIN_ID"] != "5" for child in children)
        run.send_signal(how)
        run.communicate(timeout=60)
    assert run.returncode == (130 if how == signal.SIGINT else -how)
    limit = time.monotonic() + (0 if how == signal.SIGINT else 20)
    while (alive := [child for child in children if is_alive(child)]) and time.monotonic() < limit:
        time.sleep(0.2)
    assert alive == []


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
