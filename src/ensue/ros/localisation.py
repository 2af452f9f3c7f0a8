"""The embedded navigator's part in TF: the pose of the odometry frame in the map."""

import math
from dataclasses import dataclass

from geometry_msgs.msg import PoseWithCovarianceStamped
from tf2_msgs.msg import TFMessage

from ensue.motion.localiser import Localiser
from ensue.ros.convert import to_matrix, to_transform
from ensue.ros.node import EVERY, EnsueNode
from ensue.ros.transforms import Transforms
from ensue.state import geometry
from ensue.state.geometry import Array, Pose

_VALID_FOR = 0.4
"""The correction is dated this many seconds ahead, so that it is there when a frame needs it."""
_NOTED_EVERY = 0.1
_UNBROKEN = 1.0
"""Odometry that is further than this from where it was last noted has been reset since."""


@dataclass(frozen=True)
class _Fix:
    map_to_odom: Pose
    odometry: Pose


class Localisation:
    def __init__(self, node: EnsueNode, transforms: Transforms) -> None:
        self._robot, self._transforms = node.robot, transforms
        self._localiser = Localiser(node.site)
        self._memo = node.memo("fix", _Fix)
        self._noted: _Fix | None = None
        self._tf = node.create_publisher(TFMessage, node.robot.topics.tf, EVERY)
        node.create_subscription(PoseWithCovarianceStamped, "initialpose", self._place, 1)

    def _place(self, message: PoseWithCovarianceStamped) -> None:
        """As from RViz's "2D Pose Estimate"."""
        if (
            odometry := self._transforms.lookup(self._robot.frames.odom, self._robot.root)
        ) is not None:
            pose = to_matrix(message.pose.pose.position, message.pose.pose.orientation)
            self._restart(pose, odometry)

    def _restart(self, pose: Pose, odometry: Pose) -> None:
        self._localiser.restart(
            geometry.flattened(pose) @ geometry.invert(geometry.flattened(odometry))
        )

    def update(self, odometry: Pose, lidar: Array, returns: Array, stamp: float) -> None:
        """All in the odometry frame: the base's pose, the lidar's position, and its returns."""
        localiser = self._localiser
        if self._noted is None:
            fix = self._memo.read()
            if fix and math.dist(fix.odometry[:2, 3], odometry[:2, 3]) < _UNBROKEN:
                localiser.restart(fix.map_to_odom)
            else:
                self._restart(localiser.map_to_odom, odometry)
        localiser.update(geometry.pose(*lidar), returns - lidar[:2])
        if (
            not self._noted
            or max(geometry.separation(self._noted.odometry, odometry)) > _NOTED_EVERY
        ):
            self._noted = _Fix(localiser.map_to_odom, odometry)
            self._memo.write(self._noted)
        frames = self._robot.map_frame, self._robot.frames.odom
        correction = to_transform(localiser.map_to_odom, *frames, stamp + _VALID_FOR)
        self._tf.publish(TFMessage(transforms=[correction]))
