"""A table of results in CSV, JSON Lines or Parquet."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, partial
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from bench_pipeline.errors import InputError, abbreviated
from bench_pipeline.files import read_text
from bench_pipeline.scoring.intake import cells
from bench_pipeline.scoring.intake.rows import ResultRow
from bench_pipeline.warehouse.tables.scoring import USAGE

Records = Iterable[tuple[int, Mapping[str, Any]]]
Value = TypeVar("Value")

MOST_ROWS = 2_000_000
_DATES = ("added_at", "training_cutoff")
_KNOWN = {"entry", "problem_id", "passed", "score", *_DATES, *USAGE}
_OTHER_NAMES = {"entry": "model", "problem_id": "task_id"}
_NEEDED = "Name the columns entry, problem_id, and passed or score."
_MOST_TITLE_LINES = 50


@cache
def column_name(text: str) -> str:
    name = re.sub(r"\W+", "_", text.lower()).strip("_")
    return next((each for each in _KNOWN if each.replace("_", "") == name), name)


def delimited_records(path: Path) -> Records:
    """The header is the first line that names the problems' column, with whatever separator."""
    text = read_text(path)
    file = io.StringIO(text)
    for skipped, line in enumerate(islice(file, _MOST_TITLE_LINES)):
        for separator in ",;\t|":
            names = [column_name(name) for name in line[:10_000].split(separator)]
            if len(names) > 1 and {"problem_id", "task_id"} & set(names):
                return _delimited(
                    path, islice(io.StringIO(text), skipped, None), separator, skipped
                )
    fault = "no line is a header with problem_id" if text.strip() else "it is empty"
    raise InputError.at(path, None, f"{fault}. {_NEEDED}")


def _delimited(path: Path, lines: Iterable[str], separator: str, skipped: int) -> Records:
    csv.field_size_limit(1 << 30)  # a column may hold whole answers
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = skipped
    try:
        names = [column_name(name) for name in next(reader)]
        if twice := [name for name in names if name and names.count(name) > 1]:
            raise InputError.at(path, skipped + 1, f"two columns are named {twice[0]}. Rename one.")
        for row in reader:
            line = skipped + reader.line_num
            if any(cell.strip() for cell in row[len(names) :]):
                fix = f"Put quotes round a value that holds {separator!r}."
                raise InputError.at(path, line, f"it has more cells than the header. {fix}")
            if row and row[0].lower().strip() == names[0] and [*map(column_name, row)] == names:
                continue  # files that were joined end to end
            yield line, dict(zip(names, row, strict=False))
    except csv.Error as error:
        raise InputError.at(path, line + 1, f"it is not CSV: {error}. Check its quotes.") from None


def parquet_records(path: Path) -> Records:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(path)
        if file.metadata.num_rows > MOST_ROWS:
            raise InputError.at(path, None, f"it has over {MOST_ROWS:,} rows.")
        return enumerate(file.read().to_pylist(), start=1)
    except (pa.ArrowException, OSError) as error:
        raise InputError.at(path, None, f"it cannot be read as Parquet: {error}") from None


def table_rows(path: Path, records: Records) -> Iterator[ResultRow]:
    rows = []
    for line, record in records:
        row = {column_name(name): cells.text_of(value) for name, value in record.items()}
        if any(row.values()):
            rows.append((line, row))
        if len(rows) > MOST_ROWS:
            raise InputError.at(path, line, f"it has over {MOST_ROWS:,} rows.")
    if not rows:
        raise InputError.at(path, None, "it has no rows of results.")
    columns = [*dict.fromkeys(name for _, row in rows for name in row if name)]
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
            _cell(path, line, row, credit, read_credit),
            credit == "score",
            {
                name: _cell(
                    path, line, row, name, read_count if name.endswith("tokens") else read_amount
                )
                for name in used
            },
            {name: row.get(name, "") for name in slices},
            *(_cell(path, line, row, name, read_day) for name in _DATES),
        )


def _present(path: Path, columns: list[str], names: tuple[str, str]) -> str:
    if not (found := [name for name in names if name in columns]):
        fault = f"it has no column {names[0]}, only {abbreviated(columns)}."
        raise InputError.at(path, None, f"{fault} {_NEEDED}")
    return found[0]


def _cell(
    path: Path, line: int, row: Mapping[str, str], name: str, read: Callable[[str], Value]
) -> Value:
    try:
        return read(row.get(name, ""))
    except ValueError as error:
        raise InputError.at(path, line, f"{name} is {row[name][:60]!r}. {error}") from None
