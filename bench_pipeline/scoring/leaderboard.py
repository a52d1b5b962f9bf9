"""A night's leaderboards, one for each window, and the checks that go with them."""

from collections import defaultdict
from datetime import date

from bench_pipeline.errors import BenchError
from bench_pipeline.project import Project
from bench_pipeline.scoring.contamination import contamination_checks, large_slices
from bench_pipeline.scoring.errata import errata_effects
from bench_pipeline.scoring.languages import language_comparisons
from bench_pipeline.scoring.observations import pooled_observations, problem_scores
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
    warehouse, settings = project.warehouse, project.config.benchmark
    stored, scoreboard = stored_results(warehouse, day), warehouse.rows(SCOREBOARD, day)
    tables: dict[TableSpec, list[Row]] = defaultdict(list)
    suites = controlled_suites(project, day)
    for name, suite in suites.items():
        if not (results := stored.get(name)):
            continue
        if {problem.id for problem in results.problems} != set(suite.scored):
            raise BenchError(f"{name} has changed since {day} was scored. Materialize scoreboard.")
        key = {"suite": name}
        faults = {row["entry"]: row["status_reason"] for row in scoreboard if row["suite"] == name}
        isolation = {"is_isolated": suite.platform.is_isolated}
        for window in windows_of(results, settings.windows, day):
            nights, chosen = None, results
            if window.nights > 1:
                nights = [each for each in warehouse.dates(PROBLEMS) if each <= day]
                nights = nights[-window.nights :]
                chosen = _pooled(project, nights, name, suite, results)
            found = standings(chosen, window, settings, faults)
            tables[WINDOWS].append(key | found.window | {"pooled_dates": nights})
            tables[COMPARISONS] += [key | row for row in found.comparisons]
            tables[LEADERBOARD] += [key | row | isolation for row in found.rows]
        checks = contamination_checks(results, large_slices(results.problems))
        tables[CONTAMINATION] += [key | row for row in checks]
    tables[ERRATA_EFFECTS] = errata_effects(warehouse, day)
    posed = {name: stored[name] for name in suites if name in stored}
    warehouse.write(LANGUAGE_COMPARISONS, language_comparisons(posed, suites), day)
    # The leaderboard goes last, because a night counts as published once it has one.
    for table in (WINDOWS, COMPARISONS, CONTAMINATION, ERRATA_EFFECTS, LEADERBOARD):
        warehouse.write(table, tables[table], day)
    return [row for row in tables[LEADERBOARD] if row["window_id"] == ALL]


def stored_results(warehouse: Warehouse, day: date) -> dict[str, Results]:
    """Each suite's results on a night that has been scored."""
    scoreboard, scores = warehouse.rows(SCOREBOARD, day), warehouse.rows(PROBLEM_SCORES, day)
    if not scoreboard or not scores:
        raise BenchError(f"{day} has no scoreboard. Materialize it first.")
    problems = warehouse.rows(PROBLEMS, day)
    results = {}
    for suite in dict.fromkeys(row["suite"] for row in scoreboard):
        own = [row for row in scores if row["suite"] == suite]
        scored = {row["problem_id"] for row in own}
        results[suite] = Results.of(
            (
                _facts(row)
                for row in problems
                if row["suite"] == suite and row["problem_id"] in scored
            ),
            {row["entry"]: row["training_cutoff"] for row in scoreboard if row["suite"] == suite},
            own,
        )
    return results


def _facts(row: Row) -> ProblemFacts:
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
    project: Project, nights: list[date], name: str, suite: ControlledSuite, tonight: Results
) -> Results:
    scores = []
    for entry in (project.entry(each.id) for each in tonight.entries):
        observed = pooled_observations(project, nights, entry, name, suite)
        rows = problem_scores(suite.scored, observed, entry.samples)
        scores += [row | {"entry": entry.id} for row in rows]
    cutoffs = {entry.id: entry.training_cutoff for entry in tonight.entries}
    return Results.of(tonight.problems, cutoffs, scores)
