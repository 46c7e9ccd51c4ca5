"""One column summarised group by group, over every row and from observed cells only."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from math import ceil, floor, nan, sqrt

import numpy as np
import pandas as pd

from analyses.describe.result import Feature, Importance, Profile, Statistic, Strength, Summary
from analyses.table import Column
from analyses.values import Floats, Ints

SKEWED = 1.0  # Bulmer's (1979) "highly skewed"
MOST_LEVELS = 12
MEDIAN_ARMS = 3.0  # standard errors
RANKED_POINTS = 2000  # evenly spaced quantiles give a mean rank to three decimals
YES = frozenset({"yes", "y", "true", "1", "1.0", "ja", "oui", "sí", "si", "sim", "да", "是"})
STRENGTHS: dict[Strength, float] = {"strong": 0.5, "moderate": 0.2, "weak": 0.05}
UNOBSERVED = Summary(nan, nan, nan, 0)


@dataclass(frozen=True)
class Grouping:
    """Rows by group, so that each column is gathered once and then only sliced."""

    places: Ints
    """Each row's place among the `k` groups, or `k` if it has none."""
    k: int
    weights: Floats | None = None

    @classmethod
    def of(cls, clusters: Ints, ids: list[int], weights: Floats | None = None) -> "Grouping":
        places = np.full(max(*ids, clusters.max()) + 1, len(ids), dtype=np.int16)
        places[ids] = np.arange(len(ids))
        return cls(places[clusters], len(ids), weights)

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.places, minlength=self.k + 1)[: self.k]

    @property
    def counted(self) -> Ints:
        """The sizes, less rows that have no weight."""
        if self.weights is None:
            return self.sizes
        return np.bincount(self.places[self.weights > 0], minlength=self.k + 1)[: self.k]

    @cached_property
    def order(self) -> Ints:
        """The rows that have a group, group after group."""
        return np.argsort(self.places, kind="stable")[: self.sizes.sum()]

    @cached_property
    def slices(self) -> list[slice]:
        return [slice(*ends) for ends in pairwise([0, *np.cumsum(self.sizes).tolist()])]

    @cached_property
    def efficiency(self) -> float:
        """What a weighted row is worth, as a share of an unweighted one."""
        return 1.0 if self.weights is None else _worth(self.weights) / len(self.weights)

    def totals(self, cells: Floats | None = None) -> Floats:
        """Each group's weighted sum of `cells`, or its weight."""
        amounts = self.weights
        if cells is not None:
            amounts = np.nan_to_num(cells) * (1 if amounts is None else amounts)
        return np.bincount(self.places, amounts, self.k + 1)[: self.k].astype(float)

    def crossed(self, codes: Ints, levels: int, weighted: bool) -> Floats:
        """(k, levels) counts. A code of -1 is an empty cell."""
        cells = self.places.astype(np.intp) * (levels + 1) + codes + 1
        counts = np.bincount(cells, self.weights if weighted else None, (self.k + 1) * (levels + 1))
        return counts.reshape(self.k + 1, levels + 1)[:-1, 1:].astype(float)


@dataclass(frozen=True)
class Measured:
    column: Column
    profiles: tuple[Profile, ...]
    importance: Importance
    foretells: float
    """How much of the grouping the column alone accounts for, from 0 to 1."""


class _Sorted:
    """The observed cells in rising order, with their weights."""

    cells: Floats

    def __init__(self, cells: Floats, weights: Floats | None) -> None:
        if weights is None:
            cells = np.sort(cells)
            self.cells, self.weights = cells[: cells.searchsorted(np.inf)], None
        else:
            kept = np.flatnonzero(np.isfinite(cells) & (weights > 0))
            kept = kept[np.argsort(cells[kept])]
            self.cells, self.weights = cells[kept], weights[kept]
        self.count = len(self.cells)
        self.mass = float(self.count if self.weights is None else self.weights.sum())
        self.worth = self.count if self.weights is None else _worth(self.weights)

    def average(self, figures: Floats) -> float:
        total = figures.sum() if self.weights is None else figures @ self.weights
        return float(total) / self.mass

    def quantiles(self, *shares: float) -> list[float]:
        """Hyndman and Fan's (1996) second kind, in which a weight of 2 is a repeated row."""
        marks = [self.mass * min(max(share, 1e-9), 1 - 1e-9) for share in shares]
        if self.weights is None:
            sides = [(ceil(mark) - 1, floor(mark)) for mark in marks]
        else:
            reached = self.weights.cumsum()
            sides = [
                *zip(reached.searchsorted(marks), reached.searchsorted(marks, "right"), strict=True)
            ]
        return [(self.cells.item(below) + self.cells.item(above)) / 2 for below, above in sides]

    def mean_error(self, mean: float) -> float:
        return sqrt(self.average(np.square(self.cells - mean)) / max(self.worth - 1, 1))

    def median_error(self, median: float) -> float:
        """From the longer arm of its distribution-free interval, so that ties cannot shrink it."""
        reach = MEDIAN_ARMS / (2 * self.worth**0.5)
        low, high = self.quantiles(0.5 - reach, 0.5 + reach)
        return max(median - low, high - median) / MEDIAN_ARMS

    def thinned(self) -> Floats:
        """Cells that stand for equal parts of the weight."""
        if self.weights is None and self.count <= RANKED_POINTS:
            return self.cells
        marks = (np.arange(RANKED_POINTS) + 0.5) * self.mass / RANKED_POINTS
        if self.weights is None:
            return self.cells[marks.astype(int)]
        return np.asarray(self.cells[self.weights.cumsum().searchsorted(marks)])


def measure(
    column: Column, cells: pd.Series, grouping: Grouping, statistic: Statistic | None = None
) -> Measured | None:
    """None if no row of any group has a value. `statistic` overrides the choice by skew."""
    if column.kind == "category":
        levels = [str(level) for level in cells.cat.categories]
        return _measure_levels(column, cells.cat.codes.to_numpy(), levels, grouping)
    numbers = as_numbers(cells)
    gathered = numbers[grouping.order]
    weights = None if grouping.weights is None else grouping.weights[grouping.order]
    whole = _Sorted(gathered, weights)
    if not whole.count:
        return None
    if statistic in (None, "share") and not column.levels and _is_flag(whole.cells):
        codes = np.where(np.isin(numbers, (0, 1)), numbers, -1).astype(np.int8)
        return _measure_levels(column, codes, ["0", "1"], grouping)
    parts = [
        _Sorted(gathered[rows], None if weights is None else weights[rows])
        for rows in grouping.slices
    ]
    return _measure_numbers(column, whole, parts, statistic)


def as_numbers(cells: pd.Series) -> Floats:
    """Dates become days since 1970."""
    if cells.dtype.kind == "M":
        cells = (cells.dt.tz_localize(None) - pd.Timestamp(0)) / pd.Timedelta(days=1)
    return np.asarray(cells.to_numpy(), dtype=float)


def importance(name: str, explained: float, rows: int, k: int) -> Importance:
    """Its strength is judged after taking off what chance gives (Kelley's epsilon squared)."""
    beyond_chance = 1 - (1 - explained) * (rows - 1) / max(rows - k, 1)
    reached: list[Strength] = [word for word, least in STRENGTHS.items() if beyond_chance >= least]
    return Importance(name, explained, reached[0] if reached else "none")


def share_error(share: float, rows: float) -> float:
    """Agresti and Coull's (1998), which is not zero at 0% or 100%."""
    padded = (share * rows + 2) / (rows + 4)
    return sqrt(padded * (1 - padded) / (rows + 4))


def _worth(weights: Floats) -> float:
    """How many unweighted rows would be as precise (Kish 1965)."""
    return float(weights.sum() ** 2 / (weights @ weights)) if weights.any() else 0.0


def _is_flag(rising: Floats) -> bool:
    return bool(rising[0] == 0 and rising[-1] == 1 == rising[rising.searchsorted(0, "right")])


def _measure_numbers(
    column: Column, whole: _Sorted, parts: list[_Sorted], statistic: Statistic | None
) -> Measured:
    mean = whole.average(whole.cells)
    centred = whole.cells - mean
    squares = centred * centred
    spread = whole.average(squares) ** 0.5 if whole.cells[0] < whole.cells[-1] else 0.0
    if statistic in (None, "share"):
        skewed = abs(whole.average(squares * centred)) > SKEWED * spread**3
        # The median of a short scale is too coarse to tell groups apart.
        statistic = "median" if skewed and column.kind != "ordinal" else "mean"
    seen = [part for part in parts if part.count]
    if not spread:
        effects = [0.0] * len(seen)
    elif statistic == "median":
        effects = _rank_effects(whole, seen)
    else:
        effects = [(part.average(part.cells) - mean) / spread for part in seen]

    def summary(part: _Sorted, effect: float = 0.0) -> Summary:
        low, median, high = part.quantiles(0.25, 0.5, 0.75)
        value = median if statistic == "median" else part.average(part.cells)
        error = part.median_error(value) if statistic == "median" else part.mean_error(value)
        return Summary(value, low, high, part.count, effect, error, _word(column, value))

    found = map(summary, seen, effects)
    feature = Feature(column.name, statistic, None, column.unit, column.role == "cluster")
    groups = tuple(next(found) if part.count else UNOBSERVED for part in parts)
    between = sum(part.mass * effect**2 for part, effect in zip(seen, effects, strict=True))
    explained = min(between / whole.mass, 1.0)
    return Measured(
        column,
        (Profile(feature, summary(whole), groups),),
        importance(column.name, explained, whole.count, len(seen)),
        explained,
    )


def _rank_effects(whole: _Sorted, parts: list[_Sorted]) -> list[float]:
    """Standardised mean ranks, which a long tail cannot drag."""
    scale = whole.thinned()

    def ranks(cells: Floats) -> Ints:
        return scale.searchsorted(cells) + scale.searchsorted(cells, "right")

    spread = float(ranks(scale).std()) or np.inf
    return [(float(ranks(part.thinned()).mean()) - len(scale)) / spread for part in parts]


def _word(column: Column, value: float) -> str:
    if column.kind == "date":
        return str(np.datetime64(floor(value), "D"))
    return column.levels[round(value)] if column.levels else ""


def _measure_levels(
    column: Column, codes: Ints, levels: list[str], grouping: Grouping
) -> Measured | None:
    counts = grouping.crossed(codes, len(levels), weighted=False)
    masses = counts if grouping.weights is None else grouping.crossed(codes, len(levels), True)
    if not masses.any():
        return None
    overall = masses.sum(axis=0) / masses.sum()
    with np.errstate(invalid="ignore"):
        shares = masses / masses.sum(axis=1, keepdims=True)
    effects = 2 * (np.arcsin(np.sqrt(shares)) - np.arcsin(np.sqrt(overall)))
    observed = counts.sum(axis=1).astype(int).tolist()
    feature = Feature(column.name, "share", clustered=column.role == "cluster")

    def summary(share: float, count: int, effect: float = 0.0) -> Summary:
        error = share_error(share, count * grouping.efficiency)
        return UNOBSERVED if np.isnan(share) else Summary(share, nan, nan, count, effect, error)

    profiles = tuple(
        Profile(
            replace(feature, level=levels[level]),
            summary(float(overall[level]), sum(observed)),
            tuple(map(summary, shares[:, level].tolist(), observed, effects[:, level].tolist())),
        )
        for level in _levels_shown(levels, counts)
    )
    explained = importance(column.name, _tau(masses), sum(observed), grouping.k)
    return Measured(column, profiles, explained, _tau(masses.T))


def _levels_shown(levels: list[str], counts: Floats) -> list[int]:
    """Of yes and no, yes. Else the commonest and each group's own, but never one row's alone."""
    yes = [code for code, level in enumerate(levels) if level.casefold() in YES]
    if len(levels) == 2 and len(yes) == 1:
        return yes
    totals = counts.sum(axis=0)
    shown = {*np.argsort(-totals, kind="stable")[:MOST_LEVELS], *counts.argmax(axis=1)}
    return sorted(int(level) for level in shown if totals[level] > 1)


def _tau(table: Floats) -> float:
    """Goodman and Kruskal's (1954) share of the columns' variation that the rows account for."""
    joint = table[table.any(axis=1)] / table.sum()
    chance = float(np.square(joint.sum(axis=0)).sum())
    informed = float((np.square(joint).sum(axis=1) / joint.sum(axis=1)).sum())
    return min(max((informed - chance) / (1 - chance), 0.0), 1.0) if chance < 1 - 1e-12 else 0.0
