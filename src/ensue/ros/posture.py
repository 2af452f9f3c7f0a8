"""The robot's posture, from the joint states and the transforms."""

import bisect
from collections import deque
from collections.abc import Callable

import numpy as np
from rclpy.node import Node
from sensor_msgs.msg import JointState

from ensue.model.robot import Robot
from ensue.motion.collisions import CollisionScene
from ensue.ros.convert import seconds
from ensue.ros.node import EVERY
from ensue.ros.transforms import Transforms
from ensue.state.belief import Body

_HISTORY = 1000
_MOST_OFTEN = 0.009
"""Seconds. Drivers publish at up to 1 kHz, which is far more than anything here has a use for."""


def _at(history: deque[tuple[float, float]], time: float) -> float:
    index = bisect.bisect_left(history, (time,))
    around = np.array([history[max(index - 1, 0)], history[index]])
    return float(np.interp(time, around[:, 0], around[:, 1]))


class Posture:
    def __init__(
        self, node: Node, robot: Robot, on_joints: Callable[[], None] = lambda: None
    ) -> None:
        self._robot = robot
        self.transforms = Transforms(node, robot.topics)
        self.kinematics = CollisionScene(robot)
        self._on_joints, self._told = on_joints, 0.0
        self._joints: dict[str, deque[tuple[float, float]]] = {
            name: deque(maxlen=_HISTORY) for name in (*robot.joints, robot.gripper.joints[0])
        }
        """Each joint's times and positions. The arm and the gripper may be published apart."""
        self._efforts: dict[str, float] = {}
        node.create_subscription(JointState, robot.topics.joint_states, self._keep, EVERY)

    def _keep(self, message: JointState) -> None:
        stamp = seconds(message.header.stamp)
        for name, position in zip(message.name, message.position, strict=False):
            if name in self._joints:
                self._joints[name].append((stamp, position))
        self._efforts.update(zip(message.name, message.effort, strict=False))
        if abs(stamp - self._told) > _MOST_OFTEN:
            self._told = stamp
            self._on_joints()

    def stamps(self) -> dict[str, float]:
        """How new the joint states and the base's pose are; 0 for what has not come yet."""
        frames = self._robot.map_frame, self._robot.root
        placed = self.transforms.lookup(*frames) is not None
        return {
            "joint states": min(each[-1][0] if each else 0.0 for each in self._joints.values()),
            "transforms from {} to {}".format(*frames): placed and self.transforms.stamp(*frames),
        }

    def body(self, time: float | None = None) -> Body | None:
        """As at a time, or else the newest; None if it is not known yet."""
        robot, histories = self._robot, self._joints.values()
        base = self.transforms.lookup(robot.map_frame, robot.root, time)
        if base is None or not all(histories):
            return None
        stamp = min(history[-1][0] for history in histories)
        if time is None:
            *joints, finger = (history[-1][1] for history in histories)
            time = min(stamp, self.transforms.stamp(robot.map_frame, robot.root))
        elif time <= stamp:
            *joints, finger = (_at(history, time) for history in histories)
        else:
            return None
        arm, gap = np.array(joints), robot.gripper.gap_at(finger)
        efforts = np.array([self._efforts.get(name, np.nan) for name in robot.joints])
        self.kinematics.base = base
        return Body(time, base, self.kinematics.pose(arm), arm, gap, efforts)
