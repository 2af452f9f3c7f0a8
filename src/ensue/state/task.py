"""What a client asks for, and what it gets back."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Literal

from ensue.state.calls import ToolCall
from ensue.state.events import Event
from ensue.state.variables import Condition, Parameter, Value, Variable


class ErrorCode(IntEnum):
    """The same numbers as in ``RunTask.action``."""

    NONE = 0
    EMPTY_REQUEST = 1
    UNREADABLE_REQUEST = 2
    UNKNOWN_REGION = 3
    AMBIGUOUS_REQUEST = 4
    UNREACHABLE_GOAL = 5
    OBJECT_NOT_FOUND = 6
    NOT_READY = 7
    EXECUTION_FAILED = 8
    REPLAN_BUDGET_SPENT = 9
    DEADLINE_EXCEEDED = 10
    CANCELLED = 11
    INTERNAL_ERROR = 12
    STOPPED = 13
    BAD_GOAL = 14
    UNFINISHED_TASK = 15
    JOURNAL_FAILED = 16
    NEEDS_ANSWER = 17
    MODEL_FAILED = 18
    BAD_PROFILE = 19


class TaskError(Exception):
    """Ends a task without success."""

    def __init__(self, code: ErrorCode, message: str) -> None:
        super().__init__(code, message)
        self.code, self.message = code, message

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True)
class Clause:
    """One part of a goal, such as "every mug in the box". It applies to objects found later too."""

    what: str
    """A kind, a property such as ``grocery``, an object's id, or ``object`` for anything."""
    target: Value
    variable: str = "at"
    quantifier: Literal["all", "the", "some"] = "all"
    """``the`` means that there must be exactly ``count``, ``some`` that any ``count`` will do."""
    count: int = 1
    excluding: tuple[str, ...] = ()
    where: tuple[Parameter, ...] = ()
    """Values that an object had when the task first knew of it, or got from an earlier clause."""
    step: int = 0
    """Clauses of a lower step are brought about first."""


@dataclass(frozen=True)
class Task:
    request: str = ""
    goal: tuple[Clause, ...] = ()
    user: str = ""
    deadline: float = 0.0
    """How long it may take, in seconds; 0 for the executive's default."""
    speed: float = 0.0
    """The share of the robot file's speeds to move at; 0 for all of it."""
    plan_only: bool = False
    confirm: bool = False
    """Pause before each stage."""
    task_id: str = ""
    """In place of a request: the earlier task to go on with, to ``answer`` or to ``discard``."""
    discard: bool = False
    answer: str = ""


@dataclass(frozen=True)
class Progress:
    task_id: str
    stage: int = 0
    action: ToolCall = field(default_factory=ToolCall)
    state: tuple[Variable, ...] = ()
    target: tuple[Condition, ...] = ()
    events: tuple[Event, ...] = ()


@dataclass(frozen=True)
class Result:
    task_id: str
    success: bool
    error_code: ErrorCode
    message: str
    unmet: tuple[Condition, ...] = ()
    planner_s: float = 0.0
    plan: tuple[ToolCall, ...] = ()
    """The stages that were planned and have not run."""
    left: tuple[Variable, ...] = ()
    """What is still held, open or under way."""
    model_calls: int = 0
    choices: tuple[str, ...] = ()
    """With ``NEEDS_ANSWER``, where the message is the question: some answers that would do."""
    unidentified: tuple[str, ...] = ()
    """The ids of the objects that were seen and not recognised."""
    unsearched: tuple[str, ...] = ()
    """The regions that were not looked into."""

    @property
    def verdict(self) -> str:
        """In a word. A task that only planned has neither succeeded nor failed."""
        return self.error_code.name if self.error_code else "success" if self.success else "planned"
