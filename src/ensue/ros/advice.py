"""The planner node's language model: its parameters, and the images that it may be shown."""

from functools import partial
from typing import TYPE_CHECKING

from sensor_msgs.msg import Image

from ensue.llm.options import model_options
from ensue.llm.prompts import Pictures
from ensue.llm.settings import CLASSICAL, ROS_NAMES, SETTINGS
from ensue.model.files import InputError
from ensue.ros.node import NEWEST, EnsueNode
from ensue.ros.plain import colours_of, seconds
from ensue.state.task import ErrorCode, TaskError

if TYPE_CHECKING:
    from ensue.llm.adviser import Adviser

_STALE = 5.0
"""Seconds after which an image is not shown as the present scene."""


class _Cameras:
    def __init__(self, node: EnsueNode) -> None:
        self._node = node
        self._latest: dict[str, Image] = {}
        for name, camera in node.robot.cameras.items():
            keep = partial(self._keep, name)
            node.create_subscription(Image, camera.color, keep, NEWEST)

    def _keep(self, name: str, image: Image) -> None:
        self._latest[name] = image

    def __call__(self) -> Pictures:
        for name, camera in self._node.robot.cameras.items():
            image = self._latest.get(name)
            if image is None or seconds(image.header.stamp) < self._node.now - _STALE:
                message = f"the model is to see {camera.color}, and no fresh image has come on it"
                raise TaskError(ErrorCode.NOT_READY, message)
        return {name: colours_of(self._latest[name]) for name in self._node.robot.cameras}


def adviser_of(node: EnsueNode) -> "Adviser | None":
    declared = {"planner": (CLASSICAL, "classical, or goal or plan to use a model."), **SETTINGS}
    given = {name: node.setting(ROS_NAMES[name], *each) for name, each in declared.items()}
    if (options := model_options(given, ROS_NAMES["planner"])) is None:
        return None
    try:
        from ensue.llm.adviser import Adviser
    except ImportError as error:
        raise InputError(f"a model is named, but {error}: install Ensue's extra 'llm'") from None
    node.get_logger().info(f"asking {options.server}: {options}")
    return Adviser(options, _Cameras(node) if options.vision else dict)
