import numpy as np
import pytest

from report.figures.scales import Scale


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        ([0, 1], ["0", "1"]),
        ([1950, 2010], ["1960", "1980", "2000"]),
        ([0, 62_000], ["0", "20k", "40k", "60k"]),
        ([-0.31, 0.31], ["−0.2", "0", "0.2"]),
        ([1.0e6, 2.6e6], ["1.0m", "1.5m", "2.0m", "2.5m"]),
    ],
)
def test_ticks_are_short_and_round(values, labels):
    assert [text for _, text in Scale.over(values).ticks(4)] == labels


@pytest.mark.parametrize(
    "values", [[1e9, 1e9 + 3], [1e-9, 4e-9], [1e20, 3e20], [5, 5], [0, 0], [np.nan], [0.1, 0.1001]]
)
def test_ticks_differ_however_awkward_the_range(values):
    labels = [text for _, text in Scale.over(values).ticks(5)]
    assert labels
    assert len(set(labels)) == len(labels)


def test_a_long_tail_is_spread_out_and_keeps_its_zeros():
    values = np.append(np.random.default_rng(0).lognormal(5, 2, 500), [0] * 50)
    scale = Scale.suiting(values)
    assert 0.25 < scale.share(np.median(values)) < 0.75
    assert 0 < scale.share(0) < scale.share(values.max()) < 1
    assert scale.ticks(5)[0] == (0, "0")


def test_an_even_column_keeps_a_plain_axis():
    assert Scale.suiting(np.arange(100.0)).knee is None
