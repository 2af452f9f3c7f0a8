"""A task as a leaf of the user's own py_trees tree."""

from collections.abc import Callable
from typing import Any

from py_trees.behaviour import Behaviour
from py_trees.common import Status

from ensue.ros.tasks import TaskHandle, Tasks
from ensue.state.task import ErrorCode, Result, Task


class EnsueTask(Behaviour):
    """RUNNING until the task ends. If the tree interrupts it, the task is cancelled.

    ``task`` may be a function, which is called each time a task is sent, as to read a blackboard.
    ``setup`` takes ``tasks``, which all such leaves share: each waits until the last has stopped.
    """

    def __init__(self, name: str, task: Task | str | Callable[[], Task | str]) -> None:
        super().__init__(name)
        self._task = task
        self._tasks: Tasks | None = None
        self._handle: TaskHandle | None = None

    @property
    def result(self) -> Result | None:
        """Of its latest task, once that has ended."""
        return self._handle.result if self._handle else None

    def setup(self, **kwargs: Any) -> None:
        self._tasks = kwargs.get("tasks")

    def initialise(self) -> None:
        self._handle = None

    def update(self) -> Status:
        if not self._tasks:
            raise RuntimeError(f"{self.name}: call setup(tasks=Tasks(node)) before the first tick")
        if not (self._handle or self._tasks.busy):
            self._handle = self._tasks.send(self._task() if callable(self._task) else self._task)
        if result := self.result:
            self.feedback_message = result.message
            return Status.SUCCESS if result.error_code is ErrorCode.NONE else Status.FAILURE
        self.feedback_message = str(self._handle.progress.action) if self._handle else "waiting"
        return Status.RUNNING

    def terminate(self, new_status: Status) -> None:
        if self._handle:
            self._handle.cancel()
