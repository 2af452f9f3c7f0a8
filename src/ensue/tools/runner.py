"""Runs one tool at a time. A tool is a generator that yields whenever it has to wait."""

import logging
from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from ensue.state.belief import Belief, Body
from ensue.state.calls import Fault, Finished, Job, Outcome, ToolCall

T = TypeVar("T")
Steps = Generator[None, None, T]
Tool = Callable[[ToolCall], Steps[None]]

STALE = 0.5
"""Joint or base data older than this many seconds stops a tool."""


class ToolError(Exception):
    def __init__(self, code: Fault, message: str) -> None:
        super().__init__(message)
        self.outcome = Outcome(code, message)


@dataclass
class Senses:
    """The newest inputs, which the runner renews before each step of a tool."""

    now: float = 0.0
    belief: Belief = field(default_factory=Belief)
    latest: Body | None = None
    looking: bool = False
    """Set by a tool that waits for camera frames."""

    @property
    def body(self) -> Body:
        if self.latest is None or self.now - self.latest.stamp > STALE:
            raise ToolError(Fault.UNAVAILABLE, "the joint states or the transforms have stopped")
        return self.latest


def finish(job: Job, watch: Callable[[], object] = lambda: None, stop: bool = True) -> Steps[None]:
    """Wait for a controller. If ``watch`` raises or the tool is cancelled, stop it first."""
    try:
        while (outcome := job.poll()) is None:
            watch()
            yield
    except Exception:
        if stop:
            job.cancel()
        while job.poll() is None:
            yield
        raise
    if not outcome.ok:
        raise ToolError(outcome.code, outcome.message)


class _Run:
    """The job of one tool call."""

    def __init__(self, steps: Steps[None]) -> None:
        self._steps = steps
        self._outcome: Outcome | None = None
        self._cancelled = self._told = False

    def poll(self) -> Outcome | None:
        return self._outcome

    def cancel(self) -> None:
        self._cancelled = True

    def advance(self) -> None:
        try:
            if self._cancelled and not self._told:
                self._told = True
                self._steps.throw(ToolError(Fault.CANCELLED, "cancelled"))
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
        self._run = _Run(self.tools[call.name](call))
        return self._run

    def step(self, now: float, belief: Belief, body: Body | None) -> None:
        self.senses.now, self.senses.belief, self.senses.latest = now, belief, body
        if self._run and self.busy:
            self._run.advance()


def argument(call: ToolCall, index: int, among: Mapping[str, T], what: str) -> T:
    """Look one of a call's arguments up."""
    if index >= len(call.args) or call.args[index] not in among:
        known = ", ".join(among) or "(none)"
        raise ToolError(Fault.BAD_CALL, f"{call}: argument {index + 1} must be {what}: {known}")
    return among[call.args[index]]
