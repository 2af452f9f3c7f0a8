"""What the parts of the executive share while one task runs."""

import contextlib
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Protocol

from ensue.executive.journal import Entry
from ensue.executive.memory import LongTerm
from ensue.executive.verifier import Check, Verdict
from ensue.model.repertoire import Repertoire
from ensue.model.site import Site
from ensue.planning.goals import Goal, Meaning
from ensue.planning.operators import Effect, State, holds
from ensue.planning.situation import Situation
from ensue.state.belief import Belief
from ensue.state.calls import Fault, Job, ToolCall
from ensue.state.dialogue import Question
from ensue.state.events import Event, Kind, Level
from ensue.state.task import ErrorCode, Task, TaskError
from ensue.state.variables import Condition, Variable
from ensue.tools.runner import Steps, Timed

if TYPE_CHECKING:  # Its client is an optional extra.
    from ensue.llm.adviser import Consultation


@dataclass(frozen=True)
class Settings:
    replan_budget: int = 10
    attempts: int = 4
    """How often one stage may fail before plans have to do without it."""
    deadline: float = 1800.0
    """Seconds, for a task that gives none."""
    patience: float = 30.0
    """Seconds to wait for a camera frame, for another node's answer, or for a node to come back."""
    recent: float = 0.0
    """A task that is sent within so many seconds of the last frames starts from those."""
    discovery: bool = True
    """If off, objects found after the first plan are ignored. For ablations."""
    verification: bool = True
    """If off, tools are taken at their word and needs are not checked. For ablations."""
    way: str = ""
    """``rule`` or ``policy``, for taught stages that can do either, whatever their record."""


class Robot(Protocol):
    """The other nodes, as the executive calls them."""

    def start(self, call: ToolCall) -> Job: ...

    def verify(self, checks: Sequence[Check]) -> Future[Verdict]: ...

    def trouble(self) -> str:
        """Which nodes are not up, or what data has stopped; empty if all is well."""


class StageError(Exception):
    def __init__(
        self,
        level: Level,
        code: Fault,
        message: str,
        conditions: Sequence[Condition] = (),
        evidence: Sequence[Variable] = (),
    ) -> None:
        super().__init__(message)
        self.level, self.code = level, code
        self.conditions, self.evidence = tuple(conditions), tuple(evidence)
        self.reported = False


@dataclass
class Stage:
    """A tool call under way."""

    number: int
    call: ToolCall
    effects: list[Effect]
    """Those whose premises held when it began."""
    changes: State
    """What it is expected to leave behind."""
    planned: bool
    """False for one that was slipped in on demand."""
    before: Belief


@dataclass
class Context(Timed):
    site: Site
    robot: Robot
    settings: Settings
    memory: LongTerm
    repertoire: Repertoire | None
    task: Task
    goal: Goal
    task_id: str = ""
    """Set once the task is in the journal."""
    question: Question | None = None
    """The one with which the task has ended."""
    model: "Consultation | None" = None
    idle_since: float = 0.0
    """When the task before this one ended."""
    began: float = 0.0
    now: float = 0.0
    belief: Belief = field(default_factory=Belief)
    events: list[Event] = field(default_factory=list)
    """Not yet handed out."""
    running: list[Stage] = field(default_factory=list)
    """The stages begun and not yet verified: a look may run inside another's verification."""
    stages_begun: int = 0
    job: Job | None = None
    """The latest tool call, which may still be stopping."""
    moved: float = 0.0
    """When the robot last stopped moving, or the task began."""
    touched: float = 0.0
    """The same, counting only stages that may have changed the scene."""
    looking: bool = False
    """True while waiting for camera frames."""
    lost_since: float = 0.0
    """When the latest of the wanted objects that are lost went missing."""
    delicate: set[str] = field(default_factory=set)
    """The objects and containers that are handled slowly for the rest of the task."""
    _situation: tuple[Any, Situation] | None = None
    _journalled: list[Event] = field(default_factory=list)
    _committed: int = 0
    """How many of ``events`` are in the journal."""
    _meaning: Meaning = field(default_factory=Meaning)

    @property
    def speed(self) -> float:
        return self.task.speed or 1.0

    @property
    def present(self) -> float:
        """From when frames show the scene as it is, to a task that has not moved anything yet."""
        looked = self.belief.looked
        is_recent = self.now - self.settings.recent <= looked <= self.now
        return looked if is_recent and looked > self.idle_since else self.now

    @property
    def stage(self) -> Stage | None:
        return self.running[-1] if self.running else None

    @property
    def planned(self) -> Stage | None:
        return next((stage for stage in self.running if stage.planned), None)

    @property
    def searched_since(self) -> float:
        """A region counts as searched only if that was after this time."""
        return max(self.began, self.lost_since)

    @property
    def situation(self) -> Situation:
        inputs = self.belief, self.memory.history, self.searched_since, self.began
        if self._situation is None or self._situation[0] != inputs:
            self._situation = inputs, Situation(self.site, *inputs)
        return self._situation[1]

    def holds(self, condition: Condition) -> bool:
        return holds(condition, self.situation.state)

    def remember(self, changes: State) -> None:
        self.memory.remember(changes, self.belief)

    def resume(self, entry: Entry) -> None:
        """Become an earlier task, which keeps its pace and its care unless given new ones."""
        new, old = self.task, entry.task
        self.task = replace(
            old,
            deadline=new.deadline or old.deadline,
            speed=new.speed or old.speed,
            confirm=new.confirm or old.confirm,
            discard=new.discard,
        )
        self.task_id, self.stages_begun = entry.id, entry.stages
        self._journalled = self.memory.journal.events(entry.id)
        self.began = min(self.began, entry.began) if entry.stages else self.began
        self._meaning, self.question = entry.meaning, entry.meaning.question

    def commit(self) -> None:
        """Bring the journal up to date. Nothing moves, and nothing is told, before this."""
        if not self.task_id:
            return
        self.memory.save()
        if (meaning := replace(self.goal.meaning, question=self.question)) != self._meaning:
            self.memory.journal.mean(self.task_id, meaning)
            self._meaning = meaning
        if fresh := self.events[self._committed :]:
            self.memory.journal.append(self.task_id, fresh)
            self._journalled += fresh
            self._committed = len(self.events)

    def hand_out(self) -> tuple[Event, ...]:
        """The events so far, as far as they are in the journal."""
        if self._committed < len(self.events):  # The work, which commits its own, has ended.
            with contextlib.suppress(TaskError):  # The task's last commit reports it.
                self.commit()
        count, self._committed = self._committed if self.task_id else len(self.events), 0
        events, self.events = self.events[:count], self.events[count:]
        return tuple(events)

    def story(self) -> list[Event]:
        """The task's events so far, with those from before a crash."""
        return self._journalled + self.events[self._committed :]

    def report_model_errors(self) -> None:
        while self.model and self.model.tally.errors:
            error = self.model.tally.errors.popleft()
            self.emit(Kind.FAILURE, str(error), stage=0, action=ToolCall(), code=error.code)

    def nodes_up(self) -> Steps[None]:
        yield from self.until(lambda: not self.robot.trouble(), self.robot.trouble)

    def leave_to_move(self) -> Steps[None]:
        """Wait out a pause. Anything may have been changed meanwhile."""
        if self.memory.paused:
            self.emit(Kind.PAUSED, self.memory.paused)
            while self.memory.paused:
                yield
            self.emit(Kind.RESUMED, "resumed")
            self.moved = self.now

    def has_stopped(self) -> bool:
        return self.job is None or self.job.poll() is not None

    def emit(self, kind: Kind, message: str, **details: Any) -> None:
        if self.stage:
            details = {"stage": self.stage.number, "action": self.stage.call} | details
        self.events.append(Event(self.now, kind, "planner", message, **details))

    def report(self, error: StageError, call: ToolCall) -> None:
        """Emit a failure, once however far up it is passed."""
        if not error.reported and error.code is not Fault.PAUSED:
            error.reported = True
            self.emit(
                Kind.DISTURBANCE if error.code is Fault.SCENE_CHANGED else Kind.FAILURE,
                str(error),
                stage=self.stage.number if self.stage else self.stages_begun + 1,
                action=call,
                level=error.level,
                code=error.code,
                conditions=error.conditions,
                evidence=error.evidence,
            )

    def until(self, ready: Callable[[], object], trouble: Callable[[], str]) -> Steps[None]:
        """Wait for another node, for no longer than the settings allow."""
        if not (yield from self.within(self.settings.patience, ready)):
            raise TaskError(ErrorCode.NOT_READY, trouble())

    def state_from(self, time: float) -> Steps[None]:
        yield from self.until(
            lambda: self.belief.stamp >= time,
            lambda: "the state has stopped: check the joint states and state_estimator",
        )

    def frames(self) -> Steps[None]:
        """Wait until every camera has shown the scene since the robot last moved."""
        self.looking = True
        try:
            yield from self.until(
                lambda: self.belief.looked >= self.moved,
                lambda: (
                    "no fresh observation has come: check the cameras, the transforms, "
                    "perception and state_estimator"
                ),
            )
        finally:
            self.looking = False
