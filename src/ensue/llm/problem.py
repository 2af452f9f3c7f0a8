"""What a model is asked to plan for, and the check of the plan that it gives."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ensue.planning.graph import Flaw, TaskGraph, analyse
from ensue.planning.operators import State, holds
from ensue.planning.situation import Situation
from ensue.state.calls import ToolCall
from ensue.state.events import Event
from ensue.state.variables import Condition


class UnsoundError(Exception):
    """A model's plan has failed L1."""

    def __init__(self, flaw: Flaw, why: str = "") -> None:
        place = f"action {flaw.stage + 1}: " if flaw.call else ""
        super().__init__(place + (why or str(flaw)))
        self.flaw = flaw


@dataclass(frozen=True)
class Problem:
    """What a plan has to do."""

    situation: Situation
    start: State
    milestones: Sequence[Sequence[Condition]]
    goal: Sequence[Condition]
    banned: Collection[ToolCall]


@dataclass(frozen=True)
class Account:
    """How a task has come to a planning event."""

    request: str
    completed: Sequence[ToolCall]
    """With the actions that are under way, if the plan is to start where those end."""
    trigger: str
    events: Sequence[Event]
    """What has been found, or has gone wrong, since the last plan was taken on."""


def check_plan(stages: Sequence[ToolCall], problem: Problem) -> None:
    """L1: each action's needs hold, and the plan reaches the milestones in turn and the goal."""
    situation = problem.situation
    for index, call in enumerate(stages):
        if call in problem.banned:
            raise UnsoundError(Flaw(index, call, None), f"{call} has failed too often")
    if isinstance(flaw := analyse(situation, stages, problem.goal, problem.start), Flaw):
        raise UnsoundError(flaw)
    start, ahead = problem.start, list(stages)
    for number, milestone in enumerate(problem.milestones, 1):
        state = start
        while unmet := [each for each in milestone if not holds(each, state)]:
            if not ahead:
                why = f"milestone {number} needs {unmet[0]}, before what comes after it"
                raise UnsoundError(Flaw(len(stages), None, unmet[0]), why)
            graph = analyse(situation, [ahead.pop(0)], (), state)
            assert isinstance(graph, TaskGraph)
            state = graph.final
        for each in (c for later in (*problem.milestones[number:], problem.goal) for c in later):
            is_early = each not in milestone and holds(each, state) and not holds(each, start)
            if is_early and not _may_be_a_means(each, situation):
                why = f"{each} is brought about before milestone {number}"
                raise UnsoundError(Flaw(len(stages), None, each), why)
        start = state


def _may_be_a_means(condition: Condition, situation: Situation) -> bool:
    """Whether an earlier step can call for it, as for a look, a lid, or room to be made."""
    makes_room = condition.relation != "=" or situation.has(str(condition.target), "spare")
    return makes_room or condition.name in ("searched", "open")
