"""Publishes the simulated robot's sensors and transforms, as its drivers would."""

import array
from typing import Any

import numpy as np
from nav_msgs.msg import Odometry
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo, Image, JointState, LaserScan
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage

from ensue.ros.convert import fill_pose, to_image, to_time, to_transform
from ensue.ros.node import EVERY
from ensue.ros.plain import lens_fields
from ensue.ros.skeleton import Skeleton
from ensue.ros.transforms import STATIC
from ensue.sim.controllers import BaseController, driven
from ensue.sim.gazebo.sdf import LIDAR_NEAR
from ensue.sim.scene import Scene
from ensue.state.geometry import Array

_ENCODINGS = {"color": "rgb8", "depth": "32FC1", "labels": "16UC1"}


class Sensors:
    def __init__(self, node: Node, scene: Scene) -> None:
        self._robot = robot = scene.robot
        self._labels = np.array([0, *scene.labels], np.uint16)
        self._skeleton = Skeleton(robot)
        self._clock = node.create_publisher(Clock, "/clock", 1)
        self._joints = node.create_publisher(JointState, robot.topics.joint_states, EVERY)
        self._odometry = node.create_publisher(Odometry, "odom", 10)
        self._scan = node.create_publisher(LaserScan, robot.topics.scan, qos_profile_sensor_data)
        self._tf = node.create_publisher(TFMessage, robot.topics.tf, EVERY)
        self._cameras = dict(robot.cameras)
        if robot.guard.depth:
            self._cameras["guard"] = robot.guard_camera
        self._infos = {
            n: node.create_publisher(CameraInfo, c.info, 1) for n, c in self._cameras.items()
        }
        self._images = {
            (name, part): node.create_publisher(
                Image, getattr(camera, part), qos_profile_sensor_data
            )
            for name, camera in self._cameras.items()
            for part in (_ENCODINGS if name in robot.cameras else ["depth"])
        }
        self._driven = driven(robot)
        fixed = [to_transform(*link, 0.0) for link in self._skeleton.fixed]
        if not robot.base and robot.map_frame != robot.root:
            fixed.append(to_transform(scene.start, robot.map_frame, robot.root, 0.0))
        self._static = node.create_publisher(TFMessage, robot.topics.tf_static, STATIC)
        self._static.publish(TFMessage(transforms=fixed))

    def publish_state(self, now: float, positions: Array, base: BaseController | None) -> None:
        robot, stamp = self._robot, to_time(now)
        arm = positions[: len(robot.joints)]
        transforms = [to_transform(*link, now) for link in self._skeleton.moving(arm)]
        if base:
            transforms.append(to_transform(base.odometry, robot.frames.odom, robot.root, now))
        self._clock.publish(Clock(clock=stamp))
        self._tf.publish(TFMessage(transforms=transforms))
        state = JointState(name=self._driven, position=array.array("d", positions))
        state.header.stamp = stamp
        self._joints.publish(state)
        if base and self._odometry.get_subscription_count():
            odometry = Odometry(
                header=Header(stamp=stamp, frame_id=robot.frames.odom), child_frame_id=robot.root
            )
            fill_pose(base.odometry, odometry.pose.pose.position, odometry.pose.pose.orientation)
            odometry.twist.twist.linear.x, odometry.twist.twist.angular.z = base.velocity
            self._odometry.publish(odometry)

    def publish_scan(self, time: float, ranges: list[float]) -> None:
        lidar = self._robot.base and self._robot.base.lidar
        assert lidar
        scan = LaserScan(
            header=Header(stamp=to_time(time), frame_id=lidar.frame),
            angle_min=-lidar.fov / 2,
            angle_max=lidar.fov / 2,
            angle_increment=lidar.fov / (lidar.beams - 1),
            range_min=LIDAR_NEAR,
            range_max=lidar.range,
            ranges=array.array("f", ranges),
        )
        self._scan.publish(scan)

    def publish_image(self, name: str, part: str, time: float, pixels: Any) -> None:
        images, infos = self._images[name, part], self._infos[name]
        camera = self._cameras[name]
        header = Header(stamp=to_time(time), frame_id=camera.frame)
        if part == "depth" and infos.get_subscription_count():
            lens = lens_fields(camera.intrinsics, *camera.size)
            infos.publish(CameraInfo(header=header, **lens | {"d": lens["d"].tolist()}))
        if images.get_subscription_count():
            image = to_image(self._labels[pixels] if part == "labels" else pixels, _ENCODINGS[part])
            image.header = header
            images.publish(image)
