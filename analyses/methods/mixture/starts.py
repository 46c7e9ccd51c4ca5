"""Partitions for EM to start from, besides the hierarchical one."""

import numpy as np

from analyses.values import Floats, Ints

LLOYD_STEPS = 6


def sphered(points: Floats) -> Floats:
    """With the same spread in every direction, so that k-means does not cut long groups across."""
    return np.asarray(np.linalg.svd(points - points.mean(axis=0), full_matrices=False)[0])


def kmeans_start(points: Floats, groups: int, rng: np.random.Generator) -> Ints:
    """A few of Lloyd's steps from greedy k-means++ centres. EM does the rest."""
    squares = np.square(points).sum(axis=1)
    chosen = []
    nearest = np.full(len(points), 4 * squares.max() + 1)
    for _ in range(groups):
        reach = np.cumsum(nearest)
        tried = np.searchsorted(reach, rng.random(4) * reach[-1])
        distances = np.clip(
            squares[tried, None] - 2 * points[tried] @ points.T + squares, 0, nearest
        )
        best = distances.sum(axis=1).argmin()
        chosen.append(tried[best])
        nearest = distances[best]
    labels = _nearest(points, points[chosen])
    for _ in range(LLOYD_STEPS):
        members = np.eye(groups)[labels].T
        labels = _nearest(points, members @ points / np.maximum(members.sum(axis=1), 1)[:, None])
    return labels


def random_start(points: Floats, groups: int, rng: np.random.Generator) -> Ints:
    """Each row goes to the nearest of some rows drawn at random."""
    return _nearest(points, points[rng.choice(len(points), groups, replace=False)])


def _nearest(points: Floats, centres: Floats) -> Ints:
    return np.asarray((np.square(centres).sum(axis=1) - 2 * points @ centres.T).argmin(axis=1))
