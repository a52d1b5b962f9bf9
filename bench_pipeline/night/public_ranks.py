"""The public board's ranks: made when a night is bound to the log, and afterwards only read.

They are not the night's own, in which unregistered entries take part in the corrections.
"""

from dataclasses import replace
from typing import NamedTuple

from bench_pipeline.board.night_board import Lineup
from bench_pipeline.board.public_board import public_lineup
from bench_pipeline.night.context import Night
from bench_pipeline.night.results import scored_suites, stored_ranks
from bench_pipeline.night.suites import stored_suites
from bench_pipeline.registry.binding import Binding
from bench_pipeline.scoring.leaderboard import Ranks, ranks_of
from bench_pipeline.scoring.windows import stored_settings
from bench_pipeline.tables import public
from bench_pipeline.tables.generation import FAILURES
from bench_pipeline.tables.scoring import (
    SCOREBOARD,
    ComparisonRow,
    ContaminationRow,
    LanguageComparisonRow,
    LeaderboardRow,
    ScoreboardRow,
    WindowRow,
)

# How the reasons began that releases without `public_reason` worded themselves.
_OWN_REASONS = (
    "it has not been run on this snapshot with these settings",
    "no verdict under the night's controls for",
    "the sandbox failed on",
    "answers are missing for",
)


class PublicTables(NamedTuple):
    public_scoreboard: list[ScoreboardRow]
    public_language_comparisons: list[LanguageComparisonRow]
    public_windows: list[WindowRow]
    public_comparisons: list[ComparisonRow]
    public_contamination: list[ContaminationRow]
    public_leaderboard: list[LeaderboardRow]


def store_public_ranks(night: Night, binding: Binding) -> None:
    lineup, ranks = _public_ranks(night, binding)
    night.store(PublicTables(lineup.scoreboard, *ranks))


def stored_public_ranks(night: Night, binding: Binding) -> tuple[Lineup, Ranks]:
    if not night.warehouse.files(public.PUBLIC_LEADERBOARD, night.day):  # format 1 stored none
        return _public_ranks(night, binding)
    lineup = public_lineup(binding, night.rows(SCOREBOARD))
    return lineup._replace(scoreboard=night.rows(public.PUBLIC_SCOREBOARD)), Ranks(
        language_comparisons=night.rows(public.PUBLIC_LANGUAGE_COMPARISONS),
        windows=night.rows(public.PUBLIC_WINDOWS),
        comparisons=night.rows(public.PUBLIC_COMPARISONS),
        contamination=night.rows(public.PUBLIC_CONTAMINATION),
        leaderboard=night.rows(public.PUBLIC_LEADERBOARD),
    )


def _public_ranks(night: Night, binding: Binding) -> tuple[Lineup, Ranks]:
    lineup = public_lineup(binding, night.rows(SCOREBOARD))
    own = stored_ranks(night.warehouse, night.day)
    if any(row.status_reason and not row.public_reason for row in lineup.scoreboard):
        lineup, own = _migrate_night_without_public_reasons(night, lineup, own)
    scores = [replace(row, status_reason=row.public_reason) for row in lineup.scoreboard]
    is_same = lineup.is_whole and scores == lineup.scoreboard
    lineup = lineup._replace(scoreboard=scores)
    return lineup, own if is_same else _ranked(night, lineup, own)


def _ranked(night: Night, lineup: Lineup, own: Ranks) -> Ranks:
    """With the settings that the night was ranked with, whatever bench.toml says by now."""
    if not (lineup.scoreboard or lineup.absentees):
        return Ranks([], [], [], [], [])
    warehouse, day = night.warehouse, night.day
    suites = stored_suites(warehouse, day, dict.fromkeys(row.suite for row in own.windows))
    settings = stored_settings(own.windows)
    found = scored_suites(warehouse, day, lineup.scoreboard, suites, settings, lineup.absentees)
    if own.windows[0].n_groups is not None:
        return ranks_of(day, found, settings)
    # Format 1 took no account of groups, and what it published stays.
    ranks = ranks_of(day, [each.ungrouped() for each in found], settings)
    return ranks._replace(windows=[replace(row, n_groups=None) for row in ranks.windows])


def _migrate_night_without_public_reasons(
    night: Night, lineup: Lineup, own: Ranks
) -> tuple[Lineup, Ranks]:
    """Takes each failure's own words out of an earlier release's scores, and out of its ranks too,
    because the oldest nights kept too little to be ranked again."""
    stages = {row.entry: row.stage for row in night.rows(FAILURES)}
    scores, rows = [], own.leaderboard
    for score in lineup.scoreboard:
        reason = said = score.status_reason
        if said and not said.startswith(_OWN_REASONS):
            reason = f"its {stages.get(score.entry, 'run')} did not finish"
            rows = [
                replace(row, unranked_reason=row.unranked_reason.replace(said, reason))
                if row.unranked_reason and (row.suite, row.entry) == (score.suite, score.entry)
                else row
                for row in rows
            ]
        scores.append(replace(score, status_reason=reason, public_reason=reason))
    return lineup._replace(scoreboard=scores), own._replace(leaderboard=rows)
