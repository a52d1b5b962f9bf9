"""Every file of a site, drawn from its leaderboard.json and its public problems."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any, NamedTuple

from bench_pipeline.board import exports
from bench_pipeline.board.answers import AnswersOf
from bench_pipeline.board.board import Board, having
from bench_pipeline.board.problems import PublicProblems
from bench_pipeline.board.schema import leaderboard_schema
from bench_pipeline.board.summary import markdown_summary
from bench_pipeline.files.writing import as_json, as_jsonl, rows_csv
from bench_pipeline.site import paths
from bench_pipeline.site.board_pages import board_files
from bench_pipeline.site.grid import Grid, grid_files
from bench_pipeline.site.problem_pages import problem_files
from bench_pipeline.site.rendering import page, slug
from bench_pipeline.tables.revisions import RevisionChangeRow, RevisionRow
from bench_pipeline.tables.scoring import (
    COMPARISONS,
    ErrataEffectRow,
)


def site_files(
    document: str,
    problems: Sequence[PublicProblems] = (),
    answers_of: AnswersOf | None = None,
    is_archive: bool = False,
    has_router: bool = False,
) -> Iterator[tuple[str, str]]:
    """Each file's path and text, with its code not yet coloured."""
    board = exports.board_of(document)
    yield "leaderboard.json", document + "\n"
    yield "leaderboard.schema.json", as_json(leaderboard_schema()) + "\n"
    yield "leaderboard.csv", exports.board_csv(board)
    yield (
        "comparisons.csv",
        rows_csv([row.cells() for row in board.comparisons], COMPARISONS.schema.names),
    )
    yield "summary.md", markdown_summary(board)
    shared: dict[str, Any] = {"is_archive": is_archive, "has_router": has_router}
    grids = [Grid.of(board, each, has_pages=answers_of is not None) for each in problems]
    for grid in grids:
        if answers_of:
            yield from problem_files(board, grid, answers_of(grid.public), **shared)
    if not is_archive:
        yield from grid_files(board, grids, **shared)
    yield from _entry_pages(board, grids=grids, paths=paths, **shared)
    yield from board_files(board, problems, **shared)


def _entry_pages(board: Board, **shared: Any) -> Iterator[tuple[str, str]]:
    pairs = defaultdict(list)
    for pair in board.comparisons:
        pairs[pair.entry_a].append(pair)
        pairs[pair.entry_b].append(pair)
    for entry in dict.fromkeys(row.entry for row in board.rows):
        path, rows = f"entries/{slug(entry)}.html", having(board.rows, entry=entry)
        yield page(path, "entry.html", board, entry=entry, rows=rows, pairs=pairs[entry], **shared)


class Record(NamedTuple):
    """Every night so far."""

    # Those that have their pages here.
    nights: Sequence[date]
    effects: Sequence[ErrataEffectRow]
    chain: Sequence[RevisionRow]
    changes: Sequence[RevisionChangeRow]


def record_files(board: Board, record: Record, has_router: bool) -> Iterator[tuple[str, str]]:
    """What a project's site has beside its latest night's own files."""
    yield page(
        "nights.html", "nights.html", board, False, has_router=has_router, **record._asdict()
    )
    yield "revisions.jsonl", as_jsonl(record.chain)


def blank_router_page(board: Board) -> tuple[str, str]:
    """Until the router's stage fills it, for the last one may show other entries."""
    return page("router.html", "router.html", board, False, has_router=True, sections=[])
