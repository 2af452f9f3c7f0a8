"""Two nodes that watch each other, on the steady clock."""

import time
from collections.abc import Callable

from std_msgs.msg import Empty

from ensue.ros.node import NEWEST, EnsueNode

_PERIOD = 0.2
_TIMEOUT = 1.0


class Heartbeat:
    def __init__(
        self, node: EnsueNode, other: str, healthy: Callable[[], bool] = lambda: True
    ) -> None:
        """Beats for as long as the node is ``healthy``, and listens for the other node's beat."""
        beats = node.create_publisher(Empty, f"{node.get_name()}/heartbeat", NEWEST)
        node.create_subscription(Empty, f"{other}/heartbeat", lambda _: self.heard(), NEWEST)
        node.every(_PERIOD, lambda: beats.publish(Empty()) if healthy() else None)
        self._last = 0.0

    def heard(self) -> None:
        self._last = time.monotonic()

    def excuse(self, seconds: float) -> None:
        """This node has not been listening for so long."""
        self._last += seconds

    @property
    def lost(self) -> bool:
        return time.monotonic() > self._last + _TIMEOUT
