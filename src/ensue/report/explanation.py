"""Why the robot did each thing, what changed its course, and why it failed."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from ensue.planning.graph import Link
from ensue.report.story import ROUTINE, Step, Story, is_same
from ensue.state.calls import ToolCall
from ensue.state.events import Event, Kind
from ensue.state.task import ErrorCode
from ensue.state.variables import NOTHING, Condition, Variable

_RESPONSES = (Kind.PLAN, Kind.RECOVERY, Kind.IGNORED, Kind.RESUMED)
_TOGETHER = 2.0
"""Seconds within which two events belong to one turn."""
_UNDECIDED = {
    ErrorCode.NEEDS_ANSWER: "Needs an answer",
    ErrorCode.CANCELLED: "Cancelled",
    ErrorCode.STOPPED: "Stopped",
}


@dataclass(frozen=True)
class Verdict:
    tone: str
    """``good``, ``bad`` or ``warn``."""
    title: str
    message: str


@dataclass(frozen=True)
class Finding:
    """A variable beside its target. Either may be all that is known."""

    condition: Condition | None
    variable: Variable
    is_evidence: bool = True
    """False for what the robot believed, without having looked on this occasion."""

    @property
    def met(self) -> bool | None:
        return self.condition.test(self.variable.value) if self.condition else None


@dataclass
class Turn:
    """Something that the plan did not foresee, and what the robot did about it."""

    causes: list[Event] = field(default_factory=list)
    responses: list[Event] = field(default_factory=list)


@dataclass(frozen=True)
class Trouble:
    """A stage that failed, and never worked after that."""

    call: ToolCall
    last: Event
    messages: Counter[str]
    remedies: list[str]


def verdict(story: Story) -> Verdict:
    result, truth = story.result, story.truth
    if result is None:
        return Verdict("warn", "Unfinished", "It is still running, or was cut off.")
    if result.success and truth and truth.success is False:
        faults = "; ".join((*(f"unmet: {each}" for each in truth.unmet), *truth.violations))
        return Verdict("bad", "Claimed success wrongly", f"The judge found {faults}")
    if result.success:
        return Verdict("good", "Succeeded", result.message)
    if title := _UNDECIDED.get(result.error_code):
        return Verdict("warn", title, result.message)
    return Verdict("bad", "Failed", result.message)


def findings(
    story: Story, conditions: Sequence[Condition], evidence: Sequence[Variable], stamp: float
) -> list[Finding]:
    seen = {each.key: each for each in evidence}
    paired = [
        Finding(each, seen.get(each.key) or story.variable(each.key, stamp), each.key in seen)
        for each in conditions
    ]
    wanted = {each.key for each in conditions}
    return paired + [Finding(None, each) for each in evidence if each.key not in wanted]


def findings_of(story: Story, step: Step) -> list[Finding]:
    """Its targets, and whatever else it ended on, as they stood at its end."""
    conditions = dict.fromkeys(step.start.conditions + (step.end.conditions if step.end else ()))
    return findings(story, list(conditions), step.end.evidence if step.end else (), step.ended)


def is_telling(link: Link) -> bool:
    """An empty hand links each bundle to the next, and is the reason for none."""
    return link.condition.target != NOTHING


def purpose(story: Story, plan: int, place: int) -> list[tuple[Condition, ToolCall | None]]:
    """What a stage provides and for which later one, and so on to the goal, which is None."""
    stages, links = story.plans[plan].stages, story.plans[plan].links
    chain: list[tuple[Condition, ToolCall | None]] = []
    while onward := [each for each in links if each.provider == place]:
        link = min(onward, key=lambda e: (not is_telling(e), e.consumer < len(stages), e.consumer))
        place = link.consumer
        chain.append((link.condition, stages[place] if place < len(stages) else None))
    return chain


def occasion(story: Story, index: int) -> str:
    """Of a stage that is in no plan."""
    step = story.steps[index]
    if step.plan is None:
        return "No plan was recorded for it."
    if step.outer:
        return f"Not in the plan: it was needed to see whether {step.outer.call} had worked."
    following = next((each for each in story.steps[index:] if each.place is not None), None)
    if following and following.plan == step.plan:
        return f"Not in the plan: it was needed before {following.call}."
    return "Not in the plan: it was needed to check the scene."


def turns(story: Story) -> list[Turn]:
    found: list[Turn] = []
    first_plan = next((each for each in story.events if each.kind is Kind.PLAN), None)
    for event in story.events:
        if event.kind in ROUTINE or event is first_plan:
            continue
        last = found[-1] if found else None
        is_soon = last and event.stamp < (last.causes + last.responses)[-1].stamp + _TOGETHER
        if last and event.kind in _RESPONSES and (is_soon or not last.responses):
            last.responses.append(event)
        elif last and is_soon and event.kind not in _RESPONSES and not last.responses:
            last.causes.append(event)
        else:
            found.append(Turn([event]))
    return found


def troubles(story: Story) -> list[Trouble]:
    failures: dict[str, list[Event]] = {}
    for event in story.events:
        if event.kind is Kind.FAILURE:
            failures.setdefault(str(event.action), []).append(event)
        elif event.kind is Kind.STAGE_DONE:
            failures.pop(str(event.action), None)
    recoveries = [each for each in story.events if each.kind is Kind.RECOVERY]
    found = []
    for name, (*earlier, last) in failures.items():
        tried = (each.message for each in recoveries if is_same(each.action, last.action))
        remedies = [each.removeprefix(f"{name}: ") for each in tried if name]
        messages = Counter(each.message for each in (*earlier, last))
        found.append(Trouble(last.action, last, messages, remedies))
    return sorted(found, key=lambda each: (-each.messages.total(), -each.last.stamp))
