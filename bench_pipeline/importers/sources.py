"""Telling which reader a file needs."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from os.path import commonpath
from pathlib import Path
from typing import Any

from bench_pipeline import limits
from bench_pipeline.errors import InputError
from bench_pipeline.files import read_records, resolved
from bench_pipeline.files.records import read_whole_object
from bench_pipeline.files.tables import suffix_of
from bench_pipeline.generation.answer_files import is_evalplus
from bench_pipeline.importers import harnesses, inspect_logs, lm_eval_samples, tables
from bench_pipeline.importers.rows import ResultRow
from bench_pipeline.tables.scoring import USAGE

# Both tools begin or end a log's name with the time, and keep other files beside it.
_LOG_NAMES = ("*.eval", "[0-9][0-9][0-9][0-9]-*_*.json", "samples_*.jsonl")


_ENDINGS = r"(?i)(\.jsonl_results|[._]eval_results|_eval_all)?\.(jsonl?|ndjson)(\.gz)?$"

Warn = Callable[[str], None]


def result_rows(paths: Sequence[Path], metric: str | None, warn: Warn) -> Iterator[ResultRow]:
    files = {resolved(file): file for path in paths for file in _files(path)}
    entries, logs = _entry_names(files), inspect_logs.Logs(metric, warn)
    for real, file in files.items():
        try:
            yield from _rows(file, entries[real], logs, warn)
        except (KeyError, TypeError, AttributeError, json.JSONDecodeError) as error:
            fault = f"it is not laid out as its tool writes it ({type(error).__name__}: {error})."
            raise InputError.at(file, None, fault) from None
    yield from logs.rows()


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
        stem = re.sub(_ENDINGS, "", file.name)
        names[real] = real.parent.name if _is_generic(stem) else stem
    uses = Counter(name.casefold() for name in names.values())
    if shared := [real for real, name in names.items() if uses[name.casefold()] > 1]:
        above = commonpath(shared)
        names |= {real: str(real.relative_to(above)) for real in shared}
    return names


def _is_generic(stem: str) -> bool:
    return stem.lower() in ("samples", "verdicts", "eval_results") or stem.startswith("Scenario.")


def _rows(path: Path, entry: str, logs: inspect_logs.Logs, warn: Warn) -> Iterable[ResultRow]:
    suffix = suffix_of(path)
    whole = read_whole_object(path) if suffix == ".json" else None
    if suffix == ".eval" or (whole and "eval" in whole and not is_evalplus(whole)):
        logs.add(path, whole or inspect_logs.read_archive(path))
        return ()
    if whole and "model_name" in whole and "results" in whole:
        fix = "Give the samples_*.jsonl that lm_eval --log_samples writes, or their folder."
        raise InputError.at(path, None, f"it has totals, and no result for each problem. {fix}")
    records: tables.Records
    if whole and is_evalplus(whole):
        records = harnesses.evalplus_results(path, whole, entry, logs.metric)
    elif whole:
        records = [(1, whole)]
    elif suffix in (".json", ".jsonl", ".ndjson"):
        records = read_records(path, limits.RESULTS)
        first = [*islice(records, 1)]
        records = chain(first, records)
        if first and lm_eval_samples.is_sample(first[0][1]):
            return lm_eval_samples.sample_rows(path, records, logs.metric)
        if first and "graded_list" in first[0][1]:
            records = harnesses.livecodebench_results(records, entry)
        elif first and _is_one_graded_file(first[0][1]):
            records = _of_entry(entry, records)
    else:
        records = tables.table_records(path)
    return tables.result_rows(path, records, warn)


def _is_one_graded_file(record: dict[str, Any]) -> bool:
    """As `grade --out` and human-eval write them: one entry's verdicts, which do not name it."""
    keys = record.keys()
    return (
        {"task_id", "passed"} <= keys
        and bool({"outcome", "result"} & keys)
        and "entry" not in keys
        and ("model" not in keys or "assurance" in keys)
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
            yield line, kept | {"entry": record.get("model") or entry}
