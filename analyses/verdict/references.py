"""Tables like the real one in skew, correlation and discreteness, but with no groups."""

import numpy as np

from analyses.values import Floats


def structureless(points: Floats, rng: np.random.Generator) -> Floats:
    """As many rows again, from a Gaussian copula with the columns' own values."""
    centred = points - points.mean(axis=0)
    _, spread, axes = np.linalg.svd(centred, full_matrices=False)
    latent = rng.standard_normal((len(points), len(spread))) * spread @ axes
    return np.take_along_axis(np.sort(points, axis=0), latent.argsort(0).argsort(0), axis=0)
