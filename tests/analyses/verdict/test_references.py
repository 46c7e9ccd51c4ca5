import numpy as np
import pytest

from analyses.verdict.references import structureless, structureless_tables


@pytest.mark.parametrize("shape", [(200, 4), (6, 20), (30, 1), (2, 2)])
def test_each_column_keeps_its_values(shape):
    rng = np.random.default_rng(0)
    points = np.round(np.exp(rng.normal(size=shape)))
    assert np.array_equal(np.sort(structureless(points, rng), axis=0), np.sort(points, axis=0))


@pytest.mark.parametrize("coarsen", [lambda x: x, np.round, np.sign, lambda x: 1.0 * (x > 1)])
def test_ties_do_not_weaken_the_correlations(coarsen):
    rng = np.random.default_rng(0)
    points = coarsen(rng.normal(size=(3000, 3)) + rng.normal(size=(3000, 1)) * [2, 1, -1])
    correlations = [np.corrcoef(table.T) for table in structureless_tables(points, 10, rng)]
    assert np.mean(correlations, axis=0) == pytest.approx(np.corrcoef(points.T), abs=0.015)


def test_groups_on_a_chequerboard_are_gone():
    rng = np.random.default_rng(0)
    signs = rng.choice([-1, 1], (2000, 2))
    points = np.column_stack([signs, signs.prod(axis=1)]) + rng.normal(0, 0.1, (2000, 3))
    assert np.sign(points).prod(axis=1).mean() == 1
    assert abs(np.sign(structureless(points, rng)).prod(axis=1).mean()) < 0.1


def test_a_constant_column_stays_constant():
    points = np.column_stack([np.arange(20.0), np.ones(20)])
    assert np.array_equal(structureless(points, np.random.default_rng(0))[:, 1], np.ones(20))
