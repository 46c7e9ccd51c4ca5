"""How far each pair of methods agrees, as the lower half of a shaded table."""

from analyses.result import Analysis
from report.figures import style
from report.figures.canvas import Box, Canvas, Facts
from report.figures.lettering import SMALL, width
from report.figures.tiles import Tile, draw_tiles
from report.formats import fixed

ROW, WIDEST_CELL = 14.0, 48.0
SHADES = 8


def draw_agreement(canvas: Canvas, analysis: Analysis) -> Facts:
    board = analysis.scoreboard
    scores = [board.of(method) for method in board.compared]
    left = max(width(score.title, bold=True) for score in scores[1:]) + 8
    room = style.WIDTH - left - width(scores[-2].title, SMALL, True) - 2
    step = min(WIDEST_CELL, room / max(len(scores) - 2, 1), (style.WIDTH - left) / len(scores))
    tiles = []
    for row, score in enumerate(scores):
        y = (row + 0.5) * ROW
        if row:
            canvas.text(0, y, score.title, bold=score.recommended)
        if row < len(scores) - 1:  # It heads the column beneath it.
            x = left + row * step + 2
            canvas.text(
                x, y + 1, score.title, size=SMALL, colour=style.MUTED, bold=score.recommended
            )
        for column, value in enumerate(board.adjusted_rand[row][:row]):
            box = Box(left + column * step, row * ROW, left + (column + 1) * step, (row + 1) * ROW)
            depth = round(max(value, 0) ** 1.5 * SHADES) / SHADES
            tiles.append(Tile(box, style.blend(style.PANEL, style.SLATE, depth), fixed(value)))
    draw_tiles(canvas, tiles, SMALL)
    return {"methods": tuple(score.title for score in scores)}
