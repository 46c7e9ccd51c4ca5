"""A table without its values: what `inspect` prints, and what an `Analysis` keeps."""

from dataclasses import dataclass

from analyses.table import Column, Table


@dataclass(frozen=True)
class Data:
    rows: int
    """Those set aside included."""
    columns: tuple[Column, ...]
    battery: bool


def data_of(table: Table) -> Data:
    return Data(table.rows, table.columns, table.battery)
