"""The ROS graph in Gazebo: real processes, called through the RunTask action."""

import importlib
import os
import re
import signal
import subprocess
import sys
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import psutil
import pytest
from ensue_ros.srv import Tell
from helpers import ENSUE, KITCHEN, ensue_json
from rosbags.highlevel import AnyReader
from std_msgs.msg import Bool
from watching import LONG, Joints

from ensue.bench.in_gazebo import live_graph
from ensue.cli.main import parser
from ensue.model.profiles import Profiles
from ensue.ros import graph
from ensue.ros.tool_client import run_tool
from ensue.state.calls import Fault, Outcome, ToolCall
from ensue.state.events import Kind
from ensue.state.task import Clause, ErrorCode, Task, TaskError

pytestmark = [pytest.mark.live, pytest.mark.gazebo]

EXAMPLE = Path(__file__).parents[1] / "examples" / "send_task.py"


def test_a_kitchen_is_cleared_through_the_action(scene_file, tmp_path):
    expect = {"soup": "cupboard", "mug": "box"}
    scene = scene_file("soup soup_can box", "mug mug cupboard", request=KITCHEN, expect=expect)
    status, report = ensue_json(
        "run", scene, "--sim", "gazebo", "--seed", 7, "--bag", "--output", tmp_path
    )
    assert (status, report["success"], report["truth"]["success"]) == (0, True, True), report
    assert [e["message"] for e in report["events"] if e["kind"] == "discovery"] == [
        "found soup_can#1 in box"
    ]
    picks = [each for each in report["actions"] if each["tool"] == "pick"]
    # A stall of the machine may halt the arm at the end of a pick, with the thing in hand.
    assert ["soup"] in [each["args"] for each in picks] and any(each["ok"] for each in picks)
    assert report["truth"]["at"] == expect
    check_the_bag(Path(report["run"]) / "bag", report)
    _, page = ensue_json("report", report["run"])
    assert page["frames"] > 0
    assert "To make <code>at(soup_can#1) = cupboard</code>" in Path(page["report"]).read_text()


def check_the_bag(path, report):
    """It is read with no types but those that it holds itself."""
    found = defaultdict(list)
    with AnyReader([path]) as bag:
        for connection, _, data in bag.messages():
            found[connection.topic].append(bag.deserialize(data, connection.msgtype))
        assert bag.end_time * 1e-9 <= report["sim_s"]
    drawn = {"/tf", "/tf_static", "/scan", "/head/color/image_raw", "/head/depth/camera_info"}
    assert drawn | {"/joint_states", "/state", "/markers/site", "/markers/plan"} < set(found)
    assert "found soup_can#1 in box" in [each.message for each in found["/events"]]
    names = {status.name for each in found["/diagnostics"] for status in each.status}
    assert {f"ensue: /{name}" for name in graph.NODES} < names


def command(*words):
    """In this process, whose environment is the simulation's."""
    options = parser().parse_args(words)
    return importlib.import_module(f"ensue.cli.{options.command}").main(options)


def check_what_a_latecomer_is_shown():
    _, seen = command("watch", "--once")
    assert seen["tree"][0].endswith(": put the sugar in the cupboard")
    assert "place(sugar#1, cupboard)" in seen["tree"][-1]
    assert ("held", "sugar#1") in [(each["name"], each["value"]) for each in seen["state"]]
    planner = seen["nodes"]["planner"]
    assert (planner["level"], planner["message"]) == (
        "WARN",
        "paused: the pause service was called",
    )
    assert int(planner["memory_mb"]) > 0


def call(live, service):
    answer = live.client.trigger(service)
    assert live.wait(answer.done, LONG)
    return answer.result().success


def check_that_only_a_resume_ends_a_pause(live, joints):
    button, events = live.client.node.create_publisher(Bool, "emergency_stop", 1), []
    assert live.wait(button.get_subscription_count, LONG)
    assert not call(live, "resume")
    task = Task("put the sugar in the cupboard", speed=0.3)
    job = live.client.send(task, lambda progress: events.extend(progress.events))

    def halts_at(press):
        assert joints.start_moving()
        events.clear()
        press()
        assert live.wait(lambda: any(each.kind is Kind.PAUSED for each in events), LONG)
        return joints.come_to_rest(within=1.5)

    assert halts_at(lambda: call(live, "pause"))
    check_what_a_latecomer_is_shown()
    assert command("resume")[0]
    assert halts_at(lambda: button.publish(Bool(data=True)))
    assert not call(live, "resume"), "the button is still down"
    button.publish(Bool(data=False))
    assert live.wait(lambda: not live.client.pulses.latest["verifier"].trouble, LONG)
    assert joints.stand_still(), "releasing the button moves nothing"
    refused = run_tool(live.client, ToolCall("stow"), print, lambda: False)
    assert refused == Outcome(Fault.PAUSED, "the interlock emergency_stop has tripped")
    assert call(live, "resume")
    assert joints.start_moving()
    assert call(live, "stop")
    assert live.wait(job.poll, LONG)
    assert job.result.error_code is ErrorCode.STOPPED
    assert call(live, "resume")


def check_questions_and_profiles(live, memory):
    _, asked = command("send", "put the sugar away", "--user=ann", "--plan-only")
    assert (asked["error_code"], "cupboard" in asked["choices"]) == ("NEEDS_ANSWER", True)
    done, planned = command("send", "--task", asked["task_id"], "--answer", "on the lid")
    assert (done, planned["plan"][-1]["args"]) == (True, ("sugar#1", "box_lid"))
    tell = live.client.node.create_client(Tell, "tell")
    assert live.wait(tell.service_is_ready, LONG)
    for text, is_kept in (("no, sugar goes in the cupboard", True), ("dance", False)):
        told = tell.call_async(Tell.Request(user="ann", text=text))
        assert live.wait(told.done, LONG)
        assert told.result().success is is_kept
    assert Profiles(memory / "profiles").load("ann").corrections == {"sugar": "cupboard"}


def test_one_graph_refuses_rejects_cancels_and_carries_on(scene_file, tmp_path):
    path = scene_file("s sugar table", disturbances=[{"during": "pick", "do": "hand"}])
    with live_graph(graph.simulation(path, tmp_path), tmp_path) as live:
        live.wait_until_ready()
        joints = Joints(live.client.node, live)
        assert live.wait(lambda: {*graph.NODES, graph.SIMULATOR} < set(live.client.nodes()), LONG)

        assert live.run(Task()).error_code is ErrorCode.EMPTY_REQUEST
        assert (
            live.run(Task(goal=(Clause("sugar", "attic"),))).error_code is ErrorCode.UNKNOWN_REGION
        )
        check_questions_and_profiles(live, tmp_path)
        assert live.wait(lambda: live.client.connected, LONG)
        early = live.client.send(Task("put the sugar in the cupboard"))
        early.cancel()
        live.wait(early.poll, LONG)
        assert early.result.error_code is ErrorCode.CANCELLED
        assert joints.come_to_rest(within=0.9)

        feedback = []
        goal = Clause("sugar", "cupboard", quantifier="the")
        job = live.client.send(Task(goal=(goal,), user="test"), feedback.append)
        assert live.wait(lambda: feedback, LONG)
        second = live.run(Task("open the box"))
        assert second.message == "the planner is busy with another task"
        assert live.wait(lambda: any(each.action.name == "stow" for each in feedback), LONG)
        job.cancel()
        assert live.wait(job.poll, LONG)
        result = job.result
        assert (result.error_code, result.task_id) == (ErrorCode.CANCELLED, feedback[0].task_id)
        assert job.id == result.task_id
        assert "at(sugar#1) = cupboard" in map(str, result.unmet)
        assert joints.come_to_rest(within=0.9)
        assert 0.015 < joints.latest[7] < 0.025, "the fingers are still on the sugar"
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
            timeout=LONG,
        )
        assert "stage_started: place(sugar#1, table)" in example.stdout
        assert example.returncode == 0

        second = subprocess.run(
            [sys.executable, "-m", graph.simulation("K1", tmp_path)[0].module],
            capture_output=True,
            text=True,
            timeout=LONG,
        )
        assert second.returncode == 2
        assert re.search(
            r"refusing to simulate: \S+ is published by (simulator|another node)", second.stderr
        )


def test_a_node_that_never_comes_up_is_named(tmp_path):
    processes = [
        replace(each, parameters=each.parameters | {"patience": 0.5, "use_sim_time": False})
        for each in graph.simulation("ur5", tmp_path)
        if each.name not in ("manipulation", graph.SIMULATOR)
    ]
    with live_graph(processes, tmp_path) as live:
        assert live.wait(lambda: live.client.connected, LONG)
        expected = ErrorCode.NOT_READY, "not up: manipulation"
        # The others are named with it until the planner has discovered them.
        assert live.wait(lambda: ending(live.run(Task(KITCHEN))) == expected, LONG)


def ending(result):
    return result.error_code, result.message


def test_a_planner_with_no_simulator_does_not_wait_for_ever(tmp_path):
    (planner,) = (each for each in graph.simulation("K1", tmp_path) if each.name == "planner")
    with live_graph(
        [replace(planner, parameters=planner.parameters | {"patience": 0.5})], tmp_path
    ) as live:
        assert live.wait(lambda: live.client.connected, LONG)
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
        live.wait(lambda: False, LONG)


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
        run.communicate(timeout=LONG)
    assert run.returncode == (130 if how == signal.SIGINT else -how)
    limit = time.monotonic() + (0 if how == signal.SIGINT else LONG)
    while (alive := [child for child in children if is_alive(child)]) and time.monotonic() < limit:
        time.sleep(0.2)
    assert alive == []


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
