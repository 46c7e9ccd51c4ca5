"""What one run hands to the next."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from analyses.describe.profiles import shown_columns
from analyses.describe.result import Profile
from analyses.model import Model
from analyses.settings import AnalysisSettings
from analyses.study import Flag, Rows
from analyses.table import Table
from analyses.track.result import Run, Standing
from analyses.values import BULK, Ints

if TYPE_CHECKING:
    from analyses.result import Analysis

RUNS_REMEMBERED = 104


@dataclass(frozen=True)
class Past:
    """All that is remembered but the model and the rows."""

    runs: tuple[Run, ...]
    """Oldest first."""
    fitted: Run
    """The run that last fitted the groups, which a frozen report is held against."""
    highest_id: int
    """Of any group there has ever been, so that a retired number is not used again."""
    columns: tuple[str, ...]
    profiles: tuple[Profile, ...]
    """The last run's, following its groups."""


@dataclass(frozen=True)
class History:
    past: Past
    model: Model
    keys: Ints = field(metadata=BULK)
    """Hashes of the last run's row keys. Empty if its table had no key."""
    clusters: Ints = field(metadata=BULK)
    """The group of each of those keys."""

    @property
    def last(self) -> Run:
        return self.past.runs[-1]


def remember(analysis: "Analysis", table: Table, previous: History | None, time: str) -> History:
    run = run_of(analysis, time)
    before = previous.past if previous else Past((), run, 0, (), ())
    past = Past(
        runs=(*before.runs, run)[-RUNS_REMEMBERED:],
        fitted=before.fitted if analysis.settings.frozen else run,
        highest_id=max(before.highest_id, *(group.id for group in run.groups)),
        columns=tuple(column.name for column in shown_columns(table)),
        profiles=analysis.description.profiles,
    )
    rows, keys = row_keys(table, analysis.settings)
    return History(past, analysis.model, keys, analysis.rows.cluster[rows])


def run_of(analysis: "Analysis", time: str = "") -> Run:
    rows, groups = analysis.rows, analysis.description.groups
    return Run(
        time=time,
        method=analysis.recommended.method,
        structure=analysis.verdict.structure,
        rows=analysis.data.rows,
        groups=tuple(Standing(g.id, g.name, g.colour, g.size, g.share) for g in groups),
        silhouette=float(np.nanmean(rows.silhouette)),
        unlike=share_unlike(rows),
    )


def share_unlike(rows: Rows) -> float:
    return float(np.mean((rows.flag == Flag.OUTLIER) | (rows.flag == Flag.ERROR)))


def key_column(table: Table, settings: AnalysisSettings) -> str | None:
    return settings.key or settings.group_by or (table.label.name if table.label else None)


def row_keys(table: Table, settings: AnalysisSettings) -> tuple[Ints, Ints]:
    """The rows that have a key of their own, and those keys' hashes."""
    name = key_column(table, settings)
    cells = table.values[name].dropna() if name else pd.Series([], dtype=str)
    hashes = pd.util.hash_pandas_object(cells.astype(str), index=False, categorize=False)
    hashes = hashes.drop_duplicates(keep=False)
    return hashes.index.to_numpy(np.intp), hashes.to_numpy().view(np.int64)
