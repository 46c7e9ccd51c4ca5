"""Finding out whether the rows are places, and where each one is."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from analyses.result import Analysis


@dataclass(frozen=True)
class Places:
    kind: Literal["states", "countries", "points"]
    columns: tuple[str, ...]
    """The column of names, or the latitude and the longitude."""
    matched: int
    unmatched: tuple[str, ...] = ()
    """The rows that the map cannot show."""


def locate(analysis: "Analysis") -> Places | None:
    return None
