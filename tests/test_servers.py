"""Controllers and Nav2 that reject a goal, drop it or never answer, played by real servers."""

import contextlib
import threading
import time

import launching
import numpy as np
import pytest
import rclpy
from control_msgs.action import FollowJointTrajectory
from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.executors import MultiThreadedExecutor
from watching import LONG

from ensue.bench.in_gazebo import live_graph
from ensue.motion.timing import time_path
from ensue.ros import actions, graph
from ensue.ros.controllers import Controllers
from ensue.ros.node import EnsueNode
from ensue.ros.visitor import Visitor
from ensue.state.calls import Fault
from ensue.state.task import TaskError

pytestmark = pytest.mark.live

NAV2 = pytest.mark.ros_install("nav2_simple_commander")


@pytest.fixture
def domain():
    with launching.isolated() as number:
        yield number


@contextlib.contextmanager
def server(action, name, script, goals):
    """The script's last is ``reject``, ``late`` (accept once it is ``now``), or an abort code."""

    def consider(goal):
        goals.append(goal)
        limit = time.monotonic() + LONG
        while script[-1] == "late" and time.monotonic() < limit:
            time.sleep(0.02)
        return GoalResponse.REJECT if script[-1] == "reject" else GoalResponse.ACCEPT

    def execute(handle):
        behaviour = script[-1]
        limit = time.monotonic() + LONG * (behaviour == "now")
        while time.monotonic() < limit and not handle.is_cancel_requested:
            time.sleep(0.02)
        if handle.is_cancel_requested:
            goals.append("cancelled")
        handle.abort()
        return action.Result(error_code=0 if behaviour == "now" else behaviour)

    context = rclpy.Context()
    rclpy.init(context=context)
    node, executor = (
        rclpy.create_node("server", context=context),
        MultiThreadedExecutor(3, context=context),
    )
    group = rclpy.callback_groups.ReentrantCallbackGroup()
    accept = lambda _: CancelResponse.ACCEPT  # noqa: E731
    serving = ActionServer(
        node,
        action,
        name,
        execute,
        callback_group=group,
        goal_callback=consider,
        cancel_callback=accept,
    )
    executor.add_node(node)
    thread = threading.Thread(target=executor.spin)
    thread.start()
    try:
        yield node
    finally:
        executor.shutdown()
        thread.join()
        serving.destroy()
        node.destroy_node()
        context.shutdown()


@pytest.mark.parametrize(
    ("behaviour", "fault"),
    [
        ("reject", Fault.REJECTED),
        ("late", Fault.UNAVAILABLE),
        (FollowJointTrajectory.Result.INVALID_GOAL, Fault.CONTROLLER),
        (FollowJointTrajectory.Result.PATH_TOLERANCE_VIOLATED, Fault.RESISTED),
    ],
)
def test_a_controller_s_answer_or_silence_is_a_typed_failure(
    domain, robot, monkeypatch, behaviour, fault
):
    goals, script = [], [behaviour]
    monkeypatch.setattr(actions, "ANSWER_TIME", 0.5 if behaviour == "late" else LONG)
    with (
        server(FollowJointTrajectory, robot.arm.action, script, goals) as peer,
        contextlib.closing(Visitor("client")) as client,
    ):
        controllers = Controllers(client.node, robot)
        assert client.wait(controllers._arm.server_is_ready, LONG)
        status = f"{robot.arm.action}/_action/status"
        assert client.wait(lambda: peer.count_subscribers(status), LONG), "and it knows the client"
        job = controllers.follow(time_path([np.zeros(7), np.ones(7)], np.full(7, 0.5), 1.0), 0.05)
        assert client.wait(job.poll, LONG)
        assert job.poll().code is fault
        script.append("now")
        assert behaviour != "late" or client.wait(lambda: "cancelled" in goals, LONG)
    assert [each.position for each in goals[0].path_tolerance] == [0.05] * 7


@NAV2
def test_nav2_s_answer_or_silence_is_a_typed_failure(domain):
    from nav2_msgs.action import NavigateToPose

    from ensue.ros.nav2 import Nav2

    rclpy.init(args=["--ros-args", "-p", "robot:=mobile_panda"])
    try:
        nav2 = Nav2(EnsueNode("client"))
        assert nav2.send(np.eye(4), 1.0).poll().message == "Nav2's navigate_to_pose is not up"
        with server(NavigateToPose, graph.NAV2, script := [], goals := []):
            time.sleep(2.0)
            for behaviour, fault in (
                ("reject", Fault.UNAVAILABLE),
                (208, Fault.NO_PATH),
                (105, Fault.BLOCKED),
                (0, Fault.HALTED),
                ("late", Fault.UNAVAILABLE),
            ):
                script.append(behaviour)
                job, limit = nav2.send(np.eye(4), 1.0), time.monotonic() + actions.ANSWER_TIME + 1
                while not job.poll() and time.monotonic() < limit:
                    time.sleep(0.05)
                assert job.poll().code is fault
            script.append("now")
            time.sleep(3.0)
        assert "cancelled" in goals, "a goal that is accepted too late does not drive on"
    finally:
        rclpy.shutdown()


@pytest.mark.parametrize(
    ("name", "choices", "module"),
    [
        ("manipulation", graph.Choices(arm_planner="moveit"), "moveit"),
        ("navigation", graph.Choices(navigator="nav2"), "nav2_simple_commander"),
    ],
)
def test_a_back_end_that_is_missing_is_an_error(tmp_path, monkeypatch, name, choices, module):
    (tmp_path / f"{module}.py").write_text("raise ImportError('it is not installed')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
    process = next(
        each for each in graph.simulation("K1", tmp_path, 0, choices) if each.name == name
    )
    with (
        live_graph([process], tmp_path) as live,
        pytest.raises(TaskError, match=r"status 2: .*install"),
    ):
        live.wait(lambda: False, LONG)
