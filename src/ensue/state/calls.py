"""The one calling format of all tools, and the ways in which a call can end."""

import math
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from ensue.state.variables import Parameter, Value, spell


@dataclass(frozen=True)
class ToolCall:
    name: str = ""
    args: tuple[str, ...] = ()
    """Ids of objects and names of regions."""
    parameters: tuple[Parameter, ...] = ()

    def get(self, name: str, default: Value) -> Value:
        return next((each.value for each in self.parameters if each.name == name), default)

    def number(self, name: str, default: float) -> float:
        value = self.get(name, default)
        if isinstance(value, str | bool) or not math.isfinite(value):
            raise ToolError(Fault.BAD_CALL, f"{self}: {name} must be a number, not {value!r}")
        return value

    def having(self, **parameters: Value) -> "ToolCall":
        """The same call with further parameters, or with new values for those it has."""
        merged = {each.name: each.value for each in self.parameters} | parameters
        return ToolCall(self.name, self.args, tuple(Parameter(*item) for item in merged.items()))

    def __str__(self) -> str:
        return spell(self.name, self.args)


class Fault(StrEnum):
    """Why a tool call, a stage or a call to a language model did not succeed."""

    NONE = ""
    BAD_CALL = "bad_call"
    UNAVAILABLE = "unavailable"
    NO_GRASP = "no_grasp"
    NO_PLACEMENT = "no_placement"
    NO_PATH = "no_path"
    GRASP_MISSED = "grasp_missed"
    SLIPPED = "slipped"
    CONTROLLER = "controller"
    REJECTED = "rejected"
    RESISTED = "resisted"
    PAUSED = "paused"
    HALTED = "halted"
    SCENE_CHANGED = "scene_changed"
    NOT_CLEAR = "not_clear"
    BLOCKED = "blocked"
    TIMEOUT = "timeout"
    CANCELLED = "cancelled"
    NEED_UNMET = "need_unmet"
    INVARIANT_BROKEN = "invariant_broken"
    EFFECT_UNSEEN = "effect_unseen"
    INTERNAL = "internal"
    MODEL_TIMEOUT = "model_timeout"
    MODEL_UNAVAILABLE = "model_unavailable"
    MODEL_RATE_LIMITED = "model_rate_limited"
    MODEL_TRUNCATED = "model_truncated"
    MODEL_INVALID = "model_invalid"
    MODEL_REFUSED = "model_refused"


SEIZED = (Fault.CONTROLLER, Fault.REJECTED)
"""The robot is out of Ensue's hands. No other reason to stop may hide one of these."""


@dataclass(frozen=True)
class Outcome:
    code: Fault = Fault.NONE
    message: str = ""

    @property
    def ok(self) -> bool:
        return self.code is Fault.NONE


class ToolError(Exception):
    def __init__(self, code: Fault, message: str) -> None:
        super().__init__(message)
        self.outcome = Outcome(code, message)


class Job(Protocol):
    """Work under way: a tool call, or a controller's goal."""

    def poll(self) -> Outcome | None:
        """The outcome, or None while it is still running. Never blocks."""

    def cancel(self) -> None:
        """Ask it to stop. It has stopped once ``poll`` gives an outcome."""


@dataclass(frozen=True)
class Finished:
    """A job that ended as it began."""

    outcome: Outcome

    def poll(self) -> Outcome:
        return self.outcome

    def cancel(self) -> None:
        pass
