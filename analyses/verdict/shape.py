"""Do a few bell clouds describe the rows better than one cloud that may bend and have heavy tails?

Mixtures find groups that overlap too much for a valley, or differ only in spread or slant. But
they also tile any single cloud that is not a bell, so the rival is as flexible as one peak can be.
All likelihoods are by the row, less Akaike's penalty.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln, ndtr

from analyses.methods.mixture.features import Features
from analyses.methods.mixture.starts import kmeans_starts, plain_and_sphered
from analyses.values import Floats
from analyses.verdict.result import Finding
from analyses.verdict.views import NEGLIGIBLE, components, normal_scores

MOST_ROWS = 1000
ROWS_PER_COMPONENT, MOST_COMPONENTS = 20, 5
KS, STARTS, STEPS = (2, 3), 3, 25
FREEDOMS = np.array([3, 5, 8, 15, 30, 1000])
# A bend is a polynomial along one direction, level beyond this many standard deviations.
BEND_DEGREE, BEND_REACH = 4, 2.5
# The direction is the best of some likely ones, then of random tries ever closer to the best.
BEND_TRIES, BEND_CLOSENESS = 12, (1, 0.4, 0.2, 0.1)
# On generated curves, the tiles of a mixture seldom gain this many times what the bend does.
TILING = 1.8
# Gains in log-likelihood that count: for each row, and for a bend also in all.
LEAST_GAIN, LEAST_BEND_IN_ALL = 0.05, 20


@dataclass(frozen=True)
class Gains:
    """What each model adds to one bell cloud's log-likelihood."""

    bend: float
    single: Floats
    """For each row, like `mixture`."""
    mixture: Floats
    k: int

    @property
    def beats_tiling(self) -> bool:
        return bool(self.mixture.mean() > TILING * self.bend)


def weigh_mixture(measures: Floats, rng: np.random.Generator) -> Finding:
    """On normal scores, where no column's skew can earn a component."""
    if measures.shape[1] < 2:
        return Finding.skipped("mixture", "measures")
    gains = _compare(normal_scores(measures[:MOST_ROWS]), rng)
    leads = gains.mixture - gains.single
    lead = float(leads.mean())
    p_value = ndtr(-lead * np.sqrt(len(leads)) / (leads.std() + NEGLIGIBLE))  # Vuong (1989)
    large = gains.beats_tiling and lead > LEAST_GAIN
    return Finding.of("mixture", p_value, large, k=gains.k, ratio=float(np.exp(lead)))


def is_bent(measures: Floats, rng: np.random.Generator) -> bool:
    """Whether the rows follow a curve that explains about as much as groups do."""
    if measures.shape[1] < 2:
        return False
    gains = _compare(measures[:MOST_ROWS], rng)
    least = max(LEAST_GAIN, LEAST_BEND_IN_ALL / len(gains.single))
    return gains.bend > least and not gains.beats_tiling


def _compare(columns: Floats, rng: np.random.Generator) -> Gains:
    rows = len(columns)
    points = components(columns, np.clip(rows // ROWS_PER_COMPONENT, 2, MOST_COMPONENTS))
    sphered = points / points.std(axis=0)
    width = sphered.shape[1]
    bell = -(np.square(sphered).sum(axis=1) + width * np.log(2 * np.pi)) / 2
    straight = _straightened(sphered, columns, rng)
    bend_cost = BEND_DEGREE * (width - 1) / rows
    bend = -np.linalg.slogdet(straight.T @ straight / rows)[1] / 2 - bend_cost
    single = max(_student(sphered), _student(straight) - bend_cost, key=np.mean)
    mixtures = {k: _mixture(points, sphered, k, rng) for k in KS}
    k = max(KS, key=lambda k: mixtures[k].mean())
    return Gains(float(bend), single - bell, mixtures[k] - bell, k)


def _straightened(sphered: Floats, columns: Floats, rng: np.random.Generator) -> Floats:
    """The rows less their best bend. Sliding slices sideways changes no density, and so no peak."""
    rows, width = sphered.shape
    skews = np.einsum("ni,nj,nk->ijk", sphered, sphered, sphered).reshape(width, -1)
    likely = np.vstack([np.linalg.eigh(skews @ skews.T)[1].T, columns.T[:BEND_TRIES] @ sphered])
    for closeness in BEND_CLOSENESS:
        nearby = likely[0] + closeness * rng.standard_normal((BEND_TRIES, width))
        tries = np.vstack([likely, nearby])
        tries /= np.linalg.norm(tries, axis=1, keepdims=True) + NEGLIGIBLE
        along = tries @ sphered.T
        level = np.clip(along, -BEND_REACH, BEND_REACH)
        powers = np.cumprod([level] * BEND_DEGREE, axis=0)[1:]
        curves = np.linalg.qr(np.stack([np.ones_like(along), along, *powers], axis=2))[0][:, :, 2:]
        weights = curves.mT @ sphered
        winner = np.linalg.det(np.eye(width) - weights.mT @ weights / rows).argmin()
        likely = tries[[winner]]
    return np.asarray(sphered - curves[winner] @ weights[winner])


def _student(centred: Floats) -> Floats:
    """Each row's log density under the best of some t distributions."""
    rows, width = centred.shape
    variances, axes = np.linalg.eigh(centred.T @ centred / rows)
    variances = np.maximum(variances, NEGLIGIBLE)
    squares = np.square(centred @ axes) @ (1 / variances)
    freedom = FREEDOMS[:, None]
    scale = freedom - 1.5  # a sample's variance falls short of a heavy tail's
    logs = gammaln((freedom + width) / 2) - gammaln(freedom / 2) - np.log(variances).sum() / 2
    logs = (
        logs - width / 2 * np.log(np.pi * scale) - (freedom + width) / 2 * np.log1p(squares / scale)
    )
    return np.asarray(logs[logs.sum(axis=1).argmax()])


def _mixture(points: Floats, sphered: Floats, k: int, rng: np.random.Generator) -> Floats:
    """Each row's log density under k Gaussians.

    Each covariance is drawn towards the pooled one, so that none can close on a few rows.
    """
    rows, width = sphered.shape
    features = Features.of(sphered, np.zeros(width))
    starts = kmeans_starts(np.repeat(plain_and_sphered(points), STARTS, axis=0), k, rng)
    shares = np.eye(k)[starts].mT
    prior = width + 2
    for _ in range(STEPS):
        counts, means, scatter = features.unpack(shares.reshape(-1, rows) @ features.values)
        pooled = scatter.reshape(-1, k, width, width).sum(axis=1).repeat(k, axis=0) / rows
        variances, axes = np.linalg.eigh(
            (scatter + prior * pooled) / (counts + prior)[:, None, None]
        )
        terms = features.coefficients(counts / rows, means, axes, np.maximum(variances, NEGLIGIBLE))
        logs = (terms @ features.values.T).reshape(-1, k, rows)
        peaks = logs.max(axis=1, keepdims=True)
        shares = np.exp(logs - peaks)
        totals = shares.sum(axis=1, keepdims=True)
        shares /= totals
    densities = (peaks + np.log(totals))[:, 0]
    cost = (k - 1) * features.values.shape[1] / rows
    return np.asarray(densities[densities.sum(axis=1).argmax()] - cost)
