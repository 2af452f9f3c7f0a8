"""The navigation node: drives between stations, by Nav2 or by the embedded navigator."""

import numpy as np
from geometry_msgs.msg import Twist, TwistStamped
from sensor_msgs.msg import LaserScan

from ensue.model.files import InputError
from ensue.ros.convert import seconds, to_time
from ensue.ros.depth import GuardDepth
from ensue.ros.localisation import Localisation
from ensue.ros.node import NEWEST, needing, spin
from ensue.ros.tool_node import ToolNode
from ensue.state.geometry import Array, apply
from ensue.tools.navigation import Navigation

_MOSTLY = 0.9
"""A scan with more than this share of invalid ranges shows nothing, and so no free way."""


class NavigationNode(ToolNode):
    def __init__(self) -> None:
        super().__init__("navigation", self._catch_up)
        robot = self.robot
        if not robot.base:
            raise InputError("the robot file has no base, so there is nothing to navigate")
        self._stamped = robot.base.stamped
        self._localisation, self._nav2 = None, None
        if self.back_end("navigator") == "nav2":
            with needing("navigator is nav2", "nav2_simple_commander"):
                from ensue.ros.nav2 import Nav2
            self._nav2 = Nav2(self)
        else:
            self._localisation = Localisation(self, self.posture.transforms)
        kind = TwistStamped if self._stamped else Twist
        self._velocity = self.create_publisher(kind, robot.topics.cmd_vel, 1)
        self._core = Navigation(robot, self.site, self, self._nav2)
        self._depth = GuardDepth(self, self.posture, self._core.wants_depth, self._core.see_depth)
        self._scans: list[LaserScan] = []
        self.create_subscription(LaserScan, robot.topics.scan, self._keep, NEWEST)
        self.offer(self._core)

    def _keep(self, scan: LaserScan) -> None:
        self._scans = [scan, *self._scans[:1]]
        self._catch_up()

    def _catch_up(self) -> None:
        """Use the newest scan and the newest depth for which the transforms have come."""
        self._depth.poll()
        transforms, frames = self.posture.transforms, self.robot.frames
        for index, scan in enumerate(self._scans):
            stamp = seconds(scan.header.stamp)
            if (lidar := transforms.lookup(frames.odom, scan.header.frame_id, stamp)) is None:
                continue
            self._scans = self._scans[:index]
            if (returns := _returns(scan)) is None:
                return
            base = transforms.lookup(frames.odom, self.robot.root, stamp)
            assert base is not None
            in_odom = apply(lidar, returns)
            if self._localisation:
                self._localisation.update(base, lidar[:3, 3], in_odom, stamp)
            if (odom := transforms.lookup(self.robot.map_frame, frames.odom)) is not None:
                self._core.see_scan(apply(odom, in_odom), stamp)
            return

    def tick(self) -> None:
        super().tick()
        self.heart.tell(moving=bool(self._nav2 and self._nav2.driving))

    def drive(self, speed: float, turn: float) -> None:
        command = TwistStamped()
        command.header.stamp, command.header.frame_id = to_time(self.now), self.robot.root
        command.twist.linear.x, command.twist.angular.z = speed, turn
        self._velocity.publish(command if self._stamped else command.twist)


def _returns(scan: LaserScan) -> Array | None:
    ranges = np.array(scan.ranges)
    if not len(ranges) or (~(ranges > scan.range_min)).mean() > _MOSTLY:
        return None
    angles = scan.angle_min + scan.angle_increment * np.arange(len(ranges))
    valid = (ranges > scan.range_min) & (ranges < scan.range_max)
    return np.column_stack([np.cos(angles), np.sin(angles)])[valid] * ranges[valid, None]


if __name__ == "__main__":
    spin(NavigationNode)
