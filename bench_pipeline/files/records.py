"""Files of records: JSON objects, one on each line or all in one array, or a table's rows."""

import ast
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TextIO

from bench_pipeline import limits
from bench_pipeline.errors import InputError
from bench_pipeline.files.json_values import check_values, parse_json, past_pythons_limit
from bench_pipeline.files.nesting import check_nesting
from bench_pipeline.files.opening import CHUNK
from bench_pipeline.files.tables import PARQUET, TABLES, column_name, suffix_of, table_rows
from bench_pipeline.files.text import measure, opened_text, read_start, read_text
from bench_pipeline.limits import FileLimits, Limit

Records = Iterator[tuple[int, dict[str, Any]]]

_IDS = ("task_id", "question_id", "instance_id", "name")
_LISTS = {"test_list", "test_imports", "base_input", "plus_input", "completions", "output_list"}
_ONE_OR_SEVERAL = {"completion", "solution", "response"}
_ONE_A_LINE = "Write one whole JSON object on each line."


def read_jsonl(path: Path, kind: FileLimits = limits.PROBLEMS) -> Records:
    """Each object with its line number."""
    with opened_text(path, kind.size) as file:
        measure(path, file, kind)
        yield from _lines(path, file)


def read_records(
    path: Path, kind: FileLimits = limits.PROBLEMS, ids: Sequence[str] = _IDS
) -> Records:
    """A table, if it is named as one, whose header has one of `ids`. Otherwise JSON lines, or one
    JSON array of objects."""
    if suffix_of(path) in TABLES:
        yield from _rows(path, kind, ids)
        return
    with opened_text(path, kind.size) as file:
        is_array = file.read(CHUNK).lstrip().startswith("[")
        file.seek(0)
        if is_array:
            measure(path, file, FileLimits.on_size(limits.TEXT))
            yield from _items(path, file.read(), kind.lines._replace(unit="items"))
        else:
            measure(path, file, kind)
            yield from _lines(path, file)


def read_whole_object(path: Path) -> dict[str, Any] | None:
    """None unless the file is one JSON object. JSON lines are often named .json too."""
    start = read_start(path).lstrip()
    if not start.startswith("{") or re.match(r"\{.*\}\s*\n\s*\{", start):
        return None
    try:
        return dict(parse_json(read_text(path), path))
    except json.JSONDecodeError:
        return None


def _rows(path: Path, kind: FileLimits, ids: Sequence[str]) -> Records:
    rows = table_rows(path, ids, "Name its columns as the keys of JSON lines.", keeps_spaces=True)
    is_text = suffix_of(path) not in PARQUET
    for count, (line, row) in enumerate(rows, start=1):
        kind.lines.check(count, path)
        record = {column_name(name): each for name, each in row.items()} if is_text else row
        for name in record.keys() & _LISTS if is_text else ():
            record[name] = _as_list(record[name])
        for name in record.keys() & _ONE_OR_SEVERAL if is_text else ():
            several = _as_list(record[name]) if str(record[name])[:2] in ("['", '["') else None
            record[name] = several if isinstance(several, list) else record[name]
        is_blank = (None, "") if is_text else (None,)
        # An answer may be empty. In a problem, an empty cell is a key that is left out.
        kept = dict.fromkeys(record) if kind is limits.ANSWERS else {}
        yield line, kept | {name: each for name, each in record.items() if each not in is_blank}


def _as_list(cell: Any) -> Any:
    """As JSON has it, or as pandas writes it."""
    for parse in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return parse(cell)
    return cell


def _lines(path: Path, file: TextIO) -> Records:
    lines = (line.removeprefix("\ufeff") for line in file)  # files that were joined have many
    for number, line in enumerate(lines, start=1):
        if not line or line.isspace():
            continue
        try:
            record = parse_json(line, path, number)
        except json.JSONDecodeError as error:
            raise InputError.at(path, number, f"{_not_json(error)} {_ONE_A_LINE}") from None
        if not isinstance(record, dict):
            raise InputError.at(path, number, f"this is not a JSON object. {_ONE_A_LINE}")
        yield number, record


def _items(path: Path, text: str, most: Limit) -> Records:
    check_values(text, path, None)
    position, line, counted_to = text.index("[") + 1, 1, 0
    gap, decoder, items = re.compile(r"[\s,]*"), json.JSONDecoder(), []
    while not text.startswith("]", position := gap.match(text, position).end()):  # type: ignore[union-attr]
        line, counted_to = line + text.count("\n", counted_to, position), position
        try:
            record, position = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            raise InputError.at(path, error.lineno, f"{_not_json(error)} Mend it.") from None
        except (RecursionError, ValueError) as error:
            raise past_pythons_limit(error, path, line) from None
        if not isinstance(record, dict):
            raise InputError.at(path, line, f"this is not a JSON object. {_ONE_A_LINE}")
        items.append((line, record))
        most.check(len(items), path)
    if text[position + 1 :].strip():
        fault = "more follows the end of the array. Join it all into one array."
        raise InputError.at(path, text.count("\n", 0, position) + 1, fault)
    for line, record in items:
        check_nesting(record, path, line)
        yield line, record


def _not_json(error: json.JSONDecodeError) -> str:
    return f"this is not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})."
