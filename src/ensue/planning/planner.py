"""Plans for a goal, or for as much of it as can be reached."""

import math
import time
from collections.abc import Collection, Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass

from ensue.planning.engine import Engine
from ensue.planning.graph import Flaw, TaskGraph, analyse
from ensue.planning.instalments import CROWD, in_the_way, next_subjects, outstanding
from ensue.planning.operators import Operator, State, binding, holds
from ensue.planning.polish import in_good_order, without_waste
from ensue.planning.relevance import moves, overflow, relevant
from ensue.planning.situation import Situation
from ensue.state.calls import ToolCall
from ensue.state.variables import ELSEWHERE, Condition, show, spell

_MAX_STATES = 30_000
_QUICK_STATES = 3_000
"""For side questions, where giving up only costs a little plan quality."""


@dataclass(frozen=True)
class Plan:
    stages: tuple[ToolCall, ...]
    unreachable: dict[Condition, str]
    """The goal conditions that it leaves unmet, each with the reason."""
    seconds: float
    """The wall time that planning took."""


class Planner:
    def __init__(self, engine: Engine, executor: Executor) -> None:
        self.engine, self.executor = engine, executor

    def plan(
        self,
        situation: Situation,
        goal: Sequence[Condition],
        start: State | None = None,
        banned: Collection[ToolCall] = (),
        milestones: Sequence[Sequence[Condition]] = (),
    ) -> Future[Plan]:
        """Plan from the situation's state, or from a state that is expected to follow it.

        The plan reaches each of the milestones in turn, and then the goal.
        """
        state = situation.state if start is None else start
        goals = [*map(list, milestones), list(goal)]
        return self.executor.submit(self._plan_in_turn, situation, goals, state, frozenset(banned))

    def _plan_in_turn(
        self,
        situation: Situation,
        goals: list[list[Condition]],
        state: State,
        banned: frozenset[ToolCall],
    ) -> Plan:
        began = time.perf_counter()
        stages: tuple[ToolCall, ...] = ()
        unreachable: dict[Condition, str] = {}
        for goal in goals:
            graph, reasons = self._plan(situation, goal, state, banned)
            stages, state = stages + graph.stages, graph.final
            unreachable = {c: why for c, why in unreachable.items() if c not in goal} | reasons
        return Plan(stages, unreachable, time.perf_counter() - began)

    def _plan(
        self, situation: Situation, goal: list[Condition], state: State, banned: frozenset[ToolCall]
    ) -> tuple[TaskGraph, dict[Condition, str]]:
        dropped = overflow(situation, state, goal)
        goal = [condition for condition in goal if condition not in dropped]
        if len(situation.belief.objects) > CROWD:
            graph = self._in_instalments(situation, goal, state, banned)
        else:
            graph = self._search(situation, goal, state, banned)
        dropped += [each for each in goal if not holds(each, graph.final)]
        return graph, {each: _reason(each, situation, graph.final, banned) for each in dropped}

    def _in_instalments(
        self, situation: Situation, goal: list[Condition], start: State, banned: frozenset[ToolCall]
    ) -> TaskGraph:
        """A few subjects at a time, and again for as long as that gets any further."""
        stages: list[ToolCall] = []
        state, stable, tracks = start, set(situation.stable), situation.belief.tracks

        def pay(due: list[Condition]) -> State:
            """Reach what is due, and leave the objects that are settled so."""
            subjects = {each.args[0] for each in due if each.args}
            operators = relevant(situation, state, due, banned, subjects)
            among = subjects | in_the_way(situation, state, operators, due, goal)
            theirs = [each for each in goal if each.args and each.args[0] in among & tracks.keys()]
            part = list(dict.fromkeys([*due, *(c for c in theirs if holds(c, state))]))
            graph = self._search(situation, part, state, banned, among, theirs)
            stages.extend(graph.stages)
            return graph.final

        left = math.inf
        while 0 < len(waiting := outstanding(situation, state, goal)) < left:
            left = len(waiting)
            while waiting:
                subjects = next_subjects(situation, state, goal, waiting)
                due = [c for c in goal if c.args and c.args[0] in subjects]
                due = [c for c in due if c.args[0] in tracks or c.name == "searched"]
                state = pay([*(each for each in goal if each in stable), *due])
                waiting = [each for each in waiting if each not in subjects]
        # Such as a lid to be left shut, which would have been in the way of all the rest.
        state = pay([each for each in goal if not (each.args and each.args[0] in tracks)])
        return _sound(situation, stages, [each for each in goal if holds(each, state)], start)

    def _search(
        self,
        situation: Situation,
        goal: list[Condition],
        state: State,
        banned: frozenset[ToolCall],
        among: Collection[str] | None = None,
        welcome: Sequence[Condition] = (),
    ) -> TaskGraph:
        """A tidy plan for as much of a goal as can be reached, moving only ``among`` some objects.

        What is ``welcome`` need not come about, but an object that is in the way may go there.
        """
        aims = [*goal, *welcome]
        operators = relevant(situation, state, aims, banned, among)
        stages = self.engine.solve(operators, state, goal, _MAX_STATES)
        if stages is None:
            wider = relevant(situation, state, aims, banned, among, anywhere=True)
            if (stages := self.engine.solve(wider, state, goal, _QUICK_STATES)) is not None:
                operators = wider
        if stages is None:
            stages, goal = self._partial(operators, state, goal)
        graph = self._tidy(situation, stages, goal, state)
        graph = self._spare_bystanders(situation, operators, graph, goal, state)
        return in_good_order(situation, graph, goal, state)

    @staticmethod
    def _tidy(
        situation: Situation, stages: list[ToolCall], goal: list[Condition], state: State
    ) -> TaskGraph:
        return without_waste(situation, _sound(situation, stages, goal, state), goal, state)

    def _partial(
        self, operators: list[Operator], state: State, goal: list[Condition]
    ) -> tuple[list[ToolCall], list[Condition]]:
        """Take the conditions on one by one, those that hold first, and keep those that work."""
        stages: list[ToolCall] = []
        kept: list[Condition] = []
        for condition in sorted(goal, key=lambda each: (bool(each.args), not holds(each, state))):
            found = self.engine.solve(operators, state, [*kept, condition], _QUICK_STATES)
            if found is not None:
                stages = found
                kept.append(condition)
        return stages, kept

    def _spare_bystanders(
        self,
        situation: Situation,
        operators: list[Operator],
        graph: TaskGraph,
        goal: list[Condition],
        state: State,
    ) -> TaskGraph:
        """Leave alone each object that need not move, if there is a plan that does."""
        unsettled = {each.args[0] for each in goal if each.args and not holds(each, state)}
        named = {each.args[0] for each in goal if each.args}
        pinned: list[str] = []
        for thing in (each for each in situation.belief.tracks if each not in unsettled):
            if not any(call.args[:1] == (thing,) for call in graph.stages):
                continue
            others = [each for each in operators if each.call.args[:1] != (thing,)]
            if overflow(situation, state, goal, {*pinned, thing} - named):
                continue
            if (stages := self.engine.solve(others, state, goal, _QUICK_STATES)) is not None:
                operators, graph = others, self._tidy(situation, stages, goal, state)
                pinned.append(thing)
        return graph


def _sound(
    situation: Situation, stages: list[ToolCall], goal: list[Condition], state: State
) -> TaskGraph:
    graph = analyse(situation, stages, goal, state)
    if isinstance(graph, Flaw):
        raise RuntimeError(f"the engine's plan fails L1: {graph}")
    return graph


def _reason(
    condition: Condition, situation: Situation, final: State, banned: frozenset[ToolCall]
) -> str:
    """What stands in the way of a condition once the rest of the plan is done."""
    achievers = [
        operator
        for name in situation.domain.skills
        for operator in situation.operators(name)
        if any(
            effect.key == condition.key and condition.test(effect.value)
            for effect in operator.effects
        )
    ]
    if not achievers:
        return "no skill brings that about here"
    subject = condition.args[:1]
    if final.get(("at", subject)) == ELSEWHERE:
        return f"{subject[0]} lies outside every region, where the robot cannot pick it up"
    failed = sorted(
        str(call)
        for call in banned
        if call.args[:1] == subject or call in [a.call for a in achievers]
    )
    if failed:
        return f"{failed[0]} failed too often"
    after = final | achievers[0].changes(final)
    for kept in situation.stable:
        if not holds(kept, after):
            return f"{achievers[0].call} would leave {spell(*kept.key)} = {show(after[kept.key])}"
    for need in binding(achievers[0].needs, final):
        passing = need.name == "held" and moves(achievers[0], situation)
        if need.name not in situation.unplanned and not passing and not holds(need, final):
            return f"{achievers[0].call} needs {need}, and it is {show(final.get(need.key))}"
    return "no order of the skills brings that about"
