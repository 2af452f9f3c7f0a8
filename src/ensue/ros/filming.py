"""Key frames on their way from the perception node to the planner's journal.

They are made only while the planner says on ``filming`` that a task is running.
"""

import contextlib
from collections import deque
from functools import partial
from typing import Any

from ensue_ros import msg
from rclpy.serialization import deserialize_message
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Bool

from ensue.model.files import InputError
from ensue.perception.frames import Picture
from ensue.perception.key_frames import KeyFrame
from ensue.ros.convert import decode, encode
from ensue.ros.node import LATCHED, NEWEST, EnsueNode
from ensue.ros.plain import colours_of, intrinsics_of, seconds
from ensue.ros.transform_buffer import TransformBuffer

_PERIOD = 0.25
_BACKLOG = 3
"""Images of each camera, since the transforms for the newest may not have come yet."""


class Filmer:
    """In the perception node. Messages stay serialised until one is wanted."""

    def __init__(self, node: EnsueNode, transforms: TransformBuffer) -> None:
        self._node, self._transforms = node, transforms
        self._subscriptions: list[Any] = []
        self._images = {name: deque[bytes](maxlen=_BACKLOG) for name in node.robot.cameras}
        self._infos: dict[str, bytes] = {}
        self._frames = node.create_publisher(msg.KeyFrame, "key_frames", 10)
        self._timer = node.every(_PERIOD, self._publish)
        self._timer.cancel()
        node.create_subscription(Bool, "filming", self._switch, LATCHED)

    def _switch(self, filming: Bool) -> None:
        node = self._node
        if filming.data == bool(self._subscriptions):
            return
        if not filming.data:
            self._timer.cancel()
            while self._subscriptions:
                node.destroy_subscription(self._subscriptions.pop())
            return
        subscribe = partial(node.create_subscription, qos_profile=NEWEST, raw=True)
        for name, camera in node.robot.cameras.items():
            self._images[name].clear()
            self._subscriptions.append(subscribe(Image, camera.color, partial(self._keep, name)))
            for topic in (camera.color_info, camera.info):
                keep = partial(self._keep_info, topic)
                self._subscriptions.append(subscribe(CameraInfo, topic, keep))
        self._timer.reset()

    def _keep(self, name: str, image: bytes) -> None:
        self._images[name].append(image)

    def _keep_info(self, topic: str, info: bytes) -> None:
        self._infos[topic] = info

    def _publish(self) -> None:
        for name, images in self._images.items():
            with contextlib.suppress(InputError):  # The camera's feed tells of a faulty stream.
                pictures = (self._picture(name, each) for each in reversed(images))
                if picture := next(filter(None, pictures), None):
                    images.clear()
                    self._frames.publish(encode(KeyFrame.of(name, picture), msg.KeyFrame))

    def _picture(self, name: str, serialised: bytes) -> Picture | None:
        robot = self._node.robot
        camera, image = robot.cameras[name], deserialize_message(serialised, Image)
        stamp = seconds(image.header.stamp)
        info = self._infos.get(camera.color_info) or self._infos.get(camera.info)
        pose = self._transforms.lookup(robot.map_frame, image.header.frame_id, stamp)
        if info is None or pose is None:
            return None
        lens = intrinsics_of(deserialize_message(info, CameraInfo), image.width)
        return Picture(stamp, pose, lens, colours_of(image))


class Film:
    """In the planner node."""

    def __init__(self, node: EnsueNode, is_wanted: bool) -> None:
        self._is_wanted = is_wanted
        self._latest: dict[str, msg.KeyFrame] = {}
        self.cameras = {name: partial(self._take, name) for name in node.robot.cameras}
        self._filming = node.create_publisher(Bool, "filming", LATCHED)
        node.create_subscription(msg.KeyFrame, "key_frames", self._keep, 10)
        self.switch(False)

    def switch(self, on: bool) -> None:
        self._latest.clear()
        self._filming.publish(Bool(data=on and self._is_wanted))

    def _keep(self, frame: msg.KeyFrame) -> None:
        if self._is_wanted:
            self._latest[frame.camera] = frame

    def _take(self, name: str) -> KeyFrame | None:
        frame = self._latest.pop(name, None)
        return frame and decode(frame, KeyFrame)
