"""Writing a site's files into a folder."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from bench_pipeline.board.board import Board
from bench_pipeline.board.exports import board_json
from bench_pipeline.board.problems import PublicProblems
from bench_pipeline.bundles.bundle import require_outside_bundles
from bench_pipeline.errors import InputError
from bench_pipeline.files.atomic import replacing
from bench_pipeline.site.pages import site_files
from bench_pipeline.site.rendering import GENERATOR

_OWN_FILES = ("boards/*/*.html", "entries/*.html", "badges/*/*.svg")


def write_file_site(
    board: Board,
    folder: Path,
    sources: Iterable[Path] = (),
    problems: Sequence[PublicProblems] = (),
) -> Path:
    """The site of results that were graded elsewhere. Returns its front page."""
    require_outside_bundles(folder)
    index = folder / "index.html"
    if folder.is_file() or (index.exists() and not _is_ours(index)):
        raise InputError(f"{folder} is a file, or holds another site. Name a new folder.")
    if (folder / "nights.html").exists():
        raise InputError(f"{folder} is a project's nightly site. Name a new folder.")
    files = dict(site_files(board_json(board, indent=None), problems))
    inputs = {path.resolve() for path in sources}
    for path in (folder / name for name in files):
        if path.exists() and (not index.exists() or path.resolve() in inputs):
            raise InputError(f"the site would overwrite {path}. Name a new folder.")
    write_folder(folder, files.items())
    return index


def write_folder(folder: Path, files: Iterable[tuple[str, str]]) -> None:
    """Pages of entries and windows that are gone are removed, for they may now be private."""
    stale = {path for pattern in _OWN_FILES for path in folder.glob(pattern)}
    for name, text in files:
        stale.discard(folder / name)
        write_page(folder / name, text)
    for path in filter(_is_ours, stale):
        path.unlink()


def write_page(path: Path, text: str) -> None:
    content = text.encode("utf-8", "replace")
    if not (path.is_file() and path.read_bytes() == content):  # most badges are as they were
        with replacing(path) as draft:
            draft.write_bytes(content)


def _is_ours(path: Path) -> bool:
    with path.open("rb") as file:
        return GENERATOR.encode() in file.read(1000)
