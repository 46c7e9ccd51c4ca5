"""What each column is for. The user's word comes first, then the rules, in the order below."""

from analyses.columns.battery import find_battery, is_flag
from analyses.columns.copies import find_copies
from analyses.columns.field import Field
from analyses.columns.parsing import dates_as_numbers
from analyses.columns.unfit import (
    COORDINATE,
    COUNTER,
    best_label,
    is_code,
    mark_coordinates,
    mark_private,
    unfit,
)
from analyses.errors import InputError
from analyses.settings import AnalysisSettings
from analyses.table import Role

ENOUGH_MEASURES = 3
SWAMPED = 3
"""Categories are the basis, whatever the measures, when they are this many times as numerous."""
FEWEST_RANKINGS = 3
MOST_CLASSES = 10
ITEM = "one of many items on the same scale"

Fields = dict[str, Field]


def assign_roles(parsed: list[Field], settings: AnalysisSettings) -> list[Field]:
    """A field whose reason is still empty is undecided; each step decides some."""
    fields = {field.name: mark_private(field) for field in parsed}
    fields |= {
        f.name: f
        for f in mark_coordinates([f for f in fields.values() if f.name not in settings.ignore])
    }
    for step in (_as_told, _set_unfit_aside, _find_label, _find_basis):
        fields |= step(fields, settings)
    return list(fields.values())


def _undecided(fields: Fields) -> list[Field]:
    return [field for field in fields.values() if not field.column.reason]


def _cast(fields: list[Field], role: Role, reason: str) -> Fields:
    return {field.name: field.having(role=role, reason=reason) for field in fields}


def _as_told(fields: Fields, settings: AnalysisSettings) -> Fields:
    def named(*names: str | None) -> list[Field]:
        return [fields[name] for name in names if name is not None]

    told = _cast([_usable(f) for f in named(*settings.describe)], "describe", "named in describe")
    chosen = [_usable(field) for field in named(*settings.columns)]
    chosen = [dates_as_numbers(f) if f.column.kind == "date" else f for f in chosen]
    told |= _cast(chosen, "cluster", "named in columns")
    told |= {f.name: f.having(role="ignore", reason=_flat(f)) for f in chosen if _flat(f)}
    told |= _cast(named(settings.weight), "ignore", "the survey weight")
    told |= _cast(named(settings.key), "ignore", "the key from run to run")
    told |= _cast(named(settings.label), "label", "named as the label")
    return told | _cast(named(*settings.ignore), "ignore", "named in ignore")


def _flat(field: Field) -> str:
    return "empty" if not field.filled else "the same in every row" if field.constant else ""


def _usable(field: Field) -> Field:
    if field.column.private:
        raise InputError(
            f"Column {field.name!r} holds e-mail addresses or phone numbers, which never reach "
            "a report. Take it out of `columns` and `describe`."
        )
    return field.as_category() if field.column.kind == "text" else field


def _set_unfit_aside(fields: Fields, settings: AnalysisSettings) -> Fields:
    typed = {*settings.numbers, *settings.categories, settings.value}
    found = {
        field.name: field.having(role=verdict[0], reason=verdict[1])
        for field in _undecided(fields)
        if (verdict := unfit(field))
        and (field.name not in typed or field.column.private or _flat(field))
    }
    counters = [name for name, field in found.items() if field.column.reason == COUNTER]
    rankings = counters if len(counters) >= FEWEST_RANKINGS else []
    return {name: field for name, field in found.items() if name not in rankings}


def _find_label(fields: Fields, settings: AnalysisSettings) -> Fields:
    if any(field.column.role == "label" for field in fields.values()):
        return {}
    spare = [
        f for f in fields.values() if f.column.role == "ignore" and f.name not in settings.ignore
    ]
    label = best_label(spare)
    return _cast([label.as_text()] if label else [], "label", "names the rows")


def _find_basis(fields: Fields, settings: AnalysisSettings) -> Fields:
    rest = _undecided(fields)
    if settings.columns:
        chosen = [
            field
            for field in fields.values()
            if field.column.role == "cluster" and field.column.reason
        ]
        items = find_battery(chosen)
        decided = _cast([_coded(f, settings) for f in rest], "describe", "not named in columns")
        return decided | (_cast(items, "cluster", ITEM) if len(items) == len(chosen) else {})

    decided = _cast(find_battery(rest), "cluster", ITEM)
    rest = [field for field in rest if field.name not in decided]
    for copy, original in find_copies(rest).items():
        decided |= _cast([fields[copy]], "ignore", f"a copy of {original}")
    rest = [_coded(field, settings) for field in rest if field.name not in decided]
    if any(field.column.reason == ITEM for field in decided.values()):
        return decided | _cast(rest, "describe", "background to the items")
    return decided | _measures_or_categories(rest, fields, settings)


def _coded(field: Field, settings: AnalysisSettings) -> Field:
    return field.as_category() if field.name not in settings.numbers and is_code(field) else field


def _measures_or_categories(
    rest: list[Field], fields: Fields, settings: AnalysisSettings
) -> Fields:
    """A category parts the rows perfectly, so it may join in only among several of its kind."""
    coded = {field.name for field in rest if is_flag(field)} | _class_column(rest)
    coded -= set(settings.numbers)
    measures = [field for field in rest if field.is_number and field.name not in coded]
    categories = [field for field in rest if not field.is_number or field.name in coded]
    places = [f for f in fields.values() if f.column.axis and f.column.reason == COORDINATE]
    decided = _cast(measures, "cluster", "a measure")
    outnumber = len(categories) > max(len(measures), 1)
    if places and not measures:
        decided |= _cast(places, "cluster", "a coordinate, and there is no other measure")
    elif outnumber and (
        len(measures) < ENOUGH_MEASURES or len(categories) >= SWAMPED * len(measures)
    ):
        return decided | _cast(categories, "cluster", "a category, and measures are few")
    reason = "a category beside measures" if decided else "one category cannot make groups"
    categories = [field.as_category() if field.is_number else field for field in categories]
    return decided | _cast(categories, "describe", reason)


def _class_column(fields: list[Field]) -> set[str]:
    """A file with no header often ends with its known classes: 1, 2, 3 beside true measures."""
    if len(fields) < 3 or any(field.words != ("column",) for field in fields):
        return set()
    *others, last = fields
    if not last.whole or any(field.whole for field in others):
        return set()
    low, high = last.bounds
    return {last.name} if low in (0, 1) and high - low < last.distinct <= MOST_CLASSES else set()
