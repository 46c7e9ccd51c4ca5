"""Describe the chosen groups from every row of the table."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from analyses.describe.examples import centres, typical_and_borderline
from analyses.describe.measuring import Grouping, Measured, as_numbers, measure
from analyses.describe.naming import Namer
from analyses.describe.remarks import remarks
from analyses.describe.result import Description, Group, Profile
from analyses.describe.rules import find_rules
from analyses.describe.series import as_series, find_times
from analyses.describe.traits import direction, standing_out, traits
from analyses.errors import InputError
from analyses.settings import AnalysisSettings
from analyses.study import Rows, Study
from analyses.table import Table
from analyses.track.identity import Identity
from analyses.values import Floats, Ints, Note

PROFILE_LINES, APART_LINES, HIGHLIGHTS = 8, 4, 16


def describe_groups(
    study: Study, table: Table, rows: Rows, identities: Sequence[Identity]
) -> Description:
    settings, sample = study.settings, study.sample
    identities = sorted(identities, key=lambda identity: identity.id)
    ids = [identity.id for identity in identities]
    grouping = group_rows(table, rows.cluster, ids, settings)
    masses = grouping.totals()
    shares = (masses / masses.sum()).tolist()

    measured = measure_table(table, grouping, settings)
    ranked = sorted(measured, key=lambda each: -each.importance.explained)
    clustered = [each for each in ranked if each.column.role == "cluster"]
    describing = [each for each in ranked if each.column.role == "describe"]
    profiles = [profile for each in measured for profile in each.profiles]
    own = [profile for profile in profiles if profile.feature.clustered]
    others = [profile for profile in profiles if not profile.feature.clustered]
    columns = [each.column for each in clustered]
    series = as_series(find_times(columns), own)

    given = [settings.names.get(identity.id, identity.name) for identity in identities]
    names = [name or f"Group {id}" for name, id in zip(given, ids, strict=True)]
    if own:
        names = Namer(own, columns, shares, series).names(given, ids)
    rules = find_rules(sample.values, columns, grouping.places[sample.rows], len(ids))
    totals, value_shares = _values(table, grouping, settings)
    places = centres(table, grouping)

    def group(place: int, identity: Identity) -> Group:
        differences, share = traits(own, place), shares[place]
        typical, borderline = (
            ((), ()) if settings.anonymous else typical_and_borderline(sample, rows, identity.id)
        )
        return Group(
            id=identity.id,
            name=names[place],
            colour=identity.colour,
            size=int(grouping.sizes[place]),
            share=share,
            profile=tuple(differences[:PROFILE_LINES]),
            apart=tuple([each for each in differences if direction(each, share)][:APART_LINES]),
            described=tuple(standing_out(traits(others, place), share)[:APART_LINES]),
            typical=typical,
            borderline=borderline,
            rule=rules[place],
            value_total=totals[place],
            value_share=value_shares[place],
            centre=places[place],
        )

    groups = tuple(group(place, identity) for place, identity in enumerate(identities))
    notes = [*remarks(groups, measured), *_settings_unmet(settings, ids, grouping)]
    return Description(
        groups=groups,
        rows=int(grouping.sizes.sum()),
        set_aside=table.rows - int(grouping.sizes.sum()),
        profiles=(*own, *others),
        highlights=_highlights(clustered),
        importance=tuple(each.importance for each in clustered),
        describing=tuple(each.importance for each in describing),
        series=series,
        value_column=None if totals[0] is None else settings.value,
        weight_column=settings.weight,
        notes=tuple(notes),
    )


def group_rows(
    table: Table, clusters: Ints, ids: list[int], settings: AnalysisSettings
) -> Grouping:
    if settings.weight is None:
        return Grouping.of(clusters, ids)
    weights = np.nan_to_num(_amounts(table, settings.weight, "weight"))
    if (weights < 0).any() or not weights[clusters > 0].any():
        raise InputError(
            f"The weights in {settings.weight!r} must be zero or more, and not all zero. "
            "Correct them, or leave out `weight`."
        )
    return Grouping.of(clusters, ids, weights)


def measure_table(table: Table, grouping: Grouping, settings: AnalysisSettings) -> list[Measured]:
    """Every column that may be shown, in file order."""
    shown = [
        column
        for column in table.columns
        if column.role in ("cluster", "describe")
        and column.kind != "text"
        and not column.private
        and (column.role == "cluster" or column.name not in (settings.weight, settings.key))
    ]
    found = (measure(column, table.values[column.name], grouping) for column in shown)
    measured = {each.column.name: each for each in found if each}
    # A line over time must not switch between means and medians.
    times = find_times([each.column for each in measured.values() if each.column.role == "cluster"])
    used = {name: measured[name].profiles[0].feature.statistic for name in times}
    for usual, _ in Counter(used.values()).most_common(1):
        for name in (name for name in times if used[name] != usual):
            again = measure(measured[name].column, table.values[name], grouping, usual)
            measured[name] = again or measured[name]
    return list(measured.values())


def _highlights(ranked: Sequence[Measured]) -> tuple[Profile, ...]:
    """A category gives its most telling values, leaving out one that the rest imply."""
    room = max(HIGHLIGHTS // max(len(ranked), 1), 2)
    lines: list[Profile] = []
    for each in ranked[:HIGHLIGHTS]:
        telling = sorted(each.profiles, key=lambda one: -max(part.effect for part in one.groups))
        lines += telling[: 1 if len(telling) == 2 else room]
    return tuple(lines[:HIGHLIGHTS])


def _values(
    table: Table, grouping: Grouping, settings: AnalysisSettings
) -> tuple[Sequence[float | None], Sequence[float | None]]:
    """Each group's total of the `value` column, and its share where shares make sense."""
    nothing = [None] * grouping.k
    if settings.value is None or settings.value in settings.ignore:
        return nothing, nothing
    totals = grouping.totals(_amounts(table, settings.value, "value"))
    divisible = totals.min() >= 0 and totals.sum() > 0
    return totals.tolist(), (totals / totals.sum()).tolist() if divisible else nothing


def _amounts(table: Table, name: str, setting: str) -> Floats:
    if name not in table.values or table.values[name].dtype.kind not in "fiu":
        raise InputError(f"`{setting}` needs a column of numbers, and {name!r} is not one.")
    return as_numbers(table.values[name])


def _settings_unmet(settings: AnalysisSettings, ids: list[int], grouping: Grouping) -> list[Note]:
    notes = []
    if unused := tuple(str(id) for id in settings.names if id not in ids):
        notes.append(Note("names_unused", "concern", {"numbers": unused}))
    if grouping.weights is not None:
        weightless = int(np.count_nonzero(grouping.weights[grouping.order] == 0))
        notes.append(
            Note("weighted", "step", {"column": settings.weight, "weightless": weightless})
        )
    return notes
