"""Numbers that stand for something rather than measure it: identifiers, counters and codes."""

import re

import numpy as np

from analyses.columns.field import Field

MOST_CATEGORIES = 50
MOST_CLASSES = 10
NEARLY_UNIQUE = 0.9
SURE_COUNTER = 20
"""From this many rows, a measure would not take each of n consecutive values once by chance."""
SHORT_CODE, LONG_CODE = 10**3, 10**8
DWARFS = 1_000
"""A nameless first column is an identifier if it is this many times any other."""

PLACE_CODES = {
    *("zip", "zipcode", "postcode", "postal", "plz", "cep"),
    *("fips", "statefp", "countyfp", "tract"),
}
_ID = {"id", "ids", "uuid", "guid", "identifier", "ssn", "isbn", "sku", "ean", "iban"}
SERIAL = {"no", "nr", "num", "number", "key", "ref", "idx", "#", "code"}
_ORDER = SERIAL | {"index", "row", "rk"}
_THINGS = (
    "account|card|case|client|cust|customer|emp|employee|household|invoice|item|member|obs|order|"
    "participant|patient|person|policy|product|record|resp|respondent|row|sample|serial|session|"
    "store|student|subject|ticket|transaction|user|"
    "animal|batch|block|experiment|expt|pair|plot|rep|replicate|run|site|station|stratum|trial"
)
_NUMBERED_THING = re.compile(rf"(?:{_THINGS})(?:id|no|nr|num|number|key|#)")
# Run together, as in geoid or Kundennummer, but not paid, acid or lipid.
_SERIAL_NAME = re.compile(r"\w+(?<![abclmu])(?<!lip|cov)id|\w*nummer|(?:n[°º]|№).*")
_CODE_FIRST = {"code", "cod", "cd", "codigo", "código", "codice"}
_CODES = PLACE_CODES | {
    *("code", "cd", "type", "class", "category", "cat", "group", "cluster", "segment", "label"),
    *("target", "species", "variety", "cultivar", "gender", "sex", "region", "country", "state"),
    *("district", "county", "city", "channel", "status", "race", "ethnicity", "occupation"),
    *("department", "dept", "origin", "marital", "religion", "treatment", "diagnosis"),
    *("geschlecht", "sexe", "sexo", "département", "región", "région"),
}
_QUANTITIES = {"per", "by", "of", "in", "n", "num", "number", "count", "total", "mean", "avg"}
_INDEX_NAMES = ("Column 1", "Unnamed: 0", "index", "rownames", "...1")
_NAMELESS = ("column",)


def is_named_id(field: Field) -> bool:
    if field.is_number and not field.whole:
        return False
    words = field.words
    if words[-1] in _ID or words[0] == "id" or _NUMBERED_THING.fullmatch("".join(words[-2:])):
        return True
    if field.whole and _numbers_things(field):
        return True
    if not _QUANTITIES.isdisjoint(words[:-1]):
        return False
    if words[-1] in PLACE_CODES or words[-1] == "code":
        return True
    # "Cell number" may be a count, so one repeat clears it.
    repeats = words[-1] in _QUANTITIES and field.distinct < field.filled
    return words[-1] in SERIAL and not repeats and _nearly_unique(field)


def is_code(field: Field) -> bool:
    """Integers whose name says that they stand for categories."""
    if not field.whole or field.bounds[0] < 0:
        return False
    named = (
        field.words[-1] in _CODES and _QUANTITIES.isdisjoint(field.words) and field.bounds[0] <= 1
    )
    few = field.distinct <= min(MOST_CATEGORIES, field.filled / 2)
    return few and (named or is_named_id(field))


def counts_rows(field: Field) -> bool:
    """Each of n consecutive integers once, or nearly so where the name admits to numbering."""
    if not field.whole or field.column.missing:
        return False
    rows, (low, high) = len(field.values), field.bounds
    if " ".join(field.words) in _ORDER or field.words[-1] == "rank":
        steps = np.diff(field.values)
        if (steps >= 0).all() and 2 * np.count_nonzero(steps) > rows:
            return True
    if high - low + 1 != rows or field.distinct != rows:
        return False
    return rows >= SURE_COUNTER or bool((np.diff(field.values) == 1).all())


def is_long_code(field: Field) -> bool:
    """Unique, of one length and long, as account numbers and time stamps are."""
    if not field.whole or field.filled < SURE_COUNTER or field.bounds[0] < LONG_CODE:
        return False
    unique = field.distinct == field.filled
    return unique and _one_length(field) and bool((field.observed % 10).any())


def is_saved_index(fields: list[Field]) -> bool:
    """Whether the first column is the row numbers that pandas and R write, with no name."""
    first, *others = fields
    nameless = first.name in _INDEX_NAMES and any(f.words != first.words for f in others)
    return nameless and first.whole and first.distinct == len(first.values)


def starts_with_ids(fields: list[Field]) -> bool:
    """A file with no header often starts with case numbers, which dwarf its measures."""
    first, *others = fields
    if first.words != _NAMELESS or not first.whole or not _nearly_unique(first):
        return False
    sizes = [np.median(np.abs(f.observed)) for f in others if f.is_number and f.filled]
    return len(sizes) > 2 and bool(np.median(first.observed) > DWARFS * max(sizes))


def class_columns(fields: list[Field]) -> set[str]:
    """Known classes, 1, 2, 3 at either end of true measures: in order, or last with no header."""
    wholes = sum(field.whole for field in fields)
    if len(fields) < 3 or 2 * wholes > len(fields):
        return set()
    bare = wholes == 1 and all(field.words == _NAMELESS for field in fields)
    return {
        field.name
        for field in (fields[0], fields[-1])
        if field.whole
        and field.bounds[0] in (0, 1)
        and field.bounds[1] <= min(MOST_CLASSES, field.distinct + 1, field.filled / 5)
        and ((bare and field is fields[-1]) or (np.diff(field.values) >= 0).all())
    }


def _numbers_things(field: Field) -> bool:
    """Names that could also be a measure's, such as `subject`, where the values bear them out."""
    name, (low, high) = field.name.casefold(), field.bounds
    if re.fullmatch(_THINGS, name):
        from_one = low == 1 and field.distinct >= NEARLY_UNIQUE * high
        return from_one or (_nearly_unique(field) and _one_length(field))
    if field.words[0] in _CODE_FIRST:
        return low >= SHORT_CODE
    return bool(_SERIAL_NAME.fullmatch(name)) and _nearly_unique(field)


def _nearly_unique(field: Field) -> bool:
    return field.filled >= SURE_COUNTER and field.distinct >= NEARLY_UNIQUE * field.filled


def _one_length(field: Field) -> bool:
    return len({len(f"{end:.0f}") for end in field.bounds}) == 1
