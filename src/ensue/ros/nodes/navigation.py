"""The navigation node: drives between stations, and localises the base from the lidar."""

import numpy as np
from geometry_msgs.msg import TwistStamped
from sensor_msgs.msg import LaserScan
from tf2_msgs.msg import TFMessage

from ensue.motion.localiser import Localiser
from ensue.ros.convert import seconds, to_time, to_transform
from ensue.ros.node import EVERY, MAP, NEWEST, ODOM, spin
from ensue.ros.tool_node import ToolNode
from ensue.state.geometry import apply
from ensue.tools.navigation import Navigation

_VALID_FOR = 0.4
"""The correction is dated this many seconds ahead, so that it is there when a frame needs it."""


class NavigationNode(ToolNode):
    def __init__(self) -> None:
        super().__init__("navigation")
        self._localiser = Localiser(self.site)
        self._velocity = self.create_publisher(TwistStamped, "cmd_vel", 1)
        self._tf = self.create_publisher(TFMessage, "tf", EVERY)
        self.create_subscription(LaserScan, "scan", self._localise, NEWEST)
        self._core = Navigation(self.robot, self.site, self)
        self.offer(self._core)

    def _localise(self, scan: LaserScan) -> None:
        stamp = seconds(scan.header.stamp)
        lidar = self.posture.transforms.lookup(ODOM, scan.header.frame_id, stamp)
        if lidar is not None:
            ranges = np.array(scan.ranges)
            angles = scan.angle_min + scan.angle_increment * np.arange(len(ranges))
            valid = (ranges > scan.range_min) & (ranges < scan.range_max)
            rays = np.column_stack([np.cos(angles), np.sin(angles)])
            returns = rays[valid] * ranges[valid, None]
            self._localiser.update(lidar, returns)
            self._core.see(apply(self._localiser.map_to_odom @ lidar, returns), stamp)
        correction = to_transform(self._localiser.map_to_odom, MAP, ODOM, stamp + _VALID_FOR)
        self._tf.publish(TFMessage(transforms=[correction]))

    def drive(self, speed: float, turn: float) -> None:
        command = TwistStamped()
        command.header.stamp, command.header.frame_id = to_time(self.now), self.robot.base.frame
        command.twist.linear.x, command.twist.angular.z = speed, turn
        self._velocity.publish(command)


if __name__ == "__main__":
    spin(NavigationNode)
