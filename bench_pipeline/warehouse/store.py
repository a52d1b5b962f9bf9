"""Parquet files, which are the record.

A nightly table is TABLE/DATE.parquet, or TABLE/DATE/ENTRY.parquet where the work is an entry's.
A content-addressed table is any number of files that only grow in number. Every column is in the
files, so no reader has to guess a type from a folder's name.
"""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from datetime import date
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq

from bench_pipeline.digests import digest
from bench_pipeline.errors import BenchError, InputError
from bench_pipeline.files import read_jsonl
from bench_pipeline.warehouse.atomic import locked, replacing
from bench_pipeline.warehouse.schema import FORMAT_VERSION, TableSpec

Row = dict[str, Any]

_FILES_AT_ONCE = 20


class Warehouse:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._format_file = root / "format.json"
        if self._format_file.exists():
            self._require_known_format()

    def lock(self, name: str) -> AbstractContextManager[None]:
        return locked(self.root / ".locks" / name)

    def write(
        self,
        table: TableSpec,
        rows: Iterable[Mapping[str, Any]],
        day: date,
        entry: str | None = None,
    ) -> None:
        """Replace one partition. Its key is added to each row."""
        key = {"run_date": day, **({"entry": entry} if entry else {})}
        path = self.root / table.name / (f"{day}/{entry}.parquet" if entry else f"{day}.parquet")
        self._write(table, [{**row, **key} for row in rows], path)

    def remove(self, table: TableSpec, day: date, entry: str) -> None:
        """Its file is emptied and not deleted, because another run may have just listed it."""
        if self.files(table, day, entry):
            self.write(table, [], day, entry)

    def add(self, table: TableSpec, rows: Iterable[Row]) -> int:
        """Store the rows whose first column is new to the table. Returns how many those are."""
        key = table.columns[0].name
        new = {row[key]: row for row in rows}
        with self.lock(table.name):
            for known in self.find(table, new, [key]):
                del new[known]
            if new:
                path = self.root / table.name / f"{digest(sorted(new))[:32]}.parquet"
                self._write(table, [new[each] for each in sorted(new)], path)
        return len(new)

    def find(
        self, table: TableSpec, keys: Collection[str], columns: list[str] | None = None
    ) -> dict[str, Row]:
        """Rows of a content-addressed table, by their first column."""
        key = table.columns[0].name
        wanted = ds.field(key).isin(pa.array(list(keys), pa.string()))
        # What a night looks for is mostly new, so the old files are seldom opened.
        files = sorted(self.files(table), key=lambda path: -path.stat().st_mtime_ns)
        found: dict[str, Row] = {}
        for start in range(0, len(files), _FILES_AT_ONCE):
            rows = self._read(table, files[start : start + _FILES_AT_ONCE], columns, wanted)
            found |= {row[key]: row for row in rows.to_pylist()}
            if len(found) == len(keys):
                break
        return found

    def find_all(self, table: TableSpec, keys: Collection[str]) -> dict[str, Row]:
        """For keys that another table refers to, so that every one must be there."""
        found = self.find(table, keys)
        if found.keys() != set(keys):
            fix = "Restore them from a backup."
            raise BenchError(f"files are missing from {self.root.name}/{table.name}. {fix}")
        return found

    def read(
        self,
        table: TableSpec,
        day: date | None = None,
        entry: str | None = None,
        columns: list[str] | None = None,
    ) -> pa.Table:
        return self._read(table, self.files(table, day, entry), columns, None)

    def rows(
        self, table: TableSpec, day: date | None = None, entry: str | None = None
    ) -> list[Row]:
        return list(self.read(table, day, entry).to_pylist())

    def nights(self, table: TableSpec, days: Iterable[date], **among: Collection[str]) -> list[Row]:
        """Rows of several nights. Each keyword is a column, and the values that it may have."""
        wanted = ds.scalar(True)
        for name, values in among.items():
            wanted &= ds.field(name).isin(pa.array(list(values), pa.string()))
        files = [path for day in days for path in self.files(table, day)]
        return list(self._read(table, files, None, wanted).to_pylist())

    def dates(self, table: TableSpec) -> list[date]:
        names = (path.name for path in (self.root / table.name).glob("[0-9]*"))
        return sorted({date.fromisoformat(name[:10]) for name in names})

    def files(
        self, table: TableSpec, day: date | None = None, entry: str | None = None
    ) -> list[Path]:
        patterns = [f"{day}.parquet", f"{day}/{entry or '*'}.parquet"] if day else ["**/*.parquet"]
        return sorted(path for each in patterns for path in (self.root / table.name).glob(each))

    def _read(
        self, table: TableSpec, files: Sequence[Path], columns: list[str] | None, wanted: Any
    ) -> pa.Table:
        # With the declared schema, a column that an older file lacks reads as null.
        dataset = ds.dataset([str(path) for path in files], table.schema, format="parquet")
        try:
            return dataset.to_table(columns=columns, filter=wanted)
        except (pa.ArrowInvalid, OSError) as error:
            raise BenchError(f"a file of `{table.name}` is damaged: {error}") from None

    def _write(self, table: TableSpec, rows: list[Row], path: Path) -> None:
        if undeclared := {name for row in rows for name in row} - set(table.schema.names):
            raise ValueError(f"{table.name} has no column {sorted(undeclared)}")
        data = pa.Table.from_pylist(rows, table.schema)
        with self.lock("write"):
            if not self._format_file.exists():
                with replacing(self._format_file) as draft:
                    draft.write_text(json.dumps({"format_version": FORMAT_VERSION}) + "\n")
            with replacing(path) as draft:
                pq.write_table(data, draft, compression="zstd")

    def _require_known_format(self) -> None:
        version = next(read_jsonl(self._format_file), (0, {}))[1].get("format_version")
        if version != FORMAT_VERSION:
            fault = f"it has format version {version}, and this release reads {FORMAT_VERSION}."
            raise InputError.at(self._format_file, None, f"{fault} Upgrade bench-pipeline.")
