"""The page of one task."""

import base64
import math

from markupsafe import Markup

from ensue.executive.archive import Still
from ensue.report import explanation
from ensue.report.drawing import draw_graph
from ensue.report.lanes import is_number, lanes
from ensue.report.pages import fill
from ensue.report.path import path_of
from ensue.report.story import ROUTINE, Step, Story, showing
from ensue.state.events import Event, Kind
from ensue.state.variables import Condition, show, spell

_TONES = {
    Kind.FAILURE: "bad",
    Kind.SAFETY_STOP: "bad",
    Kind.DISTURBANCE: "warn",
    Kind.CHANGE: "warn",
    Kind.PAUSED: "warn",
    Kind.QUESTION: "warn",
    Kind.DISCOVERY: "news",
    Kind.CHOICE: "news",
    Kind.PLAN: "plan",
    Kind.RECOVERY: "plan",
    Kind.RESUMED: "plan",
    Kind.STAGE_DONE: "good",
}
_TICKS = 10


def _target(condition: Condition, unit: str = "") -> str:
    relation = {"=": "", "!=": "not ", ">=": "≥ ", "<=": "≤ "}[condition.relation]
    margin = f" ± {condition.tolerance:g}" if condition.tolerance else ""
    return f"{relation}{show(condition.target)}{margin} {unit}".rstrip()


def _ticks(duration: float) -> list[float]:
    power = 10 ** math.floor(math.log10(duration / _TICKS))
    step = next(power * each for each in (1, 2, 5, 10) if power * each * _TICKS >= duration)
    return [round(step * each, 6) for each in range(int(0.97 * duration / step) + 1)]


def _concerned(story: Story) -> dict[Still, set[str]]:
    """For each frame, the objects of the stages that were running and of the events in it."""
    found = {still: set[str]() for still in story.frames}
    for still, names in found.items():
        running = (each for each in story.steps if each.start.stamp <= still.stamp <= each.ended)
        names.update(name for step in running for name in step.call.args)
    for event in (each for each in story.events if each.kind not in ROUTINE):
        for film in story.films.values():
            found[showing(film, event.stamp)].update(n for v in event.evidence for n in v.args)
    return found


def _opening(story: Story) -> float:
    """The moment at which the page opens: what went wrong, or else the first turn."""
    troubles = [] if story.result and story.result.success else explanation.troubles(story)
    if troubles:
        return troubles[0].last.stamp
    if not (story.result and story.result.success):
        return story.span[1]
    firsts = [each.causes[0].stamp for each in explanation.turns(story)]
    return next(iter(firsts), story.steps[0].start.stamp if story.steps else story.span[0])


def render(story: Story) -> str:
    (first, last), path = story.span, path_of(story)
    steps_by_end: dict[int, Step] = {id(each.end): each for each in story.steps}

    def time(stamp: float) -> float:
        """Seconds since the task began."""
        return round(stamp - first, 3)

    def evidence(event: Event) -> list[explanation.Finding]:
        if step := steps_by_end.get(id(event)):
            return explanation.findings_of(story, step)
        return explanation.findings(story, event.conditions, event.evidence, event.stamp)

    return fill(
        "run.html",
        "run.js",
        story=story,
        duration=time(last),
        ticks=_ticks(last - first),
        opening=_opening(story),
        path=path,
        graph=Markup(draw_graph(path.nodes, path.edges)),
        lanes=lanes(story),
        concerned=_concerned(story),
        explain=explanation,
        evidence=evidence,
        time=time,
        across=lambda stamp: round(100 * min(max((stamp - first) / (last - first), 0), 1), 3),
        tone=lambda event: _TONES.get(event.kind, "quiet"),
        is_routine=lambda event: event.kind in ROUTINE,
        encoded=lambda still: Markup(base64.b64encode(story.frames[still]).decode()),
        showing=showing,
        target=_target,
        is_number=is_number,
        show=show,
        spell=spell,
    )
