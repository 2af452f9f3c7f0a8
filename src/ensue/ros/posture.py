"""The robot's posture, from the joint states and the transforms of a live graph."""

from collections.abc import Callable

from rclpy.node import Node
from sensor_msgs.msg import JointState

from ensue.model.robot import Robot
from ensue.ros.convert import seconds
from ensue.ros.joint_history import JointHistory
from ensue.ros.node import EVERY
from ensue.ros.transforms import Transforms

_HISTORY = 1000
_MOST_OFTEN = 0.009
"""Seconds. Drivers publish at up to 1 kHz, which is far more than anything here has a use for."""


class Posture(JointHistory):
    transforms: Transforms

    def __init__(
        self, node: Node, robot: Robot, on_joints: Callable[[], None] = lambda: None
    ) -> None:
        super().__init__(robot, Transforms(node, robot.topics), _HISTORY)
        self._on_joints, self._told = on_joints, 0.0
        node.create_subscription(JointState, robot.topics.joint_states, self._hear, EVERY)

    def _hear(self, message: JointState) -> None:
        self.keep(message)
        if abs((stamp := seconds(message.header.stamp)) - self._told) > _MOST_OFTEN:
            self._told = stamp
            self._on_joints()
