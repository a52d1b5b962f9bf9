"""Writing a site's files into a folder."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from bench_pipeline.board.board import Board
from bench_pipeline.board.exports import board_json
from bench_pipeline.board.problems import PublicProblems
from bench_pipeline.bundles.bundle import require_outside_bundles
from bench_pipeline.errors import InputError
from bench_pipeline.files.atomic import replacing
from bench_pipeline.site.highlighting import highlighted
from bench_pipeline.site.pages import site_files
from bench_pipeline.site.paths import has_code
from bench_pipeline.site.rendering import GENERATOR

# The files that come and go with a site's suites, windows, entries and problems.
OWN_FILES = (
    *("assets/*.css", "assets/*.js", "badges/*/*.svg", "boards/*/*.html", "checks/*.html"),
    *("data/*/*.js", "entries/*.html", "grids/*/*.html", "grids/*/*.js"),
    *("problems/*.html", "problems/*/*.html", "transcripts/*/*/*.html"),
)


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
    # A total less the results on the public problems could give those on a held-out one.
    shown = [each for each in problems if not each.n_held_out]
    files = dict(site_files(board_json(board, indent=None), shown))
    inputs = {path.resolve() for path in sources}
    for path in (folder / name for name in files):
        if path.exists() and (not index.exists() or path.resolve() in inputs):
            raise InputError(f"the site would overwrite {path}. Name a new folder.")
    write_folder(folder, files.items())
    return index


def write_folder(folder: Path, files: Iterable[tuple[str, str]]) -> None:
    """Pages that are not written again are removed, for what they show may have become private."""
    stale = {path for pattern in OWN_FILES for path in folder.glob(pattern)}
    for name, text in files:
        stale.discard(path := folder / name)
        if has_code(name):
            earlier = path.read_bytes().decode(errors="replace") if path.is_file() else ""
            text = highlighted(text, earlier)
        write_page(path, text)
    for path in filter(_is_ours, stale):
        path.unlink()
        with suppress(OSError):  # up to the first folder that has other files
            for parent in path.relative_to(folder).parents[:-1]:
                (folder / parent).rmdir()


def write_page(path: Path, text: str) -> None:
    content = text.encode("utf-8", "replace")
    if not (path.is_file() and path.read_bytes() == content):  # most badges are as they were
        with replacing(path) as draft:
            draft.write_bytes(content)


def _is_ours(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return GENERATOR.encode() in file.read(1000)
