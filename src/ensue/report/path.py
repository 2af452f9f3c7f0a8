"""A task's plans as one graph, with the path that the robot took through them."""

import textwrap
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from ensue.planning.graph import START
from ensue.report.drawing import Edge, Node
from ensue.report.explanation import is_telling
from ensue.report.story import Step, Story, is_same
from ensue.state.events import Event, Kind

_NOTE_WIDTH = 38
_SETBACKS = (Kind.FAILURE, Kind.DISTURBANCE)


@dataclass
class Path:
    nodes: list[Node] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)
    stamps: list[float | None] = field(default_factory=list)
    """When the robot was first at each node, if ever."""
    places: dict[tuple[int, int], int] = field(default_factory=dict)
    """The node of each place in each plan."""

    def add(self, node: Node, stamp: float | None) -> int:
        self.nodes.append(node)
        self.stamps.append(stamp)
        return len(self.nodes) - 1


def _setbacks(story: Story, plan: int, steps: list[Step]) -> dict[int, list[Event]]:
    """By place in the plan. With those that stopped a stage before its tool had started."""
    stages, found = story.plans[plan].stages, dict[int, list[Event]]()
    ends = {id(step.end): step for step in story.steps}
    for event in (each for each in story.events if each.kind in _SETBACKS):
        if step := ends.get(id(event)):
            place = step.place if step.plan == plan else None
        elif story.plan_at(event.stamp - 1e-6) == plan:
            reached = max((s.place or 0 for s in steps if s.ended <= event.stamp), default=0)
            later = range(reached, len(stages))
            place = next((n for n in later if is_same(stages[n], event.action)), None)
        else:
            continue
        if place is not None:
            found.setdefault(place, []).append(event)
    return found


def _stage(label: str, tries: list[Step], setbacks: list[Event], is_passed: bool) -> Node:
    if not (tries or setbacks):
        return Node(label, "held already" * is_passed, "plain" if is_passed else "skipped")
    note = f"{len(tries)} attempts" * (len(tries) > 1)
    if tries and tries[-1].ending == "done":
        return Node(label, note, "done")
    faults = [each.code or each.kind for each in setbacks if each.kind is Kind.FAILURE]
    ending = str(faults[-1]) if faults else tries[-1].ending if tries else "interrupted"
    return Node(label, ", ".join(filter(None, (note, ending))), "failed" if faults else "plain")


def _add_plan(path: Path, story: Story, index: int) -> list[int]:
    """Gives the nodes that were visited, in order."""
    plan, is_last = story.plans[index], index == len(story.plans) - 1
    steps = [each for each in story.steps if each.plan == index and each.place is not None]
    setbacks = _setbacks(story, index, steps)
    reached = max([START, *setbacks, *(each.place or 0 for each in steps)])
    is_whole = is_last and bool(story.result and story.result.success)
    note = textwrap.fill(story.reason_for(plan), _NOTE_WIDTH, max_lines=4)
    if index:
        earlier = range(len(story.plans[index - 1].stages))
        dropped = sum((index - 1, place) not in path.places for place in earlier)
        note += f"\n(replaces {dropped} stage{'s' * (dropped > 1)} not yet run)" * bool(dropped)
    path.places[index, START] = path.add(Node(f"Plan {index + 1}", note, "mark"), plan.stamp)
    shown = len(plan.stages) if is_last else reached + 1
    visits = []
    for place, call in enumerate(plan.stages[:shown]):
        tries, met = [each for each in steps if each.place == place], setbacks.get(place, [])
        stamps = sorted([*(each.start.stamp for each in tries), *(each.stamp for each in met)])
        node = _stage(str(call), tries, met, place < reached or is_whole)
        path.places[index, place] = number = path.add(node, next(iter(stamps), None))
        visits += [(each.start.stamp, number) for each in tries]
        visits += [] if tries else [(stamp, number) for stamp in stamps]
        for code, count in Counter(str(each.code or each.kind) for each in met).items():
            if len(stamps) > 1 + bool(tries):
                path.edges.append(Edge(number, number, code + f" x{count}" * (count > 1), "retry"))
    return [path.places[index, START], *(number for _, number in sorted(visits))]


def path_of(story: Story) -> Path:
    """Of a plan that was replaced, only the part that was reached is spelt out."""
    path, visited = Path(), list[int]()
    if not story.plans:
        return path
    for index in range(len(story.plans)):
        visited += _add_plan(path, story, index)
    last, result = len(story.plans) - 1, story.result
    if result and result.success:
        visited.append(path.add(Node("Goal", "seen to hold", "done"), story.span[1]))
    elif result:
        path.add(Node("Goal", "not reached", "failed"), story.span[1])
    else:
        path.add(Node("Goal", "", "skipped"), None)
    path.places[last, len(story.plans[last].stages)] = len(path.nodes) - 1

    for source, target in dict.fromkeys(pairwise(visited)):
        if target > source:
            path.edges.append(Edge(source, target, style="taken"))
        elif target < source:
            path.edges.append(Edge(source, target, "went back", "retry"))
    for index, plan in enumerate(story.plans):
        first = path.places[index, START]
        end = path.places.get((index + 1, START), len(path.nodes))
        path.edges += [Edge(each, each + 1) for each in range(first, end - 1)]
        for link in dict.fromkeys(filter(is_telling, plan.links)):
            ends = path.places.get((index, link.provider)), path.places.get((index, link.consumer))
            if link.provider != START and ends[0] is not None and ends[1] is not None:
                path.edges.append(Edge(ends[0], ends[1], str(link.condition)))
    return path
