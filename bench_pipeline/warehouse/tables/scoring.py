"""The tables of scores and ranks."""

import pyarrow as pa

from bench_pipeline.warehouse.schema import (
    ANSWERS_DIGEST,
    BOOLEAN,
    CONFIG_DIGEST,
    DATE,
    ENTRY,
    PLATFORM,
    PROBLEM_ID,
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
_POSSIBLE = [
    Column("possible_low", REAL, "pass@1 if every ungraded answer had failed."),
    Column("possible_high", REAL, "pass@1 if every ungraded answer had passed."),
]
_N_SAMPLES = Column("n_samples", WHOLE, "Graded answers.")
_COVERAGE = Column(
    "coverage", REAL, "The fraction of planned answers graded, problems weighing alike."
)
_CUTOFF = Column("training_cutoff", DATE, "Null means unknown, not clean.")

# What an answer uses, by its column in `generations`.
USAGE = {
    "cost_usd": "cost",
    "input_tokens": "tokens in",
    "output_tokens": "tokens out",
    "latency_s": "latency",
}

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
        _CUTOFF,
        Column("note", TEXT, "The entry's note in bench.toml."),
        Column("status", TEXT, "complete, partial or missing."),
        Column("status_reason", TEXT, "Why it is not complete."),
        _N_PROBLEMS,
        _N_SAMPLES,
        Column("n_passed", WHOLE, "Answers that passed; null if the entry is missing."),
        Column("n_infra_errors", WHOLE, "Answers that our own failure left ungraded."),
        Column("n_flagged", WHOLE, "Answers with an integrity flag."),
        _COVERAGE,
        _PASS_AT_1,
        *_INTERVAL,
        *_POSSIBLE,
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
        ANSWERS_DIGEST,
        Column("samples", WHOLE, "The least answers planned for a problem."),
        Column("refresh", TEXT, "How often it is asked anew: never, nightly or weekly."),
        Column("conflict_of_interest", TEXT, "As the entry declares it."),
        Column("submitted_by", TEXT, "The outside party that sent the entry."),
        Column("n_with_confidence", WHOLE, "Graded answers that have a confidence."),
        Column("brier_score", REAL, "The mean squared gap between their confidence and verdict."),
        Column("calibration_error", REAL, "Their expected calibration error, over 10 equal bins."),
    ],
)

RELIABILITY = TableSpec(
    "reliability",
    "An entry's graded answers to a suite whose confidence falls in one tenth of the scale.",
    [
        RUN_DATE,
        SUITE,
        ENTRY,
        Column("confidence_low", REAL, "The bin's least confidence."),
        Column("confidence_high", REAL, "Where the next bin starts. The last includes 1."),
        Column("mean_confidence", REAL, "Of the bin's answers."),
        _N_SAMPLES,
        Column("n_passed", WHOLE, "Graded answers that passed."),
        *_INTERVAL,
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
        _N_SAMPLES,
        Column("n_passed", WHOLE, "Answers that passed; null if none was graded or counted."),
        _COVERAGE,
        *_POSSIBLE,
        _CUTOFF,
        Column("is_cutoff_unknown", BOOLEAN, "The window is dated, and its cutoff is not known."),
        Column(
            "post_cutoff_n_problems", WHOLE, "Its problems here that are newer than its cutoff."
        ),
        Column("post_cutoff_pass_at_1", REAL, "pass@1 on those, regression data left out."),
        Column("post_cutoff_ci_low", REAL, "The low end of that rate's 95% interval."),
        Column("post_cutoff_ci_high", REAL, "The high end of that rate's 95% interval."),
        *(
            Column(f"mean_{name}{suffix}", REAL, comment)
            for name, what in USAGE.items()
            for suffix, comment in (
                ("", f"An answer's {what}, problems weighing alike; null if any is unknown."),
                ("_ci_low", f"The low end of the 95% bootstrap interval of the mean {what}."),
                ("_ci_high", f"The high end of the 95% bootstrap interval of the mean {what}."),
            )
        ),
        Column(
            "is_on_frontier", BOOLEAN, "No ranked entry is as cheap and better, or the reverse."
        ),
    ],
)

WINDOWS = TableSpec(
    "windows",
    "A set of problems that entries were ranked on, and how finely it can tell them apart.",
    [
        RUN_DATE,
        SUITE,
        _WINDOW_ID,
        Column("description", TEXT, "Which problems it selects, in words."),
        Column("from_date", DATE, "The first added_at that it takes; null if it has no start."),
        Column("to_date", DATE, "The last added_at that it takes; null if it has no end."),
        Column("pooled_dates", pa.list_(DATE), "The run dates that it pools; null for one night."),
        Column("n_problems", WHOLE, "The problems that it selects and the ranked entries share."),
        Column("problem_ids", pa.list_(TEXT), "Those problems, sorted."),
        Column("n_outside", WHOLE, "Scored problems of another split, slice or date."),
        Column("n_undated", WHOLE, "Problems that a dated window leaves out for want of a date."),
        Column("n_regression", WHOLE, "Problems left out because their errors were inspected."),
        Column("n_unshared", WHOLE, "Problems left out because a ranked entry lacks them."),
        Column("n_ranked", WHOLE, "Entries with a rank."),
        Column("detectable_gap", REAL, "The gap in pass@1 found with 80% power; null if none is."),
        Column(
            "problems_needed",
            pa.list_(pa.struct([("gap", REAL), ("n_problems", WHOLE)])),
            "The problems that each gap needs for 80% power; null with no pair to judge by.",
        ),
        Column("interval_method", TEXT, "clopper-pearson, wilson or bootstrap."),
        Column("seed", WHOLE, "The seed of every bootstrap."),
        Column("min_coverage", REAL, "The coverage that an entry needed for a rank."),
        Column("split", TEXT, "train or held_out, if it takes only one."),
        Column("frozen_split", TEXT, "The frozen named split that it takes."),
        Column("n_nights", WHOLE, "How many of the latest run dates it pools."),
    ],
)

PROBLEM_SCORES = TableSpec(
    "problem_scores",
    "An entry on a scored problem on a night: what every rate and test is computed from.",
    [
        RUN_DATE,
        SUITE,
        ENTRY,
        PROBLEM_ID,
        Column("n_planned", WHOLE, "Answers that it should have had graded."),
        _N_SAMPLES,
        Column("n_passed", WHOLE, "Graded answers that passed."),
        *(
            Column(f"mean_{name}", REAL, f"A graded answer's {what}; null if any is unknown.")
            for name, what in USAGE.items()
        ),
    ],
)

CONTAMINATION = TableSpec(
    "contamination",
    "An entry on a slice of a suite, before and after its cutoff, beside the other entries.",
    [
        RUN_DATE,
        SUITE,
        ENTRY,
        Column("slice", TEXT, "all, or a column and its value, such as difficulty=easy."),
        _CUTOFF,
        Column("status", TEXT, "flagged, not_flagged or untestable."),
        Column("reason", TEXT, "Why it is untestable."),
        Column("n_before", WHOLE, "Problems added on or before the cutoff."),
        Column("n_after", WHOLE, "Problems added after it."),
        Column("pass_at_1_before", REAL, "The entry's rate on the earlier problems."),
        Column("pass_at_1_after", REAL, "The entry's rate on the later problems."),
        Column("peers_before", REAL, "The other entries' mean rate on the earlier problems."),
        Column("peers_after", REAL, "The other entries' mean rate on the later problems."),
        Column("excess_drop", REAL, "The entry's fall, less that of the others."),
        *_INTERVAL,
        Column("p_value", REAL, "One-sided, for a fall beyond that of the others."),
        Column("p_adjusted", REAL, "After Holm's correction over the suite's checks."),
    ],
)

FUNNEL = TableSpec(
    "funnel",
    "A step from a suite's snapshot to an entry's passes, and what was lost at it.",
    [
        RUN_DATE,
        SUITE,
        ENTRY,
        Column("step", WHOLE, "The order of the steps, from 0."),
        Column("unit", TEXT, "problem or answer."),
        Column(
            "cause", TEXT, "A control status, missing, ungraded or an outcome; null at a start."
        ),
        Column("n_lost", WHOLE, "How many were lost to that cause."),
        Column("n_left", WHOLE, "How many remain."),
    ],
)

ERRATA_EFFECTS = TableSpec(
    "errata_effects",
    "What the errata known on a night do to an entry's score on an earlier night.",
    [
        RUN_DATE,
        SUITE,
        ENTRY,
        Column("published_date", DATE, "The earlier night, whose own rows stay as they were."),
        Column("n_corrected", WHOLE, "Problems whose verdicts are taken from run_date instead."),
        Column("n_disputed", WHOLE, "Problems that are left out."),
        Column("published_pass_at_1", REAL, "As in that night's scoreboard."),
        Column("corrected_pass_at_1", REAL, "Null if the same entry was not graded again."),
    ],
)

LANGUAGE_COMPARISONS = TableSpec(
    "language_comparisons",
    "An entry in one language against itself in another, on the same problems.",
    [
        RUN_DATE,
        ENTRY,
        Column("suite_a", TEXT, "The suite that comes first in bench.toml."),
        Column("suite_b", TEXT, "The other suite."),
        Column("language_a", TEXT, "The language of suite_a."),
        Column("language_b", TEXT, "The language of suite_b."),
        Column("n_problems", WHOLE, "Problems with one statement and tests, graded in both."),
        Column("pass_at_1_a", REAL, "pass@1 on those problems in language_a."),
        Column("pass_at_1_b", REAL, "pass@1 on those problems in language_b."),
        Column("delta", REAL, "pass_at_1_a less pass_at_1_b."),
        *_INTERVAL,
        Column("p_value", REAL, "Two-sided, from the paired test."),
        Column("p_adjusted", REAL, "After Holm's correction over the night's rows."),
    ],
)
