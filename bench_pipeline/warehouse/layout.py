"""Where each file goes in the warehouse's folder."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from datetime import date
from pathlib import Path

from bench_pipeline.files import read_jsonl
from bench_pipeline.files.atomic import locked, replacing
from bench_pipeline.tables.catalog import TABLES
from bench_pipeline.tables.schema import FORMAT_VERSION
from bench_pipeline.warehouse.manifests import FOLDER, StoredFile

RECORD = "record"
DRAFTS = "drafts"
PLANS = "plans"
JOURNAL = "journal"
FORMAT_FILE = "format.json"


def lock(root: Path, name: str) -> AbstractContextManager[None]:
    return locked(root / ".locks" / name)


def put(root: Path, path: str, content: bytes) -> None:
    with lock(root, "write"), replacing(root / path) as draft:
        draft.write_bytes(content)


def read_format(root: Path) -> Mapping[str, object]:
    path = root / FORMAT_FILE
    return next(read_jsonl(path), (0, {"format_version": None}))[1] if path.exists() else {}


def write_format(root: Path, **marks: int) -> None:
    put(root, FORMAT_FILE, json.dumps({"format_version": FORMAT_VERSION, **marks}).encode() + b"\n")


def part_name(table: str, entry: str | None) -> str:
    return f"{table}/{entry}" if entry else table


def table_of(part: str) -> str:
    return part.partition("/")[0]


def entry_of(part: str) -> str | None:
    return part.partition("/")[2] or None


def sequence_of(path: str) -> int | None:
    """None unless it is a manifest's."""
    return int(found[1]) if (found := re.fullmatch(rf"{FOLDER}/(\d{{6}})\.json", path)) else None


def plain_path(part: str, day: date) -> str:
    """Where a user's own tools find a night's rows. For a sealed table it is a copy."""
    entry = entry_of(part)
    return f"{table_of(part)}/{day}{f'/{entry}' if entry else ''}.parquet"


def plain_paths(root: Path, table: str, day: date | None = None) -> list[Path]:
    patterns = [f"{day}.parquet", f"{day}/*.parquet"] if day else ["**/*.parquet"]
    return sorted(path for pattern in patterns for path in (root / table).glob(pattern))


def record(root: Path, part: str, day: date, content: bytes) -> StoredFile:
    """Store a part of a night, or its plan, under a name that its content decides."""
    entry, digest = entry_of(part), StoredFile.of(RECORD, content).sha256[:16]
    name = f"{entry}.{digest}" if entry else digest
    suffix = "json" if part == PLANS else "parquet"
    file = StoredFile.of(f"{RECORD}/{table_of(part)}/{day}/{name}.{suffix}", content)
    if not (path := root / file.path).exists() or path.read_bytes() != content:
        put(root, file.path, content)
    return file


def shared_paths(root: Path) -> Iterator[Path]:
    """The files that belong to no revision: keyed tables, and the logs of calls."""
    for table in TABLES.values():
        if table.stored_by == "key":
            yield from sorted((root / table.name).glob("*.parquet"))
        elif table.stored_by == "log":
            yield from sorted((root / table.name).glob("*/*.jsonl"))
