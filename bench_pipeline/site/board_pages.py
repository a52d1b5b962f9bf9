"""The pages and badges that show a ranking."""

from collections.abc import Iterator, Sequence
from typing import Any

from bench_pipeline.board import figures
from bench_pipeline.board.board import Board, having, within
from bench_pipeline.board.problems import PublicProblems
from bench_pipeline.site.rendering import assets, page, slug, templates, window_path
from bench_pipeline.tables.scoring import (
    LeaderboardRow,
)


def board_files(
    board: Board, problems: Sequence[PublicProblems], **shared: Any
) -> Iterator[tuple[str, str]]:
    """`shared` is what every page of this site is drawn with."""
    yield from assets()
    yield from _badges(board)
    yield page("method.html", "method.html", board, **shared)
    for window in reversed(board.windows):  # the front page last, when all that it links is there
        yield page(window_path(board, window), "board.html", board, window=window, **shared)


def _badges(board: Board) -> Iterator[tuple[str, str]]:
    badge = templates().get_template("badge.svg")
    for suite in (each.suite for each in board.suites):
        rows = within(board.rows, having(board.windows, suite=suite)[0])
        for row in rows:
            text = _badge_text(row, board)
            yield (
                f"badges/{slug(suite)}/{slug(row.entry)}.svg",
                badge.render(label=f"{suite} pass@1", text=text, is_ranked=row.rank_low),
            )
        if suite == board.suites[0].suite:
            best = rows[0]
            text = f"best {_badge_text(best, board)}" if best.rank_low else "unranked"
            yield "badge.svg", badge.render(label=board.name, text=text, is_ranked=best.rank_low)


def _badge_text(row: LeaderboardRow, board: Board) -> str:
    if not row.rank_low:
        return "unranked"
    unisolated = ", unisolated" if row.is_isolated is False else ""
    is_exploratory = board.registration and board.registration.status == "exploratory"
    marks = unisolated + (", exploratory" if is_exploratory else "")
    return f"{figures.percent(row.pass_at_1)} ({figures.interval(row)}){marks}"
