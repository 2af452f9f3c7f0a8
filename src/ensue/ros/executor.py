"""rclpy's executor, with a short way for the messages and timers that are most of a node's work."""

import contextlib
import time
from typing import Any

from rclpy.context import Context
from rclpy.event_handler import EventHandler
from rclpy.exceptions import InvalidHandle
from rclpy.executors import SingleThreadedExecutor, TimeoutException
from rclpy.guard_condition import GuardCondition
from rclpy.impl.implementation_singleton import rclpy_implementation as rcl
from rclpy.node import Node
from rclpy.subscription import Subscription
from rclpy.task import Task
from rclpy.timer import Timer
from rclpy.waitable import NumberOfEntities

_REVIEW = 2.0
"""Seconds between looks for QoS events, such as a mismatch. An event keeps until then."""


class _WaitSet:
    """All that some nodes wait for, but for QoS events. It is of no use once they change that."""

    def __init__(self, nodes: list[Node], woken: GuardCondition, context: Context) -> None:
        subscriptions, timers, clients, services, waitables = (
            [each for node in nodes for each in getattr(node, kind)]
            for kind in ("subscriptions", "timers", "clients", "services", "waitables")
        )
        self._timers = {each.handle.pointer: each for each in timers}
        self._subscriptions = {each.handle.pointer: each for each in subscriptions}
        self._actions = [each for each in waitables if type(each) is not EventHandler]
        count = NumberOfEntities(len(subscriptions), 1, len(timers), len(clients), len(services))
        count = sum((each.get_num_entities() for each in self._actions), count)
        self._set = rcl.WaitSet(
            count.num_subscriptions,
            count.num_guard_conditions,
            count.num_timers,
            count.num_clients,
            count.num_services,
            count.num_events,
            context.handle,
        )
        self._members = [
            (add, each.handle)
            for add, entities in (
                (self._set.add_subscription, subscriptions),
                (self._set.add_timer, timers),
                (self._set.add_client, clients),
                (self._set.add_service, services),
                (self._set.add_guard_condition, [woken]),
            )
            for each in entities
        ]

    def wait(self, timeout: float) -> tuple[list[Timer], list[Subscription], bool]:
        """The timers and the subscriptions that are ready, and whether anything else is."""
        self._set.clear_entities()
        for add, handle in self._members:
            add(handle)
        for each in self._actions:
            each.add_to_wait_set(self._set)
        self._set.wait(round(timeout * 1e9))
        ready = self._set.get_ready_entities
        due, heard = ready("timer"), ready("subscription")
        return (
            [each for pointer, each in self._timers.items() if pointer in due],
            [each for pointer, each in self._subscriptions.items() if pointer in heard],
            any(map(ready, ("guard_condition", "client", "service")))
            or any(each.is_ready(self._set) for each in self._actions),
        )


class LeanExecutor(SingleThreadedExecutor):
    """Calls subscriptions and timers directly, and leaves a round with any other work to rclpy.

    rclpy wraps each callback in a coroutine and a task, and builds two wait sets for it, which
    costs several times what most callbacks do. Here those callbacks must be plain functions, and
    whoever completes a future that a coroutine awaits must call ``wake``.
    """

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._woken = GuardCondition(None, None, self.context)
        self._waiting: _WaitSet | None = None
        self._review, self._reviewing = 0.0, False

    def wake(self) -> None:
        """A node calls this too, whenever it makes or destroys anything that is waited for."""
        self._waiting = None
        self._woken.trigger()

    def create_task(self, callback: Any, *args: Any, **kwargs: Any) -> Task:
        task = super().create_task(callback, *args, **kwargs)
        self.wake()
        return task

    def can_execute(self, entity: Any) -> bool:
        return (self._reviewing or type(entity) is not EventHandler) and super().can_execute(entity)

    def spin_once(self, timeout_sec: float) -> None:
        """Wait for at most so many seconds, and give everything that is ready one turn."""
        waiting = self._waiting or _WaitSet(self.get_nodes(), self._woken, self.context)
        self._waiting = waiting
        timers, subscriptions, others = waiting.wait(timeout_sec)
        self._reviewing = (now := time.monotonic()) > self._review
        if self._reviewing:
            self._review = now + _REVIEW
        if others or self._reviewing:
            self._waiting = None  # In case another thread called ``wake`` as it was being made.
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
