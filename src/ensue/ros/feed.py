"""One camera's streams on a live graph, as frames."""

import time
from collections.abc import Callable
from functools import partial

from sensor_msgs.msg import CameraInfo, Image
from vision_msgs.msg import Detection2DArray

from ensue.model.files import InputError
from ensue.perception.frames import Frame
from ensue.ros.assembly import Assembly, IncompleteError, UnplacedError, parts_read
from ensue.ros.node import NEWEST, EnsueNode
from ensue.ros.plain import Message
from ensue.ros.transforms import Transforms
from ensue.state.belief import Body

TYPES = {
    **dict.fromkeys(("depth", "color", "labels"), Image),
    **dict.fromkeys(("info", "color_info"), CameraInfo),
    "detections": Detection2DArray,
}
"""Of a camera's topics, by their keys in the robot file."""
_PATIENCE = 3.0
"""Seconds for which images must have come in vain before the cause is told."""


class Feed:
    def __init__(
        self,
        node: EnsueNode,
        name: str,
        reads: str,
        transforms: Transforms,
        body_at: Callable[[float], Body | None] | None,
        on_image: Callable[[], None],
    ) -> None:
        """``reads`` is as in an ``Offer``. With ``body_at``, frames have the posture too."""
        self._name, self._assembly = name, Assembly(node.robot, name, reads, transforms, body_at)
        self._cause, self._since = "", 0.0
        self.waiting = False
        """Whether images are there whose transforms or posture are still to come."""

        def keep(part: str, message: Message) -> None:
            self._assembly.kept[part].append(message)
            if TYPES[part] is not CameraInfo:
                on_image()

        for part in parts_read(reads):
            topic = getattr(node.robot.cameras[name], part)
            node.create_subscription(TYPES[part], topic, partial(keep, part), NEWEST)

    @property
    def trouble(self) -> str:
        """Why its depth images have lately been of no use, or else empty."""
        lasting = self._cause and time.monotonic() > self._since + _PATIENCE
        return f"the camera {self._name} is of no use: {self._cause}" if lasting else ""

    def take(self) -> Frame | None:
        """The newest complete frame, unless its camera was moving. Older ones are dropped."""
        depths, causes, self.waiting = self._assembly.kept["depth"], [], False
        for index in reversed(range(len(depths))):
            try:
                frame = self._assembly.frame(depths[index])
            except IncompleteError as lack:
                self.waiting |= isinstance(lack, UnplacedError)
                causes.append(str(lack))
                continue
            except InputError as error:
                frame, causes = None, [str(error)]
            else:
                causes = []
            for _ in range(index + 1):
                depths.popleft()
            self._note(causes)
            return frame
        if causes:
            self._note(causes)
        return None

    def _note(self, causes: list[str]) -> None:
        if not self._cause:
            self._since = time.monotonic()
        self._cause = causes[-1] if causes else ""
