"""Parquet files, which are the record.

A nightly table is TABLE/DATE.parquet, or TABLE/DATE/ENTRY.parquet where the work is an entry's.
A content-addressed table is any number of files that only grow in number. Every column is in the
files, so no reader has to guess a type from a folder's name.
"""

import json
import operator
from collections.abc import Collection, Iterable, Sequence
from contextlib import AbstractContextManager
from datetime import date
from functools import reduce
from pathlib import Path
from typing import Any, Self

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from bench_pipeline.digests import digest
from bench_pipeline.errors import BenchError, InputError
from bench_pipeline.files import read_jsonl
from bench_pipeline.files.atomic import locked, replacing
from bench_pipeline.project import WAREHOUSE_FOLDER, Project, project_root
from bench_pipeline.tables.schema import FORMAT_VERSION, R, Table
from bench_pipeline.warehouse.parquet import read_file

_FILES_AT_ONCE = 20


class Warehouse:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._format_file = root / "format.json"
        if self._format_file.exists():
            self._require_known_format()

    @classmethod
    def of(cls, project: Project | Path) -> Self:
        """Given a project's folder, what is stored can be read even while bench.toml is broken."""
        root = project_root(project) if isinstance(project, Path) else project.root
        return cls(root / WAREHOUSE_FOLDER)

    def lock(self, name: str) -> AbstractContextManager[None]:
        return locked(self.root / ".locks" / name)

    def write(
        self, table: Table[R], rows: Iterable[R], day: date, entry: str | None = None
    ) -> None:
        """Replace a night's rows, or an entry's part of them."""
        path = self.root / table.name / (f"{day}/{entry}.parquet" if entry else f"{day}.parquet")
        self._write(table.to_arrow(rows), path)

    def remove(self, table: Table[R], day: date, entry: str) -> None:
        """Its file is emptied and not deleted, because another run may have just listed it."""
        if self.files(table, day, entry):
            self.write(table, [], day, entry)

    def add(self, table: Table[R], rows: Iterable[R]) -> int:
        """Store the rows whose first column is new to the table. Returns how many those are."""
        new = {getattr(row, table.columns[0].name): row for row in rows}
        with self.lock(table.name):
            for known in self.known(table, new):
                del new[known]
            if new:
                path = self.root / table.name / f"{digest(sorted(new))[:32]}.parquet"
                self._write(table.to_arrow(new[each] for each in sorted(new)), path)
        return len(new)

    def rows(self, table: Table[R], day: date | None = None, entry: str | None = None) -> list[R]:
        return table.from_arrow(self.read(table, day, entry))

    def nights(self, table: Table[R], days: Iterable[date], **among: Collection[str]) -> list[R]:
        """Rows of several nights. Each keyword is a column, and the values that it may have."""
        return table.from_arrow(self.read_nights(table, days, **among))

    def read_nights(
        self, table: Table[R], days: Iterable[date], **among: Collection[str]
    ) -> pa.Table:
        tests = [_is_among(name, values) for name, values in among.items()]
        wanted = reduce(operator.and_, tests) if tests else None
        files = [path for day in days for path in self.files(table, day)]
        return self._read(table, files, None, wanted)

    def find(self, table: Table[R], keys: Collection[str]) -> dict[str, R]:
        """Rows of a content-addressed table, by their first column."""
        rows = table.from_arrow(self._search(table, keys, None))
        return {getattr(row, table.columns[0].name): row for row in rows}

    def find_all(self, table: Table[R], keys: Collection[str]) -> dict[str, R]:
        """For keys that another table refers to, so that every one must be there."""
        found = self.find(table, keys)
        if found.keys() != set(keys):
            fix = "Restore them from a backup."
            raise BenchError(f"files are missing from {self.root.name}/{table.name}. {fix}")
        return found

    def known(self, table: Table[R], keys: Collection[str]) -> set[str]:
        """Those of the keys that a content-addressed table has."""
        return set(self._search(table, keys, [table.columns[0].name])[0].to_pylist())

    def read(
        self,
        table: Table[R],
        day: date | None = None,
        entry: str | None = None,
        columns: list[str] | None = None,
    ) -> pa.Table:
        """As Arrow, for joins and for more rows than are worth making one by one."""
        return self._read(table, self.files(table, day, entry), columns, None)

    def dates(self, table: Table[R]) -> list[date]:
        names = (path.name for path in (self.root / table.name).glob("[0-9]*"))
        return sorted({date.fromisoformat(name[:10]) for name in names})

    def files(
        self, table: Table[R], day: date | None = None, entry: str | None = None
    ) -> list[Path]:
        patterns = [f"{day}.parquet", f"{day}/{entry or '*'}.parquet"] if day else ["**/*.parquet"]
        return sorted(path for each in patterns for path in (self.root / table.name).glob(each))

    def _search(
        self, table: Table[R], keys: Collection[str], columns: list[str] | None
    ) -> pa.Table:
        key = table.columns[0].name
        wanted = _is_among(key, keys)
        # What a night looks for is mostly new, so the old files are seldom opened.
        files = sorted(self.files(table), key=lambda path: -path.stat().st_mtime_ns)
        found, n_wanted = [self._read(table, [], columns, None)], len(set(keys))
        for start in range(0, len(files), _FILES_AT_ONCE):
            if sum(map(len, found)) >= n_wanted:
                break
            batch = files[start:][:_FILES_AT_ONCE]
            if len(self._read(table, batch, [key], wanted)):
                found.append(self._read(table, batch, columns, wanted))
        return pa.concat_tables(found)

    def _read(
        self, table: Table[R], files: Sequence[Path], columns: list[str] | None, wanted: Any
    ) -> pa.Table:
        nothing = table.schema.empty_table().select(columns or table.schema.names)
        found = [nothing]
        for start in range(0, len(files), _FILES_AT_ONCE):
            batch = (read_file(table, path, columns) for path in files[start:][:_FILES_AT_ONCE])
            data = pa.concat_tables(batch)
            found.append(data if wanted is None else data.filter(wanted))
        return pa.concat_tables(found)

    def _write(self, data: pa.Table, path: Path) -> None:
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


def _is_among(column: str, values: Collection[str]) -> Any:
    return pc.field(column).isin(pa.array(list(values), pa.string()))
