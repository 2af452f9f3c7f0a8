"""Both launch files, by the real ``ros2 launch``. These need a ROS install."""

import contextlib
import json
import re
import subprocess

import launching
import psutil
import pytest
from helpers import KITCHEN

from ensue.ros.client import TaskClient
from ensue.state.task import Task

pytestmark = [pytest.mark.live, pytest.mark.gazebo, pytest.mark.ros_install("launch_ros")]
FULL = pytest.mark.ros_install("moveit", "nav2_simple_commander")
EMBEDDED = {"arm_planner": "embedded", "navigator": "embedded"}


def send_goal(request, action="/run_task"):
    goal = json.dumps({"request": request})
    command = ["ros2", "action", "send_goal", action, "ensue_ros/action/RunTask", goal]
    return subprocess.run(command, capture_output=True, text=True, timeout=900).stdout


def truth(folder):
    return json.loads((folder / "truth.json").read_text())["truth"]


@FULL
def test_k1_is_cleared_through_moveit_and_nav2_in_a_namespace(tmp_path):
    with launching.simulation(tmp_path, "left", speed=2, verdict=tmp_path / "truth.json"):
        assert "SUCCEEDED" in send_goal(KITCHEN, "/left/run_task")
        assert "SUCCEEDED" in send_goal("put the spam on the table", "/left/run_task")
    assert truth(tmp_path)["unmet"] == ["spam at cupboard"]
    log = (tmp_path / "sim.log").read_text()
    assert "arm_planner: moveit" in log
    assert "navigator: nav2" in log


@FULL
def test_a_fetch_from_another_room_runs_through_moveit_and_nav2(tmp_path):
    with launching.simulation(
        tmp_path, scene="apartment", speed=2, verdict=tmp_path / "truth.json"
    ):
        assert "SUCCEEDED" in send_goal("Bring the phone to the dining table.")
    assert truth(tmp_path)["success"]


def test_the_robot_s_launch_refuses_a_wrong_name_and_respawns_a_dead_node(tmp_path, robot_file):
    right = {"site": "workcell", "use_sim_time": "true", "memory": tmp_path} | EMBEDDED
    (tmp_path / "quick.yaml").write_text("/**/preflight: {ros__parameters: {patience: 8.0}}")
    wrong = robot_file("ur5", topics={"joint_states": "joint_state"})
    log = tmp_path / "robot.log"
    with (
        launching.isolated() as domain,
        launching.launched(tmp_path / "sim.log", "sim", scene="ur5", agent="false", domain=domain),
        contextlib.closing(TaskClient(domain)) as client,
    ):
        with launching.launched(log, "robot", robot="ur5", **right) as launch:
            assert client.wait(lambda: client.ready and "manipulation" in client.pulses.latest, 120)
            job = client.send(Task("open the box"))
            assert client.wait(lambda: client.pulses.latest["manipulation"].moving, 60)
            for child in psutil.Process(launch.pid).children():
                if any(word.endswith("/manipulation") for word in child.cmdline()):
                    child.kill()
            assert client.wait(job.poll, 120)
            assert job.result.success
        assert log.read_text().count("arm_planner: embedded") == 2
        quick = tmp_path / "quick.yaml"
        with launching.launched(log, "robot", robot=wrong, parameters=quick, **right) as launch:
            launch.wait(60)
    assert re.search("nothing publishes /joint_state, .* there are: /joint_states", log.read_text())


@FULL
def test_a_base_that_slam_toolbox_localises_gets_to_its_work(tmp_path, scene_file):
    scene, verdict = scene_file("s sugar table"), tmp_path / "truth.json"
    with launching.simulation(tmp_path, scene=scene, localiser="slam_toolbox", verdict=verdict):
        assert "SUCCEEDED" in send_goal("put the sugar in the cupboard")
    assert truth(tmp_path)["at"] == {"s": "cupboard"}
