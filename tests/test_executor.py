"""The nodes' executor."""

import contextlib
import math
import time
from unittest import mock

import launching
import pytest
from action_msgs.msg import GoalStatus
from ensue_ros.action import RunTool
from rclpy.action import ActionClient
from rclpy.event_handler import SubscriptionEventCallbacks
from std_msgs.msg import Bool
from watching import LONG

from ensue.ros.actions import ActionJob, OneGoalServer
from ensue.ros.executor import LeanExecutor
from ensue.ros.node import EVERY, NEWEST
from ensue.ros.visitor import Visitor

pytestmark = pytest.mark.live


def test_a_mismatch_of_qos_that_comes_later_is_still_heard_of():
    with launching.isolated(), contextlib.closing(Visitor("listener")) as visitor:
        node, heard = visitor.node, []
        callbacks = SubscriptionEventCallbacks(incompatible_qos=heard.append)
        node.create_subscription(Bool, "flag", print, EVERY, event_callbacks=callbacks)
        node.create_timer(0.05, lambda: None)
        executor = LeanExecutor(context=node.context)
        executor.add_node(node)
        executor.spin_once(0.2)
        node.create_publisher(Bool, "flag", NEWEST)
        limit = time.monotonic() + LONG
        while not heard and time.monotonic() < limit:
            executor.spin_once(0.2)
        executor.shutdown()
    assert heard


@pytest.fixture
def lean():
    """A node, and what spins it until something is so. No review comes to its aid."""
    with (
        launching.isolated(),
        contextlib.closing(Visitor("lean")) as visitor,
        mock.patch("ensue.ros.executor._REVIEW", math.inf),
        LeanExecutor(context=visitor.node.context) as executor,
    ):
        executor.add_node(visitor.node)

        def wait(done):
            limit = time.monotonic() + LONG
            while not done() and time.monotonic() < limit:
                executor.spin_once(0.05)
            return done()

        yield visitor.node, wait


def test_a_goal_is_served_and_cancelled_beside_a_timer_that_is_always_due(lean):
    node, wait = lean
    node.create_timer(0.001, lambda: time.sleep(0.002))
    server = OneGoalServer(node, RunTool, "tool", lambda _: None)
    client = ActionClient(node, RunTool, "tool")
    assert wait(client.server_is_ready)
    job = ActionJob(client, "tool", RunTool.Goal(), lambda _, status: status)
    assert wait(lambda: server.handle)
    job.cancel()
    assert wait(lambda: server.handle.is_cancel_requested)
    server.finish(RunTool.Result(), succeeded=False)
    assert wait(job.poll) == GoalStatus.STATUS_CANCELED


def test_a_subscription_that_another_destroys_in_the_same_round_is_not_called(lean):
    node, wait = lean
    heard, settled = [], []

    def hear(message):
        heard.append(message)
        while pair:
            node.destroy_subscription(pair.pop())

    pair = [node.create_subscription(Bool, "flag", hear, EVERY) for _ in range(2)]
    publisher = node.create_publisher(Bool, "flag", EVERY)
    node.create_timer(0.01, lambda: settled.append(publisher.get_subscription_count()))
    assert wait(lambda: settled[-3:] == [2] * 3)
    publisher.publish(Bool())
    assert wait(lambda: settled[-1] == 0)
    assert len(heard) == 1
