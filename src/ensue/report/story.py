"""One task as the journal has it: its events, and the stages and variables that they tell of."""

import bisect
import math
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from ensue.executive.archive import Adopted, Archive, Still
from ensue.sim.judge import Judgement
from ensue.state.calls import ToolCall
from ensue.state.events import Event, Kind
from ensue.state.task import Result, Task
from ensue.state.variables import Condition, Key, Variable

MOST_FRAMES = 400
"""Of each camera, on a page."""
ROUTINE = (Kind.STAGE_STARTED, Kind.STAGE_DONE, Kind.STAGE_INTERRUPTED, Kind.PREDICTION)
_SOON = 0.7
"""Seconds after an event within which a frame counts as showing it."""

Ending = Literal["done", "failed", "interrupted", "running"]
_ENDINGS: dict[Kind, Ending] = {
    Kind.STAGE_DONE: "done",
    Kind.FAILURE: "failed",
    Kind.DISTURBANCE: "interrupted",
    Kind.STAGE_INTERRUPTED: "interrupted",
}


def is_same(a: ToolCall, b: ToolCall) -> bool:
    """Parameters aside."""
    return (a.name, a.args) == (b.name, b.args)


@dataclass(eq=False)
class Step:
    """One attempt at a stage."""

    start: Event
    end: Event | None = None
    ended: float = 0.0
    ending: Ending = "interrupted"
    outer: "Step | None" = None
    """The stage in whose midst it ran."""
    plan: int | None = None
    place: int | None = None
    """Which plan was being followed, and its place in that. None if it was run on demand."""

    @property
    def call(self) -> ToolCall:
        return self.start.action


@dataclass(frozen=True)
class Story:
    id: str
    task: Task
    result: Result | None
    """None while it is unfinished."""
    began: float = 0.0
    events: list[Event] = field(default_factory=list)
    plans: list[Adopted] = field(default_factory=list)
    changes: list[tuple[float, Variable]] = field(default_factory=list)
    frames: dict[Still, bytes] = field(default_factory=dict)
    configuration: dict[str, str] = field(default_factory=dict)
    truth: Judgement | None = None
    names: dict[str, str] = field(default_factory=dict)

    @cached_property
    def span(self) -> tuple[float, float]:
        """Its first and its last time, on the robot's clock."""
        stamps = [each.stamp for each in self.events] + [stamp for stamp, _ in self.changes]
        first = min([self.began, *stamps])
        return first, max([first + 0.1, *stamps, *(each.stamp for each in self.frames)])

    @cached_property
    def steps(self) -> list[Step]:
        steps: list[Step] = []
        unended: dict[int, Step] = {}
        for event in self.events:
            step = unended.get(event.stage)
            if event.kind is Kind.STAGE_STARTED:
                steps.append(Step(event, outer=next(reversed(unended.values()), None)))
                unended[event.stage] = steps[-1]
            elif step and event.kind in _ENDINGS and is_same(event.action, step.call):
                step.end, step.ended, step.ending = event, event.stamp, _ENDINGS[event.kind]
                del unended[event.stage]
        for step, following in zip(steps, [*steps[1:], None], strict=False):
            if step.outer and not step.outer.end:  # The planner died during that one.
                step.outer = None
            if not step.end:
                step.ended = following.start.stamp if following else self.span[1]
                step.ending = "interrupted" if following or self.result else "running"
        self._place(steps)
        return steps

    def _place(self, steps: list[Step]) -> None:
        """Find each in its plan, which the robot goes back in only by a recovery.

        So one that is like an earlier stage, or that jumps over a stage which then runs all the
        same, was run on demand, as a look often is.
        """
        recoveries = [each.stamp for each in self.events if each.kind is Kind.RECOVERY]
        for step in steps:
            step.plan = self.plan_at(step.start.stamp)
        for index, plan in enumerate(self.plans):
            own, cursor, since = [s for s in steps if s.plan == index and not s.outer], 0, 0.0
            for number, step in enumerate(own):
                began = step.start.stamp
                places = [n for n, each in enumerate(plan.stages) if is_same(each, step.call)]
                place = next((n for n in places if n >= cursor), None)
                if any(since <= each <= began for each in recoveries) and cursor not in places:
                    place = max((n for n in places if n < cursor), default=place)
                elif place is not None and place > cursor:
                    until = next((each for each in recoveries if each > began), math.inf)
                    later = (each.call for each in own[number:] if each.start.stamp < until)
                    runs = sum(is_same(each, plan.stages[cursor]) for each in later)
                    due = sum(is_same(each, plan.stages[cursor]) for each in plan.stages[place:])
                    place = None if runs > due else place
                if place is not None:
                    step.place, since = place, began + 1e-6
                    cursor = place + (step.ending == "done")

    def plan_at(self, stamp: float) -> int | None:
        count = bisect.bisect_right(self.plans, stamp, key=lambda each: each.stamp)
        return count - 1 if count else None

    def reason_for(self, plan: Adopted) -> str:
        told = (e for e in self.events[::-1] if e.kind is Kind.PLAN and e.stamp == plan.stamp)
        return next((each.message.rpartition(" => ")[0] for each in told), "mended on the spot")

    @cached_property
    def goal(self) -> list[Condition]:
        """As the last plan had it, with whatever was given up."""
        last = next((e.conditions for e in self.events[::-1] if e.kind is Kind.PLAN), ())
        return list(dict.fromkeys([*(self.result.unmet if self.result else ()), *last]))

    @cached_property
    def histories(self) -> dict[Key, list[tuple[float, Variable]]]:
        found = defaultdict(list)
        for stamp, variable in self.changes:
            found[variable.key].append((stamp, variable))
        return dict(found)

    def variable(self, key: Key, stamp: float) -> Variable:
        """As the robot believed it to be at a time."""
        history = self.histories.get(key, [])
        count = bisect.bisect_right(history, stamp, key=lambda each: each[0])
        return history[count - 1][1] if count else Variable(*key, None)

    @cached_property
    def films(self) -> dict[str, list[Still]]:
        return _by_camera(list(self.frames))


def _by_camera(stills: list[Still]) -> dict[str, list[Still]]:
    """The camera with the largest image first."""
    found = defaultdict(list)
    for still in sorted(stills, key=lambda each: each.stamp):
        found[still.camera].append(still)
    return dict(sorted(found.items(), key=lambda item: (-item[1][0].size[0], item[0])))


def showing(film: list[Still], stamp: float) -> Still:
    """The frame that was taken for an event: the first soon after it, or else the last before."""
    after = bisect.bisect_left(film, stamp - 1e-6, key=lambda each: each.stamp)
    is_soon = after < len(film) and film[after].stamp <= stamp + _SOON
    return film[after if is_soon else max(after - 1, 0)]


def _thinned(film: list[Still], events: list[Event]) -> list[Still]:
    """Those of the latest notable events and the last of all, and evenly many of the rest."""
    if len(film) <= MOST_FRAMES:
        return film
    notable = [each for each in events if each.kind not in ROUTINE][-MOST_FRAMES // 2 :]
    chosen = {film[-1], *(showing(film, each.stamp) for each in notable)}
    return list(chosen | set(film[:: -(-len(film) // (MOST_FRAMES - len(chosen)))]))


def read_story(archive: Archive, task_id: str) -> Story | None:
    journal = archive.journal
    with journal.reported():
        if not (entry := journal.entry(task_id)):
            return None
        events = journal.events(task_id)
        films = _by_camera(archive.stills(task_id)).values()
        stills = (still for film in films for still in _thinned(film, events))
        return Story(
            task_id,
            entry.task,
            entry.result,
            entry.began,
            events,
            archive.plans(task_id),
            archive.changes(task_id),
            {still: jpeg for still in stills if (jpeg := archive.jpeg(still))},
            archive.configuration(task_id),
        )
