"""Runs one tool at a time. A tool is a generator that yields whenever it has to wait."""

import contextlib
import logging
from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass, field

from ensue.model.site import Site
from ensue.state.belief import Belief, Body
from ensue.state.calls import SEIZED, Fault, Finished, Job, Outcome, ToolCall, ToolError
from ensue.state.events import Event

type Steps[T] = Generator[None, None, T]
Tool = Callable[[ToolCall], Steps[None]]

STALE = 0.5
"""Joint or base data older than this many seconds stops a tool."""
SLOWEST = 0.01
_PATIENCE = 3.0


class Timed:
    """Waits in steps, on a time that its owner renews before each."""

    now: float

    def wait(self, seconds: float, unless: Callable[[], object] = lambda: False) -> Steps[None]:
        """Let the time pass, or less of it once ``unless`` holds."""
        end = self.now + seconds
        while not unless() and self.now < end:
            yield

    def within(self, seconds: float, ready: Callable[[], object]) -> Steps[bool]:
        """Whether something comes about before the time has been overrun."""
        limit = self.now + seconds
        while not ready():
            if self.now > limit:
                return False
            yield
        return True


@dataclass
class Senses(Timed):
    """The newest inputs, which the runner renews before each step of a tool."""

    filed: Site
    now: float = 0.0
    belief: Belief = field(default_factory=Belief)
    latest: Body | None = None
    looking: bool = False
    """Set by a tool that waits for camera frames."""
    speed: float = 1.0
    """The share of its usual speeds at which the running call may move."""
    remaining: float = 0.0
    """Set by a tool that drives: the metres still to go."""
    events: list[Event] = field(default_factory=list)

    @property
    def site(self) -> Site:
        """With the fixtures where they were found."""
        return self.filed.shifted(self.belief.shifts)

    @property
    def body(self) -> Body:
        if self.latest is None or self.now - self.latest.stamp > STALE:
            raise ToolError(Fault.UNAVAILABLE, "the joint states or the transforms have stopped")
        return self.latest

    def until(self, ready: Callable[[], object], trouble: str) -> Steps[None]:
        if not (yield from self.within(_PATIENCE, ready)):
            raise ToolError(Fault.UNAVAILABLE, trouble)

    def glance(self) -> Steps[None]:
        """Wait until every camera has shown the scene as it is now."""
        start, self.looking = self.now, True
        try:
            yield from self.until(lambda: self.belief.looked >= start, "no new frames have come")
        finally:
            self.looking = False


def watched(steps: Steps[None], watch: Callable[[], None]) -> Steps[None]:
    """Run steps until ``watch`` raises. That reaches them as a cancel would, so they can stop."""
    while True:
        try:
            watch()
            next(steps)
            yield
        except StopIteration:
            return
        except ToolError as error:
            with contextlib.suppress(StopIteration):
                steps.throw(error)
                yield from steps
            raise


def finish(job: Job, watch: Callable[[], object] = lambda: None, stop: bool = True) -> Steps[None]:
    """Wait for a controller. If ``watch`` raises or the tool is cancelled, stop it first."""
    try:
        while (outcome := job.poll()) is None:
            watch()
            yield
    except Exception as error:
        cause = error
        if stop:
            job.cancel()
        while (outcome := job.poll()) is None:
            try:
                yield
            except ToolError as later:
                cause = later
        if outcome.code not in SEIZED:
            raise cause from None
    if not outcome.ok:
        raise ToolError(outcome.code, outcome.message)


class _Run:
    """The job of one tool call."""

    def __init__(self, steps: Steps[None]) -> None:
        self._steps = steps
        self._outcome: Outcome | None = None
        self.reason: ToolError | None = None
        self._told = False

    def poll(self) -> Outcome | None:
        return self._outcome

    def cancel(self) -> None:
        self.stop(Fault.CANCELLED, "cancelled")

    def stop(self, code: Fault, message: str) -> None:
        self.reason = self.reason or ToolError(code, message)

    def advance(self) -> None:
        try:
            if self.reason and not self._told:
                self._told = True
                self._steps.throw(self.reason)
            else:
                next(self._steps)
        except StopIteration:
            self._outcome = Outcome()
        except ToolError as error:
            self._outcome = error.outcome
        except Exception as error:
            logging.getLogger(__name__).exception("a tool crashed")
            self._outcome = Outcome(Fault.INTERNAL, repr(error))


class ToolRunner:
    def __init__(self, senses: Senses, tools: Mapping[str, Tool]) -> None:
        self.senses, self.tools = senses, tools
        self._run: _Run | None = None

    @property
    def busy(self) -> bool:
        return self._run is not None and self._run.poll() is None

    def start(self, call: ToolCall) -> Job:
        if call.name not in self.tools:
            known = ", ".join(self.tools)
            return Finished(Outcome(Fault.BAD_CALL, f"no tool {call.name!r} among: {known}"))
        if self.busy:
            return Finished(Outcome(Fault.UNAVAILABLE, "another tool is still running"))
        self._run = _Run(self._call(call))
        return self._run

    def hand_out(self) -> list[Event]:
        events, self.senses.events = self.senses.events, []
        return events

    def halt(self, code: Fault, message: str) -> None:
        """Stop the running call, if there is one, with that outcome."""
        if self._run:
            self._run.stop(code, message)

    @property
    def stopping(self) -> bool:
        return self._run is not None and self._run.reason is not None

    def _call(self, call: ToolCall) -> Steps[None]:
        self.senses.speed, self.senses.remaining = call.number("speed", 1.0), 0.0
        if not SLOWEST <= self.senses.speed <= 1:
            raise ToolError(Fault.BAD_CALL, f"{call}: speed must be from {SLOWEST} to 1")
        yield from self.tools[call.name](call)

    def step(self, now: float, belief: Belief, body: Body | None) -> None:
        self.senses.now, self.senses.belief, self.senses.latest = now, belief, body
        if self._run and self.busy:
            self._run.advance()


def argument[T](call: ToolCall, index: int, among: Mapping[str, T], what: str) -> T:
    """Look one of a call's arguments up."""
    if index >= len(call.args) or call.args[index] not in among:
        known = ", ".join(among) or "(none)"
        raise ToolError(Fault.BAD_CALL, f"{call}: argument {index + 1} must be {what}: {known}")
    return among[call.args[index]]
