"""A table's rows as a Parquet file, and a file as its table is declared today."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from bench_pipeline.errors import BenchError
from bench_pipeline.tables.schema import R, Table

# A night's stages ask for the same small files again and again.
_KEPT_FILES = 256
_KEPT_BYTES_EACH = 1 << 19


def encoded(table: Table[R], rows: Iterable[R]) -> bytes:
    sink = pa.BufferOutputStream()
    pq.write_table(table.to_arrow(rows), sink, compression="zstd")
    return bytes(sink.getvalue())


def read_file(table: Table[Any], path: Path, columns: list[str] | None = None) -> pa.Table:
    try:
        status = path.stat()
        whole = _if_small(table, path, (status.st_ino, status.st_size, status.st_mtime_ns))
        if whole is None:
            return _decoded(table, pq.ParquetFile(path), columns)
        return whole.select(columns) if columns else whole
    except (pa.ArrowInvalid, OSError) as error:
        raise BenchError(
            f"{path} cannot be read: {error}. Run `bench-pipeline warehouse verify`."
        ) from None


@lru_cache(_KEPT_FILES)
def _if_small(table: Table[Any], path: Path, stamp: object) -> pa.Table | None:
    with pq.ParquetFile(path) as file:
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        is_small = sum(group.total_byte_size for group in groups) <= _KEPT_BYTES_EACH
        return _decoded(table, file, None) if is_small else None


def _decoded(table: Table[Any], file: pq.ParquetFile, columns: list[str] | None) -> pa.Table:
    """A column that an older file lacks reads as null."""
    fields = [*map(table.schema.field, columns or table.schema.names)]
    schema = pa.schema(fields, table.schema.metadata)
    with file:
        data = file.read(schema.names, use_threads=False)
    arrays = [
        data[each.name] if each.name in data.column_names else pa.nulls(len(data), each.type)
        for each in fields
    ]
    return pa.table(arrays, schema=schema)
