"""Making one report's next run. This is the part of a refresh that imports the heavy libraries."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import cast

from analyses.errors import InputError, OutputError
from analyses.result import Analysis
from analyses.track.history import History, remember
from analyses.track.result import Changes
from report.api import make_report
from report.config import make_settings
from report.scheduled.archive import Archive, Stamp, read_stamp
from report.scheduled.fingerprint import file_data, fingerprint
from report.scheduled.memory import read_history, write_history, write_moved
from report.scheduled.plan import Job
from report.sources.opening import open_source
from report.writing import PdfsNotWritten, start_workers, write_outputs

# A table with less than this share of the last run's rows is taken for a broken export.
SHRUNKEN = 0.5


def regenerate(job: Job, force: bool, processes: int | None) -> Path | None:
    """The new run, or None if a database's rows turn out to be as they were."""
    archive, address = Archive(job.output), job.address()
    settings = make_settings(job.settings, job.folder)
    settings = replace(settings, jobs=processes or settings.jobs)
    data = file_data(address)
    source = open_source(address, settings)
    marks = fingerprint(job, data or source.fingerprint())
    if not force and archive.is_made_from(marks):
        return None
    current = archive.current()
    previous = _history(current)

    with start_workers(settings) as workers, archive.draft() as draft:
        report = make_report(source, settings, previous, workers)
        analysis, usable = report.analysis, _usable_rows(report.analysis)
        if current and not force:
            _check_size(usable, read_stamp(current).usable)
        try:
            write_outputs(report, draft, workers)
        except PdfsNotWritten as error:  # a run with no PDFs is not whole, so nothing is kept
            raise OutputError(error.reason) from None
        time = report.about.time.isoformat()
        write_history(draft, remember(analysis, report.table, previous, time))
        if analysis.changes:
            write_moved(draft, report, analysis.changes)
        if data != file_data(address):
            raise InputError(f"{source.name} changed while it was being used. Run again.")
        groups, news = len(analysis.description.groups), _news(analysis.changes)
        return archive.publish(draft, Stamp(time, marks, analysis.data.rows, usable, groups, news))


def _history(run: Path | None) -> History | None:
    try:
        return read_history(run) if run else None
    except InputError as error:
        raise InputError(f"{error} Or delete {run}, to go on from the run before it.") from None


def _usable_rows(analysis: Analysis) -> int:
    """Of a log, its records: a fraction of them may still name most of its customers."""
    logged = (note.facts["records"] for note in analysis.notes if note.kind == "log_summed_up")
    return cast(int, next(logged, analysis.description.rows))


def _check_size(rows: int, before: int) -> None:
    if rows < SHRUNKEN * before:
        raise InputError(
            f"The source has shrunk from {before:,} usable rows to {rows:,}, as a half-written "
            "export would. If that is right, refresh with --force."
        )


def _news(changes: Changes | None) -> str:
    """For the log and the index."""
    if changes is None:
        return "first run"
    if changes.quiet:
        return "nothing of note changed"
    counts = Counter[str](event.kind for event in changes.events)
    counts["resized"] = sum(size.notable for size in changes.sizes)
    counts["shifted"] = len({shift.group.id for shift in changes.shifts})
    told = [f"{count} {what}" for what, count in counts.items() if count]
    told += ["the frozen groups no longer fit"] * bool(changes.misfit)
    told += ["columns changed"] * bool(changes.columns_added or changes.columns_lost)
    return ", ".join(told) or "see “What changed”"
