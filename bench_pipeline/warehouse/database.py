"""bench.duckdb: a disposable copy of the Parquet files, as real tables.

It is built beside its place and renamed in. So it opens from any folder and after a move, and an
open shell neither blocks a run nor sees half of one.
"""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import duckdb
import pyarrow.dataset as ds

from bench_pipeline.errors import BenchError, InputError
from bench_pipeline.warehouse.atomic import replacing
from bench_pipeline.warehouse.schema import TableSpec
from bench_pipeline.warehouse.store import Warehouse
from bench_pipeline.warehouse.tables import TABLES

# Opens in older clients too. Below this, a stale write-ahead log is replayed into the new file.
_STORAGE_VERSION = "v1.4.0"
_OFFLINE: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
}
_READS = (duckdb.StatementType.SELECT, duckdb.StatementType.EXPLAIN)


def database_path(warehouse: Warehouse) -> Path:
    return warehouse.root / "bench.duckdb"


def rebuild(warehouse: Warehouse) -> dict[str, int]:
    """Returns the number of rows in each table."""
    path = database_path(warehouse)
    try:
        with warehouse.lock("database"), replacing(path) as draft:
            Path(f"{draft}.wal").unlink(missing_ok=True)
            with duckdb.connect(config=_OFFLINE) as connection:
                options = f"STORAGE_VERSION '{_STORAGE_VERSION}'"
                connection.execute(f"ATTACH {_quoted(str(draft))} AS bench ({options}); USE bench")
                connection.execute("BEGIN")
                counts = {name: _copy(warehouse, each, connection) for name, each in TABLES.items()}
                connection.execute("COMMIT; CHECKPOINT bench")
            # Left by a client that wrote to the old file, it would stop the new one from opening.
            Path(f"{path}.wal").unlink(missing_ok=True)
    except duckdb.Error as error:
        raise BenchError(f"{path} could not be rebuilt, and is as it was: {error}") from None
    return counts


def _copy(warehouse: Warehouse, table: TableSpec, connection: duckdb.DuckDBPyConnection) -> int:
    files = [str(path) for path in warehouse.files(table)]
    connection.register("source", ds.dataset(files, table.schema, format="parquet"))
    ((count,),) = connection.execute(f"CREATE TABLE {table.name} AS FROM source").fetchall()
    connection.unregister("source")
    connection.execute(f"COMMENT ON TABLE {table.name} IS {_quoted(table.comment)}")
    for name, _, comment in table.columns:
        connection.execute(f'COMMENT ON COLUMN {table.name}."{name}" IS {_quoted(comment)}')
    return int(count)


def _quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def query(warehouse: Warehouse, sql: str) -> tuple[list[str], list[tuple[Any, ...]]]:
    """The column names and rows of one read-only statement."""
    with _reader(warehouse) as connection:
        try:
            statements = connection.extract_statements(sql)
            if len(statements) != 1 or statements[0].type not in _READS:
                raise InputError("`sql` runs one query that only reads, such as SELECT.")
            result = connection.execute(sql)
            return [column[0] for column in result.description], result.fetchall()
        except duckdb.Error as error:
            raise InputError(str(error)) from None


@contextmanager
def _reader(warehouse: Warehouse) -> Iterator[duckdb.DuckDBPyConnection]:
    path = database_path(warehouse)
    if not path.exists():
        rebuild(warehouse)
    config = _OFFLINE | {"enable_external_access": False}
    with ExitStack() as stack:
        try:
            connection = duckdb.connect(path, read_only=True, config=config)
        except duckdb.IOException:  # another client holds it for writing
            copy = shutil.copy(path, stack.enter_context(tempfile.TemporaryDirectory()))
            connection = duckdb.connect(copy, read_only=True, config=config)
        stack.enter_context(connection).execute("SET TimeZone = 'UTC'")
        yield connection
