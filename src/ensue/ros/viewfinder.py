"""Single frames from one camera of a live robot. It needs that camera's driver alone."""

import contextlib
from collections.abc import Callable, Iterator
from functools import partial

from sensor_msgs.msg import CameraInfo, Image

from ensue.model.files import InputError
from ensue.model.robot import Robot
from ensue.perception.frames import Frame
from ensue.ros.node import NEWEST
from ensue.ros.plain import Message
from ensue.ros.rgbd import Messages, frame_of
from ensue.ros.transforms import Transforms
from ensue.ros.visitor import Visitor

_PATIENCE = 15.0
_FLUSH = 0.3
"""Seconds over which what came while nobody was reading is thrown away."""


@contextlib.contextmanager
def viewfinder(robot: Robot, name: str, namespace: str) -> Iterator[Callable[[], Frame]]:
    """Gives a function that takes a frame, of the scene as it is when that is called."""
    camera, latest = robot.cameras[name], dict[str, Message]()
    with contextlib.closing(Visitor("ensue_enroll", namespace)) as visitor:
        node, transforms = visitor.node, Transforms(visitor.node, robot.topics)
        topics = {
            "depth": camera.depth,
            "info": camera.info,
            "color": camera.color,
            "color_info": camera.color_info,
        }
        for part, topic in topics.items():
            kind = CameraInfo if part.endswith("info") else Image
            node.create_subscription(kind, topic, partial(latest.__setitem__, part), NEWEST)

        def lacking() -> list[str]:
            parts = [each for each in ("depth", "info", "color") if each not in latest]
            frames = [] if parts else [latest[each].header.frame_id for each in ("depth", "color")]
            if len(set(frames)) > 1:
                if transforms.lookup(frames[0], frames[1]) is None:
                    return [f"the transform from {frames[0]} to {frames[1]}"]
                parts += {"color_info"} - set(latest)
            return [node.resolve_topic_name(topics[each]) for each in parts]

        def take() -> Frame:
            visitor.spin(_FLUSH)
            latest.pop("depth", None)
            latest.pop("color", None)
            if not visitor.wait(lambda: not lacking(), _PATIENCE):
                raise InputError(
                    f"after {_PATIENCE:g} s, still waiting for {', '.join(lacking())}: "
                    "start the camera's driver, and check --namespace and ROS_DOMAIN_ID"
                )
            return frame_of(camera.depth, Messages(**latest), transforms)

        yield take
