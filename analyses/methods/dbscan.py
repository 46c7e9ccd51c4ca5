"""DBSCAN (Ester et al. 1996), with its radius read from the data. Quadratic in the rows."""

import numpy as np

from analyses.knee import knee
from analyses.methods.candidates import from_labels, specks_as_noise, variants
from analyses.methods.protocol import Fit, Method, Search
from analyses.space import Space

# Besides the knee, radii at which this share of the rows are core rows.
CORE_SHARES = {"wide": 0.9, "medium": 0.75, "narrow": 0.5}


def _fit(space: Space, search: Search) -> Fit:
    from sklearn.cluster import dbscan

    distances = space.head.distances
    neighbours = max(round(np.log(len(distances))), 2)  # Birant and Kut 2007
    reaches = np.sort(np.partition(distances, neighbours, axis=1)[:, neighbours])
    radii = {"knee": reaches[knee(reaches)]}
    radii |= {variant: np.quantile(reaches, share) for variant, share in CORE_SHARES.items()}
    labelings = []
    for variant in variants(search, radii):
        radius = max(radii[variant], np.finfo(float).tiny)
        _, labels = dbscan(distances, radius, min_samples=neighbours + 1, metric="precomputed")
        labelings.append((variant, specks_as_noise(labels)))
    return Fit(from_labels("dbscan", space, labelings))


METHOD = Method("dbscan", "DBSCAN", "density", _fit)
