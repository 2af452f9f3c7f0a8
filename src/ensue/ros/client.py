"""A blocking client of ``RunTask``, for programs that are not nodes themselves."""

from collections.abc import Callable

from ensue_ros import msg
from ensue_ros.action import RunTask
from rclpy.action import ActionClient
from rclpy.task import Future
from std_srvs.srv import Trigger

from ensue.ros import graph
from ensue.ros.actions import ActionJob
from ensue.ros.convert import decode, encode, seconds
from ensue.ros.heartbeat import Pulses
from ensue.ros.node import LATCHED
from ensue.ros.visitor import Visitor
from ensue.state.calls import Fault, Outcome
from ensue.state.task import ErrorCode, Progress, Result, Task


class TaskClient(Visitor):
    def __init__(self, domain: int | None = None, namespace: str = "") -> None:
        super().__init__("ensue_client", namespace, domain)
        self._client = ActionClient(self.node, RunTask, "run_task")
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
        return self._client.server_is_ready() and not self.pulses.is_silent("planner")

    @property
    def ready(self) -> bool:
        """Whether the planner is up and the robot has seen its surroundings."""
        return self._looked and self.connected

    def nodes(self) -> list[str]:
        return self.node.get_node_names()

    def send(
        self, task: Task, on_progress: Callable[[Progress], None] = lambda _: None
    ) -> ActionJob:
        goal, restarted = encode(task, RunTask.Goal), self.pulses.restart_of("planner")
        gone = Outcome(Fault.UNAVAILABLE, "the planner has been restarted")
        return ActionJob(
            self._client,
            "planner",
            goal,
            lambda *_: Outcome(),
            lambda f: on_progress(decode(f, Progress)),
            lambda: gone if restarted() else None,
        )

    def trigger(self, service: str) -> Future:
        """Call ``pause``, ``resume`` or ``stop``."""
        return self._triggers[service].call_async(Trigger.Request())

    @staticmethod
    def result(job: ActionJob) -> Result | None:
        """The task's result once it has ended, or one that says why there will be none."""
        if (outcome := job.poll()) is None:
            return None
        if job.result is None:
            return Result("", False, ErrorCode.NOT_READY, outcome.message)
        return decode(job.result, Result)
