"""Lengths on the page: of figures, of the little bars in tables, and how the brief is fitted."""

from dataclasses import dataclass

from analyses.result import Analysis
from report.figures import style
from report.figures.figure import Figure

_LONGEST_EFFECT = 2.0
"""In standard deviations. A bar stops growing there."""


@dataclass(frozen=True)
class Fit:
    """One way to set the brief."""

    style: str
    """Classes in print.css."""
    traits: int
    """How many are given for each group."""
    scale: float
    """Of the figures."""


FITS = (
    Fit("fit0", 3, 1),
    Fit("fit1", 3, 1),
    Fit("fit1 tight", 2, 1),
    Fit("fit2 tight", 2, 1),
    Fit("fit2 tight", 2, 0.86),
    Fit("fit3 tight", 2, 0.78),
    Fit("fit4 tight", 1, 0.68),
    Fit("fit5 tight clipped", 1, 0.5),
)
_MOST_GROUPS_FOR_FIT = (3, 5, 8)


def fits_to_try(analysis: Analysis) -> tuple[Fit, ...]:
    """Skips those that this many groups seldom fit in, since each try is a layout."""
    groups = len(analysis.description.groups)
    return FITS[sum(groups > most for most in _MOST_GROUPS_FOR_FIT) :]


def printed_size(figure: Figure, scale: float) -> str:
    return f"width:{figure.width * scale:.1f}pt;height:{figure.height * scale:.1f}pt"


def share_bar(share: float, colour: int) -> str:
    return f"width:{max(share, 0.01):.1%};background:{style.colour(colour)}"


def effect_bar(effect: float, colour: int) -> str:
    """Inside a box that ends at the axis: to the left for lower, and past its end for higher."""
    length = min(abs(effect) / _LONGEST_EFFECT, 1)
    return f"left:{1 if effect > 0 else 1 - length:.1%};{share_bar(length, colour)}"
