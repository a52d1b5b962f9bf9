"""A board as leaderboard.json and back, and as leaderboard.csv."""

import json
from dataclasses import is_dataclass
from datetime import date, datetime
from functools import cache
from types import UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from bench_pipeline.board.board import Board, ScoredRow
from bench_pipeline.files.writing import as_json, rows_csv
from bench_pipeline.tables.scoring import LeaderboardRow

LEADERBOARD_SCHEMA_VERSION = 1

_fields_of = cache(get_type_hints)


def board_json(board: Board, indent: int | None = 2) -> str:
    return as_json({"schema_version": LEADERBOARD_SCHEMA_VERSION, **vars(board)}, indent)


def board_of(text: str) -> Board:
    """The reverse of `board_json`."""
    document = json.loads(text)
    hints = _fields_of(Board)
    return Board(
        **{name: from_json(hints[name], document[name]) for name in hints if name in document}
    )


def from_json(hint: Any, value: Any) -> Any:
    """As in a table, a column that an earlier release did not write is null."""
    if value is None or hint in (str, int, float, bool):
        return value
    if get_origin(hint) in (Union, UnionType):
        return from_json(get_args(hint)[0], value)
    if get_origin(hint) is list:
        return [from_json(get_args(hint)[0], each) for each in value]
    if hint in (date, datetime):
        return hint.fromisoformat(value)
    if not is_dataclass(hint):
        return value
    kind: Any = ScoredRow if hint is LeaderboardRow and "model" in value else hint
    return kind(
        **{name: from_json(each, value.get(name)) for name, each in _fields_of(kind).items()}
    )


def board_csv(board: Board) -> str:
    return rows_csv([*map(_flat, board.rows)])


def _flat(row: LeaderboardRow) -> dict[str, object]:
    """With a column for each k."""
    cells = row.cells()
    for end in ("", "_ci_low", "_ci_high"):
        by_k = cells.pop(f"pass_at_k{end}", {})
        cells |= {f"pass_at_{k}{end}": value for k, value in by_k.items() if k != "1"}
    return cells
