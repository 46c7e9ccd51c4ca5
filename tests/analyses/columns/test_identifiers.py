import numpy as np
import pandas as pd
import pytest

ROWS = np.arange(60)
SCATTERED = 10_000 + np.random.default_rng(1).permutation(9_000)[:60]


@pytest.mark.parametrize(
    ("name", "values", "clustered"),
    [
        ("Subject", 1 + ROWS % 12, False),
        ("Account", SCATTERED, False),
        ("GEOID", SCATTERED, False),
        ("Kundennummer", SCATTERED, False),
        ("N° client", SCATTERED, False),
        ("Code INSEE", SCATTERED, False),
        ("Overall rank", 1 + ROWS - ROWS // 9, False),
        ("Wine", 1 + ROWS // 20, False),
        ("WhatsApp", 9_876_500_000 + SCATTERED // 1_000, False),
        ("Mobile subscriptions", 10**6 * (1 + SCATTERED % 977), True),
        ("paid", SCATTERED, True),
        ("ticket", 5 + ROWS * 7 % 31, True),
        ("Nº de hijos", ROWS % 5, True),
        ("rooms", 1 + ROWS % 3, True),
    ],
)
def test_numbers_that_stand_for_things_are_not_measures(read, measures, name, values, clustered):
    table = read(measures.assign(**{name: values}))
    assert (table.columns[-1].role == "cluster") == clustered


def test_run_numbers_do_not_join_in_as_categories(read, measures):
    table = read(measures[["a"]].assign(Run=1 + ROWS % 10, Block=1 + ROWS % 3))
    assert [column.name for column in table.having("cluster")] == ["a"]


def test_case_numbers_start_a_file_with_no_header(read, measures):
    frame = pd.concat([pd.Series(SCATTERED * 91), measures], axis=1)
    table = read(frame.set_axis([f"Column {at}" for at in range(1, 5)], axis=1))
    assert [column.role for column in table.columns] == ["ignore", *["cluster"] * 3]


@pytest.mark.parametrize("cell", ["Bo (555-867-5309)", "Al/+44 20 7946 0958", "tel:0171 2345678"])
def test_a_phone_number_inside_a_category_makes_it_private(read, measures, cell):
    column = read(measures.assign(agent=[cell, "Di", "Ed"] * 20)).columns[-1]
    assert (column.private, column.role, column.levels) == (True, "ignore", ())


def test_an_anonymous_table_keeps_no_category_that_names_rows(read, measures):
    frame = measures.assign(family=[f"Name {row // 2}" for row in ROWS], side=["l", "r"] * 30)
    assert len(read(frame).columns[-2].levels) == 30
    assert [column.levels for column in read(frame, anonymous=True).columns[-2:]] == [
        (),
        ("l", "r"),
    ]
