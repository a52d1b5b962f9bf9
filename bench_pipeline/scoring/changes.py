"""What a revision of a night moved."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Literal

from bench_pipeline.scoring.windows import ALL
from bench_pipeline.tables.revisions import RevisionChangeRow
from bench_pipeline.tables.scoring import LeaderboardRow


def revision_changes(
    day: date,
    revision: int,
    board: Literal["all", "public"],
    before: Sequence[LeaderboardRow],
    after: Sequence[LeaderboardRow],
) -> Iterator[RevisionChangeRow]:
    olds, news = (
        {(row.suite, row.entry): row for row in rows if row.window_id == ALL}
        for rows in (before, after)
    )
    for suite, entry in dict.fromkeys([*news, *olds]):
        old, new = olds.get((suite, entry)), news.get((suite, entry))
        if old and new and _result(old) == _result(new):
            continue
        yield RevisionChangeRow(
            run_date=day,
            revision=revision,
            suite=suite,
            entry=entry,
            board=board,
            change="added" if not old else "removed" if not new else "changed",
            pass_at_1_before=old.pass_at_1 if old else None,
            pass_at_1_after=new.pass_at_1 if new else None,
            rank_low_before=old.rank_low if old else None,
            rank_high_before=old.rank_high if old else None,
            rank_low_after=new.rank_low if new else None,
            rank_high_after=new.rank_high if new else None,
        )


def _result(row: LeaderboardRow) -> tuple[float | None, ...]:
    return row.pass_at_1, row.rank_low, row.rank_high
