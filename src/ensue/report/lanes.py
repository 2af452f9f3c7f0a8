"""Each causal variable that had a target, over the time of its task."""

import math
from dataclasses import dataclass
from functools import cached_property

from ensue.report.explanation import Finding, findings, findings_of
from ensue.report.story import Story
from ensue.state.events import Kind
from ensue.state.variables import Condition, Key, Value, Variable

_MARGIN = 0.15


def is_number(value: Value | None) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value)


@dataclass(frozen=True)
class Stretch:
    began: float
    ended: float
    variable: Variable


@dataclass
class Lane:
    key: Key
    stretches: list[Stretch]
    goal: list[Condition]
    aims: list[tuple[float, float, Condition]]
    """The targets that stages had for it, with when each stage began and ended."""
    checks: list[tuple[float, Finding]]
    is_minor: bool
    """True if it only served looking and getting about, and never went wrong."""

    @property
    def targets(self) -> list[Condition]:
        return self.goal or list(dict.fromkeys(each for *_, each in self.aims))

    @property
    def last(self) -> Variable:
        return self.stretches[-1].variable if self.stretches else Variable(*self.key, None)

    def meets(self, variable: Variable) -> bool | None:
        """None where no single target applies all along."""
        if variable.value is None or not (self.goal or len(self.targets) == 1):
            return None
        return all(each.test(variable.value) for each in self.targets)

    @cached_property
    def extent(self) -> tuple[float, float] | None:
        """The least and the most of its values and tolerances. None unless it is a number."""
        values = [each.variable.value for each in self.stretches]
        values += [each.variable.value for _, each in self.checks]
        for each in (*self.goal, *(aim for *_, aim in self.aims)):
            if is_number(each.target):
                values += [float(each.target) + side * each.tolerance for side in (-1, 1)]
        numbers = [float(each or 0) for each in values if is_number(each)]
        return (min(numbers), max(numbers)) if numbers else None

    def depth(self, value: float) -> float:
        """How far down its plot a number lies, in per cent."""
        assert self.extent
        low, high = self.extent
        share = (high - value) / (high - low) if high > low else 0.5
        return round(100 * (share + _MARGIN) / (1 + 2 * _MARGIN), 2)

    def band(self, condition: Condition) -> tuple[float, float]:
        """The top and the bottom of what a target allows, or with ``!=`` forbids."""
        target, tolerance = float(condition.target), condition.tolerance
        top = 0.0 if condition.relation == ">=" else self.depth(target + tolerance)
        return top, 100.0 if condition.relation == "<=" else self.depth(target - tolerance)


def _stretches(story: Story, key: Key) -> list[Stretch]:
    history = story.histories.get(key, [])
    ends = [*(stamp for stamp, _ in history[1:]), story.span[1]]
    return [Stretch(began, end, each) for (began, each), end in zip(history, ends, strict=False)]


def lanes(story: Story) -> list[Lane]:
    """The goal's come first."""
    found: dict[Key, Lane] = {}

    def lane(key: Key) -> Lane:
        if key not in found:
            found[key] = Lane(key, _stretches(story, key), [], [], [], is_minor=True)
        return found[key]

    for condition in sorted(story.goal, key=lambda each: not each.args):
        lane(condition.key).goal.append(condition)
        lane(condition.key).is_minor &= condition.name == "searched"
    for step in story.steps:
        for each in step.start.conditions:
            lane(each.key).aims.append((step.start.stamp, step.ended, each))
            lane(each.key).is_minor &= step.place is None or each.name == "searched"
        for finding in findings_of(story, step) if step.ending == "done" else ():
            lane(finding.variable.key).checks.append((step.ended, finding))
    for event in (each for each in story.events if each.kind in (Kind.FAILURE, Kind.DISTURBANCE)):
        for finding in findings(story, event.conditions, event.evidence, event.stamp):
            if finding.condition and not finding.met:
                one = lane(finding.condition.key)
                one.checks.append((event.stamp, finding))
                one.aims += [] if one.targets else [(event.stamp, event.stamp, finding.condition)]
                one.is_minor = False
    for condition in story.result.unmet if story.result else ():
        lane(condition.key).is_minor = False
    return list(found.values())
