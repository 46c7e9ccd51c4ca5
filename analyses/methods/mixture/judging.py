"""How good each fit is, and whether it can be believed."""

from enum import IntEnum

import numpy as np

from analyses.methods.mixture.em import Batch
from analyses.methods.mixture.features import Features
from analyses.methods.mixture.models import AXES, SHAPE, VOLUME, Layout
from analyses.values import Bools, Floats, Ints

# With fewer of the table's numbers to each parameter, a fit only restates the table.
NUMBERS_PER_PARAMETER = 2
# Many starts will find a few rows that happen to lie flat (McLachlan and Peel 2000, on spurious
# maxima), so a fit that took searching for needs this many times the fewest rows.
SEARCHED_MARGIN = 2


class Flaw(IntEnum):
    """From best to worst."""

    NONE = 0
    FEW_ROWS = 1
    MANY_PARAMETERS = 2
    COLLAPSED = 3


REASONS = {
    Flaw.FEW_ROWS: "A component has too few rows to estimate its shape.",
    Flaw.MANY_PARAMETERS: "The table has too few rows for so many parameters.",
    Flaw.COLLAPSED: "A component collapsed onto tied values or a few rows.",
}


def bic(batch: Batch, features: Features) -> Floats:
    """With mclust's sign: higher is better."""
    penalty = batch.layout.parameters(features.columns) * np.log(len(features))
    return np.asarray(2 * batch.scores.loglik - penalty)


def icl(batch: Batch, features: Features) -> Floats:
    return bic(batch, features) + 2 * batch.scores.certainty


def fewest_rows(layout: Layout, columns: int) -> Ints:
    """A component must have more rows than columns, or more than two if it is diagonal."""
    return np.where(layout.has(AXES, "I"), 2, columns) + 1


def supported(layout: Layout, features: Features) -> Bools:
    """Whether the table is large enough for a sound fit to be possible."""
    rows, columns = len(features), features.columns
    return (layout.groups * fewest_rows(layout, columns) <= rows) & (
        layout.parameters(columns) * NUMBERS_PER_PARAMETER <= rows * columns
    )


def flaws(batch: Batch, features: Features) -> Ints:
    layout = batch.layout
    free = layout.has(VOLUME, "V") | layout.has(SHAPE, "V") | layout.has(AXES, "V")
    margin = np.where(free & batch.scores.searched, SEARCHED_MARGIN, 1)
    smallest = np.minimum.reduceat(batch.components.members, layout.first)
    few = smallest < margin * fewest_rows(layout, features.columns)
    return np.select([batch.scores.collapsed, few], [Flaw.COLLAPSED, Flaw.FEW_ROWS], Flaw.NONE)


def best_of_each(kinds: Ints, flaw: Ints, merit: Floats) -> Ints:
    """The position of the least flawed fit of each kind, and among those the highest in merit."""
    order = np.lexsort((-merit, flaw, kinds))
    return order[np.unique(kinds[order], return_index=True)[1]]
