"""What changed since the last run."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from analyses.describe.measuring import share_error
from analyses.describe.profiles import group_rows, shown_columns
from analyses.table import Table
from analyses.track.events import find_events
from analyses.track.history import History, run_of
from analyses.track.result import Changes, Flow, Misfit, Run
from analyses.track.shifts import resizes, shifts
from analyses.track.tracing import Overlap, by_key, by_model, crossed, keys_tell
from analyses.values import Ints

if TYPE_CHECKING:
    from analyses.result import Analysis

RUNS_SHOWN = 26
MANY_MOVED = 0.1
# A frozen report no longer fits when, beyond chance, this many more rows are unlike any group,
# or the mean silhouette has fallen by this much.
MORE_UNLIKE, BLURRED = 0.03, 0.1
NEARLY_EMPTY = 0.1  # of the share that the group had when it was fitted


def compare_runs(previous: History, analysis: "Analysis", table: Table) -> Changes:
    settings, clusters = analysis.settings, analysis.rows.cluster
    then, now = previous.last, run_of(analysis)
    old_ids, ids = ([group.id for group in run.groups] for run in (then, now))

    nearest = clusters if settings.frozen else by_model(table.values, previous.model).cluster
    known = by_key(table, settings, previous)
    traced = keys_tell(known, clusters)
    keyed = traced or (settings.key is not None and bool(known.any()))
    places = np.where(clusters > 0, np.searchsorted(ids, clusters), -1)
    overlap = Overlap.of(known if traced else nearest, places, len(ids), previous)
    events = tuple(find_events(then, now, overlap, traced))
    eventful = {group.id for event in events for group in (*event.before, *event.after)}

    # A new group's rows would distort whichever old group the old model has to put them in.
    unrefitted = np.where(np.isin(clusters, old_ids), nearest, 0)
    refitted, as_before = (
        group_rows(table, each, old_ids, settings) for each in (clusters, unrefitted)
    )
    sizes = tuple(resizes(then, now, as_before, eventful))
    moves = tuple(shifts(previous, now, table, (refitted, as_before), eventful))
    former = known if keyed else nearest
    counts = _flows(former, clusters, then, keyed)
    followed = int(counts[1:, 1:].sum())
    moved = followed - int(np.trace(counts[1:, 1:]))
    columns = [column.name for column in shown_columns(table)]
    added = _without(columns, previous.past.columns)
    lost = _without(previous.past.columns, columns)
    misfit = _misfit(previous.past.fitted, now) if settings.frozen else None
    news = (
        *(events, moves, added, lost, misfit),
        any(size.notable for size in sizes),
        keyed and moved > MANY_MOVED * followed,
        (then.method, then.structure) != (now.method, now.structure),
    )
    return Changes(
        runs=(*previous.past.runs, now)[-RUNS_SHOWN:],
        events=events,
        sizes=sizes,
        shifts=moves,
        keyed=keyed,
        flows=tuple(
            Flow(a, b, int(counts[a, b])) for a, b in np.argwhere(counts).tolist() if a or b
        ),
        moved=moved,
        followed=followed,
        joined=int(counts[0, 1:].sum()),
        left=int(counts[1:, 0].sum()),
        columns_added=added,
        columns_lost=lost,
        misfit=misfit,
        quiet=not any(news),
        former=former,
    )


def _flows(former: Ints, clusters: Ints, then: Run, keyed: bool) -> Ints:
    """Rows by id then and now. With keys, those that left the table count as having no group."""
    size = max(then.groups[-1].id, int(clusters.max())) + 1
    counts = crossed(former, clusters, (size, size))
    for group in then.groups if keyed else ():
        counts[group.id, 0] += max(group.size - counts[group.id].sum(), 0)
    return counts


def _without(names: Sequence[str], others: Sequence[str]) -> tuple[str, ...]:
    excluded = set(others)
    return tuple(name for name in names if name not in excluded)


def _misfit(fitted: Run, now: Run) -> Misfit | None:
    noise = 2 * share_error(fitted.unlike, now.rows)
    unlike = now.unlike > fitted.unlike + MORE_UNLIKE + noise
    blurred = now.silhouette < fitted.silhouette - BLURRED - 0.5 / min(now.rows, fitted.rows) ** 0.5
    emptied = tuple(
        group
        for group, was in zip(now.groups, fitted.groups, strict=True)
        if group.share < NEARLY_EMPTY * was.share and was.share * now.rows >= 10
    )
    return Misfit(fitted, unlike, blurred, emptied) if unlike or blurred or emptied else None
