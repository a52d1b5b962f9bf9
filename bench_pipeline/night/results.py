"""Reading a night's answers and scores back, in the forms that scoring takes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date

import pandas as pd
import pyarrow.compute as pc

from bench_pipeline.board.night_board import Absentee
from bench_pipeline.config.benchmark import Benchmark
from bench_pipeline.errors import BenchError
from bench_pipeline.scoring.leaderboard import Pool, Ranks, ScoredSuite
from bench_pipeline.scoring.observations import VERDICT_COLUMNS, PinnedEntry, observations, pooled
from bench_pipeline.scoring.results import EntryResults, ProblemFacts, Results
from bench_pipeline.tables.catalog import TABLES
from bench_pipeline.tables.corpus import PROBLEMS
from bench_pipeline.tables.generation import GENERATIONS
from bench_pipeline.tables.scoring import POOLED_ANSWERS, PROBLEM_SCORES, ScoreboardRow
from bench_pipeline.tables.verification import VERDICTS
from bench_pipeline.verification.controlled_suites import ControlledSuite
from bench_pipeline.warehouse.store import Warehouse


def stored_observations(
    warehouse: Warehouse, day: date, entry: PinnedEntry, suite: ControlledSuite
) -> pd.DataFrame:
    answers = warehouse.read(GENERATIONS, day, entry.id)
    verdicts = warehouse.read(VERDICTS, day, entry.id, VERDICT_COLUMNS)
    return observations(answers, verdicts, entry, suite)


def pool_dates(warehouse: Warehouse, day: date, n_nights: int) -> list[date]:
    return [each for each in warehouse.dates(PROBLEMS) if each <= day][-n_nights:]


def pooled_observations(
    warehouse: Warehouse, day: date, n_nights: int, entry: PinnedEntry, suite: ControlledSuite
) -> pd.DataFrame:
    """The distinct answers that a night pooled. Their `run_date` is the night that gave each."""
    if not warehouse.files(POOLED_ANSWERS, day):  # format 1 kept none, and graded none again
        days = pool_dates(warehouse, day, n_nights)
        return pooled([stored_observations(warehouse, each, entry, suite) for each in days], entry)
    own = warehouse.read_nights(POOLED_ANSWERS, [day], suite=[suite.id], entry=[entry.id])
    found: pd.DataFrame = own.filter(pc.field("n_nights") == n_nights).to_pandas(
        types_mapper=pd.ArrowDtype
    )
    return found.assign(run_date=found["answered_on"])


def stored_ranks(warehouse: Warehouse, day: date) -> Ranks:
    return Ranks(*(warehouse.rows(TABLES[name], day) for name in Ranks._fields))


def stored_results(
    warehouse: Warehouse,
    day: date,
    scoreboard: Sequence[ScoreboardRow],
    absentees: Sequence[Absentee] = (),
) -> dict[str, Results]:
    """Each suite's results for the entries of `scoreboard`, and empty ones for the absentees."""
    listed: list[ScoreboardRow | Absentee] = [*scoreboard, *absentees]
    scores = warehouse.read(PROBLEM_SCORES, day).to_pandas()
    if not listed or scores.empty:
        raise BenchError(f"{day} has no scoreboard. Materialize it first.")
    problems, results = warehouse.rows(PROBLEMS, day), {}
    for suite in dict.fromkeys(row.suite for row in listed):
        own = scores[scores["suite"] == suite]
        scored = set(own["problem_id"])
        found = Results.of(
            (ProblemFacts.of(r) for r in problems if r.suite == suite and r.problem_id in scored),
            {row.entry: row.training_cutoff for row in listed if row.suite == suite},
            own[own["entry"].isin([row.entry for row in scoreboard if row.suite == suite])],
        )
        results[suite] = replace(found, suite=suite, run_date=day)
    return results


def scored_suites(
    warehouse: Warehouse,
    day: date,
    scoreboard: Sequence[ScoreboardRow],
    suites: Mapping[str, ControlledSuite],
    settings: Benchmark,
    absentees: Sequence[Absentee] = (),
) -> list[ScoredSuite]:
    """What it takes to rank the entries of `scoreboard` among themselves."""
    stored, found = stored_results(warehouse, day, scoreboard, absentees), []
    for suite in (each for each in suites.values() if each.id in stored):
        results = replace(stored[suite.id], is_isolated=suite.platform.is_isolated)
        if {problem.id for problem in results.problems} != set(suite.scored):
            fix = "Materialize scoreboard."
            raise BenchError(f"{suite.id} has changed since {day} was scored. {fix}")
        scores = {row.entry: row for row in scoreboard if row.suite == suite.id}
        pools = {
            n: _pool(warehouse, day, n, scores, suite, results)
            for n in {window.nights for window in settings.windows} - {1}
        }
        faults = {name: row.status_reason for name, row in scores.items()}
        faults |= {row.entry: row.status_reason for row in absentees if row.suite == suite.id}
        found.append(ScoredSuite(suite, results, faults, pools))
    return found


def _pool(
    warehouse: Warehouse,
    day: date,
    n_nights: int,
    scores: Mapping[str, ScoreboardRow],
    suite: ControlledSuite,
    tonight: Results,
) -> Pool:
    ids = [problem.id for problem in tonight.problems]

    def with_earlier_nights(own: EntryResults) -> EntryResults:
        entry = PinnedEntry.as_scored(scores[own.id])
        observed = pooled_observations(warehouse, day, n_nights, entry, suite)
        return EntryResults.of_answers(
            own.id, own.training_cutoff, ids, observed, entry.samples, own.groups
        )

    entries = [with_earlier_nights(e) if e.id in scores else e for e in tonight.entries]
    return Pool(pool_dates(warehouse, day, n_nights), replace(tonight, entries=entries))
