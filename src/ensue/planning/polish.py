"""Shortens and reorders a plan that a greedy search found. Every result still passes L1."""

from collections.abc import Sequence

from ensue.planning.graph import Flaw, TaskGraph, analyse
from ensue.planning.operators import State
from ensue.planning.situation import Situation
from ensue.state.calls import ToolCall
from ensue.state.variables import Condition


def without_waste(
    situation: Situation, graph: TaskGraph, goal: Sequence[Condition], start: State
) -> TaskGraph:
    """Drop each bundle that the plan can do without, with the stages that only it made possible."""
    index = 0
    while index < len(graph.bundles):
        bundle = graph.bundles[index]
        final_move = any(
            link.provider in bundle
            and link.consumer == len(graph.stages)
            and link.condition.name == "at"
            for link in graph.links
        )
        stages = [call for at, call in enumerate(graph.stages) if at not in bundle]
        shorter = None if final_move else analyse(situation, stages, goal, start)
        while isinstance(shorter, Flaw) and shorter.call:
            del stages[shorter.stage]
            shorter = analyse(situation, stages, goal, start)
        if isinstance(shorter, TaskGraph):
            graph = shorter
        else:
            index += 1
    return graph


def with_less_driving(
    situation: Situation, graph: TaskGraph, goal: Sequence[Condition], start: State
) -> TaskGraph:
    """Bring forward, where the links allow it, a bundle that begins where the base already is."""
    tracks, site = situation.belief.tracks, situation.site
    near = (name for name in site.regions if start.get(("near", (name,))))
    here = site.station_for(next(near, ""), tracks)
    pending = [[graph.stages[at] for at in bundle] for bundle in graph.bundles]
    done: list[ToolCall] = []
    state = dict(start)

    def begins_here(bundle: list[ToolCall]) -> bool:
        operator = situation.operator(bundle[0], state)
        return operator is not None and situation.station(operator) in (here, None)

    def can_lead(index: int) -> bool:
        order = [pending[index], *pending[:index], *pending[index + 1 :]]
        stages = [call for bundle in order for call in bundle]
        return index == 0 or isinstance(analyse(situation, stages, goal, state), TaskGraph)

    while pending:
        choices = (i for i, bundle in enumerate(pending) if begins_here(bundle) and can_lead(i))
        for call in pending.pop(next(choices, 0)):
            operator = situation.operator(call, state)
            assert operator
            here = situation.station(operator) or here
            state |= operator.changes(state)
            done.append(call)
    reordered = analyse(situation, done, goal, start)
    assert isinstance(reordered, TaskGraph)
    return reordered
