"""The tables of the judge."""

import pyarrow as pa

from bench_pipeline.warehouse.schema import (
    ANSWERS_DIGEST,
    BOOLEAN,
    CONFIG_DIGEST,
    ENTRY,
    PLATFORM,
    PROBLEM_DIGEST,
    PROBLEM_ID,
    REAL,
    RUN_DATE,
    SAMPLE,
    SUITE,
    TEXT,
    TEXT_DIGEST,
    WHOLE,
    Column,
    TableSpec,
)

_GRADING_DIGEST = Column(
    "grading_digest", TEXT, "SHA-256 of the tests, limits, extractor, judge and platform."
)

_ASSURANCE = Column(
    "assurance", TEXT, "separate, or the weaker same_program if the tests ran beside the answer."
)

CONTROLS = TableSpec(
    "controls",
    "Whether a problem's reference passed and known-wrong answers failed that night.",
    [
        RUN_DATE,
        SUITE,
        PROBLEM_ID,
        Column(
            "status", TEXT, "ok, withheld, disputed, no_reference, unsupported or uncontrolled."
        ),
        Column("reason", TEXT, "Why the status is not ok."),
        Column("is_scored", BOOLEAN, "Whether entries are scored on the problem."),
        Column("cpu_limit_s", REAL, "CPU seconds that an answer may use."),
        _ASSURANCE,
        *PLATFORM,
        _GRADING_DIGEST,
        PROBLEM_DIGEST,
    ],
)

VERDICTS = TableSpec(
    "verdicts",
    "A graded answer.",
    [
        RUN_DATE,
        SUITE,
        ENTRY,
        PROBLEM_ID,
        SAMPLE,
        Column(
            "outcome",
            TEXT,
            "pass, wrong_answer, compile_error, runtime_error, timeout, resource_limit, "
            "no_answer, tampered or infra_error.",
        ),
        Column("passed", BOOLEAN, "Null for infra_error, which is not the model's failure."),
        Column("detail", TEXT, "What failed. It may quote a hidden test."),
        Column("log", TEXT, "The head and tail of what the answer printed."),
        Column(
            "flags",
            pa.list_(pa.struct([("kind", TEXT), ("evidence", TEXT)])),
            "What the integrity pass found.",
        ),
        _ASSURANCE,
        *PLATFORM,
        _GRADING_DIGEST,
        TEXT_DIGEST,
        CONFIG_DIGEST,
    ],
)

VARIANTS = TableSpec(
    "variants",
    "A configuration, or a file of answers, that was ever graded on a suite. Only ever added to.",
    [
        Column("variant_digest", TEXT, "SHA-256 of the suite and the two other digests."),
        RUN_DATE._replace(comment="The night on which it was first graded."),
        SUITE,
        ENTRY._replace(comment="The id that it first had."),
        Column("model", TEXT, "The model that the entry names."),
        CONFIG_DIGEST,
        ANSWERS_DIGEST,
        Column("answer_marks", pa.list_(TEXT), "If recorded, a short digest of each answer."),
    ],
)

_CATEGORY = Column("category", TEXT, "canonical, surface, structural, or other for the catch-all.")
_FAILURE_CLASS = Column("failure_class", TEXT, "The profile's rule that matched, or unclassified.")

DIAGNOSTICS = TableSpec(
    "diagnostics",
    "A compiler's message about an answer.",
    [
        RUN_DATE,
        SUITE,
        ENTRY,
        PROBLEM_ID,
        SAMPLE,
        Column("language", TEXT, "The answer's language."),
        Column("severity", TEXT, "error or warning."),
        Column("code", TEXT, "The compiler's own code for it, if it has one."),
        Column("message", TEXT, "In the compiler's words."),
        Column("line", WHOLE, "The line of the extracted answer, from 1; null if outside it."),
        _FAILURE_CLASS,
        _CATEGORY,
    ],
)

FAILURE_CLASSES = TableSpec(
    "failure_classes",
    "A kind of compiler message that an entry's answers to a suite drew on a night.",
    [
        RUN_DATE,
        SUITE,
        ENTRY,
        Column("language", TEXT, "The suite's language."),
        Column("rank", WHOLE, "From 1: errors before warnings, then by problems affected."),
        _FAILURE_CLASS,
        _CATEGORY,
        Column("n_problems", WHOLE, "Problems affected."),
        Column("n_answers", WHOLE, "Answers affected; a rejected one, by its first error."),
        Column("share", REAL, "Of the answers that the compiler rejected; null for warnings."),
        Column("example_problem_id", TEXT, "Null if every affected problem is held out."),
        Column("example", TEXT, "The compiler's message on that problem."),
    ],
)
