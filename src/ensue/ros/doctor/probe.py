"""Listens to a robot and keeps what it hears, for the checks to judge. It publishes nothing."""

import math
import time
from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.topic_endpoint_info import TopicEndpointInfo
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import JointState
from tf2_msgs.msg import TFMessage

from ensue.model.files import InputError
from ensue.model.robot import Robot
from ensue.ros.convert import seconds
from ensue.ros.doctor.streams import Stream, streams
from ensue.ros.node import NEWEST
from ensue.ros.transforms import Transforms

CLOCK = "/clock"
_ANY = QoSProfile(depth=5, reliability=ReliabilityPolicy.BEST_EFFORT)
_STILL = 0.005
"""A joint that stays within this many radians, or metres, is at rest."""


@dataclass(frozen=True)
class Arrival:
    stamp: float
    now: float
    """The robot's time when the message came."""


class Probe:
    def __init__(self, node: Node, robot: Robot, segmenter: str, once: bool = False) -> None:
        """With ``once``, it takes one message of each sensor, which is enough to check names."""
        self.node, self.robot, self._once = node, robot, once
        self.streams = streams(robot, segmenter)
        self.latest: dict[str, Any] = {}
        self.arrivals: dict[str, list[Arrival]] = defaultdict(list)
        """Both by a topic's name in the robot file."""
        self.joints: dict[str, list[tuple[Arrival, float]]] = {}
        self.ticks: list[float] = []
        """The times heard on ``/clock``."""
        self.needed_joints = (*robot.joints, robot.gripper.joints[0])
        self._refuse_clashes()
        self.transforms = Transforms(node, robot.topics)
        self._subscriptions = {
            each.key: node.create_subscription(
                each.kind, each.topic, partial(self._keep, each), _ANY
            )
            for each in self.streams
            if each.kind is not TFMessage
        }
        if not once:
            node.create_subscription(Clock, CLOCK, self._tick, NEWEST)

    def _refuse_clashes(self) -> None:
        first: dict[str, Stream] = {}
        for each in self.streams:
            if (other := first.setdefault(self.resolve(each.topic), each)).kind is not each.kind:
                raise InputError(f"{other.key} and {each.key} cannot both be {each.topic}")

    def _tick(self, message: Clock) -> None:
        self.ticks.append(seconds(message.clock))

    def _keep(self, stream: Stream, message: Any) -> None:
        arrival = Arrival(seconds(message.header.stamp), self.now)
        self.latest[stream.topic] = message
        self.arrivals[stream.topic].append(arrival)
        if stream.kind is JointState:
            for name, position in zip(message.name, message.position, strict=False):
                self.joints.setdefault(name, []).append((arrival, position))
            done = self._once and all(name in self.joints for name in self.needed_joints)
        else:
            done = self._once or not stream.rate
        if done and stream.key in self._subscriptions:
            self.node.destroy_subscription(self._subscriptions.pop(stream.key))

    @property
    def now(self) -> float:
        """The robot's time: that of ``/clock`` if it has been heard, or else this computer's."""
        return self.ticks[-1] if self.ticks else time.time()

    def position(self, joint: str) -> float:
        """The latest, or NaN if none has been heard."""
        return self.joints[joint][-1][1] if joint in self.joints else math.nan

    @property
    def rests(self) -> bool:
        """Whether the arm's and the gripper's positions are all known, and have not changed."""
        tracks = ([p for _, p in self.joints.get(name, [])] for name in self.needed_joints)
        return all(track and np.ptp(track) < _STILL for track in tracks)

    def resolve(self, name: str) -> str:
        return self.node.resolve_topic_name(name)

    def publishers(self, topic: str) -> list[TopicEndpointInfo]:
        return self.node.get_publishers_info_by_topic(self.resolve(topic))

    def subscribers(self, topic: str) -> list[TopicEndpointInfo]:
        return self.node.get_subscriptions_info_by_topic(self.resolve(topic))

    def is_ours(self, endpoint: TopicEndpointInfo, name: str) -> bool:
        """Whether an endpoint belongs to the node of that name in Ensue's namespace."""
        return (endpoint.node_name, endpoint.node_namespace) == (name, self.node.get_namespace())
