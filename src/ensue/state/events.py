"""The structured record of what happens during a task."""

from dataclasses import dataclass, field
from enum import StrEnum

from ensue.state.calls import Fault, ToolCall
from ensue.state.variables import Condition, Variable


class Kind(StrEnum):
    DISCOVERY = "discovery"
    """An object was seen for the first time since the robot first looked round."""
    CHANGE = "change"
    """An object moved or vanished, and the robot did not move it."""
    QUESTION = "question"
    CHOICE = "choice"
    """The request left something to the robot. The message says what it chose, and why."""
    PLAN = "plan"
    PREDICTION = "prediction"
    """What the world model expects of a grasp or a spot, and which one the hand goes ahead with."""
    STAGE_STARTED = "stage_started"
    STAGE_DONE = "stage_done"
    STAGE_INTERRUPTED = "stage_interrupted"
    IGNORED = "ignored"
    """A discovery or a change left the plan good."""
    DISTURBANCE = "disturbance"
    """A change broke a condition that the rest of the plan relies on."""
    FAILURE = "failure"
    RECOVERY = "recovery"
    SAFETY_STOP = "safety_stop"
    PAUSED = "paused"
    """The robot holds still until it is told to resume."""
    RESUMED = "resumed"


class Level(StrEnum):
    """Which check raised a failure."""

    NONE = ""
    L1 = "L1"
    """The whole plan, against the skills' declarations, before anything moves."""
    L2 = "L2"
    """One stage's needs, against the scene, just before it runs."""
    EXECUTION = "execution"
    """The tool itself, or the verification of what it did."""


@dataclass(frozen=True)
class Event:
    stamp: float
    kind: Kind
    source: str
    """The node that raised it."""
    message: str
    stage: int = 0
    """The place of the stage in its task, from 1; 0 outside any stage."""
    action: ToolCall = field(default_factory=ToolCall)
    level: Level = Level.NONE
    code: Fault = Fault.NONE
    conditions: tuple[Condition, ...] = ()
    evidence: tuple[Variable, ...] = ()
