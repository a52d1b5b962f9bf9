"""bench.duckdb: a disposable copy of the Parquet files, as real tables, with views over them.

It is built beside its place and renamed in. So it opens from any folder and after a move, and an
open shell neither blocks a run nor sees half of one. A rebuild starts from a copy of the last one,
and loads only the files that have changed since.
"""

import errno
import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import date
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from bench_pipeline.digests import digest
from bench_pipeline.errors import BenchError, InputError, unwritable
from bench_pipeline.files.atomic import replacing
from bench_pipeline.tables.catalog import TABLES
from bench_pipeline.tables.schema import Table
from bench_pipeline.warehouse import derived, layout
from bench_pipeline.warehouse.parquet import read_file
from bench_pipeline.warehouse.revisions import revision_rows
from bench_pipeline.warehouse.scripts import Connection, column_comment, quoted, scripts_digest
from bench_pipeline.warehouse.store import Warehouse

# Opens in older clients too. Below this, a stale write-ahead log is replayed into the new file.
_STORAGE_VERSION = "v1.4.0"
_OFFLINE: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
}
# A PIVOT is MULTI, as it first lists its columns in a temporary type. The file is read-only anyway.
_READS = ("SELECT", "EXPLAIN", "MULTI")
_MEMORY_LIMIT = "700MB"
_FILES_AT_ONCE = 100

# For each part of a table, and for its declaration, a digest that changes when it does.
_Sources = dict[str, str]
_DECLARATION = "declaration"
# Stands among the tables for all that is derived from them.
_DERIVED = "derived"
_RECORD = ".cache/database.json"


def database_path(warehouse: Warehouse) -> Path:
    return warehouse.root / "bench.duckdb"


def lost_nights(warehouse: Warehouse) -> list[date]:
    """Those that the database leaves out."""
    return sorted(day for day in warehouse.chain.latest if not warehouse.current(day))


def rebuild(warehouse: Warehouse) -> dict[str, int]:
    """Returns the number of rows in each table."""
    path = database_path(warehouse)
    log = Path(f"{path}.wal")  # left by a client that wrote to the file
    try:
        with warehouse.lock("database"):
            state = _state(warehouse)  # taken first, so that a change meanwhile is not missed
            kept = _kept(warehouse)
            if kept.get("state") == state and not log.exists():
                return dict(kept["counts"])
            with replacing(path) as draft:
                Path(f"{draft}.wal").unlink(missing_ok=True)
                if held := kept.get("tables", {}):
                    shutil.copyfile(path, draft)
                counts, sources = _fill(warehouse, draft, held)
                log.unlink(missing_ok=True)  # or it would stop the new file opening
            kept = {"file": _stamp(path), "state": state, "tables": sources, "counts": counts}
            with replacing(warehouse.root / _RECORD) as draft:
                draft.write_text(json.dumps(kept))
    except (duckdb.Error, pa.ArrowInvalid) as error:
        if (no_room := os.strerror(errno.ENOSPC)) in str(error):
            raise unwritable(path, no_room) from None
        raise BenchError(f"{path} could not be rebuilt, and is out of date: {error}") from None
    return counts


def _state(warehouse: Warehouse) -> str:
    """Changes whenever any table would."""
    unsealed = (table.name for table in TABLES.values() if not table.is_sealed)
    files = [path for name in unsealed for path in layout.plain_paths(warehouse.root, name)]
    return digest([warehouse.chain.head, [*map(_stamp, files)], _groundwork(warehouse)])


def _groundwork(warehouse: Warehouse) -> str:
    """What every night's derived rows rest on. A lost file may hold any night's texts."""
    declared = [[name, table.comment, table.columns] for name, table in TABLES.items()]
    return digest([declared, scripts_digest(), sorted(warehouse.damage.paths)])


def _stamp(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_size, status.st_mtime_ns, status.st_ino]


def _kept(warehouse: Warehouse) -> dict[str, Any]:
    """What the present file was made from; nothing, if it has been touched since."""
    try:
        kept: dict[str, Any] = json.loads((warehouse.root / _RECORD).read_text())
        return kept if kept["file"] == _stamp(database_path(warehouse)) else {}
    except (FileNotFoundError, ValueError, KeyError):
        return {}


def _fill(
    warehouse: Warehouse, draft: Path, held: dict[str, _Sources]
) -> tuple[dict[str, int], dict[str, _Sources]]:
    spill = {"memory_limit": _MEMORY_LIMIT, "temp_directory": str(warehouse.root / ".spill")}
    with duckdb.connect(config=_OFFLINE | spill) as connection:
        connection.execute("SET enable_progress_bar = false")
        options = f"STORAGE_VERSION '{_STORAGE_VERSION}'"
        connection.execute(f"ATTACH {quoted(str(draft))} AS bench ({options}); USE bench; BEGIN")
        sources = {
            name: _update(warehouse, table, connection, held.get(name, {}))
            for name, table in TABLES.items()
        }
        sources[_DERIVED] = _derive(warehouse, connection, held.get(_DERIVED, {}), sources)
        connection.execute("COMMIT; CHECKPOINT bench")
        counting = " UNION ALL ".join(f"SELECT '{name}', count(*) FROM {name}" for name in TABLES)
        counts = dict(connection.execute(counting).fetchall())
    return {name: counts[name] for name in TABLES}, sources


def _derive(
    warehouse: Warehouse, connection: Connection, held: _Sources, tables: dict[str, _Sources]
) -> _Sources:
    groundwork = _groundwork(warehouse)
    if held.get(_DECLARATION) != groundwork:
        derived.define(connection)
        held = {}
    nights = derived.night_digests({name: _parts(each) for name, each in tables.items()})
    derived.derive(connection, _parts(held), nights)
    return nights | {_DECLARATION: groundwork}


def _parts(sources: _Sources) -> _Sources:
    return {part: stamp for part, stamp in sources.items() if part != _DECLARATION}


def _update(
    warehouse: Warehouse, table: Table[Any], connection: Connection, held: _Sources
) -> _Sources:
    """Load the parts whose files have changed. A part is a night, or else a file."""
    if table.stored_by == "chain":
        _create(table, connection)
        connection.from_arrow(table.to_arrow(revision_rows(warehouse))).insert_into(table.name)
        return {}
    is_nightly = table.stored_by != "key"
    if is_nightly:
        parts = {str(day): warehouse.files(table, day) for day in warehouse.dates(table)}
    else:
        parts = {path.name: [path] for path in warehouse.files(table)}
    # A sealed file is named for its content.
    sources = {
        part: digest([path.name if table.is_sealed else _stamp(path) for path in files])
        for part, files in parts.items()
    }
    sources[_DECLARATION] = digest([table.comment, table.columns])
    stale = [part for part, stamp in held.items() if sources.get(part) != stamp]
    if not held or _DECLARATION in stale or (stale and not is_nightly):
        _create(table, connection)
        held = {}
    elif stale:
        nights = ", ".join(f"DATE {quoted(part)}" for part in stale)
        connection.execute(f"DELETE FROM {table.name} WHERE run_date IN ({nights})")
    files = [path for part in parts if held.get(part) != sources[part] for path in parts[part]]
    for start in range(0, len(files), _FILES_AT_ONCE):
        batch = (read_file(table, path) for path in files[start : start + _FILES_AT_ONCE])
        if rows := pa.concat_tables(batch):
            connection.from_arrow(rows).insert_into(table.name)
        if len(files) > _FILES_AT_ONCE:  # or all of it would wait in memory
            connection.execute("COMMIT; BEGIN")
    return sources


def _create(table: Table[Any], connection: Connection) -> None:
    connection.register("source", table.schema.empty_table())
    connection.execute(f"CREATE OR REPLACE TABLE {table.name} AS FROM source")
    connection.unregister("source")
    comments = (column_comment(table.name, name, comment) for name, _, comment in table.columns)
    connection.execute(
        f"COMMENT ON TABLE {table.name} IS {quoted(table.comment)}; {'; '.join(comments)}"
    )


def query(warehouse: Warehouse, sql: str) -> tuple[list[str], list[tuple[Any, ...]]]:
    """The column names and rows of one read-only statement."""
    with _reader(warehouse) as connection:
        try:
            statements = connection.extract_statements(sql)
            if len(statements) != 1 or statements[0].type.name not in _READS:
                raise InputError("`sql` runs one query that only reads, such as SELECT.")
            result = connection.execute(sql)
            return [column[0] for column in result.description], result.fetchall()
        except duckdb.Error as error:
            raise InputError(str(error)) from None


@contextmanager
def _reader(warehouse: Warehouse) -> Iterator[Connection]:
    path = database_path(warehouse)
    if _kept(warehouse).get("state") != _state(warehouse):
        rebuild(warehouse)
    config = _OFFLINE | {"enable_external_access": False}
    with ExitStack() as stack:
        try:
            connection = duckdb.connect(path, read_only=True, config=config)
        except duckdb.Error:  # most likely, another client holds it for writing
            copy = shutil.copy(path, stack.enter_context(tempfile.TemporaryDirectory()))
            try:
                connection = duckdb.connect(copy, read_only=True, config=config)
            except duckdb.Error:
                fix = "Delete it. It is then rebuilt from the Parquet files."
                raise BenchError(f"{path} is damaged, or is not a database. {fix}") from None
        stack.enter_context(connection).execute("SET TimeZone = 'UTC'")
        yield connection
