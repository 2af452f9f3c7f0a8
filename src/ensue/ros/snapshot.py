"""One look through the cameras of a robot that stands still. It needs the drivers alone."""

import contextlib
from collections import deque
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray
from rclpy.node import Node
from sensor_msgs.msg import CameraInfo, Image

from ensue.model.robot import Robot
from ensue.model.robot_parts import Camera, Frames
from ensue.ros.node import NEWEST
from ensue.ros.plain import colours_of, to_view
from ensue.ros.posture import Posture
from ensue.ros.visitor import Visitor
from ensue.state import geometry
from ensue.state.belief import Body
from ensue.state.geometry import Pose, View

_FRAMES = 3
"""Each pixel's depth is the median of this many frames."""
_PATIENCE = 15.0
_GRACE = 2.0
"""Seconds that the map frame and the colour images have to appear, once all else is there."""
_STILL = 0.005


class NoSnapshotError(Exception):
    """The robot did not give what is needed. The message says what to change."""


@dataclass(frozen=True, eq=False)
class Snapshot:
    body: Body
    views: dict[str, View]
    """Both in the frame of the robot's root link."""
    colours: dict[str, NDArray[np.uint8]]
    """Of the cameras whose colour image is aligned with their depth."""
    base: Pose | None
    odometry: Pose | None
    """The root link in the map frame and in the odometry frame, where TF has them."""


class _Stream:
    def __init__(self, node: Node, camera: Camera) -> None:
        self._node, self._camera = node, camera
        self.kept = {part: deque[Image](maxlen=_FRAMES) for part in ("depth", "info", "color")}
        for part, kind in (("depth", Image), ("info", CameraInfo), ("color", Image)):
            node.create_subscription(kind, getattr(camera, part), partial(self._keep, part), NEWEST)

    def _keep(self, part: str, message: Image) -> None:
        self.kept[part].append(message)

    @property
    def frame(self) -> str:
        return self.kept["depth"][-1].header.frame_id if self.kept["depth"] else self._camera.frame

    def silent(self) -> list[str]:
        lacking = {"depth": len(self.kept["depth"]) < _FRAMES, "info": not self.kept["info"]}
        topics = (getattr(self._camera, part) for part in lacking if lacking[part])
        return [self._node.resolve_topic_name(topic) for topic in topics]

    def view(self, pose: Pose) -> View:
        views = [to_view(pose, self.kept["info"][-1], each) for each in self.kept["depth"]]
        middle = np.sort([each.depth for each in views], axis=0)[_FRAMES // 2]
        return replace(views[0], depth=middle)

    def colours(self) -> NDArray[np.uint8] | None:
        aligned = [each for each in self.kept["color"] if each.header.frame_id == self.frame]
        return colours_of(aligned[-1]) if aligned else None


class _Watcher:
    def __init__(self, node: Node, robot: Robot) -> None:
        # With the root link for its map frame, the posture is known before any localisation.
        at_root = robot.model_copy(update={"frames": Frames(map=robot.root)})
        self._robot, self._posture = robot, Posture(node, at_root)
        self._joint_states = node.resolve_topic_name(robot.topics.joint_states)
        self._streams = {name: _Stream(node, camera) for name, camera in robot.cameras.items()}
        self._lookup = self._posture.transforms.lookup
        self._first: Body | None = None

    def missing(self) -> list[str]:
        root, streams = self._robot.root, self._streams.values()
        absent = [topic for each in streams for topic in each.silent()]
        unplaced = (each.frame for each in streams if self._lookup(root, each.frame) is None)
        absent += [f"the transform from {root} to {frame}" for frame in unplaced]
        if not (body := self._stance()):
            return [*absent, f"the arm's and the gripper's joints on {self._joint_states}"]
        self._first = self._first or body
        return absent

    def _stance(self) -> Body | None:
        """The posture, with the base where odometry has it."""
        body, odometry = self._posture.body(), self._in(self._robot.frames.odom)
        return replace(body, base=odometry) if body and odometry is not None else body

    def _in(self, frame: str) -> Pose | None:
        return self._lookup(frame, self._robot.root)

    def has_extras(self) -> bool:
        coloured = all(each.kept["color"] for each in self._streams.values())
        return coloured and self._in(self._robot.map_frame) is not None

    def snapshot(self) -> Snapshot:
        robot, first, last = self._robot, self._first, self._stance()
        assert first and last
        if (
            max(*geometry.separation(first.base, last.base), *abs(first.joints - last.joints))
            > _STILL
        ):
            raise NoSnapshotError("the robot is moving: let it stand still, and capture again")
        views, colours = {}, {}
        for name, stream in self._streams.items():
            mount = self._lookup(robot.root, stream.frame)
            assert mount is not None
            views[name] = stream.view(mount)
            if (picture := stream.colours()) is not None:
                colours[name] = picture
        body = replace(last, base=np.eye(4))
        return Snapshot(
            body, views, colours, self._in(robot.map_frame), self._in(robot.frames.odom)
        )


def take_snapshot(robot: Robot, namespace: str) -> Snapshot:
    with contextlib.closing(Visitor("ensue_capture", namespace)) as visitor:
        watcher = _Watcher(visitor.node, robot)
        if not visitor.wait(lambda: not watcher.missing(), _PATIENCE):
            raise NoSnapshotError(
                f"after {_PATIENCE:g} s, still waiting for {', '.join(watcher.missing())}: "
                "start the robot's drivers, and check --namespace and ROS_DOMAIN_ID"
            )
        visitor.wait(watcher.has_extras, _GRACE)
        return watcher.snapshot()
