"""BIC against the number of components, one curve for each mixture model."""

import numpy as np

from analyses.result import Analysis
from report.figures import style
from report.figures.canvas import Box, Canvas, Facts
from report.figures.labels import Labeller, spread
from report.figures.lettering import SMALL
from report.figures.panel import Panel
from report.figures.scales import Scale

LOWEST_SHARE = 0.12
"""The worst fits fall so low that they would flatten the contest at the top, and are left out."""
NAMES_WIDTH = 34.0
LEADER_MARKERS = ("circle", "square", "triangle")


def draw_bic(canvas: Canvas, analysis: Analysis) -> Facts:
    table = analysis.mixtures
    assert table is not None
    sizes = np.array(sorted({size for cells in table.bic.values() for size in cells}))
    bic = np.array([[cells.get(size) for size in sizes] for cells in table.bic.values()], float)
    floor = min(np.nanquantile(bic, LOWEST_SHARE), np.nanmin(np.fmax.reduce(bic)))
    hidden = bic < floor
    bic[hidden] = np.nan
    curves = {
        model: row for model, row in zip(table.bic, bic, strict=True) if np.isfinite(row).any()
    }

    outer = canvas.strip(235)
    panel = Panel.framed(
        canvas,
        outer._replace(right=outer.right - NAMES_WIDTH),
        Scale.counting(sizes),
        Scale.over(bic, padding=0.07),
        ("Number of components", "BIC (higher is better)"),
    )
    traces = {model: panel.trace(sizes, curve) for model, curve in curves.items()}
    leaders = list(dict.fromkeys(cell.model for cell in table.top if cell.model in traces))
    others = [run for model, runs in traces.items() if model not in leaders for run in runs]
    canvas.lines(others, style.FAINT, 0.7)
    canvas.marks([run[0] for run in others if len(run) == 1], style.FAINT, 1.2)
    for model, marker in zip(leaders, LEADER_MARKERS, strict=False):
        canvas.lines(traces[model], style.INK, 1.4 if model == leaders[0] else 0.7)
        canvas.marks(np.vstack(traces[model]), style.INK, 2, marker)

    points = np.vstack([run for runs in traces.values() for run in runs])
    labeller = Labeller(canvas, panel.box._replace(top=panel.box.top - 6), points)
    best = table.top[0]
    winner = panel.at(best.groups, best.bic)[0]
    canvas.ring(winner, 5)
    labeller.keep_clear(Box.around(winner, 5))
    labeller.insist(winner, f"Best: {best.model}, {best.groups}", clearance=2)

    ends = {model: runs[-1][-1] for model, runs in traces.items()}
    last = {model: end for model, end in ends.items() if end[0] >= panel.across(sizes[-1]) - 1}
    for model in sorted(ends.keys() - last.keys()):
        labeller.insist(ends[model], model, bold=model in leaders)
    if last:
        heights = spread(np.array([y for _, y in last.values()]), SMALL + 1, *panel.box[1::2])
        x = panel.box.right + 10
        ties = [
            [(end[0] + 4, end[1]), (x - 2, y)]
            for end, y in zip(last.values(), heights, strict=True)
        ]
        canvas.lines(ties, style.RULE, 0.5)
        for model, y in zip(last, heights, strict=True):
            colour = style.INK if model in leaders else style.MUTED
            canvas.text(x, y, model, size=SMALL, colour=colour, bold=model in leaders)
    return {"models": tuple(leaders), "hidden": int(hidden.sum())}
