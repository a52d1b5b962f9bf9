"""A night's board, from the warehouse. It holds nothing of a held-out problem but its id."""

from collections.abc import Iterator
from datetime import date

from bench_pipeline.errors import InputError, abbreviated, counted
from bench_pipeline.publishing.board import Board, filled, having
from bench_pipeline.sandbox.contract import Platform
from bench_pipeline.scoring.windows import ALL, Window
from bench_pipeline.warehouse.store import Row, Warehouse
from bench_pipeline.warehouse.tables import corpus, generation, scoring, verification

HISTORY_NIGHTS = 90
HISTORY_COLUMNS = (
    *("run_date", "suite", "entry", "config_digest", "status"),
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
        night = f"for {day}" if day else "yet"
        raise InputError(
            f"there is no leaderboard {night}. Make it with `bench-pipeline run`.{others}"
        )
    return day or nights[-1]


def held_out_ids(warehouse: Warehouse, day: date) -> set[str]:
    """On that night or now, and in any suite, because suites may pose the same problem."""
    days = {day, *warehouse.dates(corpus.PROBLEMS)[-1:]}
    return {
        row["problem_id"] for row in warehouse.nights(corpus.PROBLEMS, days, split=["held_out"])
    }


def load_board(warehouse: Warehouse, day: date | None, name: str | None = None) -> Board:
    day = published_night(warehouse, day)
    rows, controls = _rows(warehouse, day), warehouse.rows(verification.CONTROLS, day)
    problems = warehouse.rows(corpus.PROBLEMS, day)
    suites = [
        _suite(
            suite,
            having(rows, suite=suite, window_id=ALL),
            having(controls, suite=suite),
            len(having(problems, suite=suite, is_regression=True)),
        )
        for suite in dict.fromkeys(row["suite"] for row in rows)
    ]
    held_out, entries = held_out_ids(warehouse, day), {row["entry"] for row in rows}
    effects = warehouse.rows(scoring.ERRATA_EFFECTS, day)
    last_affected = {row["suite"]: row["published_date"] for row in effects}
    no_example = {"example_problem_id": None, "example": None}
    return Board(
        name,
        day,
        suites,
        warehouse.rows(scoring.WINDOWS, day) or _whole_suites(suites, day),
        rows,
        warehouse.rows(scoring.COMPARISONS, day),
        warehouse.rows(scoring.CONTAMINATION, day),
        warehouse.rows(scoring.FUNNEL, day),
        [
            row | no_example if row["example_problem_id"] in {None, *held_out} else row
            for row in warehouse.rows(verification.FAILURE_CLASSES, day)
        ],
        [row for row in warehouse.rows(generation.NOTICES, day) if row["entry"] in entries],
        [
            row | {"reason": None} if row["problem_id"] in held_out else row
            for row in warehouse.rows(corpus.ERRATA, day)
        ],
        [row for row in effects if row["published_date"] == last_affected[row["suite"]]],
        _history(warehouse, day, entries, effects),
        warehouse.rows(scoring.LANGUAGE_COMPARISONS, day),
    )


def _rows(warehouse: Warehouse, day: date) -> list[Row]:
    scores: dict[tuple[str, str], Row] = {
        (row["suite"], row["entry"]): row | {"pass_at_k": {}}
        for row in warehouse.rows(scoring.SCOREBOARD, day)
    }
    for row in warehouse.rows(scoring.PASS_AT_K, day):
        scores[row["suite"], row["entry"]]["pass_at_k"][str(row["k"])] = row["pass_at_k"]
    rows = []
    for row in warehouse.rows(scoring.LEADERBOARD, day):
        if score := scores.get((row["suite"], row["entry"])):
            known = {name: value for name, value in row.items() if value is not None}
            known |= {name: row[name] for name in ("pass_at_1", "ci_low", "ci_high")}
            if row["n_problems"] != score["n_problems"]:  # pass@k is on the entry's own problems
                known["pass_at_k"] = dict.fromkeys(score["pass_at_k"])
            rows.append(row | score | known if row["window_id"] == ALL else row)
    return rows


def _suite(name: str, rows: list[Row], controls: list[Row], n_regression: int) -> Row:
    return {
        "suite": name,
        "language": rows[0]["language"],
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
        for row in warehouse.nights(scoring.SCOREBOARD, nights[-HISTORY_NIGHTS:], entry=entries)
    ]
