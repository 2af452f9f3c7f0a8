"""Draws what an onlooker knows. Everything from the graph is shown as text, never as markup."""

from collections.abc import Iterator
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, Group, RenderResult
from rich.layout import Layout
from rich.panel import Panel
from rich.text import Text

from ensue.cli.common import plain
from ensue.cli.narration import describe
from ensue.ros.diagnostics import Level
from ensue.ros.onlooker import Onlooker

_LEVELS = {Level.OK: "green", Level.WARN: "yellow", Level.ERROR: "bold red", Level.STALE: "red"}
_MARKS = {">>>": "bold cyan", "[x]": "dim"}
_TRUTHS = {True: "green", False: "yellow", None: "dim"}
_FIRST = ("held", "at", "open")
"""The variables that say the most come first, since a small terminal shows only some."""


def _line(text: str, style: str | None = None) -> Text:
    return Text(plain(text).replace("\n", " "), style or "", no_wrap=True, overflow="ellipsis")


def _stage(onlooker: Onlooker) -> Iterator[Text]:
    yield _line(onlooker.tree[0] if onlooker.tree else "No task yet", "bold")
    if stage := onlooker.stage:
        yield _line(f"stage {stage.stage}: {stage.action}", "bold cyan")
        for variable, target in zip(stage.state, stage.target, strict=True):
            yield _line(f"  {variable}  ->  {target}", _TRUTHS[target.test(variable.value)])


def _tree(onlooker: Onlooker) -> list[Text]:
    return [_line(each, _MARKS.get(each.lstrip()[:3])) for each in (onlooker.tree or [])[1:]]


def _state(onlooker: Onlooker) -> list[Text]:
    variables = belief.variables if (belief := onlooker.belief) else ()
    order = {name: place for place, name in enumerate(_FIRST)}
    ranked = sorted(variables, key=lambda each: (order.get(each.name, len(order)), each.key))
    return [_line(str(each), "dim" if each.value is None else None) for each in ranked]


def _nodes(onlooker: Onlooker) -> list[Text]:
    return [
        _line(f"{name:<16} {health.message}", _LEVELS[health.level])
        for name, health in sorted(onlooker.nodes.items(), key=lambda each: -each[1].level)
    ]


def _events(onlooker: Onlooker) -> list[Text]:
    return [_line(*line) for line in map(describe, onlooker.events) if line]


@dataclass
class _Window:
    """As many lines as fit, with one of them kept in view."""

    lines: list[Text]
    focus: int = 0

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        height = options.height or len(self.lines)
        first = max(0, min(self.focus - height // 2, len(self.lines) - height))
        yield from self.lines[first : first + height]


def _panels(onlooker: Onlooker) -> dict[str, Panel]:
    tree, events = _tree(onlooker), _events(onlooker)
    begun = (place for place, line in enumerate(tree) if "[_]" not in line.plain)
    windows = {
        "Stage": _Window(list(_stage(onlooker))),
        "Nodes": _Window(_nodes(onlooker)),
        "Tree": _Window(tree, max(begun, default=0)),
        "State": _Window(_state(onlooker)),
        "Events": _Window(events, len(events)),
    }
    return {name: Panel(each, title=name, title_align="left") for name, each in windows.items()}


def page(onlooker: Onlooker) -> Group:
    """Everything, one part below the other."""
    return Group(*_panels(onlooker).values())


def screen(onlooker: Onlooker) -> Layout:
    """As much as fits the terminal."""
    parts = {name: Layout(panel) for name, panel in _panels(onlooker).items()}
    parts["Stage"].size, parts["Nodes"].size = 6, max(len(onlooker.nodes), 1) + 2
    left, right, top, whole = Layout(), Layout(), Layout(ratio=2), Layout()
    left.split_column(parts["Stage"], parts["Tree"])
    right.split_column(parts["Nodes"], parts["State"])
    top.split_row(left, right)
    whole.split_column(top, parts["Events"])
    return whole
