"""Telling which reader a file needs."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from os.path import commonpath
from pathlib import Path
from typing import Any

from bench_pipeline import limits
from bench_pipeline.errors import InputError
from bench_pipeline.files import parse_json, read_records, read_start, read_text, resolved
from bench_pipeline.importers import inspect_logs, lm_eval_samples, tables
from bench_pipeline.importers.rows import ResultRow
from bench_pipeline.tables.scoring import USAGE

# Both tools begin or end a log's name with the time, and keep other files beside it.
_LOG_NAMES = ("*.eval", "[0-9][0-9][0-9][0-9]-*_*.json", "samples_*.jsonl")


def result_rows(paths: Sequence[Path], metric: str | None) -> Iterator[ResultRow]:
    files = {resolved(file): file for path in paths for file in _files(path)}
    entries = _entry_names(files)
    for real, file in files.items():
        try:
            yield from _rows(file, entries[real], metric)
        except (KeyError, TypeError, AttributeError, json.JSONDecodeError) as error:
            fault = f"it is not laid out as its tool writes it ({type(error).__name__}: {error})."
            raise InputError.at(file, None, fault) from None


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    if not (logs := sorted(file for pattern in _LOG_NAMES for file in path.rglob(pattern))):
        fault = "this folder has no Inspect log and no samples_*.jsonl. Name the files themselves."
        raise InputError.at(path, None, fault)
    return logs


def _entry_names(files: Mapping[Path, Path]) -> dict[Path, str]:
    """For files whose rows name no entry, by real path. Two of one name would be pooled."""
    names = {}
    for real, file in files.items():
        stem = re.sub(r"(?i)(\.jsonl_results)?\.(jsonl?|ndjson)(\.gz)?$", "", file.name)
        names[real] = real.parent.name if stem.lower() in ("samples", "verdicts") else stem
    uses = Counter(name.casefold() for name in names.values())
    if shared := [real for real, name in names.items() if uses[name.casefold()] > 1]:
        above = commonpath(shared)
        names |= {real: str(real.relative_to(above)) for real in shared}
    return names


def _rows(path: Path, entry: str, metric: str | None) -> Iterator[ResultRow]:
    match Path(path.name.lower().removesuffix(".gz")).suffix:
        case ".eval":
            return inspect_logs.inspect_rows(path, inspect_logs.read_archive(path), metric)
        case ".parquet" | ".pq":
            return tables.table_rows(path, tables.parquet_records(path))
        case ".json":
            return _json_rows(path, entry, metric)
        case ".jsonl" | ".ndjson":
            return _jsonl_rows(path, entry, metric)
        case ".xlsx" | ".xls" | ".ods":
            raise InputError.at(path, None, "it is a spreadsheet. Save it as CSV.")
    return tables.table_rows(path, tables.delimited_records(path))


def _jsonl_rows(path: Path, entry: str, metric: str | None) -> Iterator[ResultRow]:
    records = read_records(path, limits.RESULTS)
    first = [each] if (each := next(records, None)) else []
    if first and lm_eval_samples.is_sample(first[0][1]):
        return lm_eval_samples.sample_rows(path, chain(first, records), metric)
    if first and _is_one_graded_file(first[0][1]):
        return tables.table_rows(path, _of_entry(entry, chain(first, records)))
    return tables.table_rows(path, chain(first, records))


def _is_one_graded_file(record: dict[str, Any]) -> bool:
    """As `grade --out` and human-eval write them: one entry's verdicts, which do not name it."""
    keys = record.keys()
    return (
        {"task_id", "passed"} <= keys
        and bool({"outcome", "result"} & keys)
        and not {"entry", "model"} & keys
    )


def _of_entry(entry: str, records: tables.Records) -> tables.Records:
    for line, record in records:
        # A problem that failed its controls is no gap in an entry's answers.
        if not str(record.get("detail")).startswith("withheld: "):
            kept = {
                name: record[name]
                for name in ("task_id", "passed", "group", *USAGE)
                if name in record
            }
            yield line, kept | {"entry": entry}


def _json_rows(path: Path, entry: str, metric: str | None) -> Iterator[ResultRow]:
    if read_start(path).lstrip().startswith("["):
        return _jsonl_rows(path, entry, metric)
    try:
        value = parse_json(read_text(path), path)
    except json.JSONDecodeError:  # JSON Lines is often named .json
        return _jsonl_rows(path, entry, metric)
    if "eval" in value:
        return inspect_logs.inspect_rows(path, value, metric)
    if "model_name" in value and "results" in value:
        fix = "Give the samples_*.jsonl that lm_eval --log_samples writes, or their folder."
        raise InputError.at(path, None, f"it has totals, and no result for each problem. {fix}")
    return tables.table_rows(path, [(1, value)])
