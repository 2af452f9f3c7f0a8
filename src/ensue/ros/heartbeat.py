"""How nodes know that others are alive, on the steady clock."""

import os
import time
from collections.abc import Callable
from functools import partial

from ensue_ros import msg
from rclpy.callback_groups import CallbackGroup
from rclpy.node import Node
from rclpy.qos import QoSProfile

from ensue.ros import diagnostics
from ensue.ros.diagnostics import Health, Level

PERIOD = 0.2
_QOS = QoSProfile(depth=1)
_QUICK, _SLOW = 0.6, 1.5
"""Seconds of silence that count as death: for the guard or a node on the move, and for others."""


class Heart:
    """A node's own beat. Its owner calls ``beat`` once a period, for the diagnostics too."""

    def __init__(self, node: Node) -> None:
        self.health: Callable[[], Health] = self._health
        """For a node that has more to tell than its trouble."""
        self._diagnostics, self._diagnosed = diagnostics.Diagnostics(node), time.monotonic()
        self._publisher = node.create_publisher(msg.Heartbeat, f"{node.get_name()}/heartbeat", _QOS)
        self._message = msg.Heartbeat(life=int.from_bytes(os.urandom(4)))

    def beat(self) -> None:
        self._publisher.publish(self._message)
        if (now := time.monotonic()) > self._diagnosed + diagnostics.PERIOD - PERIOD / 2:
            self._diagnosed = now
            self._diagnostics.publish(self.health())

    def _health(self) -> Health:
        if trouble := self._message.trouble:
            return Health(trouble, Level.ERROR)
        return Health("moving" if self._message.moving else "up")

    def tell(self, **fields: bool | str) -> None:
        if any(getattr(self._message, name) != value for name, value in fields.items()):
            for name, value in fields.items():
                setattr(self._message, name, value)
            self.beat()


class Pulses:
    """The latest beats of other nodes."""

    def __init__(self, node: Node, names: list[str], group: CallbackGroup | None = None) -> None:
        self.latest: dict[str, msg.Heartbeat] = {}
        self._heard = dict.fromkeys(names, -float("inf"))
        for name in names:
            hear = partial(self._hear, name)
            node.create_subscription(
                msg.Heartbeat, f"{name}/heartbeat", hear, _QOS, callback_group=group
            )

    def _hear(self, name: str, beat: msg.Heartbeat) -> None:
        self.latest[name], self._heard[name] = beat, time.monotonic()

    def excuse(self, seconds: float) -> None:
        """This node has not been listening for so long, so that time is nobody's silence."""
        now = time.monotonic()
        self._heard = {name: min(then + seconds, now) for name, then in self._heard.items()}

    def restart_of(self, name: str) -> Callable[[], bool]:
        """A test of whether a node has been started anew since now."""
        life = self.latest[name].life if name in self.latest else None
        return lambda: life is not None and self.latest[name].life != life

    def silence(self, name: str) -> float:
        return time.monotonic() - self._heard[name]

    def is_silent(self, name: str) -> bool:
        urgent = name == "verifier" or (name in self.latest and self.latest[name].moving)
        return self.silence(name) > (_QUICK if urgent else _SLOW)
