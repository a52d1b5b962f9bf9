"""The tables of scores and ranks."""

from bench_pipeline.warehouse.schema import (
    BOOLEAN,
    CONFIG_DIGEST,
    DATE,
    ENTRY,
    PLATFORM,
    REAL,
    RUN_DATE,
    SUITE,
    TEXT,
    WHOLE,
    Column,
    TableSpec,
)

_WINDOW_ID = Column("window_id", TEXT, "The problems compared; all is every scored problem.")
_N_PROBLEMS = Column("n_problems", WHOLE, "Problems with at least one graded answer.")
_PASS_AT_1 = Column("pass_at_1", REAL, "The mean of each problem's pass fraction; null if unknown.")
_INTERVAL = [
    Column("ci_low", REAL, "The low end of the 95% interval."),
    Column("ci_high", REAL, "The high end of the 95% interval."),
]

SCOREBOARD = TableSpec(
    "scoreboard",
    "An entry on a suite on a night.",
    [
        RUN_DATE,
        SUITE,
        ENTRY,
        Column("language", TEXT, "The suite's language."),
        Column("model", TEXT, "The model that the entry names."),
        Column("harness", TEXT, "How answers were got from it; recorded if from a file."),
        CONFIG_DIGEST,
        Column("config", TEXT, "The JSON that config_digest is the digest of."),
        Column("training_cutoff", DATE, "Null means unknown, not clean."),
        Column("note", TEXT, "The entry's note in bench.toml."),
        Column("status", TEXT, "complete, partial or missing."),
        Column("status_reason", TEXT, "Why it is not complete."),
        _N_PROBLEMS,
        Column("n_samples", WHOLE, "Graded answers."),
        Column("n_passed", WHOLE, "Answers that passed; null if the entry is missing."),
        Column("n_infra_errors", WHOLE, "Answers that our own failure left ungraded."),
        Column("n_flagged", WHOLE, "Answers with an integrity flag."),
        Column(
            "coverage", REAL, "The fraction of planned answers graded, problems weighing alike."
        ),
        _PASS_AT_1,
        *_INTERVAL,
        Column("possible_low", REAL, "pass@1 if every ungraded answer had failed."),
        Column("possible_high", REAL, "pass@1 if every ungraded answer had passed."),
        Column("compile_rate", REAL, "As pass_at_1, for answers that hold code that compiles."),
        Column("compile_ci_low", REAL, "The low end of the compile rate's 95% interval."),
        Column("compile_ci_high", REAL, "The high end of the compile rate's 95% interval."),
        Column("input_tokens", WHOLE, "Over graded answers; null if any is unknown."),
        Column("output_tokens", WHOLE, "Over graded answers; null if any is unknown."),
        Column("latency_p50_s", REAL, "The median, over the answers whose latency is known."),
        Column("latency_p99_s", REAL, "The 99th percentile, over the same."),
        Column("cost_usd", REAL, "Of the graded answers, reused ones too; null if any is unknown."),
        Column(
            "cost_per_solved_usd", REAL, "cost_usd over n_passed, so more samples do not raise it."
        ),
        Column("is_subset", BOOLEAN, "Whether bench.toml picks only some of the suite's problems."),
        *PLATFORM,
    ],
)

PASS_AT_K = TableSpec(
    "pass_at_k",
    "An entry's unbiased pass@k on a suite on a night, for each k in bench.toml.",
    [
        RUN_DATE,
        SUITE,
        ENTRY,
        Column("k", WHOLE, "The number of tries."),
        _N_PROBLEMS,
        Column("pass_at_k", REAL, "Null if any scored problem has fewer than k samples."),
        *_INTERVAL,
    ],
)

COMPARISONS = TableSpec(
    "comparisons",
    "A pair of ranked entries in a window, compared on the same problems.",
    [
        RUN_DATE,
        SUITE,
        _WINDOW_ID,
        Column("entry_a", TEXT, "The entry with the higher pass@1; if tied, the first by id."),
        Column("entry_b", TEXT, "The other entry."),
        Column("n_problems", WHOLE, "Problems that both were scored on."),
        Column("delta", REAL, "pass@1 of entry_a less that of entry_b."),
        *_INTERVAL,
        Column("p_value", REAL, "Two-sided, from the paired test."),
        Column("p_adjusted", REAL, "After Holm's correction over the window's pairs."),
    ],
)

LEADERBOARD = TableSpec(
    "leaderboard",
    "An entry in a window.",
    [
        RUN_DATE,
        SUITE,
        _WINDOW_ID,
        ENTRY,
        _N_PROBLEMS,
        _PASS_AT_1,
        *_INTERVAL,
        Column("rank_low", WHOLE, "Its best possible rank: 1 plus the entries that beat it."),
        Column("rank_high", WHOLE, "Its worst possible rank. Both are null if it is unranked."),
        Column("unranked_reason", TEXT, "Why it has no rank."),
        Column("is_isolated", BOOLEAN, "False if it was graded with no sandbox."),
    ],
)
