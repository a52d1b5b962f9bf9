"""The pages and badges that show a ranking."""

from collections.abc import Iterator, Sequence
from typing import Any

from bench_pipeline.board import figures
from bench_pipeline.board.board import Board, having, within
from bench_pipeline.board.problems import PublicProblems
from bench_pipeline.site import board_data
from bench_pipeline.site.history_chart import history_chart
from bench_pipeline.site.rendering import assets, page, slug, templates, window_path
from bench_pipeline.tables.scoring import LeaderboardRow


def board_files(
    board: Board, problems: Sequence[PublicProblems], **shared: Any
) -> Iterator[tuple[str, str]]:
    """`shared` is what every page of this site is drawn with."""
    yield from assets()
    yield from _badges(board)
    yield page("method.html", "method.html", board, **shared)
    public = {each.suite: each for each in problems}
    with_held_out = {each.suite for each in problems if each.n_held_out}
    with_held_out |= {each.suite for each in board.windows if each.split == "held_out"}
    # The front page comes last, when all that it links to is there.
    for suite in dict.fromkeys(each.suite for each in reversed(board.windows)):
        own = {"has_held_out": suite in with_held_out, **shared}
        yield from _suite_files(board, suite, public.get(suite), own)


def _suite_files(
    board: Board, name: str, problems: PublicProblems | None, shared: dict[str, Any]
) -> Iterator[tuple[str, str]]:
    (suite,) = having(board.suites, suite=name)
    windows, folder = having(board.windows, suite=name), f"data/{slug(name)}"
    paths = {"checks": f"checks/{slug(name)}.html"}
    yield page(paths["checks"], "checks.html", board, suite=suite, **shared)
    if problems:
        paths["problems"] = f"{folder}/counts.js"
        has_pages = board.run_date is not None
        yield paths["problems"], board_data.problems_script(problems.results, windows[0], has_pages)
    entries = [row.entry for row in within(board.rows, windows[0])]
    if history := history_chart(having(board.history, suite=name), entries):
        paths["history"] = f"{folder}/history.js"
        yield paths["history"], board_data.history_script(history)
    for window in reversed(windows):
        pairs = within(board.comparisons, window)
        path = f"{folder}/window-{slug(window.window_id)}.js"
        yield path, board_data.window_script(window, pairs, problems)
        yield page(
            window_path(board, window),
            "board.html",
            board,
            suite=suite,
            window=window,
            comparisons=pairs,
            history=history if window is windows[0] else None,
            filters=board_data.filters_of(window, problems),
            n_held_out=problems.n_held_out if problems else 0,
            paths=paths | {"window": path},
            **shared,
        )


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
