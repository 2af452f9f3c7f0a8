"""A small transform buffer, since the self-contained environment has no tf2_ros."""

import bisect
from collections import deque

import numpy as np
from geometry_msgs.msg import TransformStamped
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from roboplan.core import interpolatePose
from tf2_msgs.msg import TFMessage

from ensue.ros.convert import seconds, to_matrix
from ensue.ros.node import EVERY
from ensue.state.geometry import Pose

STATIC = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
_HISTORY = 500


def _matrix(message: TransformStamped) -> Pose:
    return to_matrix(message.transform.translation, message.transform.rotation)


def _time(message: TransformStamped) -> float:
    return seconds(message.header.stamp)


class Transforms:
    def __init__(self, node: Node) -> None:
        self._moving: dict[str, deque[TransformStamped]] = {}
        self._static: dict[str, tuple[str, Pose]] = {}
        node.create_subscription(TFMessage, "tf", self._keep, EVERY)
        node.create_subscription(TFMessage, "tf_static", self._keep_static, STATIC)

    def _keep(self, message: TFMessage) -> None:
        for each in message.transforms:
            self._moving.setdefault(each.child_frame_id, deque(maxlen=_HISTORY)).append(each)

    def _keep_static(self, message: TFMessage) -> None:
        for each in message.transforms:
            self._static[each.child_frame_id] = each.header.frame_id, _matrix(each)

    def stamp(self, frame: str) -> float:
        """When a moving frame's transform was last given."""
        return _time(self._moving[frame][-1])

    def lookup(self, ancestor: str, frame: str, time: float | None = None) -> Pose | None:
        """A frame's pose in one above it, at a time or else the latest. None if not known (yet)."""
        pose = np.eye(4)
        for _ in range(len(self._moving) + len(self._static) + 1):
            if frame == ancestor:
                return pose
            if not (link := self._static.get(frame) or self._sample(frame, time)):
                break
            frame, pose = link[0], link[1] @ pose
        return None

    def _sample(self, frame: str, time: float | None) -> tuple[str, Pose] | None:
        if not (history := self._moving.get(frame)):
            return None
        if time is None:
            return history[-1].header.frame_id, _matrix(history[-1])
        index = bisect.bisect_left(history, time, key=_time)
        if index == len(history) or (index == 0 and _time(history[0]) > time):
            return None
        after = history[index]
        if _time(after) == time:
            return after.header.frame_id, _matrix(after)
        before = history[index - 1]
        share = (time - _time(before)) / (_time(after) - _time(before))
        return after.header.frame_id, interpolatePose(_matrix(before), _matrix(after), share)
