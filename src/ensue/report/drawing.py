"""Draws a task graph as SVG, in pixels.

The nodes stand in one column, in the order given. An edge to the next node runs straight down, one
that skips ahead runs on the right, and one that goes back on the left. Each label has a line to
itself beside the edge's source, so that nothing overlaps.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal
from xml.etree.ElementTree import Element, SubElement, tostring

_LINE, _PAD, _LANE, _BEND = 16, 9, 11, 6
_LABEL, _NOTE = 7.9, 6.7
"""The width of a letter in each of the two sizes."""
_MOST_LETTERS = 48
_STYLE = """
.graph { font: 11px ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace }
.graph text { fill: var(--soft, #5d6675); dominant-baseline: central }
.graph .label { fill: var(--ink, #171c26); font-size: 13px }
.graph .paper { fill: var(--card, #fff) }
.graph .node rect { fill: var(--card, #fff); stroke: var(--faint, #a3abb8); stroke-width: 1.2 }
.graph .done rect { fill: var(--good-wash, #e5f5ec); stroke: var(--good, #17804d) }
.graph .failed rect { fill: var(--bad-wash, #fdeaea); stroke: var(--bad, #c93434) }
.graph .mark rect { fill: var(--plan-wash, #e9effd); stroke: var(--plan, #3462d1) }
.graph .skipped rect { stroke-dasharray: 4 3 }
.graph .skipped .label { fill: var(--soft, #5d6675) }
.graph .edge { color: var(--faint, #a3abb8); stroke-width: 1.2 }
.graph .edge path { fill: none; stroke: currentColor }
.graph .edge polygon { fill: currentColor }
.graph .taken { color: var(--ink, #171c26); stroke-width: 2.4 }
.graph .retry { color: var(--warn, #b3610a); stroke-width: 1.6 }
.graph .retry text { fill: currentColor }
"""


@dataclass(frozen=True)
class Node:
    label: str
    note: str = ""
    """Smaller lines under the label."""
    style: Literal["plain", "done", "failed", "skipped", "mark"] = "plain"


@dataclass(frozen=True)
class Edge:
    source: int
    target: int
    """Both are places in the list of nodes."""
    label: str = ""
    style: Literal["plain", "taken", "retry"] = "plain"


def _plain(text: str) -> str:
    """Without what XML cannot hold."""
    return re.sub("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", " ", text)


def _short(text: str) -> str:
    text = _plain(text).replace("\n", " ")
    return text if len(text) <= _MOST_LETTERS else text[: _MOST_LETTERS - 1] + "…"


def _width(text: str, letter: float = _NOTE) -> float:
    return letter * sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in _short(text))


def _add(parent: Element, tag: str, kind: str = "", **values: object) -> Element:
    given = {k: f"{v:.1f}" if isinstance(v, float) else str(v) for k, v in values.items()}
    return SubElement(parent, tag, given | ({"class": kind} if kind else {}))


def _write(parent: Element, text: str, x: float, y: float, kind: str = "") -> None:
    written = _add(parent, "text", kind, x=x, y=y)
    written.text = _short(text)
    if written.text != text:
        _add(written, "title").text = _plain(text)


class _Side:
    """The edges on one side of the column. All that lead to one node share a lane."""

    def __init__(self, edges: Sequence[Edge], sign: int) -> None:
        self.edges, self.sign = edges, sign
        self.ports: defaultdict[int, list[str | None]] = defaultdict(list)
        """For each node, from the top: None where edges arrive, and the labels that leave."""
        spans: defaultdict[int, list[int]] = defaultdict(list)
        for edge in edges:
            spans[edge.target] += edge.source, edge.target
        for target in spans:
            self.ports[target].append(None)
        for edge in edges:
            if edge.label not in self.ports[edge.source]:
                self.ports[edge.source].append(edge.label)
        self._lanes: dict[int, int] = {}
        for target in sorted(spans, key=lambda each: max(spans[each]) - min(spans[each])):
            low, high = min(spans[target]), max(spans[target])
            crossed = (n for n in self._lanes if min(spans[n]) <= high and low <= max(spans[n]))
            taken = {self._lanes[each] for each in crossed}
            self._lanes[target] = min(set(range(len(taken) + 1)) - taken)
        self._labels = max((_width(edge.label) + 2 * _PAD for edge in edges), default=0.0)
        self.width = self._labels + _LANE * (max(self._lanes.values(), default=-1) + 1)

    def draw(self, svg: Element, x: float, middles: Sequence[float]) -> None:
        def port(node: int, label: str | None) -> float:
            ports = self.ports[node]
            return middles[node] + _LINE * (ports.index(label) - (len(ports) - 1) / 2)

        sign, written = self.sign, set()
        for edge in self.edges:
            start, end = port(edge.source, edge.label), port(edge.target, None)
            lane = x + sign * (self._labels + _LANE * (self._lanes[edge.target] + 1))
            turn, bend = lane - sign * _BEND, _BEND if end > start else -_BEND
            group = _add(svg, "g", f"edge {edge.style}")
            route = (
                f"M{x:.1f} {start}H{turn:.1f}Q{lane:.1f} {start} {lane:.1f} {start + bend}"
                f"V{end - bend}Q{lane:.1f} {end} {turn:.1f} {end}H{x + 6 * sign:.1f}"
            )
            _add(group, "path", d=route)
            back = f"{x + 8 * sign:.1f}"
            _add(group, "polygon", points=f"{x:.1f},{end} {back},{end - 4} {back},{end + 4}")
        for edge in self.edges:
            if edge.label and (edge.source, edge.label) not in written:
                written.add((edge.source, edge.label))
                y, width = port(edge.source, edge.label), _width(edge.label)
                left = x + _PAD + 3 if sign > 0 else x - _PAD - 3 - width
                group = _add(svg, "g", f"edge {edge.style}")
                _add(group, "rect", "paper", x=left - 3, y=y - 7, width=width + 6, height=14)
                _write(group, edge.label, left, y)


def _draw_down(svg: Element, edges: Sequence[Edge], x: float, top: float, bottom: float) -> None:
    style = next((edge.style for edge in edges if edge.style != "plain"), "plain")
    group = _add(svg, "g", f"edge {style}")
    _add(group, "path", d=f"M{x:.1f} {top}V{bottom - 6}")
    tip = f"{x:.1f},{bottom} {x - 4.5:.1f},{bottom - 8} {x + 4.5:.1f},{bottom - 8}"
    _add(group, "polygon", points=tip)
    for line, label in enumerate(_labels(edges)):
        _write(group, label, x + 12, top + 12 + _LINE * line)


def _labels(edges: Sequence[Edge]) -> list[str]:
    return list(dict.fromkeys(edge.label for edge in edges if edge.label))


def draw_graph(nodes: Sequence[Node], edges: Sequence[Edge], title: str = "Task graph") -> str:
    """An ``<svg>`` for a file or a page. All text is escaped. Each node has a ``data-node``."""
    down = defaultdict(list)
    for edge in edges:
        if not (0 <= edge.source < len(nodes) and 0 <= edge.target < len(nodes)):
            raise ValueError(f"{edge} leads outside the {len(nodes)} nodes")
        if edge.target == edge.source + 1:
            down[edge.source].append(edge)
    left = _Side([edge for edge in edges if edge.target <= edge.source], -1)
    right = _Side([edge for edge in edges if edge.target > edge.source + 1], 1)
    widths = [_width(node.label, _LABEL) for node in nodes]
    widths += [_width(line) for node in nodes for line in node.note.splitlines()]
    widths += [_width(edge.label) + 16 for each in down.values() for edge in each]
    x, width = _PAD + left.width, max(widths, default=0.0) + 24

    boxes, y = [], float(_PAD)
    for index, node in enumerate(nodes):
        lines = 1 + len(node.note.splitlines())
        height = _LINE * max(lines, len(left.ports[index]), len(right.ports[index])) + 12
        boxes.append((y, height))
        y += height + _LINE * max(len(_labels(down[index])), 1) + 8
    size = round(x + width + right.width + _PAD), round(y - _LINE if nodes else y)

    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img")
    svg.attrib |= {"class": "graph", "viewBox": "0 0 {} {}".format(*size)}
    svg.attrib |= {"width": str(size[0]), "height": str(size[1]), "aria-label": _plain(title)}
    _add(svg, "style").text = _STYLE
    _add(svg, "rect", "paper", width=size[0], height=size[1])
    middles = [top + height / 2 for top, height in boxes]
    left.draw(svg, x, middles)
    right.draw(svg, x + width, middles)
    for index, (node, (top, height)) in enumerate(zip(nodes, boxes, strict=True)):
        if down[index]:
            _draw_down(svg, down[index], x + 20, top + height, boxes[index + 1][0])
        group = _add(svg, "g", f"node {node.style}", **{"data-node": index})
        _add(group, "rect", x=x, y=top, width=width, height=height, rx=7)
        notes = node.note.splitlines()
        first = middles[index] - _LINE * len(notes) / 2
        _write(group, node.label, x + 12, first, "label")
        for line, note in enumerate(notes, 1):
            _write(group, note, x + 12, first + _LINE * line)
    return tostring(svg, "unicode")
