"""The stage that writes the site: a folder for each night, and the latest again at the top."""

from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from bench_pipeline.authoring.outgoing import HeldOutSearch
from bench_pipeline.board.board import Board, having
from bench_pipeline.board.exports import board_json
from bench_pipeline.board.redaction import public_revisions, without_held_out
from bench_pipeline.files.writing import as_jsonl
from bench_pipeline.night.binding import stored_binding, stored_openings
from bench_pipeline.night.boards import public_board, published_night
from bench_pipeline.night.context import Night
from bench_pipeline.night.outgoing import screened, sides_today
from bench_pipeline.night.shown_answers import ShownAnswers
from bench_pipeline.night.shown_problems import public_problems
from bench_pipeline.night.stage import Summary
from bench_pipeline.redactor import Redactor
from bench_pipeline.registry.binding import Binding
from bench_pipeline.site.folder import write_folder
from bench_pipeline.site.pages import Record, blank_router_page, record_files, site_files
from bench_pipeline.tables.revisions import REVISION_CHANGES
from bench_pipeline.tables.scoring import ERRATA_EFFECTS, LEADERBOARD
from bench_pipeline.warehouse.revisions import revision_rows


def run(night: Night) -> Summary:
    """The night's static site, with its JSON, CSV, badges and Markdown summary."""
    return Summary({"page": write_site(night)})


def page_of(night: Night) -> Path:
    site, is_latest = night.project.site, night.day == night.warehouse.dates(LEADERBOARD)[-1]
    return (site if is_latest else site / str(night.day)) / "index.html"


def write_site(night: Night) -> Path:
    """Returns the night's page. Only the latest night has answers, which keeps a year small."""
    site, warehouse = night.project.site, night.warehouse
    with warehouse.lock("site"):
        published_night(warehouse, night.day)
        own = _Drawing.of(night)
        archive = chain(own.log, site_files(own.document, is_archive=True))
        write_folder(site / str(night.day), own.search.passed(archive))
        if (latest := published_night(warehouse, None)) == night.day:
            _write_top(own, [blank_router_page(own.board)])
        else:  # its history and its list of nights show this one
            _write_top(_Drawing.of(replace(night, day=latest, view=warehouse)), [])
    return page_of(night)


class _Drawing(NamedTuple):
    night: Night
    binding: Binding
    # The corpus may hold out more than it did on that night.
    held_out_today: set[str]
    search: HeldOutSearch
    board: Board
    document: str
    log: list[tuple[str, str]]

    @classmethod
    def of(cls, night: Night) -> "_Drawing":
        binding, sides = stored_binding(night), sides_today(night.project, night.day)
        held_out, search = {each.id for each in sides.held_out}, HeldOutSearch(*sides)
        board = screened(without_held_out(public_board(night, binding), held_out), search)
        log = [("registry.jsonl", binding.log.text)] if binding.log else []
        return cls(night, binding, held_out, search, board, board_json(board, indent=None), log)


def _write_top(latest: _Drawing, others: list[tuple[str, str]]) -> None:
    night, binding, search = latest.night, latest.binding, latest.search
    opened = [("openings.jsonl", as_jsonl(stored_openings(night, binding)))] if binding.log else []
    problems = public_problems(night, latest.board, latest.held_out_today)
    has_router = night.project.config.has_router
    answers = ShownAnswers(night, latest.board, search)
    own = site_files(latest.document, problems, answers.of, has_router=has_router)
    files = chain(
        latest.log, opened, record_files(latest.board, _record(latest), has_router), others, own
    )
    write_folder(night.project.site, search.passed(files))


def _record(latest: _Drawing) -> Record:
    night, warehouse = latest.night, latest.night.warehouse
    links = public_revisions(revision_rows(warehouse), Redactor(night.project))
    revised = {row.run_date for row in links if row.run_date and row.revision != 1}
    return Record(
        nights=[d for d in warehouse.dates(LEADERBOARD) if (night.project.site / str(d)).is_dir()],
        effects=[
            row
            for row in night.rows(ERRATA_EFFECTS)
            if not latest.binding.log or having(latest.board.rows, suite=row.suite, entry=row.entry)
        ],
        chain=links,
        changes=warehouse.nights(REVISION_CHANGES, sorted(revised), board=["public"]),
    )
