"""Columns that nobody would cluster on, each told from its own name and values."""

import re

import numpy as np
import pandas as pd

from analyses.columns.field import Field, spread_out
from analyses.table import Role

MOSTLY_EMPTY = 0.7
"""Past this share of empty cells, a column would be mostly our own imputation."""
MOST_CATEGORIES = 50
NEARLY_UNIQUE = 0.9
SENTENCE = 50
"""Characters in the average cell of free text."""
SURE_COUNTER = 20
"""From this many rows, a measure would not take each of n consecutive values once by chance."""
LONG_CODE = 10**8
PHONE_NUMBERS = (10**6, 10**15)

_ID = {"id", "ids", "uuid", "guid", "identifier", "ssn", "isbn", "sku", "ean", "iban"}
_SERIAL = {"no", "nr", "num", "number", "key", "ref", "index", "idx", "#", "code"}
_THINGS = (
    "account|card|case|client|cust|customer|employee|household|invoice|item|member|obs|order|"
    "participant|patient|person|policy|product|record|resp|respondent|row|sample|serial|session|"
    "store|student|subject|ticket|transaction|user"
)
_NUMBERED_THING = re.compile(rf"(?:{_THINGS})(?:id|no|nr|num|number|key|#)")
_PLACE_CODES = {"zip", "zipcode", "postcode", "postal", "plz", "cep", "fips"}
_CODES = _PLACE_CODES | {
    *("code", "cd", "type", "class", "category", "cat", "group", "cluster", "segment", "label"),
    *("target", "species", "variety", "cultivar", "gender", "sex", "region", "country", "state"),
    *("district", "county", "city", "channel", "status", "race", "ethnicity", "occupation"),
    *("department", "dept", "origin", "marital", "religion"),
}
_QUANTITIES = {"per", "by", "of", "in", "n", "num", "number", "count", "total", "mean", "avg"}
_CALENDAR = {"year": (1800, 2200), "yr": (1800, 2200), "month": (1, 12), "weekday": (0, 7)}
_REMARKS = {"comment", "comments", "note", "notes", "remark", "remarks", "feedback"}
_PHONES = {"phone", "telephone", "tel", "mobile", "fax", "telefon", "telefono", "msisdn"}
_NAMES = {"name", "names", "nom", "nome", "nombre", "title"}
_AXES = {
    "latitude": {"lat", "latitude", "latitud", "breitengrad"},
    "longitude": {"lon", "lng", "long", "longitude", "longitud", "längengrad"},
}
_INDEX_NAMES = ("Column 1", "Unnamed: 0", "index", "rownames", "...1")
_ANGLES = ("deg", "degrees", "dd", "wgs")
_DEGREES = {"latitude": 90, "longitude": 360}

IDENTIFIER, COUNTER, COORDINATE = "an identifier", "counts the rows", "a coordinate"
SPARSE, EMPTY, CONSTANT = "mostly empty", "empty", "the same in every row"


def mark_private(field: Field) -> Field:
    """Phone numbers can be bare digits, which only the column's name gives away."""
    if _PHONES.isdisjoint(field.words) and field.words[0] != "contact":
        return field
    if field.is_number:
        low, high = field.bounds if field.whole else (0, 0)
        dialled = PHONE_NUMBERS[0] <= low and high < PHONE_NUMBERS[1]
    else:
        digits = pd.Series(field.as_text().values[spread_out(len(field.values))]).str.count(r"\d")
        dialled = field.column.kind != "date" and bool(digits.median() >= 7)
    return field.having(private=True) if dialled else field


def mark_coordinates(fields: list[Field]) -> list[Field]:
    """The first latitude and longitude get their axes, if they are in degrees."""
    found = {
        axis: [f for f in fields if f.is_number and f.filled and _last_word(f) in words]
        for axis, words in _AXES.items()
    }
    if not all(found.values()):
        return fields
    marked = {
        f.name: f.having(role="describe", reason=COORDINATE)
        for named in found.values()
        for f in named
    }
    first = {axis: named[0] for axis, named in found.items()}
    if all(np.median(np.abs(f.observed)) <= _DEGREES[axis] for axis, f in first.items()):
        marked |= {f.name: marked[f.name].having(axis=axis) for axis, f in first.items()}
    return [marked.get(field.name, field) for field in fields]


def unvarying(field: Field) -> str:
    """The reason, if the column tells no row from another."""
    return EMPTY if not field.filled else CONSTANT if field.constant else ""


def unfit(field: Field) -> tuple[Role, str] | None:
    """The role and the reason, if this column is no basis for groups."""
    kind = field.column.kind
    if field.column.private:
        return "ignore", "e-mail addresses or phone numbers"
    if reason := unvarying(field):
        return "ignore", reason
    if kind == "date":
        return "ignore", "a date"
    if _counts_rows(field):
        return "ignore", IDENTIFIER if is_named_id(field) else COUNTER
    if is_named_id(field) or _is_long_code(field):
        few = field.distinct <= min(MOST_CATEGORIES, field.filled / 5)
        return None if few else ("ignore", IDENTIFIER)
    if not field.is_number and (field.words[-1] in _REMARKS or _is_prose(field)):
        return "ignore", "free text"
    if kind == "text" or len(field.column.levels) > MOST_CATEGORIES:
        return "ignore", "text with too many different values"
    if field.column.missing > MOSTLY_EMPTY * len(field.values):
        return "describe" if field.is_number else "ignore", SPARSE
    span = _CALENDAR.get(field.name.casefold())
    if span and field.whole and span[0] <= field.bounds[0] and field.bounds[1] <= span[1]:
        return "describe", "part of a date"
    return None


def is_named_id(field: Field) -> bool:
    if field.is_number and not field.whole:
        return False
    words = field.words
    if words[-1] in _ID or words[0] == "id" or _NUMBERED_THING.fullmatch("".join(words[-2:])):
        return True
    if not _QUANTITIES.isdisjoint(words[:-1]):
        return False
    if words[-1] in _PLACE_CODES or words[-1] == "code":
        return True
    return words[-1] in _SERIAL - {"index"} and field.distinct == field.filled >= SURE_COUNTER


def is_code(field: Field) -> bool:
    """Integers whose name says that they stand for categories."""
    if not field.whole or field.bounds[0] < 0:
        return False
    named = (
        field.words[-1] in _CODES and _QUANTITIES.isdisjoint(field.words) and field.bounds[0] <= 1
    )
    return (named or is_named_id(field)) and field.distinct <= min(
        MOST_CATEGORIES, field.filled / 2
    )


def best_label(fields: list[Field]) -> Field | None:
    """The column that best names the rows: names before codes, and then the leftmost."""

    def merit(field: Field) -> tuple[bool, bool, bool]:
        return not field.is_number, not is_named_id(field), not _NAMES.isdisjoint(field.words)

    able = [
        field
        for field in fields
        if (field.column.kind == "text" or field.column.reason == IDENTIFIER)
        and (not field.is_number or (is_named_id(field) and field.words[-1] not in _PLACE_CODES))
        and field.column.reason != "free text"
        and not field.column.private
        and field.distinct >= NEARLY_UNIQUE * len(field.values)
    ]
    return max(able, key=merit, default=None)


def is_saved_index(fields: list[Field]) -> bool:
    """Whether the first column is the row numbers that pandas and R write, with no name."""
    first, *others = fields
    nameless = first.name in _INDEX_NAMES and any(f.words != first.words for f in others)
    return nameless and first.whole and first.distinct == len(first.values)


def _counts_rows(field: Field) -> bool:
    """Each of n consecutive integers once, or nearly so where the name admits to numbering."""
    if not field.whole or field.column.missing:
        return False
    rows, (low, high) = len(field.values), field.bounds
    if " ".join(field.words) in _SERIAL | {"row"} and (np.diff(field.values) > 0).all():
        return True
    if high - low + 1 != rows or field.distinct != rows:
        return False
    return rows >= SURE_COUNTER or bool((np.diff(field.values) == 1).all())


def _is_long_code(field: Field) -> bool:
    """Unique, of one length and long, as account numbers and time stamps are."""
    if not field.whole or field.filled < SURE_COUNTER or field.bounds[0] < LONG_CODE:
        return False
    same_length = len({len(f"{end:.0f}") for end in field.bounds}) == 1
    return same_length and field.distinct == field.filled and bool((field.observed % 10).any())


def _last_word(field: Field) -> str:
    """Any unit of angle aside. "Long calls" is no longitude, but "start_long_deg" is."""
    return next((word for word in reversed(field.words) if word not in _ANGLES), "")


def _is_prose(field: Field) -> bool:
    if field.column.kind != "text":
        return False
    cells = pd.Series(field.values[spread_out(len(field.values))])
    return bool(cells.str.len().mean() > SENTENCE)
