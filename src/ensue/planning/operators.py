"""A skill with its arguments filled in. Planner, L1, L2 and verifier all read this one form."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ensue.state.calls import ToolCall
from ensue.state.variables import Condition, Key, Value

State = dict[Key, Value]

UNKNOWN = "?"
"""Stands in for an unknown value while planning: it equals no target, and differs from all."""


def holds(condition: Condition, state: Mapping[Key, Value]) -> bool:
    return bool(condition.test(state.get(condition.key, UNKNOWN)))


@dataclass(frozen=True)
class Need:
    """A condition that must hold whenever those in ``when`` do."""

    then: Condition
    when: tuple[Condition, ...] = ()


@dataclass(frozen=True)
class Effect:
    key: Key
    value: Value
    relative: bool = False
    """True if the value is added to the variable's."""
    when: tuple[Condition, ...] = ()
    tolerance: float = 0.0

    @property
    def target(self) -> Condition:
        return Condition(*self.key, self.value, tolerance=self.tolerance)


@dataclass(frozen=True)
class Operator:
    call: ToolCall
    """The skill's name and arguments."""
    needs: tuple[Need, ...]
    invariants: tuple[Need, ...]
    effects: tuple[Effect, ...]

    def firing(self, state: State) -> list[Effect]:
        """The effects that happen when it runs in a state."""
        return [each for each in self.effects if all(holds(c, state) for c in each.when)]

    def changes(self, state: State) -> State:
        """The new value of each variable that it changes."""
        changed: State = {}
        for effect in self.firing(state):
            old, value = state.get(effect.key), effect.value
            if not effect.relative:
                changed[effect.key] = value
            elif isinstance(old, float) and isinstance(value, float):
                changed[effect.key] = old + value
        return changed


def binding(needs: tuple[Need, ...], state: State) -> Iterator[Condition]:
    """The conditions that are required in a state."""
    return (need.then for need in needs if all(holds(c, state) for c in need.when))
