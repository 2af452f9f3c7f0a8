"""The robot's posture, from ``joint_states`` and the transforms."""

from collections import deque
from collections.abc import Callable

import numpy as np
from sensor_msgs.msg import JointState

from ensue.motion.collisions import CollisionScene
from ensue.ros.convert import seconds
from ensue.ros.node import EVERY, MAP, EnsueNode
from ensue.ros.transforms import Transforms
from ensue.state.belief import Body

_HISTORY = 200


class Posture:
    def __init__(self, node: EnsueNode, on_joints: Callable[[], None] = lambda: None) -> None:
        self.transforms = Transforms(node)
        self._robot, self._on_joints = node.robot, on_joints
        self._kinematics = CollisionScene(node.robot)
        self._joints: dict[str, deque[tuple[float, float]]] = {
            name: deque(maxlen=_HISTORY)
            for name in (*node.robot.arm.joints, node.robot.gripper.joints[0])
        }
        """Each joint's times and positions. The arm and the gripper may be published apart."""
        node.create_subscription(JointState, "joint_states", self._keep, EVERY)

    def _keep(self, message: JointState) -> None:
        stamp = seconds(message.header.stamp)
        for name, position in zip(message.name, message.position, strict=False):
            if name in self._joints:
                self._joints[name].append((stamp, position))
        self._on_joints()

    def body(self, time: float | None = None) -> Body | None:
        """With the joints as at a time, or else the newest; None if they are not known yet."""
        frame, histories = self._robot.base.frame, self._joints.values()
        base = self.transforms.lookup(MAP, frame)
        if base is None or not all(histories):
            return None
        stamp = min(history[-1][0] for history in histories)
        if time is None:
            *joints, finger = (history[-1][1] for history in histories)
            time = min(stamp, self.transforms.stamp(frame))
        elif time <= stamp:
            *joints, finger = (
                np.interp(time, each[:, 0], each[:, 1]) for each in map(np.array, histories)
            )
        else:
            return None
        arm = np.array(joints)
        return Body(time, base, base @ self._kinematics.pose(arm), arm, self._robot.gap(finger))
