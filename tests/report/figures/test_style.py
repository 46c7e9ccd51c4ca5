from report.figures import style


def test_fifty_groups_each_have_their_own_look():
    assert len({(style.colour(index), style.marker(index)) for index in range(50)}) == 50


def test_twelve_groups_differ_in_colour_alone_and_in_marker_alone():
    assert len({style.colour(index) for index in range(12)}) == 12
    assert len({style.marker_path(index) for index in range(12)}) == 12


def test_ink_contrasts_with_its_background():
    assert (style.ink_on("#0b62a4"), style.ink_on("#ddcc77")) == (style.PAPER, style.INK)
