"""A Gaussian mixture by variational Bayes (Blei and Jordan 2006), from scikit-learn.

It is given more components than it needs, and its Dirichlet process prior empties the spare ones,
so it finds its own number of groups.
"""

import warnings

import numpy as np

from analyses.methods.mixture.gaussians import Gaussians
from analyses.methods.mixture.view import View
from analyses.methods.protocol import Candidate, Fit, Method, NotApplicable, Search
from analyses.space import Space

NAME = "bayesian"
MOST_ROWS = 600
MOST_STEPS = 60


def fit(space: Space, search: Search) -> Fit:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.mixture import BayesianGaussianMixture

    view = View.of(space.points)
    points = view.apply(space.points[:MOST_ROWS])
    components = min(max(search.ks), len(points) // (2 * view.dimensions + 2))
    if components < 2:
        raise NotApplicable("too few rows to estimate two components' shapes")
    model = BayesianGaussianMixture(
        n_components=components,
        max_iter=MOST_STEPS,
        tol=1e-4 * len(points),
        random_state=search.seed,
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        labels = model.fit_predict(points)
    kept = np.bincount(labels, minlength=components) > view.dimensions
    gaussians = Gaussians(view, model.weights_[kept], model.means_[kept], model.covariances_[kept])
    if kept.sum() < 2:
        raise NotApplicable("it keeps only one component")
    return Fit((Candidate(NAME, gaussians.memberships(space).argmax(axis=1), gaussians),))


METHOD = Method(NAME, "Bayesian mixture", "model", fit)
