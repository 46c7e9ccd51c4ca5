"""Which of the last run's groups today's rows come from: by their keys, or by its model."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analyses.partitions import adjusted_rand
from analyses.settings import AnalysisSettings
from analyses.study import Flag, Rows
from analyses.table import Table
from analyses.track.history import History, row_keys
from analyses.values import Floats, Ints

# With fewer of today's rows known by key, the old model says more about where groups came from.
FEWEST_KNOWN = 0.3
# Below this agreement between a key's groups then and now, it may be a mere line number.
LEAST_AGREEMENT = 0.25


@dataclass(frozen=True)
class Overlap:
    """Rows shared by each old group and each new one, as (old, new) counts."""

    shared: Floats
    before: Floats
    """How many rows each old group would have here, were nothing lost; likewise `after`."""
    after: Floats

    @classmethod
    def of(cls, former: Ints, places: Ints, k: int, previous: History) -> "Overlap":
        """`former` holds old ids, with 0 for none, and `places` new groups, with -1 for none."""
        groups = previous.last.groups
        shared = crossed(former, places + 1, (previous.past.highest_id + 1, k + 1))
        sizes = np.array([group.size for group in groups]), shared[:, 1:].sum(axis=0)
        shared = shared[[group.id for group in groups], 1:]
        before, after = (each * shared.sum() / max(each.sum(), 1) for each in sizes)
        return cls(
            shared.astype(float),
            np.maximum(before, shared.sum(axis=1)),
            np.maximum(after, shared.sum(axis=0)),
        )


def crossed(these: Ints, those: Ints, shape: tuple[int, int]) -> Ints:
    cells = np.ravel_multi_index((these, those), shape)
    return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)


def by_key(table: Table, settings: AnalysisSettings, previous: History) -> Ints:
    """Each row's group in the last run, or 0."""
    rows, keys = row_keys(table, settings)
    former = np.zeros(table.rows, dtype=np.int32)
    former[rows] = np.append(previous.clusters, 0)[pd.Index(previous.keys).get_indexer(keys)]
    return former


def keys_tell(former: Ints, labels: Ints) -> bool:
    known = former > 0
    return bool(
        known.mean() >= FEWEST_KNOWN
        and adjusted_rand(former[known], labels[known]) >= LEAST_AGREEMENT
    )


def by_model(table: Table, previous: History) -> Rows:
    """Today's rows as the last run would have placed them. A lost column counts as empty."""
    present = {c.name: c.kind == "category" for c in table.columns if _is_usable(table, c.name)}
    needed = {c.name: c.kind == "category" for c in previous.model.columns if c.role == "cluster"}
    empty = pd.Series(np.nan, table.values.index)
    values = {
        name: table.values[name]
        if present.get(name) == is_category
        else empty.astype("category" if is_category else float)
        for name, is_category in needed.items()
    }
    return previous.model.assign(pd.DataFrame(values, copy=False))


def familiar(placed: Rows) -> Ints:
    """The groups of the rows that are like one, and 0 for the others."""
    return np.where(placed.flag == Flag.OUTLIER, 0, placed.cluster)


def _is_usable(table: Table, name: str) -> bool:
    if name not in table.values:
        return False
    kind = table.values[name].dtype
    return bool(kind == "category" or kind.kind == "f")
