from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import logsumexp
from scipy.stats import multivariate_normal
from sklearn.mixture import GaussianMixture

from analyses.methods.mixture.em import Batch, Effort, converge, step
from analyses.methods.mixture.features import Features
from analyses.methods.mixture.models import MODELS
from analyses.methods.mixture.starts import neighbouring_starts

quick = settings(max_examples=15, derandomize=True, deadline=None)
tables = given(seed=st.integers(0, 999), columns=st.integers(2, 5), groups=st.integers(1, 4))


def every_model(seed, columns, groups, blur=0.0):
    rng = np.random.default_rng(seed)
    shapes = rng.normal(size=(3, columns, columns)) + 2 * np.eye(columns)
    points = np.vstack([rng.normal(size=(60, columns)) @ shape + 3 * shape[0] for shape in shapes])
    features = Features.of(points, np.full(columns, blur))
    start = features.moments(rng.integers(groups, size=len(points)), groups)
    return points, features, Batch.starting(columns, range(len(MODELS)), [start], searched=False)


def parameters(batch, place):
    parts = batch.take(np.array([place])).components
    return parts.weights, parts.means, (parts.axes * parts.variances[:, None]) @ parts.axes.mT


@quick
@tables
@pytest.mark.parametrize("blur", [0, 0.1])
def test_em_never_lowers_the_likelihood(blur, seed, columns, groups):
    _, features, batch = every_model(seed, columns, groups, blur)
    for _ in range(25):
        before, batch = batch.scores.loglik, step(batch, features)
        alive = ~batch.scores.collapsed
        assert (batch.scores.loglik[alive] >= before[alive] - 1e-4).all()
        batch = batch.where(alive)


@quick
@tables
def test_covariances_have_the_form_that_the_name_says(seed, columns, groups):
    _, features, batch = every_model(seed, columns, groups)
    batch = converge(batch, features, Effort(steps=10, gain=0))
    for place, model in enumerate(batch.layout.model):
        volume, shape, axes = MODELS[model]
        covariances = parameters(batch, place)[2]
        volumes = np.linalg.det(covariances) ** (1 / columns)
        unit = covariances / volumes[:, None, None]
        shapes = np.linalg.eigvalsh(unit)
        if shape == "I":
            assert np.allclose(shapes, 1)
        if axes == "I":
            assert np.allclose(unit, unit * np.eye(columns))
        for a, b in combinations(range(groups), 2):
            assert np.isclose(volumes[a], volumes[b], rtol=1e-8) == (volume == "E")
            assert np.allclose(shapes[a], shapes[b], rtol=1e-8) == (shape != "V")
            # Symmetric matrices commute just when they have the same axes.
            assert np.allclose(unit[a] @ unit[b], unit[b] @ unit[a]) == (axes != "V")


@quick
@tables
def test_scores_are_those_of_the_densities(seed, columns, groups):
    points, features, batch = every_model(seed, columns, groups)
    batch = converge(batch, features, Effort(steps=5, gain=0))
    for place in range(len(batch)):
        parts = zip(*parameters(batch, place), strict=True)
        logs = np.array([np.log(w) + multivariate_normal(m, c).logpdf(points) for w, m, c in parts])
        rows = logsumexp(logs, axis=0)
        assert batch.scores.loglik[place] == pytest.approx(rows.sum(), abs=1e-3)
        certainty = (logs.max(axis=0) - rows).sum()
        assert batch.scores.certainty[place] == pytest.approx(certainty, abs=1e-3)
        members = batch.take(np.array([place])).components.members
        assert members.tolist() == np.bincount(logs.argmax(axis=0), minlength=groups).tolist()


@pytest.mark.parametrize(
    ("model", "kind"), [("VII", "spherical"), ("VVI", "diag"), ("EEE", "tied"), ("VVV", "full")]
)
def test_scikit_learn_cannot_better_the_maximum(model, kind):
    points, features, batch = every_model(0, 3, 2)
    fit = converge(batch.take(np.array([MODELS.index(model)])), features, Effort(2000, 1e-9))
    weights, means, covariances = parameters(fit, 0)
    full = np.linalg.inv(covariances)
    forms = {"spherical": full[:, 0, 0], "diag": full.diagonal(0, 1, 2), "tied": full[0]}
    start = {"weights_init": weights, "means_init": means, "precisions_init": forms.get(kind, full)}
    theirs = GaussianMixture(2, covariance_type=kind, tol=1e-9, **start).fit(points)
    assert fit.scores.loglik[0] == pytest.approx(theirs.score(points) * len(points), abs=0.02)


def test_a_component_on_tied_values_is_marked_as_collapsed():
    points = np.random.default_rng(0).normal(size=(40, 2))
    points[:10, 0] = 7
    features = Features.of(points, np.zeros(2))
    start = features.moments((np.arange(40) < 10).astype(int), 2)
    models = [MODELS.index("EEI"), MODELS.index("VVI")]
    batch = step(Batch.starting(2, models, [start], searched=False), features)
    assert batch.scores.collapsed.tolist() == [False, True]


def test_a_split_keeps_the_rows_and_parts_them_along_their_length():
    points = np.random.default_rng(0).normal(size=(2000, 2)) * [5, 1] + [3, -2]
    features = Features.of(points, np.zeros(2))
    whole = features.moments(np.zeros(2000, dtype=int), 1)
    _, halves = neighbouring_starts(whole, features)
    assert halves.sum(axis=0) == pytest.approx(whole[0])
    counts, means, scatter = features.unpack(halves)
    right = points[points[:, 0] > points[:, 0].mean()]
    half = means[:, 0].argmax()
    assert means[half] == pytest.approx(right.mean(axis=0), abs=0.2)
    assert scatter[half] / counts[half] == pytest.approx(np.cov(right.T), rel=0.1, abs=0.1)
