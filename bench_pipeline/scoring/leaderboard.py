"""A night's leaderboards, one for each window, and the checks that go with them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple

from bench_pipeline.config.benchmark import Benchmark
from bench_pipeline.scoring.contamination import contamination_checks, large_slices
from bench_pipeline.scoring.languages import language_comparisons
from bench_pipeline.scoring.ranking import rank_window
from bench_pipeline.scoring.results import Results
from bench_pipeline.scoring.windows import windows_of
from bench_pipeline.tables.scoring import (
    ComparisonRow,
    ContaminationRow,
    LanguageComparisonRow,
    LeaderboardRow,
    WindowRow,
)
from bench_pipeline.verification.controlled_suites import ControlledSuite


class Pool(NamedTuple):
    """The distinct answers of several nights."""

    dates: list[date]
    results: Results


@dataclass(frozen=True)
class ScoredSuite:
    suite: ControlledSuite
    results: Results
    # Why each entry lacks answers.
    faults: Mapping[str, str | None]
    # By the number of nights that a window asks for.
    pools: Mapping[int, Pool]

    def ungrouped(self) -> "ScoredSuite":
        pools = {n: Pool(each.dates, each.results.ungrouped()) for n, each in self.pools.items()}
        return replace(self, results=self.results.ungrouped(), pools=pools)


class Ranks(NamedTuple):
    language_comparisons: list[LanguageComparisonRow]
    windows: list[WindowRow]
    comparisons: list[ComparisonRow]
    contamination: list[ContaminationRow]
    leaderboard: list[LeaderboardRow]


def ranks_of(day: date, suites: Sequence[ScoredSuite], settings: Benchmark) -> Ranks:
    across = language_comparisons(day, [(each.suite, each.results) for each in suites])
    tables = Ranks(across, [], [], [], [])
    for each in suites:
        for window in windows_of(each.results, settings.windows, day):
            pool = each.pools.get(window.nights)
            found = rank_window(
                pool.results if pool else each.results, window, settings, each.faults
            )
            tables.windows.append(replace(found.window, pooled_dates=pool.dates if pool else None))
            tables.comparisons.extend(found.comparisons)
            tables.leaderboard.extend(found.rows)
        slices = large_slices(each.results.problems)
        tables.contamination.extend(contamination_checks(each.results, slices))
    return tables
