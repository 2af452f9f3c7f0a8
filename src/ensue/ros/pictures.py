"""Colour images for a node that seldom wants one: it listens to a camera once it has asked."""

from functools import partial

from sensor_msgs.msg import Image

from ensue.perception.frames import Colours
from ensue.ros.node import NEWEST, EnsueNode
from ensue.ros.plain import colours_of, stamp_of


class Pictures:
    def __init__(self, node: EnsueNode) -> None:
        self._node, self._newest = node, dict[str, Image | None]()

    def since(self, camera: str, time: float) -> Colours | None:
        if camera not in self._newest:
            self._newest[camera], topic = None, self._node.robot.cameras[camera].color
            keep = partial(self._newest.__setitem__, camera)
            self._node.create_subscription(Image, topic, keep, NEWEST)
        image = self._newest[camera]
        return colours_of(image) if image and stamp_of(image) >= time else None
