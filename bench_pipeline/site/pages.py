"""Every file of a site, drawn from its leaderboard.json."""

from collections.abc import Iterator, Sequence
from datetime import date
from functools import partial
from typing import NamedTuple

from bench_pipeline.board import exports
from bench_pipeline.board.answers import AnswersOf
from bench_pipeline.board.board import Board, having, scored
from bench_pipeline.board.problems import PublicProblems
from bench_pipeline.board.schema import leaderboard_schema
from bench_pipeline.board.summary import markdown_summary
from bench_pipeline.files.writing import as_json, as_jsonl, rows_csv
from bench_pipeline.site.board_pages import board_files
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
    """Each file's path and text."""
    board = exports.board_of(document)
    yield "leaderboard.json", document + "\n"
    yield "leaderboard.schema.json", as_json(leaderboard_schema()) + "\n"
    yield "leaderboard.csv", exports.board_csv(board)
    yield (
        "comparisons.csv",
        rows_csv([row.cells() for row in board.comparisons], COMPARISONS.schema.names),
    )
    yield "summary.md", markdown_summary(board)
    own_page = partial(page, board=board, is_archive=is_archive, has_router=has_router)
    for entry in dict.fromkeys(row.entry for row in board.rows):
        rows = having(board.rows, entry=entry)
        run = [row for row in scored(rows) if row.config]
        found = answers_of(entry, run[0].config_digest) if answers_of and run else []
        shown = [each for each in found if having(run, suite=each.suite)]
        path = f"entries/{slug(entry)}.html"
        yield own_page(path, "entry.html", entry=entry, rows=rows, problems=shown)
    yield from board_files(board, problems, is_archive=is_archive, has_router=has_router)


class Record(NamedTuple):
    """Every night so far."""

    # Those that have their pages here.
    nights: Sequence[date]
    effects: Sequence[ErrataEffectRow]
    chain: Sequence[RevisionRow]
    changes: Sequence[RevisionChangeRow]


def record_files(
    board: Board, record: Record, has_router: bool = True
) -> Iterator[tuple[str, str]]:
    """What a project's site has beside its latest night's own files."""
    yield page(
        "nights.html", "nights.html", board, False, has_router=has_router, **record._asdict()
    )
    yield "revisions.jsonl", as_jsonl(record.chain)


def blank_router_page(board: Board) -> tuple[str, str]:
    """Until the router's stage fills it, for the last one may show other entries."""
    return page("router.html", "router.html", board, False, has_router=True, sections=[])
