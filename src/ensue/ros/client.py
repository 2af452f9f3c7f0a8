"""A blocking client of ``RunTask``, for programs that are not nodes themselves."""

from collections.abc import Callable

from ensue_ros import msg
from rclpy.task import Future
from std_srvs.srv import Trigger

from ensue.ros import graph
from ensue.ros.convert import seconds
from ensue.ros.heartbeat import Pulses
from ensue.ros.node import LATCHED
from ensue.ros.tasks import TaskHandle, Tasks
from ensue.ros.visitor import Visitor
from ensue.state.task import Progress, Task


class TaskClient(Visitor):
    def __init__(self, domain: int | None = None, namespace: str = "") -> None:
        super().__init__("ensue_client", namespace, domain)
        self.tasks = Tasks(self.node)
        self._triggers = {
            n: self.node.create_client(Trigger, n) for n in ("pause", "resume", "stop")
        }
        self.pulses = Pulses(self.node, list(graph.NODES))
        self._looked = False
        self._state = self.node.create_subscription(msg.Belief, "state", self._note, LATCHED)

    def _note(self, state: msg.Belief) -> None:
        if seconds(state.looked) > 0:
            self._looked = True
            self.node.destroy_subscription(self._state)

    @property
    def connected(self) -> bool:
        return self.tasks.connected

    @property
    def ready(self) -> bool:
        """Whether the planner is up and the robot has seen its surroundings."""
        return self._looked and self.connected

    def nodes(self) -> list[str]:
        return self.node.get_node_names()

    def send(
        self, task: Task, on_progress: Callable[[Progress], None] = lambda _: None
    ) -> TaskHandle:
        return self.tasks.send(task, on_progress=on_progress)

    def trigger(self, service: str) -> Future:
        """Call ``pause``, ``resume`` or ``stop``."""
        return self._triggers[service].call_async(Trigger.Request())
