from fontTools.ttLib import TTFont
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from report.figures import lettering


def test_width_is_the_sum_of_the_fonts_own_advances():
    font = TTFont(lettering.font_file(False))
    advances = [font["hmtx"][font.getBestCmap()[ord(letter)]][0] for letter in "Доход Wi"]
    assert lettering.width("Доход Wi", 10) == approx(10 * sum(advances) / font["head"].unitsPerEm)


def test_chinese_is_allowed_a_full_square_each():
    assert lettering.width("收入", 10) >= 20


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text(max_size=150), st.floats(15, 300))
def test_shortened_and_wrapped_text_fits(text, room):
    lines = [lettering.shorten(text, room), *lettering.wrap(text, room, 3)]
    assert len(lines) <= 4
    assert max(map(lettering.width, lines)) <= room + 1e-9


def test_text_that_fits_is_left_as_typed():
    assert lettering.shorten("a$$b <c> & _x", 200) == "a$$b <c> & _x"


def test_long_names_that_differ_at_the_end_stay_different():
    stem = "How much do you agree with the following statement about our service: item "
    assert lettering.shorten(stem + "1", 100) != lettering.shorten(stem + "2", 100)
