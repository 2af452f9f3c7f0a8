"""One run of one scene: what is asked of it, and the record that it leaves."""

from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from ensue.llm.options import ModelOptions
from ensue.sim.judge import Judgement
from ensue.state.calls import ToolCall
from ensue.state.events import Event, Kind
from ensue.state.task import ErrorCode, Result, Task

ABLATIONS = ("discovery", "verification", "fallback", "world-model")
OnEvent = Callable[[Event], None]
Answer = Callable[[str], str]
"""Gives the answer to a question, or nothing."""


@dataclass(frozen=True)
class Trial:
    scene: str
    """A scene file, or the name of a built-in scene."""
    seed: int = 0
    request: str | None = None
    """In place of the scene's own."""
    segmenter: str = "labels"
    without: str | None = None
    """One of ``ABLATIONS`` to turn off, in MuJoCo. Or ``executive``: the baseline."""
    frames: Path | None = None
    """A folder in which to save the spectator's frames, named by simulated time."""
    journal: Path | None = None
    """In MuJoCo: a journal to keep, and so to learn from earlier trials."""
    sensors: str = ""
    """``ideal`` or ``real``. By default the first with labels, and else the second."""
    model: ModelOptions | None = None
    """A language model, to read the request or to write the plans."""
    replans: int | None = None
    """In place of the executive's own budget."""
    user: str = ""
    """Who asks. Their stored profile applies, and with no name the scene's does."""
    key_frames: bool = False
    """Whether the journal keeps the cameras' views too, for a report."""
    tasks: Path | None = None
    """In place of the usual folder of taught tasks."""
    way: str = ""
    """``rule`` or ``policy``, for every taught stage that can do either."""

    def as_json(self) -> dict[str, Any]:
        return asdict(self) | {"model": self.model and self.model.model_dump()}


def converse(task: Task, run: Callable[[Task], Result], answer: Answer) -> Result:
    """Run a task, and answer its questions for as long as there is an answer."""
    while (result := run(task)).error_code is ErrorCode.NEEDS_ANSWER:
        if not (text := answer(result.message)).strip():
            break
        task = Task(task_id=result.task_id, answer=text)
    return result


@dataclass(frozen=True)
class Record:
    result: Result
    """The agent's own claim."""
    truth: Judgement | None
    """The judge's. None only if the simulator died."""
    events: tuple[Event, ...]
    names: dict[str, str]
    """The scene's name for each of the agent's object ids."""
    sim_s: float
    wall_s: float

    def _named(self, args: Iterable[str]) -> tuple[str, ...]:
        return tuple(self.names.get(arg, arg) for arg in args)

    def _call(self, call: ToolCall) -> dict[str, Any]:
        way = {"by": by} if (by := call.get("by", "")) else {}
        return {"tool": call.name, "args": list(self._named(call.args)), **way}

    @property
    def actions(self) -> list[dict[str, Any]]:
        """Every stage that began, and whether its effects were then verified."""
        done = {event.stage for event in self.events if event.kind is Kind.STAGE_DONE}
        begun = (event for event in self.events if event.kind is Kind.STAGE_STARTED)
        return [self._call(event.action) | {"ok": event.stage in done} for event in begun]

    def _event(self, event: Event) -> dict[str, Any]:
        return {
            "kind": str(event.kind),
            "time": event.stamp,
            "source": event.source,
            "message": event.message,
            "stage": event.stage or None,
            "action": self._call(event.action) if event.action.name else None,
            "level": str(event.level) or None,
            "code": str(event.code) or None,
            "conditions": [
                str(replace(each, args=self._named(each.args))) for each in event.conditions
            ],
            "evidence": [
                asdict(replace(each, args=self._named(each.args))) for each in event.evidence
            ],
        }

    def as_json(self) -> dict[str, Any]:
        """What ``ensue run --json`` prints."""
        result = self.result
        return {
            "success": result.success,
            "error": None if result.success else result.error_code.name,
            "message": result.message,
            "unmet": [str(replace(each, args=self._named(each.args))) for each in result.unmet],
            "left": [str(replace(each, args=self._named(each.args))) for each in result.left],
            "question": result.message if result.error_code is ErrorCode.NEEDS_ANSWER else None,
            "unidentified": list(self._named(result.unidentified)),
            "unsearched": list(result.unsearched),
            "truth": self.truth and asdict(self.truth),
            "actions": self.actions,
            "events": [self._event(event) for event in self.events],
            "names": self.names,
            "model_calls": result.model_calls,
            "planner_s": round(result.planner_s, 4),
            "sim_s": self.sim_s,
            "wall_s": round(self.wall_s, 2),
        }
