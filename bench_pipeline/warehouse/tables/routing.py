"""The tables of the router."""

from bench_pipeline.warehouse.schema import (
    BOOLEAN,
    ENTRY,
    PROBLEM_ID,
    REAL,
    RUN_DATE,
    SAMPLE,
    SUITE,
    TEXT,
    WHOLE,
    Column,
    TableSpec,
)

VISIBLE_CHECKS = TableSpec(
    "visible_checks",
    "An answer, checked once against the compiler and its problem's visible examples alone.",
    [
        Column("check_digest", TEXT, "SHA-256 of the answer, the examples and how it was graded."),
        Column("outcome", TEXT, "As in verdicts."),
    ],
)

ROUTER_POLICIES = TableSpec(
    "router_policies",
    "A routing policy or a baseline, replayed on a night's answers to a suite.",
    [
        RUN_DATE,
        SUITE,
        Column("name", TEXT, "An entry's id, or the name of a policy or a baseline."),
        Column("kind", TEXT, "single, best, bandit, learned, cascade, mix or oracle."),
        Column("plan", TEXT, "Whom it calls; for a policy, its most common choice."),
        Column("n_problems", WHOLE, "Problems that every entry was scored on."),
        Column("pass_at_1", REAL, "For a policy, on problems that it was not trained on."),
        Column("ci_low", REAL, "The low end of the 95% interval; a problem counts once."),
        Column("ci_high", REAL, "The high end of the 95% interval."),
        Column("cost_usd", REAL, "Of one pass over the problems, every call; null if unknown."),
        Column("cost_usd_ci_low", REAL, "The low end of the cost's 95% interval."),
        Column("cost_usd_ci_high", REAL, "The high end of the cost's 95% interval."),
        Column("mean_latency_s", REAL, "Of a request's calls together; null if unknown."),
        Column("baseline", TEXT, "The mix of equal cost; the best entry if cost is unknown."),
        Column("delta", REAL, "pass_at_1 less the baseline's."),
        Column("delta_ci_low", REAL, "The low end of the paired 95% interval."),
        Column("delta_ci_high", REAL, "The high end of the paired 95% interval."),
        Column("p_adjusted", REAL, "The paired test's p, with Holm's correction over policies."),
        Column("beats_baseline", BOOLEAN, "Whether it is ahead, with p_adjusted under 0.05."),
    ],
)

ROUTER_CALLS = TableSpec(
    "router_calls",
    "A call that a router entry made for one of its answers, and was charged for.",
    [
        RUN_DATE,
        SUITE,
        ENTRY,
        PROBLEM_ID,
        SAMPLE,
        Column("call", WHOLE, "Which of the answer's calls, from 0. The last gives the answer."),
        Column("fold", WHOLE, "The problem's fold. Its policy was trained on the other folds."),
        Column("called_entry", TEXT, "The entry whose stored answer was replayed."),
        Column("called_sample", WHOLE, "Which of that entry's answers."),
        Column("cost_usd", REAL, "What that answer cost; null if unknown."),
    ],
)

MODEL_SCOREBOARD = TableSpec(
    "model_scoreboard",
    "A complete entry on a suite on a night, in the columns of Vox's table of this name.",
    [
        RUN_DATE,
        Column("model_id", TEXT, "The model that the entry names."),
        Column("task_category", TEXT, "LANGUAGE-codegen."),
        Column("strength_tag", TEXT, "The harness, then /ENTRY/SUITE if rows would share a key."),
        Column("window_days", WHOLE, "7, as Vox's own runner writes it."),
        Column("n_calls", WHOLE, "Problems, so that repeated samples add no certainty."),
        Column("success_rate", REAL, "pass@1."),
        Column("p50_latency_ms", WHOLE, "The median; null if unknown."),
        Column("p99_latency_ms", WHOLE, "The 99th percentile; null if unknown."),
        Column("cost_per_success_usd", REAL, "Null if unknown, or if nothing passed."),
        Column("quality_score", REAL, "pass@1."),
        Column("updated_at_ms", WHOLE, "The start of the run date, in Unix milliseconds."),
        Column("success_count", WHOLE, "success_rate times n_calls, rounded."),
        Column("cumulative_cost_usd", REAL, "Of one pass over the problems; null if unknown."),
    ],
)
