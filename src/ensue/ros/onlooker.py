"""Follows a live graph from outside. It publishes nothing, and may join in the midst of a task."""

import time
from collections import deque
from collections.abc import Callable

from diagnostic_msgs.msg import DiagnosticArray
from ensue_ros import msg
from ensue_ros.action import RunTask
from rclpy.node import Node
from rclpy.serialization import deserialize_message
from std_msgs.msg import String

from ensue.ros import diagnostics
from ensue.ros.convert import decode
from ensue.ros.diagnostics import Health, Level
from ensue.ros.node import EVERY, LATCHED
from ensue.state.belief import Belief
from ensue.state.events import Event
from ensue.state.task import Progress

_EVENTS = 200
_STALE = 5 * diagnostics.PERIOD


class Onlooker:
    def __init__(self, node: Node, on_event: Callable[[Event], None] = lambda _: None) -> None:
        self.events: deque[Event] = deque(maxlen=_EVENTS)
        self.tree: list[str] | None = None
        """None until the planner has been heard."""
        self._on_event, self._prefix = on_event, diagnostics.status_name(node.get_namespace(), "")
        self._state: bytes | None = None
        self._progress = Progress("")
        self._health: dict[str, tuple[Health, float]] = {}
        feedback = RunTask.Impl.FeedbackMessage
        node.create_subscription(msg.Event, "events", self._hear, EVERY)
        node.create_subscription(msg.Belief, "state", self._keep_state, LATCHED, raw=True)
        node.create_subscription(feedback, "run_task/_action/feedback", self._keep_progress, 1)
        node.create_subscription(String, "tree", self._keep_tree, LATCHED)
        node.create_subscription(DiagnosticArray, diagnostics.TOPIC, self._keep_health, EVERY)

    def _hear(self, message: msg.Event) -> None:
        self.events.append(event := decode(message, Event))
        self._on_event(event)

    def _keep_state(self, data: bytes) -> None:
        self._state = data

    def _keep_progress(self, message: RunTask.Impl.FeedbackMessage) -> None:
        self._progress = decode(message.feedback, Progress)

    def _keep_tree(self, tree: String) -> None:
        self.tree = tree.data.splitlines()

    def _keep_health(self, array: DiagnosticArray) -> None:
        for status in array.status:
            name = status.name.removeprefix(self._prefix)
            if name != status.name and "/" not in name:
                self._health[name] = diagnostics.health_of(status), time.monotonic()

    @property
    def belief(self) -> Belief | None:
        state = self._state
        return decode(deserialize_message(state, msg.Belief), Belief) if state else None

    @property
    def stage(self) -> Progress | None:
        """The stage under way, if there is one."""
        running = any(line.lstrip().startswith(">>>") for line in self.tree or ())
        return self._progress if running and self._progress.stage else None

    @property
    def nodes(self) -> dict[str, Health]:
        now, silent = time.monotonic(), Health("silent", Level.STALE)
        return {
            name: health if now < heard + _STALE else silent
            for name, (health, heard) in sorted(self._health.items())
        }
