# SPDX-License-Identifier: MIT
"""Draws rows of ratios as an SVG bar chart."""

from html import escape

from rows import Row

COLORS = {
    "kobjc-inline": "#56b4e9",
    "kobjc": "#0072b2",
    "libobjc2": "#e69f00",
    "gcc": "#999999",
}
LEFT, TOP, WIDTH = 190, 60, 760
BAR, GAP = 12, 10
# Pixels for the ratio at which a bar is cut off.
LONGEST_BAR = 500


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'


def box(x: float, y: float, width: float, color: str) -> str:
    return f'<rect x="{x}" y="{y}" width="{width:.0f}" height="{BAR - 1}" fill="{color}"/>'


def chart(title: str, rows: list[Row], longest: float) -> str:
    """A dashed line marks the ratio of 1."""
    unit = LONGEST_BAR / longest
    runtimes = [name for name in COLORS if name in rows[0].figures]
    parts = [text(LEFT, 18, title)]
    for place, runtime in enumerate(runtimes):
        x = LEFT + place * 120
        parts += [box(x, 30, BAR, COLORS[runtime]), text(x + 18, 40, runtime)]

    y = TOP
    for row in rows:
        middle = y + BAR * len(runtimes) // 2 + 4
        parts.append(text(LEFT - 8, middle, row.title, "end"))
        for runtime in runtimes:
            ratio = row.figures[runtime].median
            width = min(ratio, longest) * unit
            label = f"{ratio:.2f}" + (" (cut)" if ratio > longest else "")
            parts.append(box(LEFT, y, width, COLORS[runtime]))
            parts.append(text(LEFT + width + 4, y + BAR - 2, label))
            y += BAR
        y += GAP

    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{y}"'
            ' font-family="sans-serif" font-size="11">',
            '<rect width="100%" height="100%" fill="white"/>',
            *parts,
            f'<path d="M{LEFT + unit:.0f} {TOP - 6}V{y}" stroke="black"'
            ' stroke-dasharray="2"/>',
            "</svg>\n",
        ]
    )
