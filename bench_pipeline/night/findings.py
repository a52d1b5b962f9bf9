"""Searching stored nights for findings, and reading those that were found."""

from collections.abc import Collection, Sequence
from datetime import date
from functools import partial

from bench_pipeline.errors import BenchError
from bench_pipeline.findings import grading, search
from bench_pipeline.findings.evidence import link
from bench_pipeline.findings.suite_night import SuiteNight
from bench_pipeline.night.answer_sets import answer_history, as_graded_tonight
from bench_pipeline.night.context import Night
from bench_pipeline.sandbox.contract import Platform
from bench_pipeline.tables.corpus import PROBLEMS
from bench_pipeline.tables.findings import FINDINGS, FindingRow
from bench_pipeline.tables.scoring import CONTAMINATION, LEADERBOARD, SCOREBOARD
from bench_pipeline.tables.verification import CONTROLS, DIAGNOSTICS, FAILURE_CLASSES, VERDICTS
from bench_pipeline.warehouse.store import Warehouse

# Held from reading what is known to storing what is new, or two nights would find the same thing.
_LOCK = "search-for-findings"


def stored_findings(warehouse: Warehouse, day: date | None = None) -> list[FindingRow]:
    """All of them, oldest first; or those that are new on a published night."""
    rows = warehouse.rows(FINDINGS)
    rows.sort(key=lambda row: (row.run_date, row.suite, row.kind, row.entries))
    if day is None:
        return rows
    last = _published_before(warehouse, day) or date.min
    return [row for row in rows if last < row.run_date <= day]


def record_findings(night: Night) -> list[FindingRow]:
    """Returns those that were not known."""
    warehouse, day = night.warehouse, night.day
    if day not in warehouse.dates(LEADERBOARD):
        raise BenchError(f"{day} has no leaderboard. Materialize it first.")
    with warehouse.lock(_LOCK):
        known = warehouse.rows(FINDINGS)
        tonight = _suite_nights(warehouse, day, known)
        # From the last published night on, because broken controls can stop a night.
        last = _published_before(warehouse, day)
        started = warehouse.with_unpublished()
        days = [each for each in started.dates(CONTROLS) if (last or date.min) <= each < day]
        nights = [*(_suite_nights(started, each, known) for each in days), tonight]
        history = answer_history(warehouse, day)
        found = [
            *search.in_answers(
                tonight,
                history,
                night.project.config,
                night.rows(CONTAMINATION),
                partial(warehouse.rows, FAILURE_CLASSES),
                partial(warehouse.rows, DIAGNOSTICS),
                partial(as_graded_tonight, night, history),
            ),
            *search.in_controls(nights),
        ]
        if last:
            found += search.in_verdicts(nights[0], tonight, partial(warehouse.rows, VERDICTS))
        warehouse.add(FINDINGS, found)
    return found


def record_disagreement(
    warehouse: Warehouse,
    day: date,
    suite: str,
    builds: tuple[Platform, Platform],
    differing: Collection[tuple[str, str]],
) -> list[FindingRow]:
    """`differing` has the entry and the problem of each answer. Returns the finding, if new."""
    with warehouse.lock(_LOCK):
        night = _suite_nights(warehouse, day, warehouse.rows(FINDINGS))[suite]
        links = [
            link(VERDICTS, day, entry, night.own(warehouse.rows(VERDICTS, day, entry)))
            for entry in sorted({entry for entry, _ in differing})
        ]
        warehouse.add(FINDINGS, found := [*grading.disagreement(night, *builds, differing, links)])
    return found


def _suite_nights(
    warehouse: Warehouse, day: date, known: Sequence[FindingRow]
) -> dict[str, SuiteNight]:
    problems, controls = warehouse.rows(PROBLEMS, day), warehouse.rows(CONTROLS, day)
    scoreboard = warehouse.rows(SCOREBOARD, day)
    return {
        suite: SuiteNight(
            day,
            suite,
            problems={row.problem_id: row for row in problems if row.suite == suite},
            controls={row.problem_id: row for row in controls if row.suite == suite},
            scoreboard={row.entry: row for row in scoreboard if row.suite == suite},
            known=known,
        )
        for suite in dict.fromkeys(row.suite for row in problems)
    }


def _published_before(warehouse: Warehouse, day: date) -> date | None:
    return max((each for each in warehouse.dates(LEADERBOARD) if each < day), default=None)
