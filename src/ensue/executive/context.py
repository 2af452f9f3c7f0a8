"""What the parts of the executive share while one task runs."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar

from ensue.executive.verifier import Check, Verdict
from ensue.model.domain import OBSERVED
from ensue.model.site import Site
from ensue.planning.operators import Effect, State
from ensue.planning.situation import Situation
from ensue.state.belief import Belief
from ensue.state.calls import Fault, Job, ToolCall
from ensue.state.events import Event, Kind, Level
from ensue.state.task import ErrorCode, TaskError
from ensue.state.variables import Condition, Value, Variable
from ensue.tools.runner import Steps

T = TypeVar("T")


@dataclass(frozen=True)
class Settings:
    replan_budget: int = 10
    attempts: int = 3
    """How often one stage may fail before plans have to do without it."""
    deadline: float = 1800.0
    """Seconds, for a task that gives none."""
    patience: float = 10.0
    """Seconds to wait for a camera frame or for another node's answer."""
    discovery: bool = True
    """If off, objects found after the first plan are ignored. For ablations."""
    verification: bool = True
    """If off, tools are taken at their word and needs are not checked. For ablations."""


class Robot(Protocol):
    """The other nodes, as the executive calls them."""

    def start(self, call: ToolCall) -> Job: ...

    def verify(self, checks: Sequence[Check]) -> Future[Verdict]: ...

    def missing(self) -> list[str]:
        """The nodes that are not up."""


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


@dataclass
class Context:
    site: Site
    robot: Robot
    settings: Settings
    history: State
    """The remembered variables, which outlast the task."""
    lids: dict[str, Value]
    """Whether each container was open when that was last known. This outlasts the task too."""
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
    _situation: tuple[Any, Situation] | None = None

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
        inputs = self.belief, dict(self.history), self.searched_since, self.began
        if self._situation is None or self._situation[0] != inputs:
            self._situation = inputs, Situation(self.site, *inputs)
        return self._situation[1]

    def remember(self, changes: State) -> None:
        """Add to the history those changes that no sensor shows."""
        self.history |= {key: value for key, value in changes.items() if key[0] not in OBSERVED}

    def forget_vanished(self) -> None:
        """Whatever takes a vanished object's id in a later task may well be another object."""
        gone = {(track.id,) for track in self.belief.objects if track.lost}
        for key in [key for key in self.history if key[1] in gone]:
            del self.history[key]

    def has_stopped(self) -> bool:
        return self.job is None or self.job.poll() is not None

    def emit(self, kind: Kind, message: str, **details: Any) -> None:
        if self.stage:
            details = {"stage": self.stage.number, "action": self.stage.call} | details
        self.events.append(Event(self.now, kind, "planner", message, **details))

    def report(self, error: StageError, call: ToolCall) -> None:
        """Emit a failure, once however far up it is passed."""
        if not error.reported:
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
        limit = self.now + self.settings.patience
        while not ready():
            if self.now > limit:
                raise TaskError(ErrorCode.NOT_READY, trouble())
            yield

    def result(self, future: Future[T], node: str) -> Steps[T]:
        yield from self.until(future.done, lambda: f"the {node} does not answer")
        return future.result()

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
