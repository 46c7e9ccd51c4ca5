"""A SQL query, run once, on a connection that cannot write."""

import re
import sqlite3
from importlib.util import find_spec
from pathlib import Path

import pandas as pd
import pyarrow as pa
import sqlalchemy

from analyses.errors import InputError, did_you_mean
from report.sources.address import without_password
from report.sources.limits import check_shape
from report.sources.sheet import BLOCK_ROWS, Sheet
from report.sources.typed import from_frame

_QUOTED = re.compile(r"""'[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/""", re.DOTALL)
_READING = re.compile(r"[\s(]*(?:select|with|values|table)\b[^;]*[;\s]*", re.IGNORECASE)
_POSTGRES_DRIVERS = ("psycopg", "psycopg2", "pg8000")
_READ_ONLY = {
    "sqlite": "PRAGMA query_only = ON",
    **dict.fromkeys(("postgresql", "mysql", "mariadb", "oracle"), "SET TRANSACTION READ ONLY"),
}


def read_database(address: str, query: str | None) -> tuple[str, Sheet]:
    """The database's name, which is safe to show, and the query's rows."""
    try:
        url = sqlalchemy.make_url(address)
        name = Path(url.database or url.get_backend_name()).name
        return name if "@" not in name else url.get_backend_name(), _read(_engine(url), query)
    except InputError as error:
        message = str(error)
    except ImportError as error:
        message = (
            f"This database needs the driver {error.name!r}. Install it, or name one that you "
            "have in the address, as in mysql+pymysql://."
        )
    except Exception as error:  # Each driver has errors of its own, and any may quote the address.
        message = f"The database could not be read: {_cause(error)}. Check its address and `query`."
    # Raised out here, so that no traceback leads back to the driver's own words.
    raise InputError(without_password(message, address))


def read_sqlite(path: Path, query: str | None) -> Sheet:
    url = sqlalchemy.URL.create("sqlite", database=str(path))
    return read_database(url.render_as_string(), query)[1]


def _cause(error: Exception) -> str:
    error = getattr(error, "orig", None) or error
    if error.args and isinstance(error.args[0], dict):  # PostgreSQL's own fields; M is the message.
        return str(error.args[0].get("M"))
    return str(error).strip().partition("\n")[0]


def _engine(url: sqlalchemy.URL) -> sqlalchemy.Engine:
    if url.drivername in ("postgres", "postgresql"):
        driver = next(filter(find_spec, _POSTGRES_DRIVERS), _POSTGRES_DRIVERS[-1])
        url = url.set(drivername=f"postgresql+{driver}")
    if url.get_backend_name() != "sqlite":
        return sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool)
    path = Path((url.database or "").removeprefix("file:"))
    if not path.is_file():
        raise InputError(f"There is no database file {str(path)!r}.")
    uri = f"{path.resolve().as_uri()}?mode=ro"
    return sqlalchemy.create_engine(
        "sqlite://", creator=lambda: sqlite3.connect(uri, uri=True), poolclass=sqlalchemy.NullPool
    )


def _read(engine: sqlalchemy.Engine, query: str | None) -> Sheet:
    # Leaving the block rolls back, which guards the databases that have no read-only mode.
    with engine.connect() as connection:
        if read_only := _READ_ONLY.get(engine.dialect.name):
            connection.exec_driver_sql(read_only)
        statement = _statement(connection, query)
        result = connection.exec_driver_sql(statement, execution_options={"no_parameters": True})
        names, parts, rows = list(result.keys()), [], 0
        for part in result.partitions(BLOCK_ROWS):
            check_shape(rows := rows + len(part), len(names))
            parts.append(
                pd.DataFrame(list(map(tuple, part)), columns=names, dtype=object).convert_dtypes()
            )
    if not parts:
        return Sheet.holding(pa.table([pa.array([], pa.string())] * len(names), names=names))
    return from_frame(pd.concat(parts, ignore_index=True))


def _statement(connection: sqlalchemy.Connection, query: str | None) -> str:
    """The user's SELECT, or one for the table that they name, or for the only table."""
    if query and _READING.fullmatch(_QUOTED.sub(" ", query)):
        return query
    inspector = sqlalchemy.inspect(connection)
    tables = inspector.get_table_names() + inspector.get_view_names()
    table = query or (tables[0] if len(tables) == 1 else "")
    if table not in tables:
        hint = did_you_mean(table, tables) or f" Its tables: {', '.join(tables[:20]) or 'none'}."
        raise InputError(f"`query` must be one SELECT statement, or the name of a table.{hint}")
    return f"SELECT * FROM {connection.dialect.identifier_preparer.quote_identifier(table)}"
