"""Revisions and gaps, in words."""

from collections.abc import Iterable, Iterator

from bench_pipeline.board import figures
from bench_pipeline.board.board import Board, having
from bench_pipeline.errors import abbreviated
from bench_pipeline.tables.revisions import RevisionChangeRow, RevisionRow


def revision_caveats(board: Board, suite: str) -> Iterator[str]:
    own = [row for row in having(board.revisions, run_date=board.run_date) if row.status != "lost"]
    if own and (last := own[-1]).revision != 1:
        moves = having(board.revision_changes, suite=suite, revision=last.revision)
        yield (
            f"Revised: this is revision {last.revision} of the night, published {when(last)} "
            f"({str(last.reason).rstrip('.')}). {what_moved(moves)}"
        )
    if gaps := having(board.revisions, status="lost"):
        yield f"A gap in the record. Published, and since lost: {abbreviated([*map(named, gaps)])}."


def named(row: RevisionRow) -> str:
    if row.run_date is None:
        return f"publication {row.sequence}"
    return f"revision {row.revision} of {row.run_date}"


def when(row: RevisionRow) -> str:
    return f"on {row.published_at:%Y-%m-%d at %H:%M} UTC" if row.published_at else "at a lost time"


def what_moved(changes: Iterable[RevisionChangeRow]) -> str:
    scores_first = sorted(changes, key=lambda row: row.pass_at_1_before == row.pass_at_1_after)
    moves = [*map(move_in_words, scores_first)]
    return f"What moved: {abbreviated(moves, 5, '; ')}." if moves else "No score or rank moved."


def move_in_words(row: RevisionChangeRow) -> str:
    before = _result(row.pass_at_1_before, row.rank_low_before, row.rank_high_before)
    after = _result(row.pass_at_1_after, row.rank_low_after, row.rank_high_after)
    return {
        "added": f"{row.entry} was added, at {after}",
        "removed": f"{row.entry} was removed, from {before}",
        "changed": f"{row.entry} went from {before} to {after}",
    }[row.change]


def _result(rate: float | None, low: int | None, high: int | None) -> str:
    if rate is None:
        return "no score"
    place = f"rank {figures.rank_range(low, high)}" if low else "unranked"
    return f"{figures.percent(rate)} ({place})"
