"""The robot's posture, from joint states and transforms, live or from a bag. No ROS is needed."""

import bisect
from collections import deque

import numpy as np

from ensue.model.robot import Robot
from ensue.motion.collisions import CollisionScene
from ensue.ros.plain import Message, seconds
from ensue.ros.transform_buffer import TransformBuffer
from ensue.state.belief import Body


def _at(history: deque[tuple[float, float, float]], time: float) -> tuple[float, float]:
    index = bisect.bisect_left(history, (time,))
    before, after = history[max(index - 1, 0)], history[index]
    return float(np.interp(time, (before[0], after[0]), (before[1], after[1]))), after[2]


class JointHistory:
    def __init__(self, robot: Robot, transforms: TransformBuffer, length: int | None) -> None:
        """Keeps so many positions of each joint, or all."""
        self._robot, self.transforms = robot, transforms
        self.kinematics = CollisionScene(robot)
        self.joints: dict[str, deque[tuple[float, float, float]]] = {
            name: deque(maxlen=length) for name in (*robot.joints, robot.gripper.joints[0])
        }
        """Times, positions and efforts. The arm and the gripper may be published apart."""
        self._efforts: dict[str, float] = {}

    def keep(self, message: Message) -> None:
        stamp = seconds(message.header.stamp)
        self._efforts.update(zip(message.name, message.effort, strict=False))
        for name, position in zip(message.name, message.position, strict=False):
            if name in self.joints:
                self.joints[name].append((stamp, position, self._efforts.get(name, np.nan)))

    def stamps(self) -> dict[str, float]:
        """How new the joint states and the base's pose are; 0 for what has not come yet."""
        frames = self._robot.map_frame, self._robot.root
        placed = self.transforms.joins(*frames)
        return {
            "joint states": min(each[-1][0] if each else 0.0 for each in self.joints.values()),
            "transforms from {} to {}".format(*frames): placed and self.transforms.stamp(*frames),
        }

    def body(self, time: float | None = None) -> Body | None:
        """As at a time, or else the newest; None if it is not known yet."""
        robot, histories = self._robot, self.joints.values()
        base = self.transforms.lookup(robot.map_frame, robot.root, time)
        if base is None or not all(histories):
            return None
        stamp = min(history[-1][0] for history in histories)
        if time is None:
            *joints, finger = (history[-1][1:] for history in histories)
            time = min(stamp, self.transforms.stamp(robot.map_frame, robot.root))
        elif time <= stamp:
            *joints, finger = (_at(history, time) for history in histories)
        else:
            return None
        (arm, efforts), gap = np.array(joints).T.copy(), robot.gripper.gap_at(finger[0])
        self.kinematics.base = base
        return Body(time, base, self.kinematics.pose(arm), arm, gap, efforts)
