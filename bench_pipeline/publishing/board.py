"""A night's results, gathered once for every way of showing them."""

from dataclasses import dataclass
from datetime import date

from bench_pipeline.errors import InputError, abbreviated, counted
from bench_pipeline.sandbox.contract import Platform
from bench_pipeline.warehouse.store import Row, Warehouse
from bench_pipeline.warehouse.tables.scoring import COMPARISONS, LEADERBOARD, PASS_AT_K, SCOREBOARD
from bench_pipeline.warehouse.tables.verification import CONTROLS


@dataclass(frozen=True)
class SuiteBoard:
    suite: str
    # Leaderboard rows in order, each with its scoreboard columns and its pass@k.
    rows: list[Row]
    comparisons: list[Row]
    controls: list[Row]

    @property
    def n_problems(self) -> int:
        return sum(control["is_scored"] for control in self.controls)

    @property
    def platform(self) -> Platform:
        return Platform.of(self.controls[0])

    @property
    def ks(self) -> list[int]:
        known = (k for row in self.rows for k, rate in row["pass_at_k"].items() if rate is not None)
        return sorted({int(k) for k in known} - {1})

    def caveats(self) -> list[str]:
        """What a reader must know before trusting the order."""
        notes = []
        if not self.platform.is_isolated:
            notes.append("Unisolated: answers ran with no sandbox.")
        if any(row["is_subset"] for row in self.rows):
            notes.append("Partial: these are a chosen subset of the suite's problems.")
        if self._with_status("uncontrolled"):
            notes.append("Uncontrolled: the suite has no references to prove its tests with.")
        for status, fault in (("withheld", "failed controls"), ("no_reference", "no reference")):
            if ids := self._with_status(status):
                count = counted(len(ids), "problem")
                notes.append(f"{count} withheld from every entry ({fault}): {abbreviated(ids)}.")
        for row in self.rows:
            if row["unranked_reason"]:
                notes.append(
                    f"{row['entry']} is {row['unranked_reason'].rstrip('.')}.{_range(row)}"
                )
        return notes

    def _with_status(self, status: str) -> list[str]:
        return [control["problem_id"] for control in self.controls if control["status"] == status]


def _range(row: Row) -> str:
    if row["status"] != "partial":
        return ""
    return f" In full it would score {row['possible_low']:.1%} to {row['possible_high']:.1%}."


@dataclass(frozen=True)
class Board:
    run_date: date
    suites: list[SuiteBoard]

    @property
    def rows(self) -> list[Row]:
        return [row for suite in self.suites for row in suite.rows]


def load_board(warehouse: Warehouse, day: date | None) -> Board:
    nights = warehouse.dates(LEADERBOARD)
    if not nights or (day and day not in nights):
        others = (
            f" These have one: {abbreviated([str(each) for each in nights[::-1]])}."
            if nights
            else ""
        )
        night = f"for {day}" if day else "yet"
        raise InputError(
            f"there is no leaderboard {night}. Make it with `bench-pipeline run`.{others}"
        )
    day = day or nights[-1]
    scores: dict[tuple[str, str], Row] = {
        (row["suite"], row["entry"]): row | {"pass_at_k": {}}
        for row in warehouse.rows(SCOREBOARD, day)
    }
    for row in warehouse.rows(PASS_AT_K, day):
        scores[row["suite"], row["entry"]]["pass_at_k"][str(row["k"])] = row["pass_at_k"]
    rows = [
        row | scores[row["suite"], row["entry"]]
        for row in warehouse.rows(LEADERBOARD, day)
        if (row["suite"], row["entry"]) in scores
    ]
    tables = rows, warehouse.rows(COMPARISONS, day), warehouse.rows(CONTROLS, day)
    return Board(
        day,
        [
            SuiteBoard(
                suite, *([row for row in table if row["suite"] == suite] for table in tables)
            )
            for suite in dict.fromkeys(row["suite"] for row in rows)
        ],
    )
