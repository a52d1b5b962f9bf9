"""The tables of the public board, on which registered entries are ranked among themselves."""

from typing import Annotated

from bench_pipeline.tables.columns import RunDate
from bench_pipeline.tables.schema import R, Row, Table
from bench_pipeline.tables.scoring import (
    ComparisonRow,
    ContaminationRow,
    LanguageComparisonRow,
    LeaderboardRow,
    ScoreboardRow,
    WindowRow,
)


class _Public(Table[R]):
    @property
    def comment(self) -> str:
        return f"As `{self.name.removeprefix('public_')}`, for the public board's entries alone."


class PublicSourceRow(Row):
    """What a night's public tables were made from, so that stale ones are never published."""

    run_date: RunDate
    source_digest: Annotated[str, "SHA-256 of the night's scores, ranks and public entries."]


PUBLIC_SCOREBOARD = _Public("public_scoreboard", ScoreboardRow, stored_by="night")
PUBLIC_LEADERBOARD = _Public("public_leaderboard", LeaderboardRow, stored_by="night")
PUBLIC_WINDOWS = _Public("public_windows", WindowRow, stored_by="night")
PUBLIC_COMPARISONS = _Public("public_comparisons", ComparisonRow, stored_by="night")
PUBLIC_CONTAMINATION = _Public("public_contamination", ContaminationRow, stored_by="night")
PUBLIC_LANGUAGE_COMPARISONS = _Public(
    "public_language_comparisons", LanguageComparisonRow, stored_by="night"
)
PUBLIC_SOURCES = Table("public_sources", PublicSourceRow, stored_by="night", is_internal=True)
