"""A survey's battery: many items answered on one scale."""

from collections import Counter, defaultdict

import numpy as np

from analyses.columns.field import Field
from analyses.columns.scales import fold, scale_of, steps_of

FEWEST_ITEMS = 5
RATINGS = (-5, 10)
"""The ends of the widest scales in use."""
MOST_OTHER_MEASURES = 4
"""A survey adds age, income and the like. With more measures than that, it is no survey."""
_BACKGROUND = {
    *("age", "gender", "sex", "education", "educ", "income", "region", "marital", "race"),
    *("ethnicity", "occupation", "class", "cluster", "segment", "target", "label", "group"),
    *("type", "code", "id", "species", "party"),
}


def is_flag(field: Field) -> bool:
    """Two values, coded 0 and 1 or 1 and 2."""
    return field.whole and field.bounds in ((0, 1), (1, 2))


def find_battery(fields: list[Field]) -> list[Field]:
    """The items, on one common scale, if they are what the table is about."""
    able = [f for f in fields if len(f.words) > 2 or _BACKGROUND.isdisjoint(f.words)]
    families: dict[object, list[Field]] = defaultdict(list)
    for field in able:
        if levels := field.column.levels:
            scale = scale_of(levels)
            families[frozenset(map(fold, levels)) if scale is None else scale].append(field)
        elif is_flag(field):
            families[field.bounds].append(field)
    items = max([_ratings(able), *families.values()], key=len)
    names = {item.name for item in items}
    measures = sum(
        field.is_number and not is_flag(field) for field in fields if field.name not in names
    )
    if len(items) < max(FEWEST_ITEMS, 2 * measures, len(fields) / 2):
        return []
    if measures > max(MOST_OTHER_MEASURES, len(items) / 10):
        return []
    if all(item.is_number for item in items):
        two_valued = all(map(is_flag, items))
        return items if two_valued else [item.having(kind="ordinal") for item in items]
    return _on_common_steps(items)


def _ratings(fields: list[Field]) -> list[Field]:
    """Small integers within the ends that most of them reach."""
    small = [
        f for f in fields if f.whole and RATINGS[0] <= f.bounds[0] and f.bounds[1] <= RATINGS[1]
    ]
    rated = [field for field in small if not is_flag(field)]
    if not rated:
        return []
    tops = Counter(field.bounds[1] for field in rated)
    top = max(tops, key=lambda end: (tops[end], end))
    bottom = min(
        1.0, float(np.quantile([field.bounds[0] for field in rated], 0.25, method="lower"))
    )
    if 2 * tops[top] < len(rated):
        return []  # Counts, which stop anywhere.
    return [f for f in small if bottom <= f.bounds[0] and f.bounds[1] <= top]


def _on_common_steps(items: list[Field]) -> list[Field]:
    """Gives each item all the steps that any uses, so that a position means one answer."""
    spellings = sorted({level for item in items for level in item.column.levels})
    if scale_of(spellings) is None or (steps := steps_of(spellings)) is None:
        return items
    step_of = dict(zip(spellings, steps, strict=True))
    wording = dict(sorted(zip(steps, spellings, strict=True)))
    if len(wording) <= 2:
        return items
    aligned = []
    for item in items:
        places = [list(wording).index(step_of[level]) for level in item.column.levels]
        values = np.array([*places, np.nan])[item.as_category().values.codes]
        aligned.append(item.holding("ordinal", values, tuple(wording.values())))
    return aligned
