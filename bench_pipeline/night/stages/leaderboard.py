"""The stage that ranks the entries."""

from collections.abc import Iterable, Iterator

import pyarrow as pa

from bench_pipeline.board import figures
from bench_pipeline.night import drafting
from bench_pipeline.night.context import Night
from bench_pipeline.night.regrading import regraded_pool
from bench_pipeline.night.results import pool_dates, scored_suites
from bench_pipeline.night.stage import Summary
from bench_pipeline.scoring.errata import errata_effects
from bench_pipeline.scoring.leaderboard import Ranks, ranks_of
from bench_pipeline.scoring.observations import PinnedEntry
from bench_pipeline.scoring.windows import ALL
from bench_pipeline.tables.corpus import ERRATA
from bench_pipeline.tables.scoring import (
    ERRATA_EFFECTS,
    LEADERBOARD,
    POOLED_ANSWERS,
    PROBLEM_SCORES,
    SCOREBOARD,
    ErrataEffectRow,
    PooledAnswerRow,
)

TABLES = (*Ranks._fields, ERRATA_EFFECTS.name)


def run(night: Night) -> Summary:
    """Ranks the entries by paired tests. One row is an entry in a window, with its rank range."""
    if not drafting.is_published_as_it_is(night):
        settings, scoreboard = night.project.config.benchmark, night.rows(SCOREBOARD)
        if sizes := {window.nights for window in settings.windows} - {1}:
            night.warehouse.write(POOLED_ANSWERS, _pooled_answers(night, sorted(sizes)), night.day)
        suites = scored_suites(night.warehouse, night.day, scoreboard, night.suites, settings)
        night.warehouse.write(ERRATA_EFFECTS, _errata_effects(night), night.day)
        night.store(ranks_of(night.day, suites, settings))
    ranks = [
        {
            "Suite": row.suite,
            "Rank": row.unranked_reason or figures.ranks(row),
            "Entry": row.entry,
            "pass@1": figures.percent(row.pass_at_1),
            "95% interval": figures.interval(row),
        }
        for row in night.rows(LEADERBOARD)
        if row.window_id == ALL
    ]
    return Summary({"ranks": ranks})


def _pooled_answers(night: Night, sizes: Iterable[int]) -> Iterator[PooledAnswerRow]:
    """They are stored with the night, because an earlier one may yet be revised or lost."""
    schema = POOLED_ANSWERS.schema
    for n_nights in sizes:
        days = pool_dates(night.warehouse, night.day, n_nights)
        for score in night.rows(SCOREBOARD):
            entry, suite = PinnedEntry.as_scored(score), night.suites[score.suite]
            pool = regraded_pool(night, days, entry, suite)
            pool = pool.assign(answered_on=pool["run_date"], run_date=night.day, n_nights=n_nights)
            if not pool.empty:
                found = pa.Table.from_pandas(pool[schema.names], schema, preserve_index=False)
                yield from POOLED_ANSWERS.from_arrow(found)


def _errata_effects(night: Night) -> Iterable[ErrataEffectRow]:
    if not (ids := {row.problem_id for row in night.rows(ERRATA)}):
        return []
    warehouse = night.warehouse
    days = [day for day in warehouse.dates(SCOREBOARD) if day <= night.day]
    return errata_effects(
        night.day,
        warehouse.read_nights(ERRATA, days).to_pandas(),
        warehouse.read_nights(PROBLEM_SCORES, days, problem_id=ids).to_pandas(),
        warehouse.read_nights(SCOREBOARD, days).to_pandas(),
    )
