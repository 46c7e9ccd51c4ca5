"""Each column's share of the distance between rows, as typed and once scaled."""

from analyses.result import Analysis
from report.figures import style
from report.figures.canvas import Box, Canvas, Facts
from report.figures.lettering import SMALL, shorten, width
from report.figures.panel import TITLE_ROW
from report.formats import percent

ROW, WIDEST_NAME, FIGURE_ROOM = 13.0, 150.0, 38.0
TRACE = 1e-6
"""A smaller share would be taken for a rounding error, and printed as none."""


def draw_shares(canvas: Canvas, analysis: Analysis) -> Facts:
    scaling = analysis.answers.scaling
    names = [shorten(each.column, WIDEST_NAME) for each in scaling.columns]
    top = TITLE_ROW + 2
    body = Box(max(map(width, names)) + 8, top, style.WIDTH, top + ROW * len(names))
    for name, row in zip(names, body.rows(len(names)), strict=True):
        canvas.text(0, row.middle[1], name)
    sides = (
        ("In their own units", [each.before for each in scaling.columns], not scaling.applied),
        ("On one scale", [each.after for each in scaling.columns], scaling.applied),
    )
    largest = max(max(shares) for _, shares, _ in sides) or 1
    for (title, shares, used), box in zip(sides, body.columns(2, gap=8), strict=True):
        canvas.text(box.left, TITLE_ROW / 2, title + " (used here)" * used, bold=True)
        bars = [
            Box(
                row.left,
                row.top + 2,
                row.left + share / largest * (row.width - FIGURE_ROOM),
                row.bottom - 2,
            )
            for share, row in zip(shares, box.rows(len(shares)), strict=True)
        ]
        canvas.shapes([bar.corners for bar in bars], style.SLATE if used else style.FAINT)
        canvas.lines([[(box.left, box.top), (box.left, box.bottom)]], style.FAINT)
        for share, bar in zip(shares, bars, strict=True):
            canvas.text(
                bar.right + 3, bar.middle[1], percent(share and max(share, TRACE)), size=SMALL
            )
    return {"shown": len(names), "columns": tuple(each.column for each in scaling.columns)}
