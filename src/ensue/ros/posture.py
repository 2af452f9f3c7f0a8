"""The robot's posture, from ``joint_states`` and the transforms."""

from collections.abc import Callable

import numpy as np
from sensor_msgs.msg import JointState

from ensue.motion.collisions import CollisionScene
from ensue.ros.convert import seconds
from ensue.ros.node import EVERY, MAP, EnsueNode
from ensue.ros.transforms import Transforms
from ensue.state.belief import Body


class Posture:
    def __init__(self, node: EnsueNode, on_joints: Callable[[], None] = lambda: None) -> None:
        self.transforms = Transforms(node)
        self._robot, self._on_joints = node.robot, on_joints
        self._kinematics = CollisionScene(node.robot)
        self._wanted = (*node.robot.arm.joints, node.robot.gripper.joints[0])
        self._joints: dict[str, tuple[float, float]] = {}
        """Each joint's position and its time. The arm and the gripper may be published apart."""
        node.create_subscription(JointState, "joint_states", self._keep, EVERY)

    def _keep(self, message: JointState) -> None:
        stamp = seconds(message.header.stamp)
        self._joints |= {
            n: (p, stamp) for n, p in zip(message.name, message.position, strict=False)
        }
        self._on_joints()

    def body(self) -> Body | None:
        """None until every joint and the base's pose are known. It is as old as its oldest part."""
        frame = self._robot.base.frame
        base = self.transforms.lookup(MAP, frame)
        if base is None or not all(name in self._joints for name in self._wanted):
            return None
        positions, stamps = np.array([self._joints[name] for name in self._wanted]).T
        joints, gap = positions[:-1].copy(), self._robot.gap(float(positions[-1]))
        stamp = min(float(stamps.min()), self.transforms.stamp(frame))
        return Body(stamp, base, base @ self._kinematics.pose(joints), joints, gap)
