import math
import shlex

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from report import formats


@pytest.mark.parametrize(
    ("format", "arguments", "text"),
    [
        (formats.number, [1234567.8], "1,234,568"),
        (formats.number, [-0.012345], "−0.0123"),
        (formats.number, [9.996], "10.0"),
        (formats.number, [8.0], "8"),
        (formats.number, [0.006], "0.006"),
        (formats.compact, [999_700], "1m"),
        (formats.compact, [4.49663e11], "450bn"),
        (formats.number, [3.2e-9], "3.2e−09"),
        (formats.number, [math.nan], "–"),
        (formats.alike, [4.27, [4.27, 11.8, math.nan]], "4.3"),
        (formats.fixed, [-0.001], "0.00"),
        (formats.fixed, [None], "–"),
        (formats.exact, [1250.5], "1,250.5"),
        (formats.exact, [1e11], "100bn"),
        (formats.exact, [123_450_000_000], "123,450,000,000"),
        (formats.alike, [0.006, [0.006, 0.002]], "0.006"),
        (formats.columns, [["Age", "cheap"]], "Age and “cheap”"),
        (formats.shortened, ["−1,234,568", -1234567.8, 6], "−1.23m"),
        (formats.percent, [0.0004], "under 0.1%"),
        (formats.percent, [0.996], "99.6%"),
        (formats.percent, [1 - 1e-15], "100%"),
        (formats.p_value, [1e-9], "< 0.001"),
        (formats.with_unit, ["−5", "$"], "−$5"),
        (formats.with_unit, ["12", "%"], "12%"),
        (formats.listing, ["abc"], "a, b and c"),
        (formats.listing, ["abc", 2, "or"], "a, b or c"),
        (formats.listing, ["abcde", 2], "a, b and 3 more"),
        (formats.counted, [1, "row"], "1 row"),
        (formats.spelt, [12], "twelve"),
        (formats.opening, ["the BIC"], "The BIC"),
    ],
)
def test_formats(format, arguments, text):
    assert format(*arguments) == text


@settings(derandomize=True)
@given(st.floats(-1e300, 1e300, allow_subnormal=False))
def test_a_number_reads_back_to_three_figures(value):
    text = formats.number(value).replace("−", "-").replace(",", "")
    assert float(text) == pytest.approx(value, rel=0.0051, abs=0)


def test_a_folded_command_is_the_same_command():
    words = ["cluster-report", "run", "my table.csv", "--title", "Ann's --k", "--k", "3"]
    folded = formats.folded(shlex.join(words))
    assert folded.count("\n") == 2
    assert shlex.split(folded.replace("\\\n", "")) == words
