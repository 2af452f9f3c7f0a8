"""The nodes' executor."""

import contextlib
import time

import launching
import pytest
from rclpy.event_handler import SubscriptionEventCallbacks
from std_msgs.msg import Bool
from watching import LONG

from ensue.ros.executor import LeanExecutor
from ensue.ros.node import EVERY, NEWEST
from ensue.ros.visitor import Visitor


@pytest.mark.live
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
