import os
from functools import partial

import pytest

from report.workers import Workers, lingering


def test_results_come_in_order_and_errors_are_raised_wherever_tasks_ran():
    with Workers(2, warm_up=int) as workers:
        while workers.run([os.getpid]) == [os.getpid()]:
            pass  # until the helper has started, and takes the first task
        assert workers.run([partial(pow, n, 2) for n in range(50)]) == [n * n for n in range(50)]
        with pytest.raises(ValueError, match="invalid literal"):
            workers.run([partial(int, "x")])


def test_a_helper_that_cannot_start_costs_no_result():
    with Workers(2, warm_up=partial(int, "x")) as workers:
        assert workers.run([partial(pow, 2, 3)] * 3) == [8, 8, 8]


def test_python_calls_share_workers_but_never_at_once_nor_after_a_failure():
    with lingering(1, int) as first, lingering(1, int) as nested:
        assert nested is not first
    with pytest.raises(KeyError), lingering(1, int) as failed:
        raise KeyError
    assert failed in (first, nested)
    with lingering(1, int) as later, lingering(1, int) as other:
        assert failed not in (later, other)
