"""From a column's cells to its kind and values."""

import unicodedata
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from analyses.columns.cells import ABSENT, NO_NUMBER, Cells, among, as_text, matching, tidy
from analyses.columns.dates import numbered_dates, written_dates
from analyses.columns.field import Field, spread_out
from analyses.columns.numbers import (
    Mark,
    are_codes,
    is_exact,
    missing_codes,
    plain_numbers,
    written_numbers,
)
from analyses.columns.scales import fold, scale_of, steps_of
from analyses.settings import AnalysisSettings
from analyses.values import Bools, Ints, Note

MISTYPED_SHARE = 0.1
"""A column is of numbers, or of dates, if one cell, or no more than this share, is not."""
MOST_LEVELS = 5_000
MOST_STEPS = 12
_EMAIL = r"[^\s@]+@[^\s@]+\.\pL{2,}"
_PHONE = (
    r"(?:^|\s)(?:\+\d[\d ().-]{7,}\d|\(\d{2,5}\) ?\d[\d -]{5,}\d|\d{3}[-. ]\d{3}[-. ]\d{4}\b"
    r"|0\d{2,4}[ -]\d{3,4}[ -]?\d{3,4}\b|0\d(?:[ .]\d\d){4}|0[1-9]\d{8,9}$)"
)


@dataclass(frozen=True)
class _Spellings:
    """A column's distinct cells, tidied, so that each is looked at once."""

    cells: Cells
    counts: Ints
    of_row: Ints

    @classmethod
    def of(cls, cells: Cells) -> "_Spellings":
        coded = pa.chunked_array(as_text(cells).fill_null("")).combine_chunks().dictionary_encode()
        of_row = coded.indices.to_numpy()
        return cls(tidy(coded.dictionary), np.bincount(of_row), of_row)

    def glance(self) -> "_Spellings":
        some = np.arange(len(self.cells))[spread_out(len(self.cells))]
        return _Spellings(self.cells.take(some), self.counts[some], some[:0])

    def unread(self, values: Any) -> Bools:
        return np.asarray(pd.isna(values) & ~among(self.cells, NO_NUMBER))

    def mostly(self, values: Any) -> bool:
        good, bad = self.counts[~pd.isna(values)].sum(), self.counts[self.unread(values)].sum()
        return bool(good > bad and bad <= max(1, MISTYPED_SHARE * (good + bad)))


def parse(name: str, cells: Cells, mark: Mark, settings: AnalysisSettings) -> Field:
    if name in (settings.key, settings.label, settings.group_by):
        return parse_text(name, cells)
    if name in (*settings.numbers, settings.value, settings.weight):
        field = parse_numbers(name, cells, mark, settings)
        return field if name in settings.numbers else _refined(field)
    field = _guess(name, cells, mark, settings)
    return field.as_category() if name in settings.categories else field


def parse_text(name: str, cells: Cells, known: tuple[str, ...] = ()) -> Field:
    """Text, whatever the cells look like. The `known` values help to tell what `NA` means."""
    if pa.types.is_floating(cells.type):
        return _numbers(name, _typed_numbers(cells)).as_text()
    return _text(name, _Spellings.of(cells), known)


def parse_numbers(name: str, cells: Cells, mark: Mark, settings: AnalysisSettings) -> Field:
    """Numbers, whatever the cells look like. A date is its count of days."""
    values = plain_numbers(cells, mark) if cells.type == pa.string() else _typed_numbers(cells)
    if values is not None:
        return _numbers(name, values)
    spellings = _Spellings.of(cells)
    if (dates := _written_dates(name, spellings, settings)) is not None:
        return dates_as_numbers(dates)
    return _written_numbers(name, spellings, mark, settings)


def dates_as_numbers(field: Field) -> Field:
    days = (field.values - np.datetime64("1970-01-01")) / np.timedelta64(1, "D")
    return field.holding("number", days).having(unit="days from 1970")


def without_codes(field: Field, codes: tuple[float, ...]) -> Field:
    values = np.where(np.isin(field.values, codes), np.nan, field.values)
    note = Note("missing_codes", "concern", {"column": field.name, "codes": codes})
    return field.holding(field.column.kind, values).having(missing_codes=codes).noting(note)


def same_answer(spelling: str) -> str:
    """What spellings that mean one category have in common."""
    return fold(unicodedata.normalize("NFKC", spelling))


def _guess(name: str, cells: Cells, mark: Mark, settings: AnalysisSettings) -> Field:
    if pa.types.is_dictionary(cells.type):
        return _declared(name, cells)
    values = plain_numbers(cells, mark) if cells.type == pa.string() else _typed_numbers(cells)
    if values is not None:
        return _refined(_numbers(name, values))
    spellings = _Spellings.of(cells)
    glance = spellings.glance()
    if glance.mostly(written_numbers(glance.cells, mark).values) and not are_codes(glance.cells):
        field = _written_numbers(name, spellings, mark, settings)
        if not (field.notes and _is_scale(spellings)):
            return _refined(field)
    return _written_dates(name, spellings, settings) or _worded(name, spellings)


def _typed_numbers(cells: Cells) -> Any:
    kind = cells.type
    if pa.types.is_floating(kind) or (pa.types.is_integer(kind) and is_exact(cells)):
        return pc.cast(cells, pa.float64()).to_numpy(zero_copy_only=False)
    return None


def _numbers(name: str, values: Any, unit: str = "") -> Field:
    endless = np.isinf(values)
    values = np.where(endless, np.nan, values) if endless.any() else values
    return _with_unread(Field.of(name, "number", values, unit=unit), endless)


def _refined(field: Field) -> Field:
    codes = missing_codes(field.observed)
    return without_codes(field, codes) if codes else numbered_dates(field)


def _with_unread(field: Field, unread: Bools) -> Field:
    if not unread.any():
        return field
    facts = {"column": field.name, "cells": int(unread.sum()), "row": int(unread.argmax()) + 1}
    return field.noting(Note("unread_cells", "concern", {**facts}))  # type: ignore[dict-item]


def _written_numbers(
    name: str, spellings: _Spellings, mark: Mark, settings: AnalysisSettings
) -> Field:
    numbers = written_numbers(spellings.cells, mark, insist=settings.decimal != "auto")
    field = _numbers(name, numbers.values[spellings.of_row], numbers.unit)
    return _with_unread(field, spellings.unread(numbers.values)[spellings.of_row])


def _written_dates(name: str, spellings: _Spellings, settings: AnalysisSettings) -> Field | None:
    glance = spellings.glance()
    if not glance.mostly(written_dates(glance.cells, "auto").values):
        return None
    dates = written_dates(spellings.cells, settings.dates)
    field = Field.of(name, "date", dates.values[spellings.of_row])
    if dates.guessed:
        field = field.noting(Note("date_order_guessed", "concern", {"column": name}))
    return _with_unread(field, spellings.unread(dates.values)[spellings.of_row])


def _is_scale(spellings: _Spellings) -> bool:
    """Whether the cells that are not numbers are the worded ends of a rating."""
    answers = spellings.cells.filter(~among(spellings.cells, NO_NUMBER))
    return len(answers) <= MOST_STEPS and steps_of(answers.to_pylist()) is not None


def _absent(cells: Cells) -> Bools:
    """`NA` is a value among codes like it: North America beside EU, Namibia beside NG."""
    absent = among(cells, ABSENT)
    others = cells.filter(~absent)
    coded = len(others) and matching(others, r"^[A-Z]{2,5}$").mean() > 0.5
    if coded or matching(others, "^(?:EU|EMEA|APAC)$").any():
        if scale_of(others[:MOST_STEPS].to_pylist()) is None:
            return absent & ~matching(cells, "^NA$")
    return absent


def _is_private(cells: Cells) -> bool:
    return bool(matching(cells, f"{_EMAIL}|{_PHONE}").any())


def _text(name: str, spellings: _Spellings, known: tuple[str, ...] = ()) -> Field:
    absent = _absent(pa.concat_arrays([spellings.cells, pa.array(known, pa.string())]))
    cells = pc.if_else(absent[: len(spellings.cells)], None, spellings.cells)
    values = pd.array(cells.take(spellings.of_row), dtype="str")
    return Field.of(name, "text", values, private=_is_private(cells))


def _worded(name: str, spellings: _Spellings) -> Field:
    present = ~_absent(spellings.cells)
    if present.sum() > MOST_LEVELS:
        return _text(name, spellings)
    typed = spellings.cells.to_pylist()
    answers = [
        same_answer(cell) if there else None for cell, there in zip(typed, present, strict=True)
    ]
    stated = sorted({answer for answer in answers if answer and answer not in NO_NUMBER})
    steps = steps_of(stated) if 1 < len(stated) <= MOST_STEPS else None
    if (
        steps is None
        and 2 * len(set(answers) - {None}) > max(spellings.counts[present].sum(), 6) + 1
    ):
        return _text(name, spellings)
    places: dict[str | None, Any] = {answer: answer for answer in answers if answer is not None}
    if steps is not None and len(set(steps)) > 2:
        places = dict(zip(stated, steps, strict=True))
        if "none" in answers and (with_none := steps_of([*stated, "none"])):
            places = dict(zip([*stated, "none"], with_none, strict=True))
    elif steps is not None and len(stated) == len(places):
        places = dict(zip(stated, steps, strict=True))
    else:
        steps = None
    codes, _ = pd.factorize(pd.Series([places.get(answer) for answer in answers]), sort=True)
    uses = pd.DataFrame({"code": codes, "typed": typed, "count": spellings.counts})[codes >= 0]
    usual = uses.groupby(["code", "typed"])["count"].sum().groupby("code").idxmax()
    levels = tuple(spelling for _, spelling in usual)
    ordered = steps is not None and len(levels) > 2
    field = _levelled(name, codes[spellings.of_row], levels, ordered)
    if (merged := uses["typed"].nunique() - len(levels)) > 0:
        field = field.noting(Note("spellings_merged", "step", {"column": name, "count": merged}))
    return field


def _declared(name: str, cells: Cells) -> Field:
    """A column that its source says is of categories, and perhaps in what order."""
    if not cells.type.ordered:
        return _worded(name, _Spellings.of(cells))
    coded = pa.chunked_array(cells).unify_dictionaries().combine_chunks()
    levels = tuple(as_text(coded.dictionary).to_pylist())
    return _levelled(name, coded.indices.fill_null(-1).to_numpy(), levels, len(levels) > 2)


def _levelled(name: str, codes: Ints, levels: tuple[str, ...], ordered: bool) -> Field:
    details = {"levels": levels, "private": _is_private(pa.array(levels, pa.string()))}
    if ordered:
        return Field.of(name, "ordinal", np.where(codes < 0, np.nan, codes), **details)
    return Field.of(name, "category", pd.Categorical.from_codes(codes, levels), **details)
