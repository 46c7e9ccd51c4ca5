"""Are there groups at all? Four tests, each for a kind of group that the others can miss."""

from typing import get_args

import numpy as np

from analyses.methods.mixture.ties import without_copies
from analyses.space import Space
from analyses.verdict.bridge import weigh_bridge
from analyses.verdict.compactness import weigh_compactness
from analyses.verdict.result import Evidence, Finding, Name
from analyses.verdict.shape import is_bent, weigh_mixture
from analyses.verdict.valley import FEWEST_IN_A_CROWD, weigh_valley
from analyses.verdict.views import Views


def find_evidence(space: Space, seed: int) -> Evidence:
    """It looks at no method's result, so the choice of a method cannot sway it."""
    space = space.take(without_copies(space.points))
    rows = len(space)
    if rows < 2 * FEWEST_IN_A_CROWD:
        return Evidence(tuple(Finding.skipped(name, "rows") for name in get_args(Name)), rows)

    rng = np.random.default_rng(seed)
    views = Views.of(space, rng)
    measures = views.measures
    straight = [
        weigh_valley(measures, rng),
        weigh_compactness(views.columns, rng),
        weigh_mixture(measures, rng),
    ]
    bent = any(test.found for test in straight) and is_bent(measures, rng)
    if bent:
        straight = [test.void_for_bend() for test in straight]
    return Evidence((weigh_bridge(measures), *straight), rows, bent)
