"""The files in which one run leaves its history for the next, and the list of rows that moved."""

from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import pyarrow as pa
from pydantic import ConfigDict, TypeAdapter

from analyses.errors import InputError
from analyses.track.history import History, Past, key_column
from analyses.track.result import Changes
from report.api import Report
from report.exports.json_files import read_model
from report.exports.rows_csv import write_csv
from report.stored import read_stored

FORMAT = 1
PAST, ROWS, MOVED = "history.json", "history.npz", "moved.csv"
_STORED = TypeAdapter(dict[str, int | Past], config=ConfigDict(ser_json_inf_nan="strings"))


def write_history(run: Path, history: History) -> None:
    """All but the model, which is in model.json already."""
    (run / PAST).write_bytes(_STORED.dump_json({"format": FORMAT, "past": history.past}))
    np.savez(run / ROWS, keys=history.keys, clusters=history.clusters)


def read_history(run: Path) -> History:
    stored, model = read_stored(run / PAST, FORMAT), read_model(run / "model.json")
    try:
        past = TypeAdapter(Past).validate_python(stored["past"])
        with (run / ROWS).open("rb") as file, np.load(file, allow_pickle=False) as rows:
            return History(past, model, rows["keys"], rows["clusters"])
    except (ValueError, KeyError, OSError, EOFError, BadZipFile):
        raise InputError(f"The history in {run} is damaged.") from None


def write_moved(run: Path, report: Report, changes: Changes) -> None:
    table, settings, clusters = report.table, report.settings, report.analysis.rows.cluster
    rows = np.flatnonzero((changes.former > 0) & (clusters > 0) & (changes.former != clusters))
    columns = {"row": pa.array(rows + 1)}
    name = key_column(table, settings)
    key = next((column for column in table.columns if column.name == name), None)
    if key and not (key.private or settings.anonymous or key.name in settings.ignore):
        columns["key"] = pa.array(table.values[key.name].iloc[rows].astype(str), pa.string())
    for title, ids, source in (
        ("previous_cluster", changes.former[rows], changes.runs[-2]),
        ("cluster", clusters[rows], changes.runs[-1]),
    ):
        names = {group.id: group.name for group in source.groups}
        columns[title] = pa.array(ids)
        columns[f"{title}_name"] = pa.array([names[id] for id in ids.tolist()], pa.string())
    write_csv(run / MOVED, list(columns), [list(columns.values())])
