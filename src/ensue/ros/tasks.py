"""Sends tasks to Ensue from any node, and sees them through a restart of the planner."""

import threading
import time
import uuid
from collections.abc import Callable

from ensue_ros.action import RunTask
from rclpy.action import ActionClient
from rclpy.callback_groups import MutuallyExclusiveCallbackGroup
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.task import Future

from ensue.ros.actions import ActionJob, not_up, task_id_of
from ensue.ros.convert import decode, encode
from ensue.ros.heartbeat import Pulses
from ensue.state.calls import Fault, Outcome
from ensue.state.events import Event
from ensue.state.task import ErrorCode, Progress, Result, Task

PATIENCE = 30.0
_PERIOD = 0.05
_ASK_AGAIN = 1.0
_RESTARTED = Outcome(Fault.UNAVAILABLE, "the planner has been restarted")


class Tasks:
    """A client of ``run_task`` on a node of the caller's, which the caller spins. Nothing blocks.

    ``namespace`` is the robot's, if that is not the node's own. ``patience`` is how many seconds a
    task waits for a planner that is not up, at first or after a crash.
    """

    def __init__(self, node: Node, namespace: str = "", patience: float = PATIENCE) -> None:
        # With a group of its own, a task can be awaited from within any callback of the node's.
        group = MutuallyExclusiveCallbackGroup()
        prefix = f"{namespace.rstrip('/')}/" if namespace else ""
        self._node, self._patience = node, patience
        self._name, self._planner = node.resolve_topic_name(f"{prefix}run_task"), f"{prefix}planner"
        self._client = ActionClient(node, RunTask, self._name, callback_group=group)
        self._pulses = Pulses(node, [self._planner], group)
        self._open: list[TaskHandle] = []
        self._lock = threading.RLock()
        self._timer = node.create_timer(
            _PERIOD, self._tick, group, Clock(clock_type=ClockType.STEADY_TIME), autostart=False
        )

    @property
    def connected(self) -> bool:
        """Whether the planner is up."""
        return self._client.server_is_ready() and not self._pulses.is_silent(self._planner)

    @property
    def busy(self) -> bool:
        """Whether a task that was sent from here has yet to end."""
        return any(not each.result for each in self._open)

    def send(
        self,
        task: Task | str,
        on_event: Callable[[Event], object] = lambda _: None,
        on_progress: Callable[[Progress], object] = lambda _: None,
    ) -> "TaskHandle":
        """Start a task, given in words or in full. It waits for one that was just cancelled."""
        task = Task(task) if isinstance(task, str) else task
        encode(task, RunTask.Goal)  # A field of the wrong type raises here, not in the executor.
        with self._lock:
            self._open.append(handle := TaskHandle(self, task, on_event, on_progress))
            self._timer.reset()
            handle._advance()
        return handle

    def _tick(self) -> None:
        with self._lock:
            for handle in list(self._open):
                handle._advance()
            self._open = [each for each in self._open if not each.result]
            if not self._open:
                self._timer.cancel()

    def _start(self, task: Task, goal_id: uuid.UUID, hear: Callable[[Progress], None]) -> ActionJob:
        restarted = self._pulses.restart_of(self._planner)
        return ActionJob(
            self._client,
            "planner",
            encode(task, RunTask.Goal),
            lambda *_: Outcome(),
            lambda feedback: hear(decode(feedback, Progress)),
            lambda: _RESTARTED if restarted() else None,
            Fault.REJECTED,
            goal_id,
        )


class TaskHandle:
    """One task, from before it is sent until it has ended. Every task ends with a result."""

    def __init__(
        self,
        tasks: Tasks,
        task: Task,
        on_event: Callable[[Event], object],
        on_progress: Callable[[Progress], object],
    ) -> None:
        self._tasks, self._task, self._goal_id = tasks, task, uuid.uuid4()
        self.progress = Progress(self.id)
        """The latest feedback."""
        self.result: Result | None = None
        """None until it has ended."""
        self.future = Future()
        """Of the result, to be awaited or given a callback."""
        self._on_event, self._on_progress = on_event, on_progress
        self._job: ActionJob | None = None
        self._lost: ActionJob | None = None
        """The last goal that came to no result, if the planner may know of the task from it."""
        self._cancelled = self._moved = False
        self._not_before = self._waiting_since = time.monotonic()

    @property
    def id(self) -> str:
        """Its id in the journal, by which it is resumed, answered or discarded."""
        return self._task.task_id or task_id_of(self._goal_id.bytes)

    def poll(self) -> Result | None:
        return self.result

    def cancel(self) -> None:
        """Ask it to stop. The robot stands once there is a result."""
        with self._tasks._lock:
            self._cancelled = True
            if self._job:
                self._job.cancel()

    def _hear(self, progress: Progress) -> None:
        self.progress = progress
        self._moved |= progress.stage > 0
        for event in progress.events:
            self._on_event(event)
        self._on_progress(progress)

    def _advance(self) -> None:
        if self._job and (outcome := self._job.poll()):
            job, self._job = self._job, None
            self._waiting_since = time.monotonic()
            self._conclude(job, outcome)
        if not (self._job or self.result):
            self._attach()

    def _conclude(self, job: ActionJob, outcome: Outcome) -> None:
        if job.result is not None:
            result = decode(job.result, Result)
            unknown = self._lost and result.error_code is ErrorCode.BAD_GOAL
            if unknown and not (self._moved or self._task.task_id):
                # It never reached the journal, so it is sent anew.
                self._lost, self._goal_id = None, uuid.uuid4()
            else:
                self._end(result)
        elif outcome.code is not Fault.REJECTED:
            self._lost = job
        elif self._lost:  # Only the link was down, and the planner is still at this very task.
            self._not_before = time.monotonic() + _ASK_AGAIN
            if self._cancelled:
                self._lost.withdraw()
        else:
            self._fail(ErrorCode.NOT_READY, "the planner is busy with another task")

    def _attach(self) -> None:
        tasks, now = self._tasks, time.monotonic()
        if self._cancelled and not self._lost:
            self._fail(ErrorCode.CANCELLED, "cancelled before it began")
        elif not tasks.connected:
            if now > self._waiting_since + tasks._patience:
                self._fail(ErrorCode.NOT_READY, self._absence())
        elif not self._lost:
            if not any(each._cancelled and not each.result for each in tasks._open):
                self._job = tasks._start(self._task, self._goal_id, self._hear)
        elif now >= self._not_before:
            again = Task(task_id=self.id, discard=self._cancelled or self._task.discard)
            self._job = tasks._start(again, uuid.uuid4(), self._hear)

    def _absence(self) -> str:
        if self._lost:
            return f"the planner has gone: once it is back, resume or discard task {self.id}"
        return not_up(self._tasks._name)

    def _fail(self, code: ErrorCode, message: str) -> None:
        self._end(Result(self.id if self._lost else "", False, code, message))

    def _end(self, result: Result) -> None:
        self.result = result
        self.future.set_result(result)
        if executor := self._tasks._node.executor:
            executor.wake()  # For a coroutine that awaits the future.
