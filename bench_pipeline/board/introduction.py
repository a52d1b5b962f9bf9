"""What a board measures, in words for someone who has not seen it before."""

from collections.abc import Sequence

from bench_pipeline.board import figures
from bench_pipeline.board.board import Board
from bench_pipeline.errors import counted
from bench_pipeline.tables.scoring import WindowRow

_SPELLINGS = {"cpp": "C++", "javascript": "JavaScript", "typescript": "TypeScript"}
_WINDOWS = {
    "all": "All problems",
    "post_cutoff": "Uncontaminated",
    "held_out": "Held out",
    "train": "Training-eligible",
}


def description(board: Board) -> str:
    if board.description:
        return board.description
    entries = figures.entries(len({row.entry for row in board.rows}))
    problems = counted(sum(suite.n_problems for suite in board.suites), "problem")
    if not board.run_date:
        return f"A ranking of {entries} on {problems}, from results that were graded elsewhere."
    return (
        f"How often models write correct code, measured on {problems}. "
        "A compiler and tests decide whether each answer passes; no model is the judge."
    )


def language_name(language: str) -> str:
    return _SPELLINGS.get(language, language.capitalize())


def languages(board: Board) -> list[str]:
    return [*dict.fromkeys(language_name(each.language) for each in board.suites if each.language)]


def in_order(windows: Sequence[WindowRow]) -> list[WindowRow]:
    """The uncontaminated ranking is the one that most readers want next."""
    return [*windows[:1], *sorted(windows[1:], key=lambda each: each.window_id != "post_cutoff")]


def window_name(window: WindowRow) -> str:
    return _WINDOWS.get(window.window_id, window.window_id)
