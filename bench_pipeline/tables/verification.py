"""The tables of the judge."""

from datetime import date
from typing import Annotated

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
    ProblemDigest,
    ProblemId,
    RunDate,
    Sample,
    SandboxName,
    SuiteId,
    TextDigest,
    ToolchainVersion,
)
from bench_pipeline.tables.schema import Row, Table

_Assurance = Annotated[str, "separate, or the weaker same_program if the tests shared its process."]
_FailureClass = Annotated[str, "The profile's rule that matched, or unclassified."]
_Category = Annotated[str, "canonical, surface, structural, or other for the catch-all."]


class ControlRow(Row):
    """Whether a problem's reference passed and known-wrong answers failed that night."""

    run_date: RunDate
    suite: SuiteId
    problem_id: ProblemId
    status: Annotated[
        str,
        "ok, withheld, disputed, unsupported, or uncontrolled if it is scored with no reference. "
        "Release 0.1.0 left some of those unscored, as no_reference.",
    ]
    reason: Annotated[str | None, "Why the status is not ok, or which tests are left out."]
    is_scored: Annotated[bool, "Whether entries are scored on the problem."]
    cpu_limit_s: Annotated[float, "CPU seconds that an answer may use."]
    assurance: _Assurance
    sandbox: SandboxName
    is_isolated: IsIsolated
    image_id: ImageId
    toolchain_version: ToolchainVersion
    os: OperatingSystem
    arch: Architecture
    grading_digest: Annotated[
        str | None, "SHA-256 of the tests, limits, extractor, judge and platform."
    ]
    problem_digest: ProblemDigest
    packages: Packages
    packages_digest: PackagesDigest
    timeout_s: Annotated[float | None, "The setting that night; null in release 0.1.0."]
    memory_mb: Annotated[int | None, "The setting that night."]
    output_mb: Annotated[int | None, "The setting that night."]
    max_withheld: Annotated[float | None, "The setting that night."]
    toolchain_digest: Annotated[
        str | None, "SHA-256 of the toolchain and image that bench.toml names, if it names one."
    ]
    profile_digest: Annotated[
        str | None, "SHA-256 of the language's profile, if it is the project's own."
    ]
    lock_digest: Annotated[str | None, "SHA-256 of the locked packages, if the suite names any."]
    loss: Annotated[str | None, "Why it is withheld, as one of the causes that `probe` counts."]
    settled: Annotated[
        str | None, "For a repository task, JSON of its locked environment and required tests."
    ]


class VerdictRow(Row):
    """A graded answer."""

    run_date: RunDate
    suite: SuiteId
    entry: EntryId
    problem_id: ProblemId
    sample: Sample
    outcome: Annotated[
        str,
        "pass, wrong_answer, compile_error, runtime_error, timeout, resource_limit, no_answer, "
        "tampered or infra_error.",
    ]
    passed: Annotated[bool | None, "Null for infra_error, which is not the model's failure."]
    detail: Annotated[str, "What failed. It may quote a hidden test."]
    log: Annotated[str, "The head and tail of what the answer printed."]
    flags: Annotated[list[FlagRow], "What the integrity pass found."]
    assurance: _Assurance
    sandbox: SandboxName
    is_isolated: IsIsolated
    image_id: ImageId
    toolchain_version: ToolchainVersion
    os: OperatingSystem
    arch: Architecture
    grading_digest: Annotated[str, "SHA-256 of the tests, limits, extractor, judge and platform."]
    text_digest: TextDigest
    config_digest: ConfigDigest
    packages: Packages
    packages_digest: PackagesDigest
    is_applied: Annotated[bool | None, "Whether its patch applied; null if it is no patch."]
    failed_tests: Annotated[list[str] | None, "For a patch, the required tests that did not pass."]
    code_digest: Annotated[
        str | None, "SHA-256 of the code that was graded; see texts. Null if none was kept."
    ]


class VariantRow(Row):
    """A configuration, or a file of answers, that was ever graded on a suite. Append-only."""

    variant_digest: Annotated[str, "SHA-256 of the suite and the two other digests."]
    run_date: Annotated[date, "The night on which it was first graded."]
    suite: SuiteId
    entry: Annotated[str, "The id that it first had."]
    model: Annotated[str, "The model that the entry names."]
    config_digest: ConfigDigest
    answers_digest: AnswersDigest
    answer_marks: Annotated[list[str] | None, "If recorded, a short digest of each answer."]


class DiagnosticRow(Row):
    """A compiler's message about an answer."""

    run_date: RunDate
    suite: SuiteId
    entry: EntryId
    problem_id: ProblemId
    sample: Sample
    language: Annotated[str, "The answer's language."]
    severity: Annotated[str, "error or warning."]
    code: Annotated[str | None, "The compiler's own code for it, if it has one."]
    message: Annotated[str, "In the compiler's words."]
    line: Annotated[int | None, "The line of the extracted answer, from 1; null if outside it."]
    failure_class: _FailureClass
    category: _Category


class FailureClassRow(Row):
    """A class of compiler messages, counted for an entry on a suite on a night."""

    run_date: RunDate
    suite: SuiteId
    entry: EntryId
    language: Annotated[str, "The suite's language."]
    rank: Annotated[int, "From 1: errors before warnings, then by problems affected."]
    failure_class: _FailureClass
    category: _Category
    n_problems: Annotated[int, "Problems affected."]
    n_answers: Annotated[int, "Answers affected. One that fails counts under its first error."]
    share: Annotated[
        float | None, "Its share of the answers that failed to compile; null for warnings."
    ]
    example_problem_id: Annotated[str | None, "Null if every affected problem is held out."]
    example: Annotated[str | None, "The compiler's message on that problem."]


CONTROLS = Table("controls", ControlRow, stored_by="night")
VERDICTS = Table("verdicts", VerdictRow, stored_by="entry")
VARIANTS = Table("variants", VariantRow, stored_by="key", is_internal=True)
DIAGNOSTICS = Table("diagnostics", DiagnosticRow, stored_by="entry")
FAILURE_CLASSES = Table("failure_classes", FailureClassRow, stored_by="entry")
