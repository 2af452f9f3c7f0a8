"""The topics that a robot file says the robot publishes, and what the nodes need of each."""

from dataclasses import dataclass
from typing import Any

from rclpy.qos import QoSProfile
from sensor_msgs.msg import CameraInfo, Image, JointState, LaserScan
from tf2_msgs.msg import TFMessage
from vision_msgs.msg import Detection2DArray

from ensue.model.robot import Robot
from ensue.perception.segmenters import offer
from ensue.ros.node import EVERY, NEWEST
from ensue.ros.transforms import STATIC
from ensue.tools.runner import STALE

_GUARD_RATE = 10.0
_JOINT_RATE = 10.0
_SCAN_RATE = 4.0
_CAMERA_RATE = 1.0
_CAMERA_AGE = 2.0


@dataclass(frozen=True)
class Stream:
    key: str
    """Where the robot file names it."""
    topic: str
    kind: Any
    qos: QoSProfile
    """That of the nodes' subscriptions."""
    rate: float = 0.0
    """The least that will do, in hertz; 0 if one message will."""
    age: float = STALE
    """The most seconds from a message's stamp to its arrival."""
    needed: bool = True
    places: bool = False
    """Whether its data is placed by its header's frame."""

    @property
    def guards(self) -> bool:
        return self.kind is Image and self.rate == _GUARD_RATE


def streams(robot: Robot, segmenter: str) -> list[Stream]:
    topics, guard = robot.topics, robot.guard
    found = [
        Stream("topics.joint_states", topics.joint_states, JointState, EVERY, _JOINT_RATE),
        Stream("topics.tf", topics.tf, TFMessage, EVERY),
        Stream("topics.tf_static", topics.tf_static, TFMessage, STATIC),
    ]
    if robot.base:
        found.append(Stream("topics.scan", topics.scan, LaserScan, NEWEST, _SCAN_RATE, places=True))
    reads = offer(segmenter).reads
    for name, camera in robot.cameras.items():
        key, usual = f"cameras.{name}", (_CAMERA_RATE, _CAMERA_AGE)
        pace = (_GUARD_RATE, STALE) if name == guard.camera and not guard.depth else usual
        found += [
            Stream(f"{key}.depth", camera.depth, Image, NEWEST, *pace, places=True),
            Stream(f"{key}.info", camera.info, CameraInfo, NEWEST),
        ]
        if reads == "labels":
            found.append(Stream(f"{key}.labels", camera.labels, Image, NEWEST, *usual))
            found.append(Stream(f"{key}.color", camera.color, Image, NEWEST, needed=False))
        else:
            found.append(Stream(f"{key}.color", camera.color, Image, NEWEST, *usual, places=True))
        if reads == "detections":
            found.append(Stream(f"{key}.detections", camera.detections, Detection2DArray, NEWEST))
    if guard.depth:
        found.append(Stream("guard.depth", guard.depth, Image, NEWEST, _GUARD_RATE, places=True))
    if guard.info:
        found.append(Stream("guard.info", guard.info, CameraInfo, NEWEST))
    return found
