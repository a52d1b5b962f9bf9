"""Reading the results on each problem that a night's site may show."""

from collections.abc import Iterable
from dataclasses import replace

from bench_pipeline.board.board import Board, having
from bench_pipeline.board.problems import PublicProblems
from bench_pipeline.night.boards import held_out_ids
from bench_pipeline.night.context import Night
from bench_pipeline.night.results import stored_results
from bench_pipeline.tables.corpus import PROBLEMS
from bench_pipeline.tables.scoring import SCOREBOARD
from bench_pipeline.tables.verification import CONTROLS


def public_problems(
    night: Night, board: Board, held_out_today: Iterable[str]
) -> list[PublicProblems]:
    """The answers under an id that was not run as registered are not public."""
    run = {(row.suite, row.entry) for row in board.scores if row.config}
    if not (scoreboard := [row for row in night.rows(SCOREBOARD) if (row.suite, row.entry) in run]):
        return []
    held_out = {*held_out_ids(night.warehouse, night.day), *held_out_today}
    titled = [row for row in night.rows(PROBLEMS) if row.problem_id not in held_out]
    unscored = [r for r in night.rows(CONTROLS) if not r.is_scored and r.problem_id not in held_out]
    stored = stored_results(night.warehouse, night.day, scoreboard)
    return [
        replace(
            PublicProblems.of(stored[suite], held_out),
            titles={row.problem_id: row.title for row in having(titled, suite=suite) if row.title},
            unscored={row.problem_id: row.status for row in having(unscored, suite=suite)},
        )
        for suite in (row.suite for row in board.suites)
        if suite in stored
    ]
