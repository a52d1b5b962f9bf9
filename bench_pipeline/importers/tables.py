"""A table of results with a row for each entry and problem, or a column for each entry."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

from bench_pipeline import limits
from bench_pipeline.errors import InputError, abbreviated
from bench_pipeline.files import cells
from bench_pipeline.files import tables as files
from bench_pipeline.files.tables import column_name
from bench_pipeline.importers.rows import ResultRow
from bench_pipeline.languages.language import FORMS
from bench_pipeline.tables.scoring import USAGE

Records = Iterable[tuple[int, Mapping[str, Any]]]
Value = TypeVar("Value")

_DATES = ("added_at", "training_cutoff")
_KNOWN = {"entry", "problem_id", "passed", "score", *_DATES, *USAGE}
# Each column's names, of which the first that a table has counts.
_ENTRY = ("entry", "model", "model_name", "model_id", "model_name_or_path", "system", "agent")
_PROBLEM = ("problem_id", "task_id", "instance_id", "question_id", "id", "problem", "task")
_PASSED = ("passed", "correct", "is_correct", "resolved", "solved", "success", "pass")
_NEEDED = (
    "Name the columns entry, problem_id, and passed or score; "
    "or give each entry a column of results from 0 to 1."
)
_TOTALS = {"average", "avg", "mean", "total", "grand total", "sum", "overall", "median"}
_TOTALS |= {"pass rate", "pass_rate", "solve rate", "accuracy", "pass@1"}
# Whose failure such a cell is, only the table's owner can say.
_MISHAP = re.compile("time.?out|err|crash|skip|wrong", re.IGNORECASE)
# In a table with a column for each entry, these still describe the problem.
_OF_A_PROBLEM = {"group", "added_at", "difficulty", "level", "year", "language", "lang", "n", ""}


def table_records(path: Path, keys: Sequence[str] = _PROBLEM, needed: str = _NEEDED) -> Records:
    return files.table_rows(path, keys, needed)


def as_texts(path: Path, records: Records) -> tuple[list[str], list[tuple[int, dict[str, str]]]]:
    """The columns, and the rows that are not empty."""
    columns: dict[str, str] = {}
    rows, entries = [], set()
    for line, record in records:
        limits.COLUMNS.check(len(record), path, line)
        # Most cells repeat, so one copy of each takes a fraction of the memory.
        row = {column_name(name): sys.intern(cells.text_of(each)) for name, each in record.items()}
        if len(row) < len(record):
            files.require_distinct([*map(column_name, record)], path, line)
        if any(row.values()):
            rows.append((line, row))
            columns |= row
            entries.add(next(filter(None, map(row.get, _ENTRY)), "").casefold())
            limits.COLUMNS.check(len(columns), path, line)
            limits.CELLS.check(len(rows) * len(columns), path)
            limits.ENTRIES.check(len(entries), path, line)
    return [name for name in columns if name], rows


def _long(path: Path, records: Records, warn: Callable[[str], None]) -> Records:
    """A table with a column for each entry, as one with a row for each entry and problem."""
    records = iter(records)
    first = [*islice(records, 1)]
    labels = {column_name(label): label for _, record in first for label in record}
    if not labels or labels.keys() & {*_ENTRY, *_PASSED, "score", *FORMS}:
        return chain(first, records)
    rows = [*first, *records]
    problem = _present(path, [*labels], _PROBLEM)
    rows = [(n, row) for n, row in rows if cells.text_of(row.get(labels[problem])) != "```"]
    unknown = [
        label
        for name, label in labels.items()
        if name not in {problem, *_OF_A_PROBLEM, *_KNOWN} and not is_total(label)
        if not name.startswith(("is_", "has_", "n_", "num_"))
    ]
    entries = [e for e in unknown if _holds_results(cells.text_of(row.get(e)) for _, row in rows)]
    if entries and (others := [label for label in unknown if label not in entries]):
        warn(f"{path}: {abbreviated(others)} holds no results from 0 to 1, so is not an entry.")
    limits.ENTRIES.check(len(entries), path)
    limits.ROWS.check(len(entries) * len(rows), path)
    own = [label for label in labels.values() if label not in entries and not is_total(label)]
    results = {
        cells.text_of(row.get(label))
        for _, row in rows
        for label in entries
        if not is_total(cells.text_of(row.get(labels[problem])))
    }
    credit = "passed" if all(map(partial(_is_read_by, cells.truth), results)) else "score"
    long = (
        (line, {name: row.get(name) for name in own} | {"entry": label, credit: row.get(label)})
        for line, row in rows
        for label in entries
    )
    return long if entries else rows


def _holds_results(texts: Iterable[str]) -> bool:
    """Most of them do, so that a slip in one is an error and does not drop the entry."""
    filled = [text for text in texts if text]
    n_results = sum(_is_read_by(cells.fraction, e) or bool(_MISHAP.search(e)) for e in filled)
    return 2 * n_results > len(filled)


def _is_read_by(read: Callable[[str], object], text: str) -> bool:
    try:
        read(text)
    except ValueError:
        return False
    return True


def is_total(name: str) -> bool:
    return name.casefold().rstrip(":.") in _TOTALS


def result_rows(path: Path, records: Records, warn: Callable[[str], None]) -> Iterator[ResultRow]:
    columns, rows = as_texts(path, _long(path, records, warn))
    if not rows:
        raise InputError.at(path, None, "it has no rows of results.")
    if {*FORMS} & {*columns} and not {*_PASSED, "score"} & {*columns}:
        fix = "Grade it first, with `bench-pipeline grade PROBLEMS ANSWERS --out FILE`."
        raise InputError.at(path, None, f"it has answers, and no column passed or score. {fix}")
    if "cutoff" in columns and "training_cutoff" not in columns:
        raise InputError.at(path, None, "rename cutoff to training_cutoff, or to something else.")
    if "score" in columns and not any(row.get("passed") for _, row in rows):
        columns = [name for name in columns if name != "passed"]
    entry, problem, credit = (
        _present(path, columns, names)
        for names in (_ENTRY, _PROBLEM, ("passed", "score", *_PASSED))
    )
    totals = {
        row[name] for _, row in rows for name in (entry, problem) if is_total(row.get(name, ""))
    }
    if totals:
        warn(f"{path}: the rows of {abbreviated(sorted(totals))} are totals, so are left out.")
        rows = [(n, row) for n, row in rows if totals.isdisjoint(map(row.get, (entry, problem)))]
    slices = [name for name in columns if name not in {entry, problem, credit, *_KNOWN}]
    used = [name for name in USAGE if name in columns]
    mark = cells.decimal_mark(row.get(name, "") for _, row in rows for name in (credit, *used))
    day_first = cells.is_day_first(row.get(name, "") for _, row in rows for name in _DATES)
    read_credit = cache(cells.fraction if credit == "score" else cells.truth)
    read_day = partial(cells.day, day_first=day_first)
    usage_readers = {
        name: partial(cells.count if name.endswith("tokens") else cells.amount, mark=mark)
        for name in used
    }
    for line, row in rows:
        if empty := [name for name in (entry, problem) if not row.get(name)]:
            raise InputError.at(path, line, f"{empty[0]} is empty. Fill it in, or remove the row.")
        yield ResultRow(
            path,
            line,
            row[entry],
            row[problem],
            cell(path, line, row, credit, read_credit),
            credit == "score",
            {name: cell(path, line, row, name, read) for name, read in usage_readers.items()},
            {name: row.get(name, "") for name in slices},
            *(cell(path, line, row, name, read_day) for name in _DATES),
        )


def _present(path: Path, columns: list[str], names: Sequence[str]) -> str:
    if not (found := [name for name in names if name in columns]):
        fault = f"it has no column {names[0]}, only {abbreviated(columns)}."
        raise InputError.at(path, None, f"{fault} {_NEEDED}")
    return found[0]


def cell(
    path: Path, line: int, row: Mapping[str, str], name: str, read: Callable[[str], Value]
) -> Value:
    try:
        return read(row.get(name, ""))
    except ValueError as error:
        raise InputError.at(path, line, f"{name} is {row[name][:60]!r}. {error}") from None
