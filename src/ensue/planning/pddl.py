"""Writes ground operators as propositional PDDL.

Every condition, negative or numeric too, becomes a positive atom that effects keep up to date.
That is what lets the engine's relaxed-plan heuristic see that something has to be moved away.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ensue.planning.operators import Effect, Need, Operator, State, holds
from ensue.state.variables import Condition, Key, Value


def _opposite(condition: Condition) -> Condition:
    if condition.relation in ("=", "!="):
        return replace(condition, relation="!=" if condition.relation == "=" else "=")
    relation = "<=" if condition.relation == ">=" else ">="
    return Condition(*condition.key, condition.target, relation, -condition.tolerance - 1e-9)  # type: ignore[arg-type]


class Encoding:
    """The engine sees only numbered atoms and actions, so no name from a file ever reaches it."""

    REQUIREMENTS = ":strips :conditional-effects :derived-predicates"

    def __init__(
        self, operators: Sequence[Operator], state: State, goal: Sequence[Condition]
    ) -> None:
        self._atoms: dict[Key, dict[Condition, str]] = defaultdict(dict)
        self._count = 0
        self._axioms: dict[Need, tuple[str, list[str]]] = {}
        self._levels = _levels(operators, state)
        wanted = self._all(goal)
        needs = [" ".join(self._need(need) for need in each.needs) for each in operators]
        for key, levels in self._levels.items():
            self._all(Condition(*key, level) for level in levels)
        self._all(c for each in operators for effect in each.effects for c in effect.when)
        actions = [
            f"(:action a{index} :parameters () :precondition (and {needs[index]})"
            f" :effect (and {' '.join(self._effect(effect) for effect in each.effects)}))"
            for index, each in enumerate(operators)
        ]
        atoms = {c: atom for group in self._atoms.values() for c, atom in group.items()}
        derived = [name for name, _ in self._axioms.values()]
        axioms = [
            f"(:derived {name} {way})" for name, ways in self._axioms.values() for way in ways
        ]
        self.domain = (
            f"(define (domain d) (:requirements {self.REQUIREMENTS})"
            f" (:predicates {' '.join([*atoms.values(), *derived])}) {' '.join(axioms + actions)})"
        )
        true = " ".join(atom for condition, atom in atoms.items() if holds(condition, state))
        self.problem = f"(define (problem p) (:domain d) (:init {true}) (:goal (and {wanted})))"

    def _atom(self, condition: Condition) -> str:
        group = self._atoms[condition.key]
        if condition not in group:
            self._count += 1
            group[condition] = f"(p{self._count})"
        return group[condition]

    def _all(self, conditions: Iterable[Condition]) -> str:
        return " ".join([self._atom(condition) for condition in conditions])

    def _need(self, need: Need) -> str:
        if not need.when:
            return self._atom(need.then)
        if need not in self._axioms:
            self._axioms[need] = f"(d{len(self._axioms)})", self._ways(need)
        return self._axioms[need][0]

    def _ways(self, need: Need) -> list[str]:
        """The atoms of which any one meets a need."""
        return [self._atom(each) for each in (need.then, *map(_opposite, need.when))]

    def _assign(
        self, key: Key, value: Value, when: Sequence[Condition], old: Value | None = None
    ) -> str:
        """If the old value is known, only the atoms that change are written."""
        group = self._atoms.get(key, {}).items()
        atoms = [(c, atom) for c, atom in group if c.test(old) != c.test(value)]
        literals = " ".join(atom if c.test(value) else f"(not {atom})" for c, atom in atoms)
        return f"(when (and {self._all(when)}) (and {literals}))" if when and literals else literals

    def _effect(self, effect: Effect) -> str:
        if not effect.relative:
            return self._assign(effect.key, effect.value, effect.when)
        levels = self._levels.get(effect.key, [])
        return " ".join(
            self._assign(
                effect.key,
                min(max(level + float(effect.value), levels[0]), levels[-1]),
                (*effect.when, Condition(*effect.key, level)),
                level,
            )
            for level in levels
        )


def _levels(operators: Sequence[Operator], state: State) -> dict[Key, list[float]]:
    """The whole numbers, from zero or below, that each counted variable can reach."""
    gains: dict[Key, float] = defaultdict(float)
    for operator in operators:
        for effect in operator.effects:
            if effect.relative:
                gains[effect.key] += max(float(effect.value), 0.0)
    return {
        key: [float(level) for level in range(min(int(now), 0), int(now + gain) + 1)]
        for key, gain in gains.items()
        if isinstance(now := state.get(key), float)
    }
