"""Shortens and reorders a plan that a greedy search found. Every result still passes L1."""

from collections.abc import Sequence

from ensue.planning.graph import Flaw, TaskGraph, analyse
from ensue.planning.operators import State, holds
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


def _revealing(graph: TaskGraph, start: State) -> set[int]:
    """The stages that search a region, and those that they rely on."""
    stages = {link.provider for link in graph.links if link.condition.name == "searched"}
    for link in reversed(graph.links):
        if link.consumer in stages and not holds(link.condition, start):
            stages.add(link.provider)
    return stages


def in_good_order(
    situation: Situation, graph: TaskGraph, goal: Sequence[Condition], start: State
) -> TaskGraph:
    """Where the plan allows it, stay at a station, and find out what is hidden there first."""
    tracks, site = situation.belief.tracks, situation.site
    near = (name for name in site.regions if start.get(("near", (name,))))
    here = site.station_for(next(near, ""), tracks)
    revealing = _revealing(graph, start)
    pending = list(graph.bundles)
    done: list[ToolCall] = []
    state = dict(start)

    def leaves(stage: int) -> bool:
        operator = situation.operator(graph.stages[stage], state)
        return operator is None or situation.station(operator) not in (here, None)

    def crowds(bundle: range) -> bool:
        """Whether it puts something into a container from which something has yet to be taken."""
        target = graph.stages[bundle[-1]].args[-1:]
        things = (graph.stages[other[0]].args[:1] for other in pending if other != bundle)
        places = ({start.get(("at", thing)), state.get(("at", thing))} for thing in things)
        return any(each == set(target) & site.containers.keys() for each in places)

    def rank(index: int) -> tuple[bool, ...]:
        bundle = pending[index]
        return leaves(bundle[0]), revealing.isdisjoint(bundle), crowds(bundle), leaves(bundle[-1])

    def can_lead(index: int) -> bool:
        order = [pending[index], *pending[:index], *pending[index + 1 :]]
        stages = [graph.stages[at] for bundle in order for at in bundle]
        return index == 0 or isinstance(analyse(situation, stages, goal, state), TaskGraph)

    while pending:
        best = next(filter(can_lead, sorted(range(len(pending)), key=rank)))
        for call in (graph.stages[at] for at in pending.pop(best)):
            operator = situation.operator(call, state)
            assert operator
            here = situation.station(operator) or here
            state |= operator.changes(state)
            done.append(call)
    reordered = analyse(situation, done, goal, start)
    assert isinstance(reordered, TaskGraph)
    return reordered
