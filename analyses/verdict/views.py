"""The table as each test needs it, so that ties and categories cannot pass for groups."""

import numpy as np
from scipy.special import ndtri

from analyses.partitions import group_means
from analyses.prepare.imputing import MOST_DONORS, impute
from analyses.space import Space
from analyses.values import Floats

# A column is coarse if two rows tie more often than on a scale of twelve values,
TIE_CHANCE = 1 / 12
# or if it is heaped at one end, as zeros and ceilings are: this share of the rows, and this many.
HEAP_SHARE, HEAP_ROWS = 0.03, 5
# A step this much longer than all the others together breaks a scale, as in 1, 2, 3, 50, 51, 52.
BREAK = 1.5
# A bell curve's rows, packed at its greatest density, would span this many standard deviations.
BELL_WIDTH = np.sqrt(2 * np.pi)
# A component with less than this share of the first one's variance is rounding error.
NEGLIGIBLE = 1e-8


def ordered_columns(space: Space) -> Floats:
    """The columns that vary. A category becomes one, its values ordered along the main axis."""
    columns, nominal = space.points, space.metric.nominal
    if nominal and np.ptp(columns, axis=0).any():
        measures = space.cells[:, : nominal[0]]  # the points of a wide table no longer hold them
        measures = impute(measures, measures[:MOST_DONORS])
        axis = components(columns, 1)
        codes = (np.unique(space.cells[:, each], return_inverse=True)[1] for each in nominal)
        places = [group_means(axis, each)[each] for each in codes]
        columns = np.hstack([measures, *places])
        columns /= np.maximum(columns.std(axis=0), NEGLIGIBLE)
    return columns[:, np.ptp(columns, axis=0) > 0]


def fine_columns(columns: Floats, rng: np.random.Generator) -> Floats:
    """The columns measured finely enough to have a density, with their ties spread out."""
    fine = [_untied(column, rng) for column in columns.T if _is_fine(column)]
    return np.reshape(fine, (len(fine), len(columns))).T


def normal_scores(columns: Floats) -> Floats:
    """Each column as a bell curve with the same spread and the same order of rows."""
    ordered = np.sort(columns, axis=0)
    ranks = [
        np.searchsorted(order, column, "left") + np.searchsorted(order, column, "right")
        for order, column in zip(ordered.T, columns.T, strict=True)
    ]
    scores = ndtri(np.transpose(ranks) / (2 * len(columns)))
    scores -= scores.mean(axis=0)
    return np.asarray(scores * columns.std(axis=0) / np.maximum(scores.std(axis=0), NEGLIGIBLE))


def components(columns: Floats, most: int) -> Floats:
    """The rows' scores on the leading principal components."""
    centred = columns - columns.mean(axis=0)
    variances, axes = np.linalg.eigh(centred.T @ centred)
    real = variances > NEGLIGIBLE * variances[-1]
    return np.asarray(centred @ axes[:, real][:, ::-1][:, :most])


def _is_fine(column: Floats) -> bool:
    values, counts = np.unique(column, return_counts=True)
    rows, steps = len(column), np.diff(values)
    tied = counts @ (counts - 1) > TIE_CHANCE * rows**2
    heaped = max(counts[0], counts[-1]) >= max(HEAP_ROWS, HEAP_SHARE * rows)
    if not (tied or heaped):
        return True
    inner = steps[1:-1]  # the step from a heap of zeros is long anyway
    return bool((inner > BREAK * (steps.sum() - inner)).any())


def _untied(column: Floats, rng: np.random.Generator) -> Floats:
    """Rounded values go back over the range that they stand for, and never stand as a spike."""
    values, which, counts = np.unique(column, return_inverse=True, return_counts=True)
    steps = np.pad(np.diff(values), 1, mode="edge")
    shorter = np.minimum(steps[:-1], steps[1:])
    room = np.minimum((steps[:-1] + steps[1:]) / 2, 2 * shorter)
    room = np.maximum(room, BELL_WIDTH * column.std() * counts / len(column)) * (counts > 1)
    return np.asarray(column + room[which] * rng.uniform(-0.5, 0.5, len(column)))
