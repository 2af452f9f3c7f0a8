"""A causal graph as SVG: a grid, since most causes have many effects and arrows would tangle."""

from collections.abc import Collection, Sequence
from html import escape

_CELL, _MARGIN = 28, 130


def draw_causes(
    title: str, causes: Sequence[str], effects: Sequence[str], edges: Collection[tuple[str, str]]
) -> str:
    """A row for each cause, a column for each effect, and a filled dot for each edge."""

    def at(index: int) -> int:
        return _MARGIN + _CELL * index + _CELL // 2

    parts = [f'<text x="10" y="24" font-size="16" font-weight="bold">{escape(title)}</text>']
    for column, effect in enumerate(effects):
        place = f"translate({at(column) + 4} {_MARGIN - 6}) rotate(-60)"
        parts.append(f'<text transform="{place}">{escape(effect)}</text>')
    for row, cause in enumerate(causes):
        parts.append(
            f'<text x="{_MARGIN - 8}" y="{at(row) + 4}" text-anchor="end">{escape(cause)}</text>'
        )
        for column, effect in enumerate(effects):
            radius, fill = (9, "#1f6feb") if (cause, effect) in edges else (2, "#b8bec6")
            parts.append(f'<circle cx="{at(column)}" cy="{at(row)}" r="{radius}" fill="{fill}"/>')
    width, height = at(len(effects)) + 40, at(len(causes))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" role="img" '
        f'font-family="sans-serif" font-size="13"><title>{escape(title)}</title>'
        f'<rect width="100%" height="100%" fill="white"/>{"".join(parts)}</svg>\n'
    )
