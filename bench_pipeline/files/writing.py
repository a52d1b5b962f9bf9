"""Rows as JSON, CSV and Markdown, in which users' and models' text stays text."""

import csv
import io
import json
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, is_dataclass
from decimal import Decimal
from typing import Any


def as_json(value: object, indent: int | None = 2) -> str:
    return json.dumps(_plain(value), indent=indent, default=str)


def as_jsonl(rows: Iterable[object]) -> str:
    return "".join(f"{as_json(row, None)}\n" for row in rows)


def _plain(value: Any) -> Any:
    if value is None or isinstance(value, str | int):
        return value
    if is_dataclass(value):
        return {each.name: _plain(getattr(value, each.name)) for each in fields(value)}
    if isinstance(value, dict):
        return {str(key): _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    return value


def as_csv(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([_cell(value) for value in row] for row in [columns, *rows])
    return text.getvalue()


def rows_csv(rows: Sequence[Mapping[str, object]], first: Sequence[str] = ()) -> str:
    """The columns are `first`, and then every other that any row has."""
    columns = [*dict.fromkeys([*first, *(name for row in rows for name in row)])]
    return as_csv(columns, ([row.get(name) for name in columns] for row in rows))


def _cell(value: Any) -> Any:
    if isinstance(value, bool | list | dict):
        return json.dumps(_plain(value), default=str)
    # A spreadsheet would take these for a formula.
    is_formula = isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{value}" if is_formula else value


def markdown_text(value: object) -> str:
    # The last three would become a mention or a link.
    special = r"[\\`*_\[\]<>|&~!#$]|@(?=\w)|:(?=//)|(?<=www)\."
    return re.sub(special, r"\\\g<0>", " ".join(str(value).split()))


def as_markdown(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(cells: Sequence[object]) -> str:
        return f"| {' | '.join(map(markdown_text, cells))} |"

    return "\n".join([line(columns), "|" + "---|" * len(columns), *map(line, rows)])
