"""The tables of the public board, on which registered entries are ranked among themselves."""

from bench_pipeline.tables.schema import R, Table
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
        return f"As `{self.name.removeprefix('public_')}`, for only the entries on the site."


PUBLIC_SCOREBOARD = _Public("public_scoreboard", ScoreboardRow, stored_by="night")
PUBLIC_LEADERBOARD = _Public("public_leaderboard", LeaderboardRow, stored_by="night")
PUBLIC_WINDOWS = _Public("public_windows", WindowRow, stored_by="night")
PUBLIC_COMPARISONS = _Public("public_comparisons", ComparisonRow, stored_by="night")
PUBLIC_CONTAMINATION = _Public("public_contamination", ContaminationRow, stored_by="night")
PUBLIC_LANGUAGE_COMPARISONS = _Public(
    "public_language_comparisons", LanguageComparisonRow, stored_by="night"
)
