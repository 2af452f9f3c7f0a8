"""Listens to the topics on which a robot says that it has been stopped or taken over."""

import functools
import importlib
import time
from collections.abc import Callable
from typing import Any

from rclpy.event_handler import SubscriptionEventCallbacks
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from ensue.model.files import InputError, unknown
from ensue.model.robot_parts import Interlock

_ACTIVE_FOR = 1.0
"""Seconds for which a message that is a takeover in itself counts as still going on."""
_QUALITIES = (
    QoSProfile(depth=10, reliability=ReliabilityPolicy.BEST_EFFORT),
    QoSProfile(depth=10),
    QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL),
)
"""To match any publisher, to lose nothing where that can be had, and to hear a standing state."""


def message_type(name: str, interlock: Interlock) -> Any:
    package, _, kind = interlock.type.split("/")
    try:
        found = getattr(importlib.import_module(f"{package}.msg"), kind)
    except (ImportError, AttributeError):
        raise InputError(f"interlocks.{name}.type: {interlock.type} is not installed") from None
    value = found()
    for part in interlock.path:
        fields: dict[str, str] = getattr(value, "get_fields_and_field_types", dict)()
        if part not in fields:
            raise InputError(f"interlocks.{name}.field: {unknown('field', part, fields)}")
        value = getattr(value, part)
    return found


class Interlocks:
    def __init__(
        self, node: Node, interlocks: dict[str, Interlock], on_trip: Callable[[str], None]
    ) -> None:
        self._on_trip = on_trip
        self._until: dict[str, float] = {}
        for name, each in interlocks.items():
            kind, hear = message_type(name, each), functools.partial(self._hear, name, each)
            quiet = SubscriptionEventCallbacks(use_default_callbacks=False)
            for quality in _QUALITIES if each.path else _QUALITIES[:2]:
                node.create_subscription(kind, each.topic, hear, quality, event_callbacks=quiet)

    def _hear(self, name: str, interlock: Interlock, message: Any) -> None:
        if not interlock.path:
            self._until[name] = time.monotonic() + _ACTIVE_FOR
        elif interlock.is_normal(functools.reduce(getattr, interlock.path, message)):
            self._until.pop(name, None)
            return
        else:
            self._until[name] = float("inf")
        self._on_trip(name)

    @property
    def active(self) -> list[str]:
        return [name for name, until in self._until.items() if until > time.monotonic()]
