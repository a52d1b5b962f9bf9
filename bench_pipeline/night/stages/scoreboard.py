"""The stage that sums up each entry's verdicts."""

from collections.abc import Iterator

from bench_pipeline.board import figures
from bench_pipeline.night.answer_sets import store_answer_sets
from bench_pipeline.night.context import Night
from bench_pipeline.night.results import stored_observations
from bench_pipeline.night.stage import Check, Summary
from bench_pipeline.scoring.observations import PinnedEntry
from bench_pipeline.scoring.scoreboard import Answered, scores_of
from bench_pipeline.tables.generation import FAILURES
from bench_pipeline.tables.scoring import ScoreboardRow

CHECK = Check(
    "every_entry_is_complete",
    "An incomplete entry is listed, and unranked below min_coverage.",
    effect="warns",
)


def run(night: Night) -> Summary:
    """One row is an entry on a suite: its rates and their intervals, usage and cost."""
    tables = scores_of(_answered(night), night.project.config.benchmark)
    night.store(tables)
    store_answer_sets(night.warehouse, night.day)
    return _summary(tables.scoreboard)


def _answered(night: Night) -> Iterator[Answered]:
    config, failures = night.project.config, {row.entry: row for row in night.rows(FAILURES)}
    for entry in config.entries:
        for settings in config.suites_of(entry):
            suite, is_subset = night.suites[settings.id], settings.problems is not None
            observed = stored_observations(night.warehouse, night.day, PinnedEntry.of(entry), suite)
            yield Answered(night.day, entry, suite, is_subset, observed, failures.get(entry.id))


def _summary(rows: list[ScoreboardRow]) -> Summary:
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
    return Summary({"scores": scores, "rows": len(rows)}, "\n".join(lacking) or None)
