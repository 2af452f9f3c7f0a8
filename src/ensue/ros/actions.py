"""ROS actions as the core's jobs, on both the calling and the serving side."""

import time
import uuid
from collections.abc import Callable
from typing import Any

from rclpy.action import ActionClient, ActionServer, CancelResponse, GoalResponse
from rclpy.action.client import ClientGoalHandle
from rclpy.action.server import ServerGoalHandle
from rclpy.node import Node
from rclpy.task import Future
from unique_identifier_msgs.msg import UUID

from ensue.state.calls import Fault, Outcome

ANSWER_TIME = 5.0
"""Seconds on the steady clock for a server to accept a goal, or to end a cancelled one."""


def not_up(name: str) -> str:
    return f"{name} is not up: launch Ensue, and check the namespace and ROS_DOMAIN_ID"


def task_id_of(goal_id: bytes) -> str:
    """A task is named after its first goal, so its sender knows the id even if no answer comes."""
    return goal_id.hex()[:12]


class ActionJob:
    """A goal sent to a server. A cancel that comes before the goal is accepted is not lost."""

    def __init__(
        self,
        client: ActionClient,
        name: str,
        goal: Any,
        read: Callable[[Any, int], Outcome],
        on_feedback: Callable[[Any], None] | None = None,
        lost: Callable[[], Outcome | None] = lambda: None,
        rejected: Fault = Fault.UNAVAILABLE,
        goal_id: uuid.UUID | None = None,
    ) -> None:
        """``read`` turns the result and its ``GoalStatus`` into an outcome.

        ``lost`` gives one when the caller can tell that no result will come.
        """
        self._lost, self._rejected = lost, rejected
        self._client, self._name, self._read = client, name, read
        self._handle: Any = None
        self._outcome: Outcome | None = None
        self._cancelled = False
        self._due: float | None = time.monotonic() + ANSWER_TIME
        self._id = UUID(uuid=list((goal_id or uuid.uuid4()).bytes))
        self.result: Any = None
        if client.server_is_ready():
            feedback = on_feedback and (lambda message: on_feedback(message.feedback))
            client.send_goal_async(goal, feedback, self._id).add_done_callback(self._answered)
        else:
            self._outcome = Outcome(Fault.UNAVAILABLE, f"{name} is not up")

    def _answered(self, future: Future) -> None:
        if not future.result().accepted:
            self._outcome = Outcome(self._rejected, f"{self._name} rejected the goal")
            return
        self._handle = future.result()
        self._handle.get_result_async().add_done_callback(self._ended)
        if self._cancelled:
            self._handle.cancel_goal_async()
        else:
            self._due = None

    def _ended(self, future: Future) -> None:
        status, self.result = future.result().status, future.result().result
        self._outcome = self._outcome or self._read(self.result, status)

    def poll(self) -> Outcome | None:
        if not self._outcome:
            overdue = self._due is not None and time.monotonic() > self._due
            mute = overdue or not self._client.server_is_ready()
            outcome = (
                Outcome(Fault.UNAVAILABLE, f"{self._name} does not answer")
                if mute
                else self._lost()
            )
            if outcome:
                self.withdraw()
                self._outcome = outcome
        return self._outcome

    def withdraw(self) -> None:
        """Cancel by id: the server may be at work on a goal whose acceptance never got here."""
        self._cancelled = True
        ClientGoalHandle(self._client, self._id, None).cancel_goal_async()

    def cancel(self) -> None:
        if self._outcome or self._cancelled:
            return
        self._cancelled, self._due = True, time.monotonic() + ANSWER_TIME
        if self._handle:
            self._handle.cancel_goal_async()


class OneGoalServer:
    """Serves one goal at a time, and rejects others meanwhile. Its owner polls and finishes it."""

    def __init__(
        self,
        node: Node,
        action: Any,
        name: str,
        begin: Callable[[Any], None],
        on_cancel: Callable[[], Any] = lambda: None,
    ) -> None:
        self.handle: ServerGoalHandle | None = None
        self.open = True
        """Set to False to reject all further goals."""
        self._node, self._begin = node, begin
        self._taken = False
        self._server = ActionServer(
            node,
            action,
            name,
            self._execute,
            goal_callback=self._consider,
            cancel_callback=lambda _: on_cancel() or CancelResponse.ACCEPT,
            result_timeout=60,
        )

    @property
    def idle(self) -> bool:
        return not self._taken

    def _consider(self, _: Any) -> GoalResponse:
        if self._taken or not self.open:
            return GoalResponse.REJECT
        self._taken = True
        return GoalResponse.ACCEPT

    async def _execute(self, handle: ServerGoalHandle) -> Any:
        self.handle, self._result = handle, Future()
        try:
            self._begin(handle.request)
            return await self._result
        finally:
            self.handle, self._taken = None, False

    def finish(self, result: Any, succeeded: bool) -> None:
        handle, self.handle = self.handle, None
        assert handle
        if succeeded:
            handle.succeed()
        elif handle.is_cancel_requested:
            handle.canceled()
        else:
            handle.abort()
        self._result.set_result(result)
        self._node.executor.wake()
