"""A matplotlib renderer that writes very little SVG.

WeasyPrint pays for every element, attribute and vertex, and several times over for anchored text,
clipping and `<use>`, all of which matplotlib's own SVG is full of. This writes one bare element
for each artist, and leaves text as text, which can be selected and can fall back on other fonts.
"""

from html import escape
from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.colors import to_hex
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.transforms import Transform

from report.figures import lettering
from report.figures.style import FONT, INK


class LeanRenderer(RendererBase):
    """Display units are points, with the origin at the top left and y negative below it."""

    def __init__(self) -> None:
        super().__init__()
        self._elements: list[str] = []
        self._class: str | None = None

    def document(self, width: float, height: float) -> str:
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:g} {height:g}" '
            f'width="{width:g}pt" height="{height:g}pt" font-family="{FONT}, sans-serif" '
            f'font-size="{lettering.SIZE:g}" fill="{INK}" stroke-linejoin="round">'
            f"{''.join(self._elements)}</svg>"
        )

    def flipy(self) -> bool:
        return False

    def open_group(self, s: str, gid: Any = None) -> None:
        self._class = gid

    def draw_path(
        self, gc: GraphicsContextBase, path: Path, transform: Transform, rgbFace: Any = None
    ) -> None:
        filled = rgbFace is not None and rgbFace[3] > 0
        attributes: dict[str, object] = {"fill": to_hex(rgbFace) if filled else "none"}
        if filled and rgbFace[3] < 1:
            attributes["fill-opacity"] = rgbFace[3]
        if gc.get_linewidth():
            attributes["stroke"] = to_hex(gc.get_rgb())
            attributes["stroke-width"] = f"{gc.get_linewidth():.3g}"
            if gc.get_capstyle() != "butt":
                attributes["stroke-linecap"] = gc.get_capstyle()
            if dashes := gc.get_dashes()[1]:
                attributes["stroke-dasharray"] = " ".join(
                    f"{dash:.3g}" for dash in np.asarray(dashes)
                )
        self._elements.append(f'<path{self._spell(attributes)} d="{_steps(path, transform)}"/>')

    def draw_text(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        x, y = round(x, 1), round(-y, 1)
        attributes: dict[str, object] = {"x": f"{x:g}", "y": f"{y:g}"}
        if angle:
            attributes["transform"] = f"rotate({-angle:g} {x:g} {y:g})"
        if prop.get_size() != lettering.SIZE:
            attributes["font-size"] = f"{prop.get_size():.3g}"
        if prop.get_weight() == "bold":
            attributes["font-weight"] = "bold"
        if (colour := to_hex(gc.get_rgb())) != to_hex(INK):
            attributes["fill"] = colour
        self._elements.append(f"<text{self._spell(attributes)}>{escape(s, quote=False)}</text>")

    def get_text_width_height_descent(
        self, s: str, prop: FontProperties, ismath: Any
    ) -> tuple[float, float, float]:
        size = prop.get_size()
        return lettering.width(s, size, prop.get_weight() == "bold"), size, size / 5

    def _spell(self, attributes: dict[str, object]) -> str:
        named = {"class": self._class, **attributes} if self._class else attributes
        return "".join(f' {name}="{value}"' for name, value in named.items())


def _steps(path: Path, transform: Transform) -> str:
    """Straight segments only, to a tenth of a point."""
    points = np.round(transform.transform(path.vertices) * (1, -1), 1).tolist()
    codes = np.asarray(path.codes).tolist()
    steps = {int(Path.MOVETO): "M{:g} {:g}", int(Path.LINETO): "L{:g} {:g}"}
    return "".join(
        steps.get(code, "z").format(*point) for code, point in zip(codes, points, strict=True)
    )
