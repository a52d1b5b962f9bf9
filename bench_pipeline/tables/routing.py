"""The tables of the router."""

from typing import Annotated

from bench_pipeline.tables.columns import (
    EntryId,
    ProblemId,
    RunDate,
    Sample,
    SuiteId,
)
from bench_pipeline.tables.schema import Row, Table


class VisibleCheckRow(Row):
    """An answer, checked once against the compiler and its problem's visible examples alone."""

    check_digest: Annotated[str, "SHA-256 of the answer, the examples and how it was graded."]
    outcome: Annotated[str, "As in verdicts."]


class RouterPolicyRow(Row):
    """A routing policy or a baseline, replayed on a night's answers to a suite."""

    run_date: RunDate
    suite: SuiteId
    name: Annotated[str, "An entry's id, or the name of a policy or a baseline."]
    kind: Annotated[str, "single, best, bandit, learned, cascade, mix or oracle."]
    plan: Annotated[str | None, "The entries that it calls; for a policy, its most common choice."]
    n_problems: Annotated[int, "Problems that every entry was scored on."]
    pass_at_1: Annotated[float, "For a policy, on problems that it was not trained on."]
    ci_low: Annotated[float, "The low end of the 95% interval; a problem counts once."]
    ci_high: Annotated[float, "The high end of the 95% interval."]
    cost_usd: Annotated[
        float | None, "The cost of all calls, over the problems once; null if unknown."
    ]
    cost_usd_ci_low: Annotated[float | None, "The low end of the cost's 95% interval."]
    cost_usd_ci_high: Annotated[float | None, "The high end of the cost's 95% interval."]
    mean_latency_s: Annotated[float | None, "The total for a request's calls; null if unknown."]
    baseline: Annotated[str | None, "The mix of equal cost; the best entry if cost is unknown."]
    delta: Annotated[float | None, "pass_at_1 minus the baseline's."]
    delta_ci_low: Annotated[float | None, "The low end of the paired 95% interval."]
    delta_ci_high: Annotated[float | None, "The high end of the paired 95% interval."]
    p_adjusted: Annotated[
        float | None, "The paired test's p, with Holm's correction over policies."
    ]
    beats_baseline: Annotated[bool | None, "Whether it is ahead, with p_adjusted under 0.05."]


class RouterCallRow(Row):
    """A call that a router entry made for one of its answers, and was charged for."""

    run_date: RunDate
    suite: SuiteId
    entry: EntryId
    problem_id: ProblemId
    sample: Sample
    call: Annotated[int, "Which of the answer's calls, from 0. The last gives the answer."]
    fold: Annotated[int, "The problem's fold. Its policy was trained on the other folds."]
    called_entry: Annotated[str, "The entry whose stored answer was replayed."]
    called_sample: Annotated[int, "Which of that entry's answers."]
    cost_usd: Annotated[float | None, "What that answer cost; null if unknown."]


class ModelScoreboardRow(Row):
    """A complete entry on a suite on a night, in the columns of Vox's table of this name."""

    run_date: RunDate
    model_id: Annotated[str, "The model that the entry names."]
    task_category: Annotated[str, "LANGUAGE-codegen."]
    strength_tag: Annotated[str, "The harness, then /ENTRY/SUITE if rows would share a key."]
    window_days: Annotated[int, "7, as Vox's own runner writes it."]
    n_calls: Annotated[int, "Problems, so that repeated samples add no certainty."]
    success_rate: Annotated[float, "pass@1."]
    p50_latency_ms: Annotated[int | None, "The median; null if unknown."]
    p99_latency_ms: Annotated[int | None, "The 99th percentile; null if unknown."]
    cost_per_success_usd: Annotated[float | None, "Null if unknown, or if nothing passed."]
    quality_score: Annotated[float, "pass@1."]
    updated_at_ms: Annotated[int, "The start of the run date, in Unix milliseconds."]
    success_count: Annotated[int, "success_rate times n_calls, rounded."]
    cumulative_cost_usd: Annotated[
        float | None, "The cost of one sample a problem; null if unknown."
    ]


VISIBLE_CHECKS = Table("visible_checks", VisibleCheckRow, stored_by="key", is_internal=True)
ROUTER_POLICIES = Table("router_policies", RouterPolicyRow, stored_by="derived")
ROUTER_CALLS = Table("router_calls", RouterCallRow, stored_by="entry")
MODEL_SCOREBOARD = Table("model_scoreboard", ModelScoreboardRow, stored_by="derived")
