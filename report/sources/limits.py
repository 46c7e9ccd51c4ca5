"""How large a source may be. These are far above real use; they stop a mistake early."""

from analyses.errors import InputError

MAX_ROWS = 50_000_000
MAX_COLUMNS = 50_000
MAX_CELLS = 1_000_000_000
MAX_UNPACKED = 16 * 2**30
MAX_UNPACKED_WHOLE = 2 * 2**30
"""For what cannot be streamed: workbooks, JSON and the like."""
MAX_LINE = 16 * 2**20


def check_shape(rows: int, columns: int) -> None:
    limits = (rows, MAX_ROWS, "rows"), (columns, MAX_COLUMNS, "columns")
    for count, limit, noun in (*limits, (rows * columns, MAX_CELLS, "cells")):
        if count > limit:
            raise InputError(
                f"The table has more than {limit:,} {noun}, the limit. Use a part of it."
            )


def check_unpacked(size: int, limit: int) -> None:
    if size > limit:
        raise InputError(
            f"The source unpacks to more than {limit / 2**30:g} GB, the limit for its format. "
            "Use a part of it, or save it as Parquet."
        )
