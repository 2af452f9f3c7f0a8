"""Cuts a goal about many objects into parts, each of which a search can solve at once.

The work of a search grows steeply with the objects that it may move. So each part is about a few
subjects, objects or regions, and only they and what stands in their way may be moved for it.
"""

from collections.abc import Collection, Sequence

from ensue.planning.operators import Operator, State, holds
from ensue.planning.situation import Situation
from ensue.state.variables import GRIPPER, Condition

CROWD = 12
"""With more objects than this, a goal is planned for in instalments."""
_SUBJECTS = 5
_OCCUPANTS = 4
"""How many of the objects in a full region may be moved to make room."""


def outstanding(situation: Situation, state: State, goal: Sequence[Condition]) -> list[str]:
    """The subjects with work left, grouped by place to save driving. Searches come first."""
    tracks = situation.belief.tracks
    unmet = [each for each in goal if each.args and not holds(each, state)]
    regions = [each.args[0] for each in unmet if each.name == "searched"]
    things = sorted(
        (state.get(("at", each.args[:1])) != GRIPPER, str(state.get(each.key)), str(each.target), n)
        for n, each in enumerate(unmet)
        if each.args[0] in tracks
    )
    return list(dict.fromkeys([*regions, *(unmet[each[-1]].args[0] for each in things)]))


def next_subjects(
    situation: Situation, state: State, goal: Sequence[Condition], waiting: Sequence[str]
) -> list[str]:
    """The first few for which there is room, or else the first alone.

    What frees a slot that another waits for goes first, so that one detour serves a whole cycle.
    """
    ends = {c.args[0]: str(c.target) for c in goal if c.name == "at" and c.relation == "="}
    room = {name: float(state.get(("room", (name,)), 0.0)) for name in situation.regions}
    chosen: list[str] = []
    sources = {subject: str(state.get(("at", (subject,)))) for subject in waiting}
    unwanted = room.keys() - {ends.get(subject) for subject in waiting}
    for subject in sorted(waiting, key=lambda each: sources[each] in unwanted):
        source, end = sources[subject], ends.get(subject, "")
        if end in room and end != source:
            if (size := float(situation.fixed(("size", (subject, end))))) > room[end]:
                continue
            room[end] -= size
            if source in room:
                room[source] += float(situation.fixed(("takes", (subject, source))))
        chosen.append(subject)
        if len(chosen) == _SUBJECTS:
            break
    return chosen or [waiting[0]]


def in_the_way(
    situation: Situation,
    state: State,
    operators: Sequence[Operator],
    part: Sequence[Condition],
    goal: Sequence[Condition],
) -> set[str]:
    """The objects that stop the operators from which a part of a goal could come about."""
    tracks = situation.belief.tracks
    found = {name for name in tracks if state.get(("at", (name,))) == GRIPPER}
    frontier = [each for each in part if not holds(each, state)]
    seen = set(frontier)
    while frontier:
        wanted = frontier.pop()
        if wanted.name == "room":
            found |= set(_occupants(situation, state, wanted.args[0], goal))
            continue
        for operator in operators:
            ways = [e for e in operator.effects if e.key == wanted.key and wanted.test(e.value)]
            lacking = [each for effect in ways for each in effect.when]
            for need in operator.needs if ways else ():
                if not holds(need.then, state) and all(holds(each, state) for each in need.when):
                    found |= {name for name in need.then.args if name in tracks}
                    lacking.append(need.then)
            news = {each for each in lacking if not holds(each, state)} - seen
            seen |= news
            frontier += news
    return found


def _occupants(
    situation: Situation, state: State, region: str, goal: Sequence[Condition]
) -> Collection[str]:
    """Those best moved out of a region: what has to leave anyway, and then the largest."""
    stays = {each.args[0]: holds(each, state) for each in goal if each.name == "at"}
    inside = [name for name in situation.belief.tracks if state.get(("at", (name,))) == region]

    def rank(name: str) -> tuple[bool, bool, float]:
        takes = float(situation.fixed(("takes", (name, region))))
        return stays.get(name, False), name not in stays, -takes

    return sorted(inside, key=rank)[:_OCCUPANTS]
