"""Narrows the operators to those worth searching over, for one goal."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from ensue.model.taught import skill_name
from ensue.planning.operators import Operator, State, holds
from ensue.planning.situation import Situation
from ensue.state.calls import ToolCall
from ensue.state.variables import Condition, Key


def moves(operator: Operator, situation: Situation) -> list[Condition]:
    """The ``at(object) = region`` that an operator brings about."""
    effects = operator.effects
    return [e.target for e in effects if e.key[0] == "at" and e.value in situation.regions]


def relevant(
    situation: Situation,
    state: State,
    goal: Sequence[Condition],
    banned: Collection[ToolCall],
    among: Collection[str] | None = None,
    anywhere: bool = False,
) -> list[Operator]:
    """An object goes only where the goal or a procedure needs it, or else to a spare region.

    With ``anywhere``, any plain surface will do as a spare one. ``among`` limits what may move.
    """
    asked = {condition.name for condition in goal}
    tasks = situation.domain.tasks.items()
    taught = {
        skill_name(n, stage): asked & t.variables.keys() for n, t in tasks for stage in t.stages
    }
    declared = situation.domain.skills.items()
    skills = [name for name, skill in declared if not skill.on_demand and taught.get(name, True)]
    grounded = (operator for name in skills for operator in situation.operators(name, among))
    operators = [operator for operator in grounded if operator.call not in banned]
    wanted = _wanted(operators, goal)
    spare = [
        name
        for name, region in situation.site.regions.items()
        if "spare" in region.properties or (anywhere and not (region.container or region.lid_of))
    ]
    operators = [
        operator
        for operator in operators
        if operator.call.name in taught
        or all(move in wanted or move.target in spare for move in moves(operator, situation))
    ]
    visited = {move for operator in operators for move in moves(operator, situation)}
    operators = [
        operator
        for operator in operators
        if all(
            need.when or need.then in visited or need.then.test(state.get(need.then.key))
            for need in operator.needs
            if need.then.name == "at" and need.then.relation == "="
        )
    ]
    ample = _ample(operators, state)
    return [
        replace(
            operator,
            needs=tuple(
                need
                for need in operator.needs
                if need.then.name not in situation.unplanned and need.then.key not in ample
            ),
            effects=tuple(effect for effect in operator.effects if effect.key not in ample),
        )
        for operator in operators
    ]


def overflow(
    situation: Situation, state: State, goal: Sequence[Condition], pinned: Collection[str] = ()
) -> list[Condition]:
    """The goal's locations for which a region is too small, even with all but ``pinned`` gone.

    A search would take very long to find that out.
    """
    room = {name: float(len(region.slots)) for name, region in situation.regions.items()}
    for thing in pinned:
        if (region := str(state.get(("at", (thing,))))) in room:
            room[region] -= float(situation.fixed(("takes", (thing, region))))
    excess = []
    for condition in sorted(goal, key=lambda each: not holds(each, state)):
        if condition.name == "at" and (region := str(condition.target)) in room:
            size = float(situation.fixed(("size", (*condition.args, region))))
            if size > room[region] and not holds(condition, state):
                excess.append(condition)
            else:
                room[region] -= size
    return excess


def _wanted(operators: Sequence[Operator], goal: Sequence[Condition]) -> set[Condition]:
    """The goal, and all that is asked for on the way to changing anything but a location."""
    wanted = set(goal)
    while True:
        found = {
            condition
            for operator in operators
            for effect in operator.effects
            if effect.key[0] not in ("at", "held")
            and not effect.relative
            and effect.target in wanted
            for condition in (*effect.when, *(need.then for need in operator.needs))
        }
        if found <= wanted:
            return wanted
        wanted |= found


def _ample(operators: Sequence[Operator], state: State) -> set[Key]:
    """The regions' ``room`` that all possible arrivals together would not use up."""
    left: dict[Key, float] = {}
    for operator in operators:
        for effect in operator.effects:
            if effect.key[0] == "room" and effect.relative:
                arrives = state.get(("at", operator.call.args[:1])) != effect.key[1][0]
                change = min(float(effect.value), 0.0) if arrives else 0.0
                left[effect.key] = left.get(effect.key, float(state.get(effect.key, 0.0))) + change
    return {key for key, room in left.items() if room >= 0}
