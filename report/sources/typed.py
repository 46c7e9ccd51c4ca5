"""Sources that know their own columns: data frames, Parquet, JSON, SPSS and Stata."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

import pandas as pd
import pyarrow as pa

from analyses.errors import InputError
from report.settings import Settings
from report.sources.files import File
from report.sources.limits import check_shape
from report.sources.sheet import BLOCK_ROWS, Block, Sheet, column_names

SHARED_SCALE = 3
"""Value labels that this many variables share are a rating scale."""


def from_frame(frame: pd.DataFrame, descriptions: tuple[str | None, ...] = ()) -> Sheet:
    check_shape(*frame.shape)
    if any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(allow_duplicates=True)
    names = [" ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in frame]
    arrays = [_array(column) for _, column in frame.items()]
    return Sheet.holding(pa.table(arrays, names=names), descriptions)


def read_parquet(file: File, settings: Settings) -> Sheet:
    import pyarrow.parquet

    contents = None if file.plain_size else file.whole().getvalue()

    def opened() -> Any:
        return pa.BufferReader(contents) if contents else file.open_packed()

    with opened() as stream:
        parquet = pyarrow.parquet.ParquetFile(stream)
        # pandas saves a filtered frame's old row numbers, which mean nothing.
        names = [
            column.name
            for column in parquet.schema_arrow
            if not (column.name.startswith("__index_level_") and pa.types.is_integer(column.type))
        ]
        check_shape(parquet.metadata.num_rows, len(names))

    def blocks() -> Iterator[Block]:
        with opened() as stream:
            for batch in pyarrow.parquet.ParquetFile(stream).iter_batches(
                BLOCK_ROWS, columns=names
            ):
                yield Block(pa.table([_simple(cells) for cells in batch.columns], names=names))

    return Sheet(column_names("" if n.startswith("__index_level_") else n for n in names), blocks)


def read_json(file: File, settings: Settings) -> Sheet:
    """One JSON value, or one on each line."""
    with File.holding(file.name, file.whole().getvalue()).text(settings.encoding) as stream:
        text = stream.read().lstrip("\ufeff")
    try:
        value = json.loads(text)
    except json.JSONDecodeError as error:
        if error.msg != "Extra data":
            raise
        value = [json.loads(line) for line in text.split("\n") if line.strip()]
    return from_frame(_records(value))


def read_labelled(file: File, settings: Settings) -> Sheet:
    """SPSS or Stata. A variable whose every value has a label is read as those labels."""
    import pyreadstat

    read: Any = pyreadstat.read_sav if file.start(3) == b"$FL" else pyreadstat.read_dta
    try:
        frame, about = read(file.whole(), encoding=settings.encoding)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
        raise ValueError(error) from None
    labelled = about.variable_value_labels
    uses = Counter(tuple(labels.values()) for labels in labelled.values())
    for name, labels in labelled.items():
        if frame[name].dropna().isin(labels).all():
            shared = uses[tuple(labels.values())] >= SHARED_SCALE
            ordered = shared or about.variable_measure.get(name) == "ordinal"
            levels = list(dict.fromkeys(labels[code] for code in sorted(labels, key=_last_if_text)))
            frame[name] = pd.Categorical(frame[name].map(labels), levels, ordered)
    return from_frame(frame, tuple(about.column_labels))


def _last_if_text(code: float | str) -> tuple[bool, float | str]:
    return isinstance(code, str), code


def _records(value: Any) -> pd.DataFrame:
    """The table in a JSON value: records, rows, columns, or a wrapper around one of those."""
    if isinstance(value, list):
        if all(isinstance(item, dict) for item in value):
            return pd.json_normalize(value)
        if all(isinstance(item, list) for item in value) and all(
            isinstance(cell, str) for cell in value[0]
        ):
            return pd.DataFrame(value[1:], columns=value[0])
        return pd.DataFrame(value).rename(columns=lambda at: f"Column {at + 1}")
    if not isinstance(value, dict):
        raise InputError("The JSON holds no table. Give a list with an object for each row.")
    if {"columns", "data"} <= value.keys():
        return pd.DataFrame(value["data"], value.get("index"), value["columns"])
    lists = [
        v for v in value.values() if isinstance(v, list) and v and isinstance(v[0], dict | list)
    ]
    if lists:
        return _records(max(lists, key=len))
    if all(isinstance(item, list) for item in value.values()):
        return pd.DataFrame(value)
    if all(isinstance(item, dict) for item in value.values()):
        frame = pd.DataFrame(value)
        if all(map(str.isdigit, frame.index)):
            return frame.reset_index(drop=True)
        return frame if len(frame) > len(value) else pd.DataFrame.from_dict(value, orient="index")
    return pd.json_normalize(value)


def _array(column: pd.Series) -> pa.Array:
    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.to_timestamp()
    elif isinstance(column.dtype, pd.CategoricalDtype):
        column = column.cat.rename_categories(str)
    try:
        return _simple(pa.array(column, from_pandas=True))
    except (pa.ArrowException, OverflowError, TypeError):
        return pa.array(
            column.astype(object).map(str, na_action="ignore"), pa.string(), from_pandas=True
        )


def _simple(cells: pa.Array) -> pa.Array:
    """In one of the few types that the columns' reader knows; anything else becomes text."""
    kind, types = cells.type, pa.types
    if types.is_dictionary(kind) and not isinstance(kind.value_type, pa.BaseExtensionType):
        return cells
    if any(
        is_a(kind)
        for is_a in (types.is_integer, types.is_floating, types.is_boolean, types.is_timestamp)
    ):
        return cells
    if types.is_duration(kind):
        return pa.array(cells.to_pandas().dt.total_seconds())
    if types.is_nested(kind) or "binary" in str(kind) or isinstance(kind, pa.BaseExtensionType):
        return pa.array(
            [None if cell is None else str(cell) for cell in cells.to_pylist()], pa.string()
        )
    return cells.cast(pa.string())
