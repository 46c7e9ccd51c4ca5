"""Which of the cells below a header are the table: not blank rows, totals, or notes around it."""

import re
from collections.abc import Iterator
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from analyses.columns.cells import tidy
from analyses.columns.numbers import written_numbers
from analyses.values import Bools, Ints, Note
from report.sources.header import (
    COLUMNS_SEEN,
    FIGURE,
    ROWS_SEEN,
    Row,
    figure_columns,
    is_heading,
    is_word,
)
from report.sources.sheet import Block

MOST_SUMMARIES = 4
MOST_FOOTNOTES = 50
MANY_BELOW = 20
MOST_ADDED = 20_000
ROUNDING = 0.005
_TOTAL = re.compile(
    r"(?:grand |sub-?)?totals?\b.*|.*\btotal|sum|summe|gesamt|insgesamt|totale|totaal|soma|"
    r"итого|всего|合计|总计|合計|all|overall",
    re.IGNORECASE,
)
_AVERAGE = re.compile(
    r"(?:average|avg|mean|median|mittelwert|moyenne|média|promedio)\W*", re.IGNORECASE
)
_FOOTNOTE = re.compile(
    r"[*#†©`(\[]|(?:sources?|notes?|quelle|fonte|fuente)\b|.*: |(?:\S+ ){5}", re.IGNORECASE
)


def filled(column: pa.ChunkedArray) -> Bools:
    return np.asarray(pc.not_equal(pc.utf8_trim_whitespace(column), "").to_numpy())


def table_columns(header: Row, body: pa.Table) -> list[int]:
    """All but nameless empty columns, and the jottings that such a gap parts from the table."""
    kept: list[int] = []
    beside = False
    for at in range(body.num_columns):
        named = at < len(header) and bool(header[at].strip())
        if named and not beside:
            kept.append(at)
        elif not (cells := filled(body.column(at))).any():
            beside = bool(kept)
        elif not beside or 2 * cells.sum() > filled(body.column(kept[0])).sum():
            kept.append(at)
    return kept


def table_rows(blocks: Iterator[pa.Table], header: Row) -> Iterator[Block]:
    """The blocks' rows of data. The last two are taken as one, so that the end is seen whole."""
    held: list[pa.Table] = []
    whole = True
    for block in chain(blocks, [None]):
        if block is None:
            yield _ending(pa.concat_tables(held), header, whole)
        elif len(held := [*held, block]) > 2:
            whole = False
            first = held.pop(0)
            yield Block(_where(first, _is_data(first, header)))


def _where(cells: pa.Table, keep: Bools) -> pa.Table:
    return cells if keep.all() else cells.filter(keep)


def _rows(cells: pa.Table, start: int, count: int) -> list[Row]:
    columns = [column.slice(start, count).to_pylist() for column in cells.columns[:COLUMNS_SEEN]]
    return [[cell.strip() for cell in row] for row in zip(*columns, strict=True)]


def _cells_in_rows(cells: pa.Table, enough: int) -> Ints:
    """How many cells each row has filled, counting no further than `enough`."""
    counts = np.zeros(len(cells), dtype=int)
    for at in range(cells.num_columns):
        counts += filled(cells.column(at))
        if (counts >= enough).all():
            break
    return counts


def _is_data(cells: pa.Table, header: Row) -> Bools:
    """Not blank, and not the header again, as where two files were joined."""
    repeats = np.full(len(cells), len(header) > 1)
    for name, column in zip(header, cells.columns, strict=False):
        if repeats.any():
            repeats &= pc.equal(column, name).to_numpy()
    return np.asarray((_cells_in_rows(cells, 1) > 0) & ~repeats)


def _ending(cells: pa.Table, header: Row, whole: bool) -> Block:
    data = _is_data(cells, header)
    figures = figure_columns(_rows(cells, 0, ROWS_SEEN // 4))
    end = _before_footnotes(cells.slice(0, _before_next_table(cells, data, figures)), data, figures)
    notes = []
    if below := int(data[end:].sum()):
        many = below > max(MANY_BELOW, end / 10)
        notes.append(Note("rows_below_skipped", "caution" if many else "concern", {"rows": below}))
    cells = _where(cells.slice(0, end), data[:end])
    rows = len(cells)
    while rows - len(cells) < MOST_SUMMARIES and (start := _summary_start(cells, figures)):
        cells = cells.slice(0, start)
    if whole and len(cells) and _sums_up(cells, 0, cells.slice(1), figures):
        cells = cells.slice(1)
    if len(cells) < rows:
        notes.append(Note("totals_skipped", "concern", {"rows": rows - len(cells)}))
    return Block(cells, tuple(notes))


def _before_next_table(cells: pa.Table, data: Bools, figures: list[int]) -> int:
    """Another table starts where a gap or a caption is followed by other headings."""
    full = _cells_in_rows(cells, 2) > 1
    for start in (np.flatnonzero(~full[:-1] & full[1:]) + 1)[-MOST_FOOTNOTES:]:
        if (
            len(figures) > 1
            and full[:start].any()
            and is_heading(_rows(cells, start, 1)[0], figures)
        ):
            end = int(np.flatnonzero(full[:start])[-1]) + 1
            if data[end : start + 1].any():  # The same header, with no caption, only continues.
                return end
    return len(cells)


def _before_footnotes(cells: pa.Table, data: Bools, figures: list[int]) -> int:
    """Last rows with next to nothing in them are notes, if set apart or worded as notes."""
    start = max(0, len(cells) - MOST_FOOTNOTES)
    end = len(cells)
    for at, row in reversed(list(enumerate(_rows(cells, start, MOST_FOOTNOTES), start))):
        stated = [cell for cell in row if cell]
        if not stated:
            end = at
            continue
        has_figures = any(FIGURE.fullmatch(row[column]) for column in figures)
        misplaced = 0 in figures and is_word(row[0])
        footnote = misplaced or (_FOOTNOTE.match(stated[0]) and not _TOTAL.fullmatch(stated[0]))
        sparse = len(stated) <= max(1, len(row) // 3)
        if has_figures or not (sparse or (figures and footnote)) or (len(row) == 1 and not figures):
            break
        if footnote:
            end = at
    return end


def _summary_start(cells: pa.Table, figures: list[int]) -> int | None:
    """The nearest of the last rows that sums up those above it, if only summaries follow it."""
    for at in range(len(cells) - 1, max(1, len(cells) - 1 - MOST_SUMMARIES), -1):
        if _sums_up(cells, at, cells.slice(0, at), figures):
            return at
        if not any(map(_AVERAGE.fullmatch, _rows(cells, at, 1)[0])):
            break
    return None


def _sums_up(cells: pa.Table, at: int, others: pa.Table, figures: list[int]) -> bool:
    """A word is not proof, since Total is a firm and Average a rating: the figures must agree."""
    row = _rows(cells, at, 1)[0]
    stated = [column for column in figures if FIGURE.fullmatch(row[column])]
    words = [
        cell
        for column, cell in enumerate(row)
        if (_TOTAL.fullmatch(cell.rstrip(":")) or _AVERAGE.fullmatch(cell))
        and not pc.any(pc.equal(others.column(column), cell)).as_py()
    ]
    if (
        not stated
        or len(others) < 2
        or (not words and (len(stated) < 2 or len(others) > MOST_ADDED))
    ):
        return False
    sums = means = peaks = 0
    for column in stated:
        texts = pa.concat_arrays(
            [pa.array([row[column]]), others.column(column)[-MOST_ADDED:].combine_chunks()]
        )
        numbers = written_numbers(tidy(texts), "point").values
        own, rest = numbers[0], numbers[1:][~np.isnan(numbers[1:])]
        if np.count_nonzero(rest) > 1:
            sums += bool(own and np.isclose(own, rest.sum(), rtol=ROUNDING))
            means += bool(
                np.isclose(own, [rest.mean(), np.median(rest)], atol=rest.std() / 10).any()
            )
            peaks += bool(own > 2 * rest.max() > 0)
        if not words and sums <= stated.index(column):
            return False
    unlabelled = not any(is_word(cell) for cell in row if cell not in words)
    if not words:
        return len(stated) > 2 or len(others) > 10
    return (
        sums > 0 or 2 * (means + peaks) > len(stated) or (unlabelled and len(row) - len(stated) > 1)
    )
