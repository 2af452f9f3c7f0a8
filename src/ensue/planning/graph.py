"""The task graph: a plan that passed L1, with the causal links between its stages."""

from collections.abc import Sequence
from dataclasses import dataclass

from ensue.planning.operators import State, binding, holds
from ensue.planning.situation import Situation
from ensue.state.calls import ToolCall
from ensue.state.variables import Condition, Key

START = -1


@dataclass(frozen=True)
class Link:
    """A stage (or the start) provides a condition that a later stage (or the goal) relies on."""

    provider: int
    condition: Condition
    consumer: int


@dataclass(frozen=True)
class Flaw:
    """Why a plan would not work. A stage one past the last is the goal."""

    stage: int
    call: ToolCall | None
    condition: Condition | None
    """None if the call itself makes no sense."""

    def __str__(self) -> str:
        if self.condition is None:
            return f"{self.call} is not possible"
        return f"{self.call or 'the goal'} needs {self.condition}"


@dataclass(frozen=True)
class TaskGraph:
    stages: tuple[ToolCall, ...]
    links: tuple[Link, ...]
    bundles: tuple[range, ...]
    """Runs of stages between stable points, such as a pick and its place."""
    final: State
    """The state that the plan leads to."""

    def bundle(self, stage: int) -> range:
        return next((each for each in self.bundles if stage in each), range(stage, stage))


def analyse(
    situation: Situation,
    stages: Sequence[ToolCall],
    goal: Sequence[Condition] = (),
    start: State | None = None,
) -> TaskGraph | Flaw:
    """L1: play a plan through on the declarations alone, and link its stages or find its flaw."""
    state = dict(situation.state if start is None else start)
    stable = situation.stable
    writer: dict[Key, int] = {}
    links: list[Link] = []
    bundles: list[range] = []
    for index, call in enumerate(stages):
        operator = situation.operator(call, state)
        if operator is None:
            return Flaw(index, call, None)
        premises = [each for effect in operator.firing(state) for each in effect.when]
        for condition in (*binding(operator.needs, state), *premises):
            if condition.name in situation.unplanned:
                continue
            if not holds(condition, state):
                return Flaw(index, call, condition)
            links.append(Link(writer.get(condition.key, START), condition, index))
        changes = operator.changes(state)
        state |= changes
        writer |= dict.fromkeys(changes, index)
        if index == len(stages) - 1 or all(holds(each, state) for each in stable):
            bundles.append(range(bundles[-1].stop if bundles else 0, index + 1))
    for condition in goal:
        if not holds(condition, state):
            return Flaw(len(stages), None, condition)
        links.append(Link(writer.get(condition.key, START), condition, len(stages)))
    return TaskGraph(tuple(stages), tuple(links), tuple(bundles), state)
