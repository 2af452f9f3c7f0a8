"""Watches a simulated robot by its own clock, so that no test depends on the machine's speed."""

import numpy as np
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import JointState

from ensue.ros.convert import seconds

LONG = 120.0
"""Real seconds. A wait gives up after this, which only a test that has failed ever needs."""


class Joints:
    """``owner`` is whatever has the ``wait`` that spins the node."""

    def __init__(self, node, owner):
        self._owner, self.seen = owner, []
        node.create_subscription(JointState, "joint_states", self._keep, qos_profile_sensor_data)

    def _keep(self, state):
        self.seen.append((seconds(state.header.stamp), *state.position))

    @property
    def now(self):
        return self.seen[-1][0] if self.seen else 0.0

    @property
    def latest(self):
        return np.array(self.seen[-1][1:])

    def during(self, duration):
        """The positions through the next so many simulated seconds."""
        first = len(self.seen)
        assert self._owner.wait(lambda: len(self.seen) > first, LONG)
        end = self.now + duration
        assert self._owner.wait(lambda: self.now >= end, LONG)
        return np.array(self.seen[first:])[:, 1:]

    def stand_still(self, duration=1.2):
        return np.ptp(self.during(duration), axis=0).max() < 0.005

    def come_to_rest(self, within):
        """Whether they stop within so many simulated seconds, and then stay so."""
        end = self.now + within
        while not self.stand_still(0.2) and self.now < end:
            pass
        return self.stand_still()

    def start_moving(self):
        return self._owner.wait(lambda: not self.stand_still(0.2), LONG)
