"""A table of results in CSV, JSON Lines or Parquet."""

import csv
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from bench_pipeline import limits
from bench_pipeline.errors import InputError, abbreviated
from bench_pipeline.files import read_text
from bench_pipeline.importers import cells, parquet
from bench_pipeline.importers.rows import ResultRow
from bench_pipeline.languages.language import FORMS
from bench_pipeline.tables.scoring import USAGE

Records = Iterable[tuple[int, Mapping[str, Any]]]
Value = TypeVar("Value")

_DATES = ("added_at", "training_cutoff")
_KNOWN = {"entry", "problem_id", "passed", "score", *_DATES, *USAGE}
_OTHER_NAMES = {"entry": "model", "problem_id": "task_id"}
_NEEDED = "Name the columns entry, problem_id, and passed or score."
_MOST_TITLE_LINES = 50


@lru_cache(maxsize=4096)
def column_name(text: str) -> str:
    name = re.sub(r"\W+", "_", text.lower()).strip("_")
    return next((each for each in _KNOWN if each.replace("_", "") == name), name)


def delimited_records(
    path: Path, keys: tuple[str, ...] = ("problem_id", "task_id"), needed: str = _NEEDED
) -> Records:
    """The header is the first line that names one of `keys`, with whatever separator."""
    text = read_text(path, limits.TEXT, limits.RESULTS)
    for skipped, line in enumerate(islice(_lines(text), _MOST_TITLE_LINES)):
        for separator in ",;\t|":
            names = [column_name(name) for name in line[:100_000].split(separator)]
            if len(names) > 1 and set(keys) & set(names):
                limits.COLUMNS.check(line.count(separator) + 1, path, skipped + 1)
                limits.CELLS.check(text.count(separator), path)
                return _delimited(path, islice(_lines(text), skipped, None), separator, skipped)
    fault = f"no line is a header with {keys[0]}" if text.strip() else "it is empty"
    raise InputError.at(path, None, f"{fault}. {needed}")


def _lines(text: str) -> Iterator[str]:
    """StringIO would copy the text at four bytes a character."""
    return (found[0] for found in re.finditer(r".*\n|.+", text))


def _delimited(path: Path, lines: Iterable[str], separator: str, skipped: int) -> Records:
    csv.field_size_limit(limits.CSV_CELL.most)  # a column may hold whole answers
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = skipped + 1
    try:
        names = [column_name(name) for name in next(reader)]
        _require_distinct(names, path, line)
        for row in reader:
            line = skipped + reader.line_num
            if any(text.strip() for text in row[len(names) :]):
                fix = f"Put quotes round a value that holds {separator!r}."
                raise InputError.at(path, line, f"it has more cells than the header. {fix}")
            if row and row[0].lower().strip() == names[0] and [*map(column_name, row)] == names:
                continue  # files that were joined end to end
            yield line, dict(zip(names, row, strict=False))
    except csv.Error as error:
        if "field limit" in str(error):
            raise limits.CSV_CELL.error(path, line + 1, "a cell") from None
        raise InputError.at(path, line + 1, f"it is not CSV: {error}. Check its quotes.") from None


def parquet_records(path: Path) -> Records:
    return enumerate(parquet.read_rows(path), start=1)


def as_texts(path: Path, records: Records) -> tuple[list[str], list[tuple[int, dict[str, str]]]]:
    """The columns, and the rows that are not empty."""
    columns: dict[str, str] = {}
    rows, entries = [], set()
    for line, record in records:
        limits.COLUMNS.check(len(record), path, line)
        # Most cells repeat, so one copy of each takes a fraction of the memory.
        row = {column_name(name): sys.intern(cells.text_of(each)) for name, each in record.items()}
        if len(row) < len(record):
            _require_distinct([*map(column_name, record)], path, line)
        if any(row.values()):
            rows.append((line, row))
            columns |= row
            entries.add((row.get("entry") or row.get("model", "")).casefold())
            limits.COLUMNS.check(len(columns), path, line)
            limits.CELLS.check(len(rows) * len(columns), path)
            limits.ENTRIES.check(len(entries), path, line)
    return [name for name in columns if name], rows


def _require_distinct(names: list[str], path: Path, line: int) -> None:
    if twice := [name for name in names if name and names.count(name) > 1]:
        raise InputError.at(path, line, f"two columns are named {twice[0]}. Rename one.")


def table_rows(path: Path, records: Records) -> Iterator[ResultRow]:
    columns, rows = as_texts(path, records)
    if not rows:
        raise InputError.at(path, None, "it has no rows of results.")
    if {*FORMS} & {*columns} and not {"passed", "score"} & {*columns}:
        fix = "Grade it first, with `bench-pipeline grade PROBLEMS ANSWERS --out FILE`."
        raise InputError.at(path, None, f"it has answers, and no column passed or score. {fix}")
    if "cutoff" in columns and "training_cutoff" not in columns:
        raise InputError.at(path, None, "rename cutoff to training_cutoff, or to something else.")
    if "score" in columns and not any(row.get("passed") for _, row in rows):
        columns = [name for name in columns if name != "passed"]
    entry, problem, credit = (
        _present(path, columns, names) for names in (*_OTHER_NAMES.items(), ("passed", "score"))
    )
    slices = [name for name in columns if name not in {entry, problem, *_KNOWN}]
    used = [name for name in USAGE if name in columns]
    mark = cells.decimal_mark(row.get(name, "") for _, row in rows for name in (credit, *used))
    day_first = cells.is_day_first(row.get(name, "") for _, row in rows for name in _DATES)
    read_credit = cache(cells.truth if credit == "passed" else cells.fraction)
    read_amount, read_day = (
        partial(cells.amount, mark=mark),
        partial(cells.day, day_first=day_first),
    )
    read_count = partial(cells.count, mark=mark)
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
            {
                name: cell(
                    path, line, row, name, read_count if name.endswith("tokens") else read_amount
                )
                for name in used
            },
            {name: row.get(name, "") for name in slices},
            *(cell(path, line, row, name, read_day) for name in _DATES),
        )


def _present(path: Path, columns: list[str], names: tuple[str, str]) -> str:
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
