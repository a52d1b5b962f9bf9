"""The tables of the judge."""

import pyarrow as pa

from bench_pipeline.warehouse.schema import (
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
    Column,
    TableSpec,
)

_GRADING_DIGEST = Column(
    "grading_digest", TEXT, "SHA-256 of the tests, limits, extractor, judge and platform."
)

CONTROLS = TableSpec(
    "controls",
    "Whether a problem's reference passed and known-wrong answers failed that night.",
    [
        RUN_DATE,
        SUITE,
        PROBLEM_ID,
        Column(
            "status", TEXT, "ok, withheld, no_reference, or uncontrolled if the suite has none."
        ),
        Column("reason", TEXT, "Why the status is not ok."),
        Column("is_scored", BOOLEAN, "Whether entries are scored on the problem."),
        Column("cpu_limit_s", REAL, "CPU seconds that an answer may use."),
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
        *PLATFORM,
        _GRADING_DIGEST,
        TEXT_DIGEST,
        CONFIG_DIGEST,
    ],
)
