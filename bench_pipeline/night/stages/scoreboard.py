"""The stage that sums up each entry's verdicts."""

from collections.abc import Iterator
from contextlib import suppress

from bench_pipeline.board import figures
from bench_pipeline.errors import BenchError
from bench_pipeline.generation.usage import total_amount
from bench_pipeline.night import drafting
from bench_pipeline.night.context import Night
from bench_pipeline.night.failures import failure_noted
from bench_pipeline.night.results import stored_observations
from bench_pipeline.night.stage import Check, Summary
from bench_pipeline.night.stages import verdicts
from bench_pipeline.scoring.scoreboard import Answered, Scores, scores_of
from bench_pipeline.tables.generation import FAILURES, GENERATIONS, LEDGER
from bench_pipeline.tables.scoring import SCOREBOARD, ScoreboardRow
from bench_pipeline.tables.verification import VERDICTS
from bench_pipeline.warehouse.publication import abandon_draft

TABLES = Scores._fields
CHECK = Check(
    "every_entry_is_complete",
    "Every entry has all of its answers graded. Below min_coverage, an entry is not ranked.",
    effect="warns",
)


def run(night: Night) -> Summary:
    """One row is an entry on a suite, with its pass rates, intervals, tokens and cost.
    To see scores over time, choose Plots under Metadata."""
    _grade_what_is_ungraded(night)
    if drafting.is_published_as_it_is(night):
        abandon_draft(night.warehouse, night.day)
    else:
        night.store(scores_of(_answered(night), night.project.config.benchmark))
    return _summary(night)


def _grade_what_is_ungraded(night: Night) -> None:
    """`generations` may have been run alone, or have failed with some of its answers given."""
    files, day = night.warehouse.files, night.day
    for entry in night.project.config.entries if night.plan else ():
        has_failed = any(row.stage == "verdicts" for row in night.rows(FAILURES, entry.id))
        if files(GENERATIONS, day, entry.id) and not (files(VERDICTS, day, entry.id) or has_failed):
            with suppress(BenchError), failure_noted(night, entry.id, "verdicts"):
                verdicts.run(night, entry)


def _answered(night: Night) -> Iterator[Answered]:
    plan, failures = night.required_plan(), {row.entry: row for row in night.rows(FAILURES)}
    subsets = {each.id for each in night.project.config.suites if each.problems is not None}
    for entry in plan.entries:
        for suite in (night.suites[name] for name in entry.suites):
            observed = stored_observations(night.warehouse, night.day, entry.pinned, suite)
            yield Answered(
                night.day, entry, suite, suite.id in subsets, observed, failures.get(entry.id)
            )


def _summary(night: Night) -> Summary:
    rows = night.rows(SCOREBOARD)
    scores = [
        {
            "Suite": row.suite,
            "Entry": row.entry,
            "Passed": figures.passed(row),
            "pass@1": figures.percent(row.pass_at_1),
            "Coverage": figures.percent(row.coverage),
            "Tokens out": figures.whole(row.output_tokens),
            "Cost": figures.dollars(row.cost_usd),
        }
        for row in rows
    ]
    lacking = [
        f"{row.entry} is {row.status} on {row.suite}: {row.status_reason}"
        for row in rows
        if row.status != "complete"
    ]
    plotted = {name: each for name, each in _figures(night, rows) if each is not None}
    return Summary({"scores": scores, **plotted}, "\n".join(lacking) or None)


def _figures(night: Night, rows: list[ScoreboardRow]) -> Iterator[tuple[str, float | None]]:
    """Dagster plots each of these over the nights. Spend is the ledger's, because a row's cost
    counts a reused answer again."""
    calls = night.warehouse.read(LEDGER, night.day, columns=["entry", "cost_usd"]).to_pylist()
    yield "spend_usd", total_amount([call["cost_usd"] for call in calls])
    for entry in (each.id for each in night.project.config.entries if each.provider or each.agent):
        costs = [call["cost_usd"] for call in calls if call["entry"] == entry]
        yield f"{entry}: spend_usd", total_amount(costs)
    for row in rows:
        for column in ("pass_at_1", "ci_low", "ci_high", "coverage"):
            yield f"{row.entry} on {row.suite}: {column}", getattr(row, column)
