"""A run as a rosbag2: what the robot sensed and said, for Foxglove, RViz and ``ros2 bag``."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from diagnostic_msgs.msg import DiagnosticArray
from ensue_ros import msg
from rclpy.node import Node
from rclpy.qos import QoSProfile
from sensor_msgs.msg import CameraInfo, Image, JointState, LaserScan
from std_msgs.msg import Bool, String
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

from ensue.model.robot import Robot
from ensue.ros import diagnostics
from ensue.ros.node import EVERY, LATCHED, NEWEST
from ensue.ros.recorder import Recorder, Stream
from ensue.ros.transforms import STATIC

_FRAMES = 2.5
"""The most images a second that are kept of each camera."""
_JOINTS = 50.0
_BURSTS = QoSProfile(depth=100, reliability=NEWEST.reliability)


def _streams(robot: Robot) -> Iterator[Stream]:
    yield Stream("events", msg.Event, EVERY)
    yield Stream(diagnostics.TOPIC, DiagnosticArray, EVERY)
    latched = {"state": msg.Belief, "intent": msg.Intent, "blocked": Bool, "squeezing": Bool}
    latched |= dict.fromkeys(("tree", "paused"), String)
    latched |= {f"markers/{name}": MarkerArray for name in ("site", "objects", "plan")}
    yield from (Stream(topic, kind, LATCHED) for topic, kind in latched.items())
    yield Stream(robot.topics.joint_states, JointState, _BURSTS, _JOINTS)
    yield Stream(robot.topics.tf, TFMessage, EVERY)
    yield Stream(robot.topics.tf_static, TFMessage, STATIC)
    if robot.base:
        yield Stream(robot.topics.scan, LaserScan, NEWEST)
    for camera in robot.cameras.values():
        yield from (Stream(each, Image, NEWEST, _FRAMES) for each in (camera.color, camera.depth))
        for topic in (camera.info, camera.color_info):
            yield Stream(topic, CameraInfo, NEWEST, _FRAMES)


def recording(node: Node, robot: Robot, path: Path) -> contextlib.AbstractContextManager[None]:
    """Records into a new folder for as long as the node spins."""
    return Recorder(node, _streams(robot)).into(path)
