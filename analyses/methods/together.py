"""Must-link constraints, for every method at once (Wagstaff and Cardie 2000).

Rows that must share a group are all moved to their common centre, and no method parts identical
rows. For k-means this is exactly the constrained problem: it changes the sum of squares by a
constant.
"""

import numpy as np
import pandas as pd

from analyses.space import Space


def tied(space: Space, together: tuple[tuple[int, ...], ...]) -> Space:
    if not together:
        return space
    points, cells = space.points.copy(), space.cells.copy()
    nominal = list(space.metric.nominal)
    for rows in _joined(space, together):
        points[rows] = points[rows].mean(axis=0)
        linked = pd.DataFrame(cells[rows])
        centre = linked.mean().to_numpy(copy=True)
        centre[nominal] = [next(iter(linked[column].mode()), np.nan) for column in nominal]
        cells[rows] = centre
    return Space(points, cells, space.metric)


def _joined(space: Space, together: tuple[tuple[int, ...], ...]) -> list[list[int]]:
    """Sets that share a row become one, and a row brings those identical to it."""
    sets = space.originals.copy()
    for rows in together:
        sets[np.isin(sets, sets[list(rows)])] = sets[rows[0]]
    return [np.flatnonzero(sets == name).tolist() for name in {sets[rows[0]] for rows in together}]
