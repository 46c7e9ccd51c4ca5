"""The coordinates that mixtures are fitted in: as many of the table's as they can support."""

from dataclasses import dataclass

import numpy as np

from analyses.values import Floats

# A full covariance costs the square of the columns, in time and in rows to estimate it from.
MOST_COLUMNS = 20
# A wider table is seen through its leading components, with some rows to spare for each.
MOST_COMPONENTS = 12
ROWS_PER_COMPONENT = 4
# A column that the earlier ones explain but for this share of its variance is redundant.
REDUNDANT = 1e-7
# Ties can draw a component to themselves when this many rows, or most rows, hold one value, or
# when a column has no more than a few values.
MANY_TIES, FEW_VALUES = 20, 3
# The range of an even spread, in standard deviations, rounded up so that 0/1 is blurred by 1.
SPAN = 4


@dataclass(frozen=True)
class View:
    centre: Floats
    basis: Floats
    """(p, d): picks out columns, or projects on leading components."""
    blur: Floats
    """(d,) the variance that each coordinate's ties stand for; 0 where it has few."""

    @classmethod
    def of(cls, points: Floats) -> "View":
        centre = points.mean(axis=0)
        varying = np.ptp(points, axis=0) > 0
        centred = (points - centre) * varying
        wide = varying.sum() > min(MOST_COLUMNS, len(points) - 2)
        basis = _leading_components(centred) if wide else _independent_columns(centred)
        return cls(centre, basis, np.array([_blur(column) for column in (centred @ basis).T]))

    @property
    def dimensions(self) -> int:
        return self.basis.shape[1]

    def apply(self, points: Floats) -> Floats:
        return (points - self.centre) @ self.basis


def _independent_columns(centred: Floats) -> Floats:
    """Leave out constants, copies and totals, along which every component would be flat."""
    left = centred.copy()
    kept = []
    for column, whole in enumerate(np.square(centred).sum(axis=0)):
        rest = left[:, column].copy()
        if rest @ rest > REDUNDANT * whole:
            kept.append(column)
            left -= np.outer(rest, rest @ left / (rest @ rest))
    return np.eye(centred.shape[1])[:, kept]


def _leading_components(centred: Floats) -> Floats:
    _, singular, directions = np.linalg.svd(centred, full_matrices=False)
    real = int((singular**2 > REDUNDANT * singular[0] ** 2).sum())
    supported = max(len(centred) // ROWS_PER_COMPONENT, 1)
    return np.asarray(directions[: min(real, supported, MOST_COMPONENTS)].T)


def _blur(column: Floats) -> float:
    """The variance added by spreading each tied value evenly over the room that it stands for.

    A density on ties can grow without bound, so ratings, flags and a heap of zeros would each
    earn components. A value's room is its share of the column's span, but no more than the
    distance within which as many other rows lie: on a scale of whole numbers, about 1.
    """
    ordered = np.sort(column)
    values, first, counts = np.unique(ordered, return_index=True, return_counts=True)
    if counts.max() < min(MANY_TIES, (len(column) + 1) / 2) and len(values) > FEW_VALUES:
        return 0.0
    below = values - ordered[np.maximum(first - counts, 0)]
    above = ordered[np.minimum(first + 2 * counts, len(column)) - 1] - values
    below[0] = above[-1] = np.inf
    shares = counts / len(column)
    room = np.minimum(np.minimum(below, above), SPAN * column.std() * shares)
    return float(shares @ room**2 / 12)
