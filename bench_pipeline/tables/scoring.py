"""The tables of scores and ranks."""

from datetime import date
from typing import Annotated, Literal

from bench_pipeline.tables.columns import (
    AnswersDigest,
    Architecture,
    ConfigDigest,
    EntryId,
    FlagRow,
    ImageId,
    IsIsolated,
    OperatingSystem,
    Packages,
    PackagesDigest,
    ProblemId,
    RunDate,
    SandboxName,
    SuiteId,
    ToolchainVersion,
)
from bench_pipeline.tables.schema import Row, Table


class ProblemsNeeded(Row):
    """How many problems show a gap in pass@1 with 80% power."""

    gap: float
    n_problems: int


# What an answer uses, by its column in `generations`.
USAGE = ("cost_usd", "input_tokens", "output_tokens", "latency_s")
# Results that were graded elsewhere are ranked in the same rows, and have no night.
_RankedOn = Annotated[date | None, "The night, in UTC."]
_TrainingCutoff = Annotated[date | None, "Null means unknown, not clean."]
_NProblems = Annotated[int, "Problems with at least one graded answer."]
_NSamples = Annotated[int, "Graded answers."]
_PassAt1 = Annotated[float | None, "The mean of each problem's pass fraction; null if unknown."]
_CiLow = Annotated[float | None, "The low end of the 95% interval."]
_CiHigh = Annotated[float | None, "The high end of the 95% interval."]
_NPassed = Annotated[int, "Graded answers that passed."]
_KnownCiLow = Annotated[float, "The low end of the 95% interval."]
_KnownCiHigh = Annotated[float, "The high end of the 95% interval."]
_WindowId = Annotated[str, "The problems compared; all is every scored problem."]
_PValue = Annotated[float, "Two-sided, from the paired test."]
RankLow = Annotated[int | None, "Its best possible rank: 1 plus the entries that beat it."]
RankHigh = Annotated[int | None, "Its worst possible rank. Both are null if it is unranked."]
UnrankedReason = Annotated[str | None, "Why it has no rank."]


class PublicScoreboardRow(Row):
    """The columns of `scoreboard` that a released dataset has too."""

    run_date: RunDate
    suite: SuiteId
    entry: EntryId
    language: Annotated[str, "The suite's language."]
    model: Annotated[str, "The model that the entry names."]
    harness: Annotated[str, "How its answers were obtained; recorded if from a file."]
    config_digest: ConfigDigest
    config: Annotated[str, "The JSON that config_digest is the digest of."]
    training_cutoff: _TrainingCutoff
    note: Annotated[str | None, "The entry's note in bench.toml."]
    status: Annotated[str, "complete, partial or missing."]
    status_reason: Annotated[str | None, "Why it is not complete."]
    n_problems: _NProblems
    n_samples: _NSamples
    n_passed: Annotated[int | None, "Answers that passed; null if the entry is missing."]
    n_infra_errors: Annotated[int, "Answers that our own failure left ungraded."]
    n_flagged: Annotated[int, "Answers with an integrity flag."]
    coverage: Annotated[float, "The fraction of planned answers graded, averaged over problems."]
    pass_at_1: _PassAt1
    ci_low: _CiLow
    ci_high: _CiHigh
    possible_low: Annotated[float, "pass@1 if every ungraded answer had failed."]
    possible_high: Annotated[float, "pass@1 if every ungraded answer had passed."]
    compile_rate: Annotated[float | None, "As pass_at_1, for answers that hold code that compiles."]
    compile_ci_low: Annotated[float | None, "The low end of the compile rate's 95% interval."]
    compile_ci_high: Annotated[float | None, "The high end of the compile rate's 95% interval."]
    input_tokens: Annotated[int | None, "The total over graded answers; null if any is unknown."]
    output_tokens: Annotated[int | None, "The total over graded answers; null if any is unknown."]
    latency_p50_s: Annotated[float | None, "The median latency of the answers that have one."]
    latency_p99_s: Annotated[float | None, "The 99th percentile of the same latencies."]
    cost_usd: Annotated[
        float | None,
        "What the graded answers cost to generate, on whichever night. To add up nights, use "
        "`spend`, which counts a reused answer once. Null if any cost is unknown.",
    ]
    cost_per_solved_usd: Annotated[
        float | None, "cost_usd over n_passed, so more samples do not raise it."
    ]
    is_subset: Annotated[bool, "Whether bench.toml picks only some of the suite's problems."]
    sandbox: SandboxName
    is_isolated: IsIsolated
    image_id: ImageId
    toolchain_version: ToolchainVersion
    os: OperatingSystem
    arch: Architecture
    packages: Packages
    packages_digest: PackagesDigest
    answers_digest: AnswersDigest
    samples: Annotated[int, "The smallest number of samples planned for a problem."]
    refresh: Annotated[str, "How often its answers are regenerated: never, nightly or weekly."]
    conflict_of_interest: Annotated[str | None, "As the entry declares it."]
    submitted_by: Annotated[str | None, "The outside party that sent the entry."]
    n_with_confidence: Annotated[int, "Graded answers that have a confidence."]
    brier_score: Annotated[
        float | None, "The mean squared gap between their confidence and verdict."
    ]
    calibration_error: Annotated[
        float | None, "Their expected calibration error, over 10 equal bins."
    ]
    cost_per_solved_usd_ci_low: Annotated[float | None, "The low end of its 95% interval."]
    cost_per_solved_usd_ci_high: Annotated[
        float | None, "The high end of its 95% interval; null if it has none."
    ]
    answered_from: Annotated[
        date | None, "The night that generated its oldest graded answer; null if recorded."
    ]
    answered_to: Annotated[date | None, "The night that generated its newest answer."]


class ScoreboardRow(PublicScoreboardRow):
    """An entry on a suite on a night."""

    public_reason: Annotated[str | None, "status_reason, without any error message's text."]
    sweep: Annotated[str | None, "The id of the sweep that it is a checkpoint of, if any."]
    swept: Annotated[str | None, "What that sweep varies, such as step or temperature."]
    checkpoint_label: Annotated[str | None, "The swept value, which ends its id."]
    position: Annotated[int | None, "Its place in the sweep's list, from 0."]
    base_entry: Annotated[str | None, "The entry that the sweep is drawn against."]


class ReliabilityRow(Row):
    """An entry's graded answers to a suite whose confidence falls in one tenth of the scale."""

    run_date: RunDate
    suite: SuiteId
    entry: EntryId
    confidence_low: Annotated[float, "The bin's lower edge."]
    confidence_high: Annotated[float, "Where the next bin starts. The last includes 1."]
    mean_confidence: Annotated[float, "The mean confidence of the bin's answers."]
    n_samples: _NSamples
    n_passed: _NPassed
    ci_low: _KnownCiLow
    ci_high: _KnownCiHigh


class PassAtKRow(Row):
    """An entry's unbiased pass@k on a suite on a night, for each k in bench.toml."""

    run_date: RunDate
    suite: SuiteId
    entry: EntryId
    k: Annotated[int, "The number of tries."]
    n_problems: _NProblems
    pass_at_k: Annotated[float | None, "Null if any scored problem has fewer than k samples."]
    ci_low: _CiLow
    ci_high: _CiHigh


class ComparisonRow(Row):
    """A pair of ranked entries in a window, compared on the same problems."""

    run_date: _RankedOn
    suite: SuiteId
    window_id: _WindowId
    entry_a: Annotated[str, "The entry with the higher pass@1; if tied, the first by id."]
    entry_b: Annotated[str, "The other entry."]
    n_problems: Annotated[int, "Problems that both were scored on."]
    delta: Annotated[float, "pass@1 of entry_a minus that of entry_b."]
    ci_low: _KnownCiLow
    ci_high: _KnownCiHigh
    p_value: _PValue
    p_adjusted: Annotated[float, "After Holm's correction over the window's pairs."]


class LeaderboardRow(Row):
    """An entry in a window."""

    run_date: _RankedOn
    suite: SuiteId
    window_id: _WindowId
    entry: EntryId
    n_problems: _NProblems
    pass_at_1: _PassAt1
    ci_low: _CiLow
    ci_high: _CiHigh
    rank_low: RankLow
    rank_high: RankHigh
    unranked_reason: UnrankedReason
    is_isolated: Annotated[bool | None, "False if it was graded with no sandbox."]
    n_samples: Annotated[int | None, "Graded answers."]
    n_passed: Annotated[int | None, "Answers that passed; null if none was graded or counted."]
    coverage: Annotated[
        float | None, "The fraction of planned answers graded, averaged over problems."
    ]
    possible_low: Annotated[float | None, "pass@1 if every ungraded answer had failed."]
    possible_high: Annotated[float | None, "pass@1 if every ungraded answer had passed."]
    training_cutoff: _TrainingCutoff
    is_cutoff_unknown: Annotated[bool, "The window is dated, and its cutoff is not known."]
    post_cutoff_n_problems: Annotated[
        int | None, "Its problems here that are newer than its cutoff."
    ]
    post_cutoff_pass_at_1: Annotated[float | None, "pass@1 on those, regression data left out."]
    post_cutoff_ci_low: Annotated[float | None, "The low end of that rate's 95% interval."]
    post_cutoff_ci_high: Annotated[float | None, "The high end of that rate's 95% interval."]
    mean_cost_usd: Annotated[
        float | None, "An answer's cost, averaged over problems; null if any is unknown."
    ]
    mean_cost_usd_ci_low: Annotated[
        float | None, "The low end of the 95% bootstrap interval of the mean cost."
    ]
    mean_cost_usd_ci_high: Annotated[
        float | None, "The high end of the 95% bootstrap interval of the mean cost."
    ]
    mean_input_tokens: Annotated[
        float | None, "An answer's input tokens, averaged over problems; null if any is unknown."
    ]
    mean_input_tokens_ci_low: Annotated[
        float | None, "The low end of the 95% bootstrap interval of the mean input tokens."
    ]
    mean_input_tokens_ci_high: Annotated[
        float | None, "The high end of the 95% bootstrap interval of the mean input tokens."
    ]
    mean_output_tokens: Annotated[
        float | None, "An answer's output tokens, averaged over problems; null if any is unknown."
    ]
    mean_output_tokens_ci_low: Annotated[
        float | None, "The low end of the 95% bootstrap interval of the mean output tokens."
    ]
    mean_output_tokens_ci_high: Annotated[
        float | None, "The high end of the 95% bootstrap interval of the mean output tokens."
    ]
    mean_latency_s: Annotated[
        float | None, "An answer's latency, averaged over problems; null if any is unknown."
    ]
    mean_latency_s_ci_low: Annotated[
        float | None, "The low end of the 95% bootstrap interval of the mean latency."
    ]
    mean_latency_s_ci_high: Annotated[
        float | None, "The high end of the 95% bootstrap interval of the mean latency."
    ]
    is_on_frontier: Annotated[
        bool | None, "Whether it is on the Pareto frontier of cost and pass@1."
    ]


class WindowRow(Row):
    """A set of problems that entries were ranked on, and how finely it can tell them apart."""

    run_date: _RankedOn
    suite: SuiteId
    window_id: _WindowId
    description: Annotated[str, "Which problems it selects, in words."]
    from_date: Annotated[date | None, "The first added_at that it takes; null if it has no start."]
    to_date: Annotated[date | None, "The last added_at that it takes; null if it has no end."]
    pooled_dates: Annotated[list[date] | None, "The run dates that it pools; null for one night."]
    n_problems: Annotated[int, "The problems that it selects and the ranked entries share."]
    problem_ids: Annotated[list[str], "Those problems, sorted."]
    n_outside: Annotated[int, "Scored problems of another split, slice or date."]
    n_undated: Annotated[int, "Problems that a dated window leaves out for want of a date."]
    n_regression: Annotated[int, "Problems left out because their errors were inspected."]
    n_unshared: Annotated[int, "Problems left out because a ranked entry lacks them."]
    n_ranked: Annotated[int, "Entries with a rank."]
    detectable_gap: Annotated[
        float | None, "The gap in pass@1 found with 80% power; null if none is."
    ]
    problems_needed: Annotated[
        list[ProblemsNeeded] | None,
        "The problems that each gap needs for 80% power; null if there is no pair of entries.",
    ]
    interval_method: Annotated[
        Literal["clopper-pearson", "wilson", "bootstrap"], "clopper-pearson, wilson or bootstrap."
    ]
    seed: Annotated[int, "The seed of every bootstrap."]
    min_coverage: Annotated[float, "The coverage that an entry needed for a rank."]
    split: Annotated[
        Literal["train", "held_out"] | None, "train or held_out, if it takes only one."
    ]
    frozen_split: Annotated[str | None, "The frozen named split that it takes."]
    n_nights: Annotated[int | None, "How many of the latest run dates it pools."]
    n_groups: Annotated[
        int | None, "The groups of those problems, which are the unit of every interval and test."
    ]


class ProblemScoreRow(Row):
    """An entry on a scored problem on a night: what every rate and test is computed from."""

    run_date: RunDate
    suite: SuiteId
    entry: EntryId
    problem_id: ProblemId
    n_planned: Annotated[int, "Answers that it should have had graded."]
    n_samples: _NSamples
    n_passed: _NPassed
    mean_cost_usd: Annotated[float | None, "A graded answer's cost; null if any is unknown."]
    mean_input_tokens: Annotated[
        float | None, "A graded answer's input tokens; null if any is unknown."
    ]
    mean_output_tokens: Annotated[
        float | None, "A graded answer's output tokens; null if any is unknown."
    ]
    mean_latency_s: Annotated[float | None, "A graded answer's latency; null if any is unknown."]


class PooledAnswerRow(Row):
    """A distinct answer that a night pools from its latest nights, as that night grades it."""

    run_date: RunDate
    suite: SuiteId
    entry: EntryId
    n_nights: Annotated[int, "How many nights the pool has."]
    answered_on: Annotated[date, "The latest of those nights that has the answer."]
    problem_id: ProblemId
    sample: Annotated[int, "Its number among that night's answers to the problem."]
    outcome: Annotated[str | None, "As in verdicts; null if it has no verdict."]
    passed: Annotated[bool | None, "Null if it was not graded."]
    flags: Annotated[list[FlagRow] | None, "As in verdicts."]
    cost_usd: Annotated[float | None, "As in generations."]
    input_tokens: Annotated[int | None, "As in generations."]
    output_tokens: Annotated[int | None, "As in generations."]
    latency_s: Annotated[float | None, "As in generations."]
    confidence: Annotated[float | None, "As in generations."]


class ContaminationRow(Row):
    """An entry on a slice of a suite, before and after its cutoff, beside the other entries."""

    run_date: _RankedOn
    suite: SuiteId
    entry: EntryId
    slice: Annotated[str, "all, or a column and its value, such as difficulty=easy."]
    training_cutoff: _TrainingCutoff
    status: Annotated[str, "flagged, not_flagged or untestable."]
    reason: Annotated[str | None, "Why it is untestable."]
    n_before: Annotated[int | None, "Problems added on or before the cutoff."]
    n_after: Annotated[int | None, "Problems added after it."]
    pass_at_1_before: Annotated[float | None, "The entry's rate on the earlier problems."]
    pass_at_1_after: Annotated[float | None, "The entry's rate on the later problems."]
    peers_before: Annotated[float | None, "The other entries' mean rate on the earlier problems."]
    peers_after: Annotated[float | None, "The other entries' mean rate on the later problems."]
    excess_drop: Annotated[float | None, "The entry's fall, minus that of the others."]
    ci_low: _CiLow
    ci_high: _CiHigh
    p_value: Annotated[float | None, "One-sided, for a fall beyond that of the others."]
    p_adjusted: Annotated[float | None, "After Holm's correction over the suite's checks."]


class FunnelRow(Row):
    """A step from a suite's snapshot to an entry's passes, and what was lost at it."""

    run_date: RunDate
    suite: SuiteId
    entry: EntryId
    step: Annotated[int, "The order of the steps, from 0."]
    unit: Annotated[str, "problem or answer."]
    cause: Annotated[
        str | None, "A control status, missing, ungraded or an outcome; null at a start."
    ]
    n_lost: Annotated[int, "How many were lost to that cause."]
    n_left: Annotated[int, "How many remain."]


class ErrataEffectRow(Row):
    """What the errata known on a night do to an entry's score on an earlier night."""

    run_date: RunDate
    suite: SuiteId
    entry: EntryId
    published_date: Annotated[date, "The earlier night, whose own rows stay as they were."]
    n_corrected: Annotated[int, "Problems whose verdicts are taken from run_date instead."]
    n_disputed: Annotated[int, "Problems that are left out."]
    published_pass_at_1: Annotated[float, "As in that night's scoreboard."]
    corrected_pass_at_1: Annotated[float | None, "Null if the same entry was not graded again."]


class LanguageComparisonRow(Row):
    """An entry in one language against itself in another, on the same problems."""

    run_date: RunDate
    entry: EntryId
    suite_a: Annotated[str, "The suite that comes first in bench.toml."]
    suite_b: Annotated[str, "The other suite."]
    language_a: Annotated[str, "The language of suite_a."]
    language_b: Annotated[str, "The language of suite_b."]
    n_problems: Annotated[int, "Problems with one statement and tests, graded in both."]
    pass_at_1_a: Annotated[float, "pass@1 on those problems in language_a."]
    pass_at_1_b: Annotated[float, "pass@1 on those problems in language_b."]
    delta: Annotated[float, "pass_at_1_a minus pass_at_1_b."]
    ci_low: _KnownCiLow
    ci_high: _KnownCiHigh
    p_value: _PValue
    p_adjusted: Annotated[float, "After Holm's correction over the night's rows."]


SCOREBOARD = Table("scoreboard", ScoreboardRow, stored_by="night")
RELIABILITY = Table("reliability", ReliabilityRow, stored_by="night")
PASS_AT_K = Table("pass_at_k", PassAtKRow, stored_by="night")
COMPARISONS = Table("comparisons", ComparisonRow, stored_by="night")
LEADERBOARD = Table("leaderboard", LeaderboardRow, stored_by="night")
WINDOWS = Table("windows", WindowRow, stored_by="night")
PROBLEM_SCORES = Table("problem_scores", ProblemScoreRow, stored_by="night")
POOLED_ANSWERS = Table("pooled_answers", PooledAnswerRow, stored_by="night", is_internal=True)
CONTAMINATION = Table("contamination", ContaminationRow, stored_by="night")
FUNNEL = Table("funnel", FunnelRow, stored_by="night")
ERRATA_EFFECTS = Table("errata_effects", ErrataEffectRow, stored_by="night")
LANGUAGE_COMPARISONS = Table("language_comparisons", LanguageComparisonRow, stored_by="night")
