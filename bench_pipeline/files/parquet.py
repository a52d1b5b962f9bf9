"""Parquet from elsewhere. A small file can stand for a huge table, so it is measured first."""

from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from bench_pipeline import limits
from bench_pipeline.errors import InputError
from bench_pipeline.files.opening import opened_bytes

_ROWS_AT_ONCE = 10_000


def parquet_rows(path: Path) -> Iterator[dict[str, Any]]:
    with opened_bytes(path, limits.EXPANDED_PARQUET) as file:
        try:
            _check_size(path, file)
            for batch in pq.ParquetFile(file).iter_batches(_ROWS_AT_ONCE):
                yield from batch.to_pylist()
        except (pa.ArrowException, OSError, OverflowError, ValueError) as error:
            fault = f"it cannot be read as Parquet ({error}). Export it again."
            raise InputError.at(path, None, fault) from None


def _check_size(path: Path, file: IO[bytes]) -> None:
    metadata = pq.read_metadata(file)
    limits.ROWS.check(metadata.num_rows, path)
    limits.COLUMNS.check(metadata.num_columns, path)
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    chunks = [group.column(index) for group in groups for index in range(group.num_columns)]
    limits.CELLS.check(sum(chunk.num_values for chunk in chunks), path)
    limits.EXPANDED_PARQUET.check(sum(chunk.total_uncompressed_size for chunk in chunks), path)
    # Those sizes count a repeated text once. Read as dictionaries, it is also held once.
    texts = {chunk.path_in_schema for chunk in chunks if chunk.physical_type == "BYTE_ARRAY"}
    # Arrow cannot read these as dictionaries.
    texts -= {chunk.path_in_schema for chunk in chunks if "DELTA" in "".join(chunk.encodings)}
    compact, size = pq.ParquetFile(file, read_dictionary=[*texts]), 0
    for index in range(metadata.num_row_groups):
        columns = compact.read_row_group(index).columns
        size += sum(_expanded(array) for column in columns for array in column.chunks)
        limits.EXPANDED_PARQUET.check(size, path)


def _expanded(array: pa.Array) -> int:
    if isinstance(array, pa.DictionaryArray):
        return int(pc.sum(pc.binary_length(array.dictionary).take(array.indices)).as_py() or 0)
    if isinstance(array, pa.StructArray):
        return sum(map(_expanded, array.flatten()))
    return _expanded(array.values) if hasattr(array, "values") else int(array.nbytes)
