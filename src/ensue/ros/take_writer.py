"""Writes a take from MuJoCo as the bag that a robot's drivers would have given, without ROS."""

import contextlib
import heapq
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from ensue.learning.take import Take
from ensue.model.robot import Robot
from ensue.perception.frames import Frame
from ensue.ros.bag_writer import BagWriter, types
from ensue.ros.plain import Message, image_fields, lens_fields
from ensue.ros.skeleton import Link, Skeleton
from ensue.ros.take_reader import notes_for
from ensue.state.belief import Body

_Entry = tuple[float, str, Message]
"""A stamp, a topic and a message."""


def _new(name: str, *values: Any, **fields: Any) -> Message:
    return types().types[name.replace("/", "/msg/")](*values, **fields)


def _nanoseconds(stamp: float) -> int:
    return 1000 * round(stamp * 1e6)


def _header(stamp: float, frame: str = "") -> Message:
    time = _new("builtin_interfaces/Time", *divmod(_nanoseconds(stamp), 10**9))
    return _new("std_msgs/Header", time, frame)


def _transforms(stamp: float, links: Iterable[Link]) -> Message:
    found = []
    for pose, parent, child in links:
        turn = Rotation.from_matrix(pose[:3, :3], assume_valid=True).as_quat()
        parts = _new("geometry_msgs/Vector3", *pose[:3, 3]), _new("geometry_msgs/Quaternion", *turn)
        transform = _new("geometry_msgs/Transform", *parts)
        found.append(
            _new("geometry_msgs/TransformStamped", _header(stamp, parent), child, transform)
        )
    return _new("tf2_msgs/TFMessage", found)


def _postures(bodies: Iterable[Body], robot: Robot, skeleton: Skeleton) -> Iterator[_Entry]:
    names, none = [*robot.joints, robot.gripper.joints[0]], np.empty(0)
    for body in bodies:
        links = skeleton.moving(body.joints)
        if robot.map_frame != robot.root:
            links.append((body.base, robot.map_frame, robot.root))
        yield body.stamp, robot.topics.tf, _transforms(body.stamp, links)
        positions = np.append(body.joints, robot.gripper.position_for(body.gap))
        efforts = none if body.efforts is None else np.append(body.efforts, np.nan)
        state = _new("sensor_msgs/JointState", _header(body.stamp), names, positions, none, efforts)
        yield body.stamp, robot.topics.joint_states, state


def _image(header: Message, pixels: NDArray[Any], encoding: str) -> Message:
    fields, data = image_fields(pixels, encoding)
    values = np.frombuffer(data, np.uint8)
    return _new("sensor_msgs/Image", header, is_bigendian=0, data=values, **fields)


def _exposures(frames: Iterable[Frame], robot: Robot) -> Iterator[_Entry]:
    """Colour and labels are taken to be seen through the depth's lens."""
    whole = _new("sensor_msgs/RegionOfInterest", 0, 0, 0, 0, False)
    for frame in frames:
        camera, depth = robot.cameras[frame.camera], frame.view.depth
        header, lens = _header(frame.stamp, camera.frame), frame.view.intrinsics
        fields = lens_fields(lens, depth.shape[1], depth.shape[0])
        info = _new("sensor_msgs/CameraInfo", header, binning_x=0, binning_y=0, roi=whole, **fields)
        yield frame.stamp, camera.info, info
        yield frame.stamp, camera.depth, _image(header, depth, "32FC1")
        if frame.picture:
            yield frame.stamp, camera.color_info, info
            yield frame.stamp, camera.color, _image(header, frame.picture.colours, "rgb8")
        if frame.labels is not None:
            yield frame.stamp, camera.labels, _image(header, frame.labels, "16UC1")


def write_take(path: Path, take: Take, robot: Robot) -> None:
    skeleton, start = Skeleton(robot), take.bodies[0].stamp
    fixed = start, robot.topics.tf_static, _transforms(start, skeleton.fixed)
    streams = [fixed], _postures(take.bodies, robot, skeleton), _exposures(take.frames(), robot)
    with contextlib.closing(BagWriter(path, notes_for(take.simulated))) as bag:
        for stamp, topic, message in heapq.merge(*streams, key=lambda entry: entry[0]):
            kind, latched = message.__msgtype__, topic == robot.topics.tf_static
            data = bytes(types().serialize_cdr(message, kind))
            bag.write(f"/{topic.lstrip('/')}", kind, _nanoseconds(stamp), data, latched)
