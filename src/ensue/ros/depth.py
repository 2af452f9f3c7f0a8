"""The guard's depth stream, each frame paired with the posture at its time."""

from collections.abc import Callable

import numpy as np
from sensor_msgs.msg import CameraInfo, Image

from ensue.perception.frames import LEAST_VALID
from ensue.ros.node import NEWEST, EnsueNode
from ensue.ros.plain import depth_of, seconds, to_view
from ensue.ros.posture import Posture
from ensue.state.belief import Body
from ensue.state.geometry import View


class GuardDepth:
    def __init__(
        self,
        node: EnsueNode,
        posture: Posture,
        wanted: Callable[[float], bool],
        use: Callable[[View, Body], None],
    ) -> None:
        """``wanted`` says whether a frame of a given time is worth converting."""
        self.sighted = 0.0
        """The time of the latest frame that could be placed on the robot."""
        self._robot, self._posture, self._wanted, self._use = node.robot, posture, wanted, use
        self._info: CameraInfo | None = None
        self._waiting: list[Image] = []
        camera = node.robot.guard_camera
        node.create_subscription(CameraInfo, camera.info, self._keep_info, NEWEST)
        node.create_subscription(Image, camera.depth, self._keep, NEWEST)

    def _keep_info(self, info: CameraInfo) -> None:
        self._info = info

    def _keep(self, image: Image) -> None:
        if np.isfinite(depth_of(image, image.width // 16 or 1)).mean() >= LEAST_VALID:
            self._waiting = [image, *self._waiting[:3]]
            self.poll()

    def poll(self) -> None:
        """Use the newest frame whose posture is known. Call this when joint states come."""
        for index, image in enumerate(self._waiting if self._info else ()):
            stamp = seconds(image.header.stamp)
            mount = self._posture.transforms.lookup(self._robot.root, image.header.frame_id, stamp)
            wanted = mount is not None and self._wanted(stamp)
            body = self._posture.body(stamp) if wanted else None
            if mount is not None and (body or not wanted):
                self.sighted, self._waiting = stamp, self._waiting[:index]
                if body:
                    view = to_view(body.base @ mount, self._info, image, self._robot.guard.width)
                    self._use(view, body)
                return
