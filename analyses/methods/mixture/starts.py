"""Partitions for EM to start from, besides the hierarchical one."""

import numpy as np

from analyses.methods.lloyd import lloyd, nearest, spread_centres, sums_of_squares
from analyses.values import Floats, Ints

KMEANS_STARTS, KMEANS_STEPS = 3, 8


def plain_and_sphered(points: Floats) -> Floats:
    """(2, n, p). Sphered rows spread alike in every direction, so long groups are not cut across."""
    centred = points - points.mean(axis=0)
    return np.stack([centred, np.linalg.svd(centred, full_matrices=False)[0]])


def kmeans_starts(tables: Floats, groups: int, rng: np.random.Generator) -> Ints:
    """(tables, n): a rough k-means of each table. EM does the rest."""
    centres = lloyd(tables, spread_centres(tables, groups, KMEANS_STARTS, rng), KMEANS_STEPS)
    best = sums_of_squares(tables, centres).argmin(axis=1)
    return nearest(tables, centres[np.arange(len(tables)), best, None])[:, 0]


def random_starts(points: Floats, groups: int, count: int, rng: np.random.Generator) -> Ints:
    """(count, n): each row goes to the nearest of some rows drawn at random."""
    drawn = [rng.choice(len(points), groups, replace=False) for _ in range(count)]
    return nearest(points[None], points[None, drawn])[0]
