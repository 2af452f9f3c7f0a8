"""A camera's messages put together into frames, and what is said of those that cannot be."""

import re
from unittest import mock

import numpy as np
import pytest
from sensor_msgs.msg import CameraInfo
from tf2_msgs.msg import TFMessage

from ensue.ros import feed
from ensue.ros.convert import to_image, to_time, to_transform
from ensue.ros.transform_buffer import TransformBuffer
from ensue.state import geometry


class Camera:
    """The head camera, whose colour lens is 2 cm from its depth lens, on a base that creeps."""

    def __init__(self, robot):
        self.robot, self._callbacks, transforms = robot, {}, TransformBuffer()
        for time in (0.0, 10.0):
            moved = to_transform(geometry.pose(time / 100), "map", "depth", time)
            transforms.keep(TFMessage(transforms=[moved]))
        beside = to_transform(geometry.pose(y=0.02), "depth", "color", 0.0)
        transforms.keep_static(TFMessage(transforms=[beside]))
        self.feed = feed.Feed(self, "head", "color", transforms, None, lambda: None)

    def create_subscription(self, _, topic, callback, __):
        self._callbacks[topic.removeprefix("head/")] = callback

    def send(self, changes=()):
        def info(width):
            k = [width, 0, width / 2, 0, width, width * 3 / 8, 0, 0, 1]
            return CameraInfo(width=width, height=width * 3 // 4, k=np.array(k, float))

        messages = {
            "depth/camera_info": info(32),
            "color/camera_info": info(64),
            "color/image_raw": to_image(np.zeros((48, 64, 3)), "rgb8"),
            "depth/image_raw": to_image(np.full((24, 32), 800), "16UC1"),
        } | dict(changes)
        for topic, message in messages.items():
            if message:
                message.header.frame_id = lens = topic.partition("/")[0]
                message.header.stamp = to_time(5.0 if lens == "depth" else 5.1)
                self._callbacks[topic](message)
        return self.feed.take()


def test_colour_and_depth_each_have_their_own_lens_and_the_pose_of_their_own_time(robot):
    frame = Camera(robot).send()
    assert frame.view.pose[:3, 3] == pytest.approx([0.05, 0, 0])
    assert frame.picture.pose[:3, 3] == pytest.approx([0.051, 0.02, 0])
    middle = frame.view.grid()[12, 16]
    assert frame.picture.project(middle) == pytest.approx([24 - 1.6, 32 - 0.08])


def encoded(encoding):
    image = to_image(np.zeros((24, 32)), "16UC1")
    image.encoding = encoding
    return image


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"depth/camera_info": None}, "no camera_info has come on head/depth/camera_info"),
        ({"color/camera_info": None}, "no camera_info has come on head/color/camera_info"),
        ({"depth/camera_info": CameraInfo()}, "calibrate"),
        ({"color/image_raw": None}, "no image has come on head/color/image_raw"),
        ({"color/image_raw": encoded("h264")}, "'h264'"),
        ({"depth/image_raw": encoded("mono8")}, "'mono8'"),
        ({"depth/image_raw": to_image(np.full((24, 32), 800), "32FC1")}, "800 m, .* wrong unit"),
        ({"depth/image_raw": to_image(np.full((24, 32), 1), "16UC1")}, "0.001 m, .* wrong unit"),
    ],
)
def test_a_lasting_fault_is_named_until_it_is_mended(robot, changes, cause):
    camera = Camera(robot)
    assert camera.send(changes) is None
    assert camera.feed.trouble == ""
    with mock.patch.object(feed.time, "monotonic", return_value=feed.time.monotonic() + 5):
        assert re.search(f"camera head .*{cause}", camera.feed.trouble)
        assert camera.send() is not None
        assert camera.feed.trouble == ""
