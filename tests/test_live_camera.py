"""A camera and a detector of the test's own, on a real ROS graph."""

import threading

import numpy as np
import pytest
from ensue_ros import msg
from recordings import LEFT, LENS, RIGHT, drawn, millimetres
from sensor_msgs.msg import CameraInfo, JointState
from tf2_msgs.msg import TFMessage
from vision_msgs.msg import Detection2D, Detection2DArray, ObjectHypothesisWithPose

from ensue.bench.in_gazebo import live_graph
from ensue.cli import enroll
from ensue.cli.main import parser
from ensue.model.robot import load_robot
from ensue.perception.examples import enrolled
from ensue.ros import graph
from ensue.ros.convert import decode, to_image, to_time, to_transform
from ensue.ros.transforms import STATIC
from ensue.state import geometry
from ensue.state.belief import Observation

pytestmark = pytest.mark.live

OVER_THE_TABLE = geometry.pose(0.5, -0.24, 0.6) @ np.diag([1.0, -1, -1, 1])


class Camera:
    """Publishes ten frames a second as the UR5's overhead camera, with the arm stowed."""

    def __init__(self, node, *blocks):
        self._node, self._robot, self.stamps = node, load_robot("ur5"), []
        self._colours, self._depth = drawn(*blocks)
        self._publishers = {}
        mount = to_transform(OVER_THE_TABLE, self._robot.root, "lens", 0.0)
        self._static = node.create_publisher(TFMessage, "tf_static", STATIC)
        self._static.publish(TFMessage(transforms=[mount]))
        node.create_timer(0.1, self._expose)

    def send(self, topic, message, stamp):
        if topic not in self._publishers:
            self._publishers[topic] = self._node.create_publisher(type(message), topic, 10)
        message.header.stamp, message.header.frame_id = to_time(stamp), "lens"
        self._publishers[topic].publish(message)

    def _expose(self):
        robot, stamp, (fx, fy, cx, cy) = self._robot, 1 + len(self.stamps) / 10, LENS
        names = [*robot.joints, *robot.gripper.joints]
        matrix = np.array([fx, 0, cx, 0, fy, cy, 0, 0, 1])
        for topic, message in {
            "joint_states": JointState(name=names, position=[*robot.arm.stow, 0.0, 0.0]),
            "overhead/depth/camera_info": CameraInfo(width=160, height=120, k=matrix),
            "overhead/color/image_raw": to_image(self._colours, "rgb8"),
            "overhead/depth/image_raw": to_image(millimetres(self._depth), "16UC1"),
        }.items():
            self.send(topic, message, stamp)
        self.stamps.append(stamp)


def a_cup_on_the_left():
    found = Detection2D(results=[ObjectHypothesisWithPose()])
    found.results[0].hypothesis.class_id, found.results[0].hypothesis.score = "cup", 0.8
    found.bbox.center.position.x = found.bbox.center.position.y = 60.0
    found.bbox.size_x = found.bbox.size_y = 28.0
    return Detection2DArray(detections=[found])


def test_a_slow_detector_s_boxes_name_objects_in_the_map_frame(tmp_path):
    settings = {"site": "workcell", "robot": "ur5", "segmenter": "detections"}
    with live_graph([graph.Process("perception", settings)], tmp_path) as live:
        node, seen = live.client.node, []
        camera = Camera(node, LEFT, RIGHT)
        node.create_subscription(msg.Observation, "observations", seen.append, 10)
        pulses = live.client.pulses.latest
        trouble = lambda: "perception" in pulses and pulses["perception"].trouble  # noqa: E731
        assert live.wait(lambda: "no boxes have come on overhead/detections" in str(trouble()), 60)
        assert live.wait(lambda: len(camera.stamps) >= 12, 60)
        assert not seen

        def detect():
            camera.send("overhead/detections", a_cup_on_the_left(), camera.stamps[-12])

        node.create_timer(0.3, detect)
        assert live.wait(lambda: len(seen) > 1 and not trouble(), 60)
    mug, other = sorted(decode(seen[-1], Observation).detections, key=lambda each: each.kind)
    assert (mug.kind, other.kind) == ("mug", "unknown")
    assert mug.shape.centre == pytest.approx([0.445, -0.24, 0.025], abs=0.003)


def test_a_kind_is_enrolled_from_the_live_camera_with_its_size(tmp_path, monkeypatch):
    monkeypatch.setenv("ENSUE_EXAMPLES", str(tmp_path))
    options = parser().parse_args(["enroll", "brick", "--robot", "ur5", "--output", str(tmp_path)])
    with live_graph([], tmp_path) as live:
        Camera(live.client.node, np.s_[50:70, 60:100])
        (command := threading.Thread(target=enroll.main, args=[options])).start()
        assert live.wait(lambda: not command.is_alive(), 120)
    (size,) = enrolled(["brick"])["brick"].sizes
    assert size == pytest.approx([0.11, 0.055, 0.05], abs=0.003)
