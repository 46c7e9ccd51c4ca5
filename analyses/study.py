"""The values that the stages after the choice share."""

from dataclasses import dataclass
from enum import IntEnum

import pandas as pd

from analyses.methods.protocol import Candidate, Fit, Search
from analyses.prepare.preparation import Preparation
from analyses.settings import AnalysisSettings
from analyses.space import Space
from analyses.table import Column
from analyses.values import Floats, Ints


@dataclass(frozen=True)
class Sample:
    """The rows that the methods are fitted on: all but outliers, or a sample of a large table.

    They come in a random order that the file's own order cannot change, so the first m of them
    are a fair smaller sample. Rows that the settings name come first.
    """

    rows: Ints
    """Positions in the table."""
    names: tuple[str, ...]
    """Safe to show on a page."""
    values: pd.DataFrame
    """The clustered and describing columns and any coordinates, in original units."""
    space: Space
    pair: tuple[int, ...] = ()
    """Positions in the sample of the rows that the `pair` setting names; likewise below."""
    compare: tuple[tuple[int, ...], ...] = ()
    together: tuple[tuple[int, ...], ...] = ()


@dataclass(frozen=True)
class Study:
    """Everything fitted to the sample, and the grouping chosen from it."""

    settings: AnalysisSettings
    columns: tuple[Column, ...]
    battery: bool
    preparation: Preparation
    sample: Sample
    search: Search
    fits: dict[str, Fit]
    chosen: Candidate
    ids: Ints
    """The group id of each of the chosen candidate's labels. Ids may have gaps."""

    @property
    def clusters(self) -> Ints:
        """Each sample row's group id."""
        return self.ids[self.chosen.labels]


class Flag(IntEnum):
    """What is unusual about a row. The last two are set aside, as cluster 0."""

    NONE = 0
    NOISE = 1
    OUTLIER = 2
    ERROR = 3
    EMPTY = 4


@dataclass(frozen=True)
class Rows:
    """The result for every row of the table, in its order."""

    cluster: Ints
    """A group id, or 0 when set aside, in which case the figures below are NaN or 0."""
    confidence: Floats
    runner_up: Ints
    silhouette: Floats
    flag: Ints
