"""Where the pages of problems lie. A name never reaches a path but through `slug`."""

from bench_pipeline.board.board import Board
from bench_pipeline.site.rendering import slug

GRID = "problems.html"


def grid_path(board: Board, suite: str, page: int = 1) -> str:
    if page > 1:
        return f"grids/{slug(suite)}/{page}.html"
    return GRID if suite == board.suites[0].suite else f"problems/{slug(suite)}.html"


def problem_path(suite: str, problem_id: str) -> str:
    return f"problems/{slug(suite)}/{slug(problem_id)}.html"


def transcript_path(suite: str, problem_id: str, entry: str, sample: int) -> str:
    return f"transcripts/{slug(suite)}/{slug(problem_id)}/{slug(entry)}.{sample}.html"


def entry_anchor(entry: str) -> str:
    """With a prefix, for an entry may be named like a part of the page."""
    return f"by-{slug(entry)}"


def has_code(path: str) -> bool:
    return path.startswith(("problems/", "transcripts/"))
