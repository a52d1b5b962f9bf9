"""Rows as JSON, CSV and Markdown, in which users' and models' text stays text."""

import csv
import io
import json
import math
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any

from bench_pipeline.publishing.board import Board

LEADERBOARD_SCHEMA_VERSION = 1


def as_json(value: object) -> str:
    return json.dumps(_plain(value), indent=2, default=str)


def _plain(value: Any) -> Any:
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


def _cell(value: Any) -> Any:
    if isinstance(value, bool | list | dict):
        return json.dumps(_plain(value), default=str)
    # A spreadsheet would take these for a formula.
    is_formula = isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{value}" if is_formula else value


def as_markdown(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(cells: Sequence[object]) -> str:
        texts = (" ".join(str(cell).split()) for cell in cells)
        return (
            "| "
            + " | ".join(re.sub(r"[\\`*_\[\]<>|&~!#$]", r"\\\g<0>", text) for text in texts)
            + " |"
        )

    return "\n".join([line(columns), "|" + "---|" * len(columns), *map(line, rows)])


def board_json(board: Board) -> str:
    return as_json(
        {
            "schema_version": LEADERBOARD_SCHEMA_VERSION,
            "run_date": board.run_date,
            "rows": board.rows,
            "comparisons": [row for suite in board.suites for row in suite.comparisons],
        }
    )


def board_csv(board: Board) -> str:
    rows = [
        {name: value for name, value in row.items() if name != "pass_at_k"}
        | {f"pass_at_{k}": rate for k, rate in row["pass_at_k"].items()}
        for row in board.rows
    ]
    return as_csv(list(rows[0]), ([*row.values()] for row in rows))
