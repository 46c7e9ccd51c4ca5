"""The first two principal components, with the groups' ellipses and the columns' loadings."""

import numpy as np

from analyses.questions.result import Arrow, Ellipse
from analyses.result import Analysis
from analyses.values import Floats
from report.figures.canvas import CIRCLE, Box, Canvas, Facts
from report.figures.labels import Labeller
from report.figures.palette import Palette, draw_key
from report.figures.scales import Scale
from report.figures.scatter import Dimension, draw_cloud
from report.figures.style import INK, RULE
from report.formats import percent

LOADINGS_WIDTH = 165.0
MOST_ARROWS = 8
ARROW_REACH = 48.0


def draw_components(canvas: Canvas, analysis: Analysis) -> Facts:
    components, palette = analysis.answers.components, Palette(analysis.description.groups)
    flat = len(components.axes) == 1
    ellipses = {} if flat else {each.group: _outline(each) for each in components.ellipses}
    extents = np.vstack([components.scores, *ellipses.values()]).T
    dimensions = [
        Dimension(f"Component {index + 1} ({percent(axis.share)})", scores, Scale.over(extent))
        for index, (axis, scores, extent) in enumerate(
            zip(components.axes, components.scores.T, extents, strict=False)
        )
    ]
    draw_key(canvas, palette.looks)
    outer = canvas.rest(270, gap=5)
    arrows = () if flat else components.arrows[:MOST_ARROWS]
    if arrows:
        _draw_loadings(canvas, outer._replace(left=outer.right - LOADINGS_WIDTH), arrows)
        outer = outer._replace(right=outer.right - LOADINGS_WIDTH - 10)
    cloud = draw_cloud(canvas, analysis, outer, dimensions)
    for id, outline in ellipses.items():
        canvas.lines([cloud.panel.at(*outline.T)], palette[id].colour, 0.8, group=id)
    if not flat:
        palette.number(canvas, cloud.points, analysis.clusters, cloud.panel.box)
    return {
        "shown": len(cloud.shown),
        "share": components.shown,
        "loadings": tuple(arrow.column for arrow in arrows),
    }


def _outline(ellipse: Ellipse) -> Floats:
    upright = (CIRCLE[:, 0] * ellipse.width + 1j * CIRCLE[:, 1] * ellipse.height) / 2
    turned = upright * np.exp(1j * np.radians(ellipse.angle))
    return np.column_stack([turned.real + ellipse.x, turned.imag + ellipse.y])


def _draw_loadings(canvas: Canvas, box: Box, arrows: tuple[Arrow, ...]) -> None:
    """In a panel of their own, where they hide no rows. Complex numbers turn the arrowheads."""
    canvas.text(box.left, box.top + 5.6, "Where each column points (loadings)")
    box = box._replace(top=box.top + 17, bottom=box.bottom - 25)
    steps = np.array([arrow.x - 1j * arrow.y for arrow in arrows])
    steps *= ARROW_REACH / (np.abs(steps).max() or 1)
    lean = (max(steps.real.max(), 0) + min(steps.real.min(), 0)) / 2
    x, y = box.middle[0] - 1.5 * lean, box.middle[1]
    canvas.lines([[(box.left, y), (box.right, y)], [(x, box.top), (x, box.bottom)]], RULE)

    barb = 4 * np.exp(1j * (np.angle(steps)[:, None] + [2.75, -2.75]))
    heads = np.column_stack([steps + barb[:, 0], steps, steps + barb[:, 1]])
    shafts = _on_canvas(steps[:, None] * np.linspace(0, 1, 11), x, y)
    canvas.lines([*shafts[:, [0, -1]], *_on_canvas(heads, x, y)], INK, 0.7)
    labeller = Labeller(canvas, box, shafts.reshape(-1, 2))
    for arrow, shaft in zip(arrows, shafts, strict=True):
        labeller.insist(shaft[-1], arrow.column, bold=False)


def _on_canvas(steps: np.ndarray, x: float, y: float) -> Floats:
    return np.stack([x + steps.real, y + steps.imag], axis=-1)
