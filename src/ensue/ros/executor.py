"""rclpy's executor, with a short way for the messages and timers that are most of a node's work."""

import contextlib
import time
from typing import Any

from rclpy.event_handler import EventHandler
from rclpy.exceptions import InvalidHandle
from rclpy.executors import SingleThreadedExecutor, TimeoutException
from rclpy.guard_condition import GuardCondition
from rclpy.impl.implementation_singleton import rclpy_implementation as rcl
from rclpy.task import Task
from rclpy.waitable import NumberOfEntities

_REVIEW = 2.0
"""Seconds between looks for QoS events, such as a mismatch. An event keeps until then."""


class LeanExecutor(SingleThreadedExecutor):
    """Calls subscriptions and timers directly, and leaves a round with any other work to rclpy.

    rclpy wraps each callback in a coroutine and a task, and builds two wait sets for it, which
    costs several times what most callbacks do. Here those callbacks must be plain functions, and
    whoever completes a future that a coroutine awaits must call ``wake``.
    """

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._woken = GuardCondition(None, None, self.context)
        self._review, self._reviewing = 0.0, False

    def wake(self) -> None:
        self._woken.trigger()

    def create_task(self, callback: Any, *args: Any, **kwargs: Any) -> Task:
        task = super().create_task(callback, *args, **kwargs)
        self.wake()
        return task

    def can_execute(self, entity: Any) -> bool:
        return (self._reviewing or type(entity) is not EventHandler) and super().can_execute(entity)

    def spin_once(self, timeout_sec: float) -> None:
        """Wait for at most so many seconds, and give everything that is ready one turn."""
        timers, subscriptions, others = self._wait(timeout_sec)
        self._reviewing = (now := time.monotonic()) > self._review
        if self._reviewing:
            self._review = now + _REVIEW
        if others or self._reviewing:
            self._full_round()
            return
        for timer in timers:
            if timer.is_ready():  # An earlier callback may have cancelled it.
                timer.handle.call_timer()
                timer.callback()
        for each in subscriptions:
            try:
                with each.handle:
                    taken = each.handle.take_message(each.msg_type, each.raw)
            except InvalidHandle:  # An earlier callback has destroyed it.
                continue
            if taken:
                each.callback(taken[0])

    def _full_round(self) -> None:
        with contextlib.suppress(TimeoutException):
            while True:
                handler, _, _ = self.wait_for_ready_callbacks(0)
                handler()
                handler.result()  # Raises what the callback raised.

    def _wait(self, timeout: float) -> tuple[list[Any], list[Any], bool]:
        """The timers and the subscriptions that are ready, and whether anything else is."""
        nodes = self.get_nodes()
        subscriptions, timers, clients, services, waitables = (
            [each for node in nodes for each in getattr(node, kind)]
            for kind in ("subscriptions", "timers", "clients", "services", "waitables")
        )
        actions = [each for each in waitables if type(each) is not EventHandler]
        count = NumberOfEntities(len(subscriptions), 1, len(timers), len(clients), len(services))
        count = sum((each.get_num_entities() for each in actions), count)
        waiting = rcl.WaitSet(
            count.num_subscriptions,
            count.num_guard_conditions,
            count.num_timers,
            count.num_clients,
            count.num_services,
            count.num_events,
            self.context.handle,
        )
        for add, entities in (
            (waiting.add_subscription, subscriptions),
            (waiting.add_timer, timers),
            (waiting.add_client, clients),
            (waiting.add_service, services),
            (waiting.add_guard_condition, [self._woken]),
        ):
            for each in entities:
                add(each.handle)
        for each in actions:
            each.add_to_wait_set(waiting)
        waiting.wait(round(timeout * 1e9))
        ready = waiting.get_ready_entities
        due, heard = ready("timer"), ready("subscription")
        return (
            [each for each in timers if each.handle.pointer in due],
            [each for each in subscriptions if each.handle.pointer in heard],
            any(map(ready, ("guard_condition", "client", "service")))
            or any(each.is_ready(waiting) for each in actions),
        )
