"""Puts a task's events and its result into words."""

import time

from ensue.cli.common import say
from ensue.state.events import Event, Kind
from ensue.state.task import Result

_STYLES = {
    Kind.DISCOVERY: "bold yellow",
    Kind.QUESTION: "bold cyan",
    Kind.CHOICE: "green",
    Kind.PLAN: "cyan",
    Kind.FAILURE: "red",
    Kind.SAFETY_STOP: "bold red",
    Kind.DISTURBANCE: "magenta",
    Kind.STAGE_DONE: "dim",
    Kind.IGNORED: "dim",
}


def describe(event: Event) -> tuple[str, str | None] | None:
    """A line and its style, unless there is nothing to say."""
    label, text = str(event.kind), event.message
    if event.kind is Kind.STAGE_STARTED:
        label = f"stage {event.stage}"
    elif event.kind is Kind.STAGE_DONE:
        label, text = "", "verified: " + ", ".join(map(str, event.evidence))
        if not event.evidence:
            return None
    elif event.kind is Kind.PREDICTION and event.action.get("contact", ""):
        return None  # Only the model's doubts are news.
    elif event.kind is Kind.FAILURE:
        text = f"{event.action}: " * bool(event.action.name) + text
        text += f" [{', '.join(filter(None, (event.level, event.code)))}]"
    return f"{_time(event.stamp)}  {label:<11} {text}", _STYLES.get(event.kind)


def _time(stamp: float) -> str:
    """A simulation's clock counts from its start, and a robot's from 1970."""
    return time.strftime("%H:%M:%S", time.localtime(stamp)) if stamp > 1e9 else f"{stamp:6.1f} s"


def narrate(event: Event) -> None:
    if line := describe(event):
        say(*line)


def conclude(result: Result, moved: bool) -> None:
    style = "bold red" if result.error_code else "bold green"
    say(f"\nRobot: {result.verdict}: {result.message}", style)
    for condition in result.unmet:
        say(f"  unmet: {condition}")
    for label, names in (
        ("not recognised", result.unidentified),
        ("not searched", result.unsearched),
    ):
        if names and moved:
            say(f"  {label}: {', '.join(names)}")
