"""rclpy's executor, less most of what it spends on waiting."""

import time
from typing import Any
from weakref import WeakKeyDictionary

from rclpy.event_handler import EventHandler
from rclpy.executors import SingleThreadedExecutor

_REVIEW = 1.0


class LeanExecutor(SingleThreadedExecutor):
    """Looks for QoS events only once a second.

    rclpy gives each publisher and subscription handlers that warn of a mismatch, and builds them
    all into a new wait set twice for every callback. An event keeps until it is looked for.
    """

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._due: WeakKeyDictionary[EventHandler, float] = WeakKeyDictionary()

    def can_execute(self, entity: Any) -> bool:
        if type(entity) is EventHandler:
            if (now := time.monotonic()) < self._due.get(entity, 0.0):
                return False
            self._due[entity] = now + _REVIEW
        return super().can_execute(entity)
