"""Text with a row on each line: finding its separator, and reading it a block at a time."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import pyarrow as pa
import pyarrow.csv

from analyses.errors import InputError
from report.settings import Settings
from report.sources.files import File
from report.sources.header import FIGURE, ROWS_SEEN, Row, find_header
from report.sources.layout import as_columns, lay_out
from report.sources.limits import MAX_LINE, MAX_UNPACKED, check_shape, check_unpacked
from report.sources.sheet import Sheet

BLOCK_CHARACTERS = 4 * 2**20
FEWEST_LINES, MOST_GROWTH = 500, 15
SNIFFED_CHARACTERS = 2**18
LONGEST_CELL_LINES = 1_000
SPACES, ALIGNED = " ", "  "
SEPARATORS = ("\t", ";", "|", ",", ALIGNED, SPACES)
"""Where two fit equally well the earlier wins, as the later may be part of a cell."""
_NAMED = {"tab": "\t", "\\t": "\t", "space": SPACES, "comma": ",", "semicolon": ";"}


def read_delimited(file: File, settings: Settings) -> Sheet:
    csv.field_size_limit(MAX_LINE)
    texts = _texts(file, settings.encoding)
    head = next(texts, "")
    alone = next(texts, None) is None
    separator = _separator(head, settings.separator)
    top = list(islice(_split(head, separator), ROWS_SEEN + (settings.header or 0)))
    check_shape(0, max(map(len, top), default=0))
    header = find_header(top, settings.header)
    lengths = Counter(len(row) for row in top[header.body :] if any(row))
    usual = max(lengths, key=lambda length: (lengths[length], length), default=0)
    if header.cells and usual == len(header.cells) + 1:
        last = [row[-1] for row in top[header.body :] if len(row) == usual]
        if len(lengths) == 1 and any(last) and _has_row_names(top[header.body :]):
            header = replace(header, cells=["", *header.cells])
        elif any(last):
            usual -= 1
    width = max(len(header.cells), usual)
    skipped = _lines_in(head, separator, header.body)
    first = _columns(head[skipped:], separator, width, head[:skipped].count("\n"))
    check_shape(file.plain_size * len(first) // (2 * len(head.encode())), width)

    def body() -> Iterator[pa.Table]:
        yield first
        lines = head.count("\n")
        for text in () if alone else islice(_texts(file, settings.encoding), 1, None):
            yield _columns(text, separator, width, lines)
            check_shape(lines := lines + text.count("\n"), width)

    sheet = lay_out(header, first, body)
    return replace(sheet, mark="comma" if separator == ";" else "point")


def _texts(file: File, encoding: str | None) -> Iterator[str]:
    """The file in blocks that end where a row does, and so not inside quotes."""
    size = 0
    with file.text(encoding) as stream:
        while text := stream.read(BLOCK_CHARACTERS):
            # Each block costs some work for every column, so a wide table gets larger blocks.
            text += stream.read(
                len(text) * min(MOST_GROWTH, FEWEST_LINES // (text.count("\n") + 1))
            )
            lines = [text, stream.readline(MAX_LINE)]
            if len(lines[1]) == MAX_LINE:
                raise InputError(f"A line is longer than {MAX_LINE:,} characters, the limit.")
            quotes = text.count('"') + lines[1].count('"')
            while quotes % 2 and len(lines) < LONGEST_CELL_LINES:
                lines.append(stream.readline(MAX_LINE))
                quotes += lines[-1].count('"')
            text = "".join(lines)
            check_unpacked(size := size + len(text), MAX_UNPACKED)
            yield text


def _separator(head: str, given: str | None) -> str:
    if given:
        if len(given := _NAMED.get(given, given)) != 1 or not given.isascii() or given in '"\r\n':
            raise InputError("`separator` must be one plain character, or `tab` or `space`.")
        return given
    if stated := re.match(r'"?sep=([!#-~\t])', head):
        return stated[1]
    sample = head[: max(SNIFFED_CHARACTERS, 3 * head.find("\n"))]
    sample = sample[: sample.rfind("\n") + 1] if len(sample) < len(head) else sample
    fits = {separator: _fit(sample, separator) for separator in SEPARATORS}
    best = max(fits, key=lambda separator: fits[separator])
    return best if fits[best] > 0.5 else "\t"


def _fit(sample: str, separator: str) -> float:
    """About the share of lines that it cuts into the usual number of clean cells."""
    if separator[0] not in sample and not (separator == SPACES and "\t" in sample):
        return 0
    rows = [row for row in islice(_split(sample, separator), ROWS_SEEN) if any(row)]
    lengths = Counter(len(row) for row in rows if len(row) > 1)
    if not lengths:
        return 0
    usual = max(lengths, key=lambda length: (lengths[length], length))
    if separator in ", " and _is_one_column(rows, separator):
        return 0
    cells = [cell for row in rows[-20:] for cell in row[:50]]
    figures = any(FIGURE.fullmatch(cell.strip()) for cell in cells)
    if separator.isspace() and separator != "\t":
        return 0.9 * lengths[usual] / len(rows) if figures else 0
    # Rows may stop short, or carry a stray separator, in a table that is still plainly one.
    regular = (lengths[usual] + lengths.total()) / (2 * len(rows))
    # Commas cut 1,5;2,5 into figures too, so figures say less for them.
    return regular + figures * (0.2 if separator == "," else 0.4)


def _is_one_column(rows: list[Row], separator: str) -> bool:
    """A single name above numbers such as 12,5 or 1 200."""
    if len(rows[0]) > 1 or not all(FIGURE.fullmatch(separator.join(row)) for row in rows[1:]):
        return False
    tail = r"\d+" if max(map(len, rows)) == 2 and separator == "," else r"\d{3}\b.*"
    return all(re.fullmatch(tail, cell) for row in rows for cell in row[1:])


def _has_row_names(rows: list[Row]) -> bool:
    """R writes no header above its row names."""
    return len({row[0] for row in rows if row}) == sum(map(bool, rows))


def _split(text: str, separator: str) -> Iterator[Row]:
    return _split_lines(io.StringIO(text), separator, f'{separator} "' in text)


def _split_lines(lines: Iterator[str], separator: str, padded: bool) -> Iterator[Row]:
    if separator == ALIGNED:
        return (re.split(r"\s{2,}|\t", line.strip()) for line in lines)
    if separator == SPACES:
        lines, padded = (line.strip().replace("\t", " ") for line in lines), True
    return csv.reader(lines, delimiter=separator, skipinitialspace=padded)


def _lines_in(text: str, separator: str, rows: int) -> int:
    """How many characters the first `rows` rows take up."""
    stream = io.StringIO(text)
    list(islice(_split_lines(iter(stream.readline, ""), separator, f'{separator} "' in text), rows))
    return stream.tell()


def _columns(text: str, separator: str, width: int, lines_before: int) -> pa.Table:
    """Arrow reads regular text fast; Python's reader takes the blocks that Arrow will not."""
    names = [str(at) for at in range(width)]
    if separator not in (SPACES, ALIGNED) and f'{separator} "' not in text:
        try:
            cells = pyarrow.csv.read_csv(
                pa.BufferReader(encoded := text.encode()),
                pyarrow.csv.ReadOptions(
                    column_names=names, use_threads=False, block_size=len(encoded) + 1
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=separator, newlines_in_values=True, ignore_empty_lines=False
                ),
                pyarrow.csv.ConvertOptions(
                    column_types=dict.fromkeys(names, pa.string()), check_utf8=False
                ),
            )
        except pa.ArrowInvalid:
            pass
        else:
            if not text.count('"') % 2:
                return cells
    rows = list(_split(text, separator))
    _check_rows(rows, width, lines_before)
    return as_columns(rows, width)


def _check_rows(rows: list[Row], width: int, lines_before: int) -> None:
    """Refuses rows whose cells would land in the wrong columns, or swallow other rows."""
    for line, row in enumerate(rows, lines_before + 1):
        if any(cell.strip() for cell in row[width:]) and any(map(FIGURE.fullmatch, row)):
            raise InputError(
                f"Line {line} has {len(row)} cells, but the table has {width} columns. Put quotes "
                "around any cell that holds the separator, or set `separator` or `header`."
            )
        if row and len(row) < width and row[-1].count("\n") > 1:
            raise InputError(
                f'Line {line} opens a quote (") that is never closed. Close or remove it.'
            )
