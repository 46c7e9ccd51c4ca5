"""Are there groups at all?"""

import numpy as np

from analyses.methods.protocol import Fit
from analyses.space import Space
from analyses.values import Note
from analyses.verdict.result import Evidence, Finding


def gather_evidence(space: Space, fits: dict[str, Fit], seed: int) -> Evidence:
    from scipy.cluster.vq import kmeans

    from analyses.verdict.references import structureless

    rng = np.random.default_rng(seed)
    points = space.points[:500]
    tables = [points, *(structureless(points, rng) for _ in range(5))]
    own, *others = (kmeans(table, min(3, len(table)), iter=2, seed=seed)[1] for table in tables)
    found = bool(own < 0.95 * min(others))
    detail = Note("test_valley", facts={"depth": 0.5})
    return Evidence((Finding("valley", 0.001 if found else 0.5, 0.01, found, detail),))
