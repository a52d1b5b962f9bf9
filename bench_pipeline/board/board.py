"""A board: everything that is shown of a ranking. It is leaderboard.json, field for field."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any, Self

from bench_pipeline.errors import InputError, suggestion
from bench_pipeline.tables.schema import Table
from bench_pipeline.warehouse.store import Row


@dataclass(frozen=True)
class Board:
    name: str | None
    # Unknown for results that were graded elsewhere.
    run_date: date | None
    suites: list[Row]
    windows: list[Row]
    # Rows of `leaderboard`, in order. Those of a night's window `all` have the scoreboard's too.
    rows: list[Row]
    comparisons: list[Row]
    contamination: list[Row]
    funnel: list[Row] = field(default_factory=list)
    failure_classes: list[Row] = field(default_factory=list)
    notices: list[Row] = field(default_factory=list)
    errata: list[Row] = field(default_factory=list)
    errata_effects: list[Row] = field(default_factory=list)
    history: list[Row] = field(default_factory=list)
    language_comparisons: list[Row] = field(default_factory=list)
    reliability: list[Row] = field(default_factory=list)
    # Only a night's public board has these.
    registration: Row | None = None
    registrations: list[Row] = field(default_factory=list)

    def only(self, window_id: str) -> Self:
        if window_id not in (ids := {row["window_id"] for row in self.windows}):
            raise InputError(f"there is no window {window_id!r}. {suggestion(window_id, ids)}")
        return replace(
            self,
            windows=having(self.windows, window_id=window_id),
            rows=having(self.rows, window_id=window_id),
            comparisons=having(self.comparisons, window_id=window_id),
        )


def having(rows: Iterable[Row], **values: object) -> list[Row]:
    return [row for row in rows if all(row[name] == each for name, each in values.items())]


def within(rows: Iterable[Row], window: Row) -> list[Row]:
    return having(rows, suite=window["suite"], window_id=window["window_id"])


def filled(table: Table[Any], rows: Iterable[Row], **key: object) -> list[Row]:
    """Rows as they would come back from the table, with a null for whatever they lack."""
    return [dict.fromkeys(table.schema.names) | row | key for row in rows]
