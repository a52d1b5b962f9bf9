"""The tables of the corpus snapshot."""

import pyarrow as pa

from bench_pipeline.warehouse.schema import (
    BOOLEAN,
    DATE,
    PROBLEM_DIGEST,
    PROBLEM_ID,
    RUN_DATE,
    SUITE,
    TEXT,
    WHOLE,
    Column,
    TableSpec,
)

PROBLEMS = TableSpec(
    "problems",
    "A problem in a night's snapshot.",
    [
        RUN_DATE,
        SUITE,
        PROBLEM_ID,
        Column("language", TEXT, "The language that it is posed in."),
        Column("split", TEXT, "train or held_out; null if the suite is not split."),
        Column("problem_group", TEXT, "The group that is split as one; null if it stands alone."),
        Column("retired_on", DATE, "The day it went from held_out to train; null if it did not."),
        Column("frozen_splits", pa.list_(TEXT), "The frozen named splits that hold it."),
        Column("is_regression", BOOLEAN, "Its errors were inspected, so it backs no new claim."),
        Column("added_at", DATE, "The day it was written or released; null if unknown."),
        Column("title", TEXT, "A short name."),
        Column("difficulty", TEXT, "The tier that its author gave it."),
        Column("tags", pa.list_(TEXT), "Its topics."),
        Column("provenance", TEXT, "Who or what wrote it."),
        PROBLEM_DIGEST,
        Column("snapshot_digest", TEXT, "SHA-256 of the suite's problem digests that night."),
        Column("problem_set_hash", TEXT, "For humaneval-vox, upstream's hash of the suite."),
    ],
)

PROBLEM_VERSIONS = TableSpec(
    "problem_versions",
    "A distinct version of a problem, stored once however many nights use it.",
    [
        PROBLEM_DIGEST,
        Column("content", TEXT, "The problem as JSON, with its hidden tests and its reference."),
    ],
)

ERRATA = TableSpec(
    "errata",
    "A correction or dispute that a night's snapshot of a problem carries.",
    [
        RUN_DATE,
        SUITE,
        PROBLEM_ID,
        Column("version", WHOLE, "The version that it made; the first is 1, and has no row."),
        Column("kind", TEXT, "corrected, or disputed, which leaves the problem unscored."),
        Column("noted_on", DATE, "The day it was recorded."),
        Column("reason", TEXT, "What was wrong. It is private if the problem is held out."),
    ],
)
