"""Finding out whether the rows are places, and where each one is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, get_args

import numpy as np

from analyses.result import Analysis
from analyses.values import Floats
from report.figures import atlas

LEAST_MATCHED = 0.5
"""Tables of countries often hold regional totals and former states too."""
LEAST_MATCHED_CODES = 0.8
"""Any two letters stand a fair chance of being some country's code."""
LONGEST_CODE = 3
FEWEST_PLACES = 3
MOST_NAMED_PLACES = 500


@dataclass(frozen=True)
class Places:
    kind: Literal["states", "countries", "points"]
    columns: tuple[str, ...]
    """The column of names, or the latitude and the longitude."""
    matched: int
    """For points, among the rows of the sample."""
    unmatched: tuple[str, ...] = ()
    """The rows that the map cannot show."""
    rows: dict[str, int] = field(default_factory=dict)
    """The table's row for each region's code."""


def locate(analysis: Analysis) -> Places | None:
    """Names make the better map, but it would name rows, which `anonymous` forbids."""
    named = [
        places
        for column, names, rows in _name_columns(analysis)
        for level in get_args(atlas.Level)
        if (places := match(level, column, names, rows))
    ]
    return max(named, key=lambda places: places.matched) if named else _points(analysis)


def match(
    level: atlas.Level, column: str, names: Sequence[str], rows: Sequence[int]
) -> Places | None:
    """Rows are places only if each is a different one; a repeated name is left unmatched."""
    found: dict[str, int] = {}
    unmatched = []
    for name, row in sorted(zip(names, rows, strict=True)):
        code = atlas.find(level, name)
        if code is None or code in found:
            unmatched.append(name)
        else:
            found[code] = row
    are_codes = all(len(name) <= LONGEST_CODE for name in names)
    least = LEAST_MATCHED_CODES if are_codes else LEAST_MATCHED
    if len(found) < max(FEWEST_PLACES, least * len(names)):
        return None
    return Places(level, (column,), len(found), tuple(unmatched), found)


def coordinates(analysis: Analysis, columns: tuple[str, ...]) -> Floats:
    """Each sample row's longitude and latitude, or NaN where they are missing or impossible."""
    places = analysis.sample.values[list(reversed(columns))].to_numpy(dtype=float)
    return np.where((np.abs(places) <= (360, 90)).all(axis=1, keepdims=True), places, np.nan)


def _name_columns(analysis: Analysis) -> Iterator[tuple[str, Sequence[str], Sequence[int]]]:
    names, sample = analysis.row_names, analysis.sample
    if analysis.settings.anonymous or names is None or len(names) > MOST_NAMED_PLACES:
        return
    for column in analysis.data.columns:
        if column.role == "label":
            yield column.name, names, range(len(names))
        elif column.role == "describe" and column.kind in ("text", "category"):
            cells = sample.values[column.name].dropna() if not column.private else None
            if cells is not None and len(cells) >= LEAST_MATCHED * len(names):
                rows = sample.rows[sample.values[column.name].notna()]
                yield column.name, list(map(str, cells)), rows.tolist()


def _points(analysis: Analysis) -> Places | None:
    axes = {
        column.axis: column.name
        for column in reversed(analysis.data.columns)
        if column.axis and column.name in analysis.sample.values
    }
    if len(axes) < 2:
        return None
    columns = (axes["latitude"], axes["longitude"])
    missing = np.isnan(coordinates(analysis, columns)[:, 0])
    if (~missing).sum() < max(FEWEST_PLACES, LEAST_MATCHED * len(missing)):
        return None
    unmatched = tuple(sorted(analysis.sample.names[row] for row in np.flatnonzero(missing)))
    return Places("points", columns, len(missing) - len(unmatched), unmatched)
