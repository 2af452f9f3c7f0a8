"""A benchmark's plots, as SVG that takes its colours and its font from the page."""

import contextlib
import io
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import matplotlib
import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import PercentFormatter

from ensue.bench.statistics import Figure

_COLOURS = {"ink": "#171c26", "soft": "#5d6675", "line": "#dfe3e9", "bad": "#c93434"}
_SERIES = {"plan": "#3462d1", "warn": "#b3610a", "news": "#8345c9", "good": "#17804d"}
"""Each stands in for the page's variable of that name."""
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "ensue",
    "text.parse_math": False,
    "font.size": 9,
    "text.color": _COLOURS["ink"],
    "axes.labelcolor": _COLOURS["soft"],
    "xtick.color": _COLOURS["soft"],
    "ytick.color": _COLOURS["ink"],
    "grid.color": _COLOURS["line"],
    "legend.frameon": False,
}
_LETTERS = 30


def _label(text: str) -> str:
    text = "".join(each if each.isprintable() else " " for each in text)
    return text if len(text) <= _LETTERS else "…" + text[1 - _LETTERS :]


@contextlib.contextmanager
def _rows(names: Sequence[str], series: int = 1) -> Iterator[Axes]:
    """A plot with a row for each name, from the top down."""
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # The browser draws the text, in its own fonts.
        height = 0.6 + 0.3 * (series > 1) + len(names) * (0.16 + 0.12 * series)
        axes = Canvas((6.2, height), layout="constrained").add_subplot()
        axes.set_yticks(range(len(names)), [_label(each) for each in names])
        axes.set_ylim(len(names) - 0.5, -0.5)
        axes.spines[:].set_visible(False)
        axes.tick_params(length=0, pad=7)
        axes.grid(axis="x")
        axes.set_axisbelow(True)
        yield axes


def _series(axes: Axes, names: Sequence[str]) -> list[tuple[float, str]]:
    """The offset within a row and the colour of each, which a legend names if there are several."""
    colours = [list(_SERIES.values())[each % len(_SERIES)] for each in range(len(names))]
    if len(names) > 1:
        keys = [axes.plot([], [], "o", color=each)[0] for each in colours]
        axes.figure.legend(keys, list(map(_label, names)), loc="outside upper center", ncols=2)
    offsets = (np.arange(len(names)) - (len(names) - 1) / 2) * 0.7 / len(names)
    return list(zip(offsets.tolist(), colours, strict=True))


def _svg(axes: Axes) -> Markup:
    file, unsigned = io.StringIO(), dict.fromkeys(("Creator", "Date", "Format", "Type"))
    assert isinstance(axes.figure, Canvas)
    axes.figure.savefig(file, format="svg", transparent=True, metadata=unsigned)
    svg = re.sub(r"<style.*?</style>", "", file.getvalue(), count=1, flags=re.DOTALL)
    names = {colour: f"var(--{name})" for name, colour in (_COLOURS | _SERIES).items()}

    def themed(tag: re.Match[str]) -> str:
        return re.sub("#[0-9a-f]{6}\\b", lambda colour: names.get(colour[0], colour[0]), tag[0])

    return Markup(re.sub("<[^>]*>", themed, svg[svg.index("<svg") :]))


def intervals(series: Mapping[str, Mapping[str, Figure]], unit: str) -> Markup:
    """Each value as a dot on its confidence interval. With the unit ``%``, they are shares."""
    names = list(dict.fromkeys(name for each in series.values() for name in each))
    with _rows(names, len(series)) as axes:
        styles = _series(axes, list(series))
        for figures, (offset, colour) in zip(series.values(), styles, strict=True):
            for name, figure in figures.items():
                if figure.value is None:
                    continue
                y = names.index(name) + offset
                span, width = (figure.interval, 5) if figure.interval else ((0, figure.value), 1)
                axes.plot(span, (y, y), color=colour, alpha=0.3, lw=width, solid_capstyle="butt")
                axes.plot(figure.value, y, "o", color=colour, ms=6, clip_on=False)
        if unit == "%":
            axes.set_xlim(0, 1)
            axes.xaxis.set_major_formatter(PercentFormatter(1))
        else:
            axes.set_xlim(left=min(0, axes.dataLim.x0))
            axes.set_xlabel(unit)
        return _svg(axes)


def strips(series: Mapping[str, Mapping[str, Sequence[tuple[float, bool]]]], unit: str) -> Markup:
    """Each trial's value as a dot, or as a cross if the trial failed."""
    names = list(dict.fromkeys(name for each in series.values() for name in each))
    rng = np.random.default_rng(0)
    with _rows(names, len(series)) as axes:
        styles = _series(axes, list(series))
        for rows, (offset, colour) in zip(series.values(), styles, strict=True):
            points = [(x, names.index(name), ok) for name, row in rows.items() for x, ok in row]
            x, y, ok = np.array(points, float).T
            y += offset + rng.uniform(-0.2, 0.2, len(y)) / len(series)
            axes.plot(x[ok > 0], y[ok > 0], "o", color=colour, alpha=0.55, ms=4.5, mew=0)
            axes.plot(x[ok == 0], y[ok == 0], "x", color=_COLOURS["bad"], ms=5, clip_on=False)
        axes.set_xlim(left=0)
        axes.set_xlabel(unit)
        return _svg(axes)
