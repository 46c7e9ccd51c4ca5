import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from report.figures.labels import spread


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.floats(0, 200), min_size=1, max_size=14))
def test_spread_labels_keep_their_order_their_distance_and_the_limits(places):
    moved = spread(np.array(places), 8, 0, 200)[np.argsort(places, kind="stable")]
    assert (np.diff(moved) >= 8 - 1e-9).all()
    assert moved[0] >= 0
    assert moved[-1] <= 200 + 1e-9


def test_labels_with_room_stay_where_they_are():
    assert spread(np.array([90.0, 10.0, 50.0]), 8, 0, 100).tolist() == [90, 10, 50]
