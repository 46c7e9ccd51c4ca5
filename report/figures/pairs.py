"""Every pair of the most telling columns, with each group's spread on the diagonal."""

from itertools import combinations

import numpy as np

from analyses.result import Analysis
from report.figures.canvas import Box, Canvas, Facts
from report.figures.lettering import SMALL, shorten, width
from report.figures.palette import Palette, dot_radius, draw_key, mark, thin
from report.figures.panel import GAP, TICK_ROW, TITLE_ROW, Panel
from report.figures.scales import Scale
from report.figures.scatter import column
from report.figures.style import PANEL

MOST_DOTS, MOST_PER_PANEL = 1800, 500
TALLEST_ROW = 115.0
SPREAD = (0.05, 0.25, 0.5, 0.75, 0.95)


def draw_pairs(canvas: Canvas, analysis: Analysis) -> Facts:
    names = tuple(each.column for each in analysis.answers.pairs.columns)
    dimensions, count = [column(analysis, name) for name in names], len(names)
    palette, clusters = Palette(analysis.description.groups), analysis.clusters
    draw_key(canvas, palette.looks)
    outer = canvas.rest(min(345, TALLEST_ROW * count + 40), gap=4)
    ticks = (text for each in dimensions[1:] for _, text in each.scale.ticks(4))
    gutter = max((width(text, SMALL) for text in ticks), default=0) + GAP + 1
    grid = Box(gutter, outer.top, outer.right - 1, outer.bottom - TICK_ROW)
    boxes = [row.columns(count, gap=10) for row in grid.rows(count, gap=5)]

    shown = thin(clusters, min(MOST_PER_PANEL, 2 * MOST_DOTS // max(count * (count - 1), 1)))
    panels, points = [], []
    for across, down in combinations(range(count), 2):
        x, y = dimensions[across], dimensions[down]
        panel = Panel(canvas, boxes[down][across], x.scale, y.scale)
        if across == 0:
            panel.label_y()
        if down == count - 1:
            panel.label_x()
        panels.append(panel)
        points.append(panel.at(x.values[shown], y.values[shown]))
    if panels:
        canvas.frames(panel.box.corners for panel in panels)
        every, ids = np.concatenate(points), np.tile(clusters[shown], len(panels))
        known = np.isfinite(every).all(axis=1)
        radius = dot_radius(len(shown), panels[0].box.width * panels[0].box.height)
        palette.scatter(canvas, every[known], ids[known], min(radius, 2))

    diagonal = [boxes[index][index] for index in range(count)]
    _draw_spreads(canvas, analysis, names, diagonal, [each.scale for each in dimensions])
    return {
        "columns": names,
        "shown": len(shown),
        "jittered": any(each.jittered for each in dimensions),
        "stretched": tuple(each.title for each in dimensions if each.scale.knee),
    }


def _draw_spreads(
    canvas: Canvas,
    analysis: Analysis,
    names: tuple[str, ...],
    boxes: list[Box],
    scales: list[Scale],
) -> None:
    """A marker at each group's median, a bar over its middle half and a line over nine tenths."""
    groups = analysis.description.groups
    canvas.shapes([box.corners for box in boxes], PANEL)
    panels, bands = [], Scale(len(groups) - 0.3, -0.7)
    for name, box, scale in zip(names, boxes, scales, strict=True):
        title = shorten(name, box.width - 6, bold=True)
        canvas.text(box.left + 3, box.top + TITLE_ROW / 2, title, bold=True)
        panels.append(Panel(canvas, box._replace(top=box.top + TITLE_ROW), scale, bands))
    panels[-1].label_x()
    radius = min(3, panels[0].box.height / len(groups) / 2.2)
    values = analysis.sample.values[list(names)].to_numpy(dtype=float)
    for band, group in enumerate(groups):
        cells = [each[np.isfinite(each)] for each in values[analysis.clusters == group.id].T]
        spreads = [
            panel.at(np.quantile(known, SPREAD), band)
            for panel, known in zip(panels, cells, strict=True)
            if len(known)
        ]
        look = Palette(groups)[group.id]
        canvas.lines([each[[0, 4]] for each in spreads], look.colour, 0.5, group=group.id)
        canvas.lines([each[[1, 3]] for each in spreads], look.colour, radius * 0.7, group=group.id)
        mark(canvas, [each[2] for each in spreads], look, radius)
