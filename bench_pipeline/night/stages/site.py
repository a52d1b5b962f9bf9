"""The stage that writes the site: a folder for each night, and the latest again at the top."""

from itertools import chain
from pathlib import Path

from bench_pipeline.board.board import Board, having
from bench_pipeline.board.exports import board_json
from bench_pipeline.files.writing import as_jsonl
from bench_pipeline.night.binding import stored_binding, stored_openings
from bench_pipeline.night.boards import public_board, published_night
from bench_pipeline.night.context import Night
from bench_pipeline.night.outgoing import held_out_search, screened
from bench_pipeline.night.shown_answers import ShownAnswers
from bench_pipeline.night.stage import Summary
from bench_pipeline.registry.binding import Binding
from bench_pipeline.site.folder import write_folder
from bench_pipeline.site.pages import site_files, top_pages
from bench_pipeline.tables.scoring import ERRATA_EFFECTS, LEADERBOARD


def run(night: Night) -> Summary:
    """The night's static site, with its JSON, CSV, badges and Markdown summary."""
    return Summary({"page": write_site(night)})


def page_of(night: Night) -> Path:
    site, is_latest = night.project.site, night.day == night.warehouse.dates(LEADERBOARD)[-1]
    return (site if is_latest else site / str(night.day)) / "index.html"


def write_site(night: Night) -> Path:
    """Returns the night's page. Only the latest night has answers, which keeps a year small."""
    site = night.project.site
    with night.warehouse.lock("site"):
        published_night(night.warehouse, night.day)
        binding = stored_binding(night)
        search = held_out_search(night.project, night.day)
        board = screened(public_board(night, binding), search)
        log = [("registry.jsonl", binding.log.text)] if binding.log else []
        document = board_json(board, indent=None)
        archive = chain(log, site_files(document, is_archive=True))
        write_folder(site / str(night.day), search.passed(archive))
        if page_of(night).parent == site:
            files = site_files(document, ShownAnswers(night, search).of, has_router=True)
            top = chain(log, _only_at_the_top(night, binding, board), files)
            write_folder(site, search.passed(top))
    return page_of(night)


def _only_at_the_top(night: Night, binding: Binding, board: Board) -> list[tuple[str, str]]:
    effects = [
        row
        for row in night.rows(ERRATA_EFFECTS)
        if not binding.log or having(board.rows, suite=row.suite, entry=row.entry)
    ]
    nights = night.warehouse.dates(LEADERBOARD)
    kept = [day for day in nights if (night.project.site / str(day)).is_dir()]
    opened = [("openings.jsonl", as_jsonl(stored_openings(night, binding)))] if binding.log else []
    return [*opened, *top_pages(board, kept, effects)]
