"""A night's board, from the warehouse. It holds nothing of a held-out problem but its id."""

from collections import Counter
from collections.abc import Iterator
from datetime import date
from typing import Any

from bench_pipeline.board.board import HISTORY_NIGHTS, Board, having
from bench_pipeline.board.exports import board_json, board_of
from bench_pipeline.errors import InputError, abbreviated, counted
from bench_pipeline.night.results import scored_suites
from bench_pipeline.night.suites import stored_suites
from bench_pipeline.sandbox.contract import Platform
from bench_pipeline.scoring.leaderboard import ranks_of
from bench_pipeline.scoring.windows import ALL, Window, stored_settings
from bench_pipeline.tables import corpus, generation, scoring, verification
from bench_pipeline.tables.catalog import TABLES
from bench_pipeline.tables.schema import Table
from bench_pipeline.warehouse.store import Row, Warehouse

HISTORY_COLUMNS = (
    *("run_date", "suite", "entry", "config_digest", "answers_digest", "status"),
    *("n_problems", "pass_at_1", "ci_low", "ci_high"),
)
_EXCLUSIONS = {
    "withheld": "failed controls",
    "no_reference": "no reference",
    "unsupported": "not expressible in the language",
}


def published_night(warehouse: Warehouse, day: date | None) -> date:
    nights = warehouse.dates(scoring.LEADERBOARD)
    if not nights or (day and day not in nights):
        others = (
            f" These have one: {abbreviated([str(each) for each in nights[::-1]])}."
            if nights
            else ""
        )
        night, flag = (f"for {day}", f" --date {day}") if day else ("yet", "")
        raise InputError(
            f"there is no leaderboard {night}. Make it with `bench-pipeline run{flag}`.{others}"
        )
    return day or nights[-1]


def held_out_ids(warehouse: Warehouse, day: date) -> set[str]:
    """On that night or now, and in any suite, because suites may pose the same problem."""
    days = {day, *warehouse.dates(corpus.PROBLEMS)[-1:]}
    return {
        row["problem_id"]
        for row in warehouse.night_dicts(corpus.PROBLEMS, days, split=["held_out"])
    }


def load_board(
    warehouse: Warehouse, day: date | None, name: str | None = None, only: list[Row] | None = None
) -> Board:
    """`only` is rows of `scoreboard` to rank among themselves, in place of all the night's."""
    day = published_night(warehouse, day)
    scoreboard = only or warehouse.dicts(scoring.SCOREBOARD, day)
    ranked = _ranked_again(warehouse, day, only) if only else {}
    run = {(row["suite"], row["entry"]) for row in scoreboard if row["config"]}

    def whole(table: Table[Any]) -> list[Row]:
        return ranked[table] if table in ranked else warehouse.dicts(table, day)

    def of_entries(table: Table[Any]) -> list[Row]:
        return [row for row in whole(table) if (row["suite"], row["entry"]) in run]

    rows = _rows(scoreboard, of_entries(scoring.PASS_AT_K), whole(scoring.LEADERBOARD))
    controls, problems = whole(verification.CONTROLS), whole(corpus.PROBLEMS)
    suites = [
        _suite(
            suite,
            having(rows, suite=suite, window_id=ALL),
            having(controls, suite=suite),
            having(problems, suite=suite),
        )
        for suite in dict.fromkeys(row["suite"] for row in rows)
    ]
    held_out, entries = held_out_ids(warehouse, day), {entry for _, entry in run}
    effects = of_entries(scoring.ERRATA_EFFECTS) if only else whole(scoring.ERRATA_EFFECTS)
    last_affected = {row["suite"]: row["published_date"] for row in effects}
    no_example = {"example_problem_id": None, "example": None}
    funnel = of_entries(scoring.FUNNEL)
    board = Board(
        name,
        day,
        suites,
        whole(scoring.WINDOWS) or _whole_suites(suites, day),
        rows,
        whole(scoring.COMPARISONS),
        whole(scoring.CONTAMINATION),
        funnel,
        [
            row | no_example if row["example_problem_id"] in {None, *held_out} else row
            for row in _current(of_entries(verification.FAILURE_CLASSES), funnel)
        ],
        [row for row in whole(generation.NOTICES) if row["entry"] in entries],
        [
            row | {"reason": None} if row["problem_id"] in held_out else row
            for row in whole(corpus.ERRATA)
            if having(suites, suite=row["suite"])
        ],
        [row for row in effects if row["published_date"] == last_affected[row["suite"]]],
        _history(warehouse, day, {row["entry"].partition("@")[0] for row in rows}, effects),
        whole(scoring.LANGUAGE_COMPARISONS),
        of_entries(scoring.RELIABILITY),
    )
    return retyped(board)


def retyped(board: Board) -> Board:  # TRANSITION
    return board_of(board_json(board))


def filled(table: Table[Any], rows: Any, **key: object) -> list[Row]:  # TRANSITION
    return [dict.fromkeys(table.schema.names) | row | key for row in rows]


def _ranked_again(
    warehouse: Warehouse, day: date, scoreboard: list[Row]
) -> dict[Table[Any], list[Row]]:
    """Every other entry would take part in the corrections, and so change these ranks."""
    windows = warehouse.rows(scoring.WINDOWS, day)
    suites = stored_suites(warehouse, day, dict.fromkeys(row["suite"] for row in windows))
    settings, rows = stored_settings(windows), [*map(scoring.ScoreboardRow.of, scoreboard)]
    tables = ranks_of(day, scored_suites(warehouse, day, rows, suites, settings), settings)
    return {TABLES[name]: [row.cells() for row in rows] for name, rows in tables._asdict().items()}


def _current(classes: list[Row], funnel: list[Row]) -> list[Row]:
    """An entry whose later run of the night failed keeps the classes of the earlier one."""
    unexplained = Counter[tuple[str, str]]()
    for step in having(funnel, cause="compile_error"):
        unexplained[step["suite"], step["entry"]] += step["n_lost"]
    for row in (each for each in classes if each["share"] is not None):
        unexplained[row["suite"], row["entry"]] -= row["n_answers"]
    return [row for row in classes if not (funnel and unexplained[row["suite"], row["entry"]])]


def _rows(scoreboard: list[Row], curves: list[Row], leaderboard: list[Row]) -> list[Row]:
    scores = {(row["suite"], row["entry"]): row for row in scoreboard}
    rows = []
    for row in leaderboard:
        if not (score := scores.get((row["suite"], row["entry"]))):
            continue
        if row["window_id"] == ALL:
            known = {name: value for name, value in row.items() if value is not None}
            known |= {name: row[name] for name in ("pass_at_1", "ci_low", "ci_high")}
            own = having(curves, suite=row["suite"], entry=row["entry"])
            if row["n_problems"] != score["n_problems"]:  # pass@k is on the entry's own problems
                own = [each | dict.fromkeys(("pass_at_k", "ci_low", "ci_high")) for each in own]
            known["pass_at_k"] = {str(each["k"]): each["pass_at_k"] for each in own}
            for end in ("ci_low", "ci_high"):
                known[f"pass_at_k_{end}"] = {str(each["k"]): each[end] for each in own}
            row = row | score | known
            del row["public_reason"]
        rows.append(row)
    return rows


def _suite(name: str, rows: list[Row], controls: list[Row], problems: list[Row]) -> Row:
    n_regression = len(having(problems, is_regression=True))
    return {
        "suite": name,
        "language": problems[0]["language"],
        "graded_with": str(Platform.of(controls[0])),
        "n_problems": sum(control["is_scored"] for control in controls),
        "caveats": [*_caveats(rows, controls, n_regression)],
    }


def _caveats(rows: list[Row], controls: list[Row], n_regression: int) -> Iterator[str]:
    if not controls[0]["is_isolated"]:
        yield "Unisolated: answers ran with no sandbox."
    if any(row["is_subset"] for row in rows):
        yield "Partial: these are a chosen subset of the suite's problems."
    if having(controls, status="uncontrolled"):
        yield "Uncontrolled: the suite has no references to prove its tests with."
    if weaker := having(controls, assurance="same_program", is_scored=True):
        yield (
            f"Weaker assurance: on {counted(len(weaker), 'problem')} the tests ran in the same "
            "program as the answer, which could have tampered with them."
        )
    if n_regression:
        yield (
            f"{counted(n_regression, 'problem')} here had errors inspected (regression data), so "
            "take claims from a held-out or dated window, or from `compare`."
        )
    unscored = having(controls, is_scored=False)
    for status in sorted({control["status"] for control in unscored}):
        ids = [control["problem_id"] for control in having(unscored, status=status)]
        count, fault = counted(len(ids), "problem"), _EXCLUSIONS.get(status, status)
        yield f"{count} withheld from every entry ({fault}): {abbreviated(ids)}."


def _whole_suites(suites: list[Row], day: date) -> list[Row]:
    """For a night that was ranked before windows were stored."""
    rows = ({"suite": each["suite"], "n_problems": each["n_problems"]} for each in suites)
    return filled(
        scoring.WINDOWS, rows, run_date=day, window_id=ALL, description=Window(ALL).description
    )


def _history(warehouse: Warehouse, day: date, entries: set[str], effects: list[Row]) -> list[Row]:
    nights = [each for each in warehouse.dates(scoring.LEADERBOARD) if each <= day]
    corrected = {
        (row["published_date"], row["suite"], row["entry"]): row["corrected_pass_at_1"]
        for row in effects
    }
    return [
        {name: row[name] for name in HISTORY_COLUMNS}
        | {"corrected_pass_at_1": corrected.get((row["run_date"], row["suite"], row["entry"]))}
        for row in warehouse.night_dicts(
            scoring.SCOREBOARD, nights[-HISTORY_NIGHTS:], entry=entries
        )
    ]
