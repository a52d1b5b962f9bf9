"""A night's leaderboards, one for each window, and the checks that go with them."""

from collections.abc import Mapping
from datetime import date

from bench_pipeline.config.benchmark import Benchmark
from bench_pipeline.errors import BenchError
from bench_pipeline.project import Project
from bench_pipeline.scoring.contamination import contamination_checks, large_slices
from bench_pipeline.scoring.errata import errata_effects
from bench_pipeline.scoring.languages import language_comparisons
from bench_pipeline.scoring.observations import Pinned, pooled_observations, problem_scores
from bench_pipeline.scoring.results import ProblemFacts, Results
from bench_pipeline.scoring.standings import standings
from bench_pipeline.scoring.windows import ALL, windows_of
from bench_pipeline.verification.nightly import ControlledSuite, controlled_suites
from bench_pipeline.warehouse.schema import TableSpec
from bench_pipeline.warehouse.store import Row, Warehouse
from bench_pipeline.warehouse.tables.corpus import PROBLEMS
from bench_pipeline.warehouse.tables.scoring import (
    COMPARISONS,
    CONTAMINATION,
    ERRATA_EFFECTS,
    LANGUAGE_COMPARISONS,
    LEADERBOARD,
    PROBLEM_SCORES,
    SCOREBOARD,
    WINDOWS,
)


def rank_night(project: Project, day: date) -> list[Row]:
    """Returns the rows of the window `all`."""
    warehouse = project.warehouse
    scoreboard, suites = warehouse.rows(SCOREBOARD, day), controlled_suites(project, day)
    tables = ranking_tables(warehouse, day, scoreboard, suites, project.config.benchmark)
    warehouse.write(ERRATA_EFFECTS, errata_effects(warehouse, day), day)
    for table, rows in tables.items():
        warehouse.write(table, rows, day)
    return [row for row in tables[LEADERBOARD] if row["window_id"] == ALL]


def ranking_tables(
    warehouse: Warehouse,
    day: date,
    scoreboard: list[Row],
    suites: Mapping[str, ControlledSuite],
    settings: Benchmark,
) -> dict[TableSpec, list[Row]]:
    """The entries of `scoreboard` ranked among themselves. A row with no `config` was not run."""
    stored = stored_results(warehouse, day, scoreboard)
    posed = {name: stored[name] for name in suites if name in stored}
    # The leaderboard goes last, because a night counts as published once it has one.
    order = LANGUAGE_COMPARISONS, WINDOWS, COMPARISONS, CONTAMINATION, LEADERBOARD
    tables: dict[TableSpec, list[Row]] = {table: [] for table in order}
    for name, results in posed.items():
        suite, key = suites[name], {"suite": name}
        if {problem.id for problem in results.problems} != set(suite.scored):
            raise BenchError(f"{name} has changed since {day} was scored. Materialize scoreboard.")
        scores = [row for row in scoreboard if row["suite"] == name]
        faults = {row["entry"]: row["status_reason"] for row in scores}
        isolation = {"is_isolated": suite.platform.is_isolated}
        for window in windows_of(results, settings.windows, day):
            nights, chosen = None, results
            if window.nights > 1:
                nights = [each for each in warehouse.dates(PROBLEMS) if each <= day]
                nights = nights[-window.nights :]
                chosen = _pooled(warehouse, nights, scores, suite, results)
            found = standings(chosen, window, settings, faults)
            tables[WINDOWS].append(key | found.window | {"pooled_dates": nights})
            tables[COMPARISONS] += [key | row for row in found.comparisons]
            tables[LEADERBOARD] += [key | row | isolation for row in found.rows]
        checks = contamination_checks(results, large_slices(results.problems))
        tables[CONTAMINATION] += [key | row for row in checks]
    tables[LANGUAGE_COMPARISONS] = language_comparisons(posed, suites)
    return tables


def stored_results(
    warehouse: Warehouse, day: date, scoreboard: list[Row] | None = None
) -> dict[str, Results]:
    """Each suite's results on a night that has been scored, for all of its entries or some."""
    scoreboard = scoreboard or warehouse.rows(SCOREBOARD, day)
    scores = warehouse.rows(PROBLEM_SCORES, day)
    run = {(row["suite"], row["entry"]) for row in scoreboard if row["config"]}
    if not scoreboard or not scores:
        raise BenchError(f"{day} has no scoreboard. Materialize it first.")
    problems = warehouse.rows(PROBLEMS, day)
    results = {}
    for suite in dict.fromkeys(row["suite"] for row in scoreboard):
        own = [row for row in scores if row["suite"] == suite]
        scored = {row["problem_id"] for row in own}
        results[suite] = Results.of(
            (
                problem_facts(row)
                for row in problems
                if row["suite"] == suite and row["problem_id"] in scored
            ),
            {row["entry"]: row["training_cutoff"] for row in scoreboard if row["suite"] == suite},
            (row for row in own if (suite, row["entry"]) in run),
        )
    return results


def problem_facts(row: Row) -> ProblemFacts:
    slices = [f"difficulty={row['difficulty']}"] if row["difficulty"] else []
    return ProblemFacts(
        row["problem_id"],
        row["added_at"],
        row["split"],
        row["frozen_splits"] or (),
        bool(row["is_regression"]),
        slices + [f"tag={tag}" for tag in row["tags"] or ()],
    )


def _pooled(
    warehouse: Warehouse,
    nights: list[date],
    scoreboard: list[Row],
    suite: ControlledSuite,
    tonight: Results,
) -> Results:
    scores = []
    for score in (row for row in scoreboard if row["config"]):
        entry = Pinned.as_scored(score)
        observed = pooled_observations(warehouse, nights, entry, score["suite"], suite)
        rows = problem_scores(suite.scored, observed, entry.samples)
        scores += [row | {"entry": entry.id} for row in rows]
    cutoffs = {entry.id: entry.training_cutoff for entry in tonight.entries}
    return Results.of(tonight.problems, cutoffs, scores)
