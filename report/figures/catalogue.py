"""Which figures an analysis gets, and drawing one by its name."""

from typing import TYPE_CHECKING

from report.figures.figure import Figure

if TYPE_CHECKING:
    from analyses.result import Analysis


def planned(analysis: "Analysis") -> list[str]:
    return []


def draw(name: str, analysis: "Analysis") -> Figure:
    raise KeyError(name)
