"""The static site: a folder for each night, and the latest night again at the top."""

from collections.abc import Iterable
from datetime import date
from functools import partial
from itertools import chain
from pathlib import Path

from bench_pipeline.board.answers import PublicAnswers
from bench_pipeline.board.board import Board, having
from bench_pipeline.board.exports import board_json
from bench_pipeline.board.night_board import published_night
from bench_pipeline.board.public_board import public_board
from bench_pipeline.bundles.bundle import require_outside_bundles
from bench_pipeline.errors import InputError
from bench_pipeline.files.atomic import replacing
from bench_pipeline.files.writing import as_jsonl
from bench_pipeline.night.context import Night
from bench_pipeline.night.stage import Summary
from bench_pipeline.project import Project
from bench_pipeline.redactor import Redactor
from bench_pipeline.registry.binding import openings, standing_of
from bench_pipeline.registry.log import log_text
from bench_pipeline.site.pages import GENERATOR, page, site_files
from bench_pipeline.tables.scoring import ERRATA_EFFECTS, LEADERBOARD

_OWN_FILES = ("boards/*/*.html", "entries/*.html", "badges/*/*.svg")


def run(night: Night) -> Summary:
    """The night's static site, with its JSON, CSV, badges and Markdown summary."""
    return Summary({"page": write_site(night.project, night.day)})


def page_of(project: Project, day: date) -> Path:
    is_latest = day == project.warehouse.dates(LEADERBOARD)[-1]
    return (project.site if is_latest else project.site / str(day)) / "index.html"


def write_site(project: Project, day: date) -> Path:
    """Returns the night's page. Only the latest night has answers, which keeps a year small."""
    warehouse = project.warehouse
    with warehouse.lock("site"):
        standing = standing_of(project, published_night(warehouse, day))
        board = public_board(project, standing)
        log = [("registry.jsonl", log_text(standing.records))] if standing.records else []
        document = board_json(board, indent=None)
        _write(project.site / str(day), chain(log, site_files(document, is_archive=True)))
        if page_of(project, day).parent == project.site:
            answers = PublicAnswers(warehouse, day, Redactor(project).known)
            effects = [
                row
                for row in warehouse.dicts(ERRATA_EFFECTS, day)
                if not standing.records
                or having(board.rows, suite=row["suite"], entry=row["entry"])
            ]
            if log:
                log.append(("openings.jsonl", as_jsonl(openings(project, standing))))
            kept = [
                each for each in warehouse.dates(LEADERBOARD) if (project.site / str(each)).is_dir()
            ]
            own = partial(page, board=board, is_archive=False, has_router=True)
            pages = [
                own("nights.html", "nights.html", effects=effects, nights=kept),
                # Until the router's asset fills it, for the last one may show other entries.
                own("router.html", "router.html", sections=[]),
            ]
            _write(
                project.site, chain(log, pages, site_files(document, answers.of, has_router=True))
            )
    return page_of(project, day)


def write_file_site(board: Board, folder: Path, sources: Iterable[Path] = ()) -> Path:
    """The site of results that were graded elsewhere. Returns its front page."""
    require_outside_bundles(folder)
    index = folder / "index.html"
    if folder.is_file() or (index.exists() and not _is_ours(index)):
        raise InputError(f"{folder} is a file, or holds another site. Name a new folder.")
    if (folder / "nights.html").exists():
        raise InputError(f"{folder} is a project's nightly site. Name a new folder.")
    files = dict(site_files(board_json(board, indent=None)))
    inputs = {path.resolve() for path in sources}
    for path in (folder / name for name in files):
        if path.exists() and (not index.exists() or path.resolve() in inputs):
            raise InputError(f"the site would overwrite {path}. Name a new folder.")
    _write(folder, files.items())
    return index


def _write(folder: Path, files: Iterable[tuple[str, str]]) -> None:
    """Pages of entries and windows that are gone are removed, for they may now be private."""
    stale = {path for pattern in _OWN_FILES for path in folder.glob(pattern)}
    for name, text in files:
        stale.discard(folder / name)
        with replacing(folder / name) as draft:
            draft.write_text(text, "utf-8", "replace", newline="")
    for path in filter(_is_ours, stale):
        path.unlink()


def _is_ours(path: Path) -> bool:
    with path.open("rb") as file:
        return GENERATOR.encode() in file.read(1000)
