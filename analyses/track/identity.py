"""Which number, colour and name each group carries."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analyses.settings import AnalysisSettings
from analyses.table import Table
from analyses.track.history import History
from analyses.values import Ints


@dataclass(frozen=True)
class Identity:
    id: int
    colour: int
    """An index into the palette, from 0."""
    name: str | None = None
    """The name that it had in the last run."""


def identify(
    labels: Ints, k: int, table: Table, settings: AnalysisSettings, previous: History | None
) -> tuple[Identity, ...]:
    """One identity for each label. `labels` covers the table, with -1 for rows set aside."""
    places = np.argsort(_by_size(labels, k, table))
    return tuple(Identity(int(place) + 1, int(place)) for place in places)


def _by_size(labels: Ints, k: int, table: Table) -> list[int]:
    """Labels, largest group first. Content settles a tie, so that row order cannot."""
    sizes = np.bincount(labels[labels >= 0], minlength=k)

    def content(label: int) -> list[float]:
        if np.count_nonzero(sizes == sizes[label]) == 1 or not sizes[label]:
            return []
        cells = (table.values[column.name][labels == label] for column in table.having("cluster"))
        return [_middle(column) for column in cells]

    return sorted(range(k), key=lambda label: (-sizes[label], content(label)))


def _middle(cells: pd.Series) -> float:
    if isinstance(cells.dtype, pd.CategoricalDtype):
        return float(cells.cat.codes.mean())
    return float(pd.to_numeric(cells.dropna()).median()) if cells.notna().any() else np.inf
