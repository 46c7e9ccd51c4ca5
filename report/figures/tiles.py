"""The shaded cells of a heat map, with their figures."""

from typing import NamedTuple

from report.figures import style
from report.figures.canvas import Box, Canvas
from report.figures.lettering import shorten, width


class Tile(NamedTuple):
    box: Box
    colour: str
    text: str


def draw_tiles(canvas: Canvas, tiles: list[Tile], size: float) -> None:
    """Words that do not fit are shortened. A figure is left out: part of one would mislead."""
    for colour in dict.fromkeys(tile.colour for tile in tiles):
        boxes = (tile.box.inset(0.6) for tile in tiles if tile.colour == colour)
        canvas.shapes([box.corners for box in boxes], colour)
    for box, colour, text in tiles:
        if text[:1].isalpha():
            text = shorten(text, box.width - 3, size)
        if width(text, size) <= box.width - 1:
            canvas.text(*box.middle, text, "center", size=size, colour=style.ink_on(colour))
