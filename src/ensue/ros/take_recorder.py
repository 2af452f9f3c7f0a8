"""Records demonstrations from a live robot. It needs the drivers alone, and only ever listens."""

from contextlib import AbstractContextManager
from pathlib import Path

from rclpy.node import Node
from rclpy.parameter import Parameter
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo, JointState
from tf2_msgs.msg import TFMessage

from ensue.learning.soundness import FRAME_RATE
from ensue.model.robot import Robot
from ensue.ros.assembly import parts_read
from ensue.ros.feed import TYPES
from ensue.ros.node import EVERY
from ensue.ros.recorder import Recorder, Stream
from ensue.ros.take_reader import notes_for
from ensue.ros.transforms import STATIC


class TakeRecorder:
    def __init__(self, node: Node, robot: Robot, reads: str) -> None:
        """``reads`` is as in an ``Offer``. Colour is recorded whatever that is, for people."""
        topics, cameras = robot.topics, robot.cameras.values()
        streams = [
            Stream(topics.joint_states, JointState, EVERY),
            Stream(topics.tf, TFMessage, EVERY),
            Stream(topics.tf_static, TFMessage, STATIC),
        ]
        for part in dict.fromkeys((*parts_read(reads), *parts_read("color"))):
            kind, qos = TYPES[part], qos_profile_sensor_data
            rate = None if kind is CameraInfo else FRAME_RATE
            streams += [Stream(getattr(each, part), kind, qos, rate) for each in cameras]
        parts = [part for part in parts_read(reads) if part != "color_info"]
        self._needed = [topics.joint_states, topics.tf_static]
        self._needed += [getattr(each, part) for each in cameras for part in parts]
        self._node, self._recorder = node, Recorder(node, streams)
        self._simulated = False

    def lacking(self) -> list[str]:
        """The topics that have been silent so far. Spin until there is none."""
        node = self._node
        if not self._simulated and node.count_publishers("/clock"):
            self._simulated = True
            node.set_parameters([Parameter("use_sim_time", value=True)])
        silent = [each for each in self._needed if each not in self._recorder.heard]
        silent += ["/clock"] * (not node.get_clock().now().nanoseconds)
        return list(map(node.resolve_topic_name, silent))

    def into(self, path: Path) -> AbstractContextManager[None]:
        return self._recorder.into(path, notes_for(self._simulated))
