"""The tables of the corpus snapshot."""

import pyarrow as pa

from bench_pipeline.warehouse.schema import (
    DATE,
    PROBLEM_DIGEST,
    PROBLEM_ID,
    RUN_DATE,
    SUITE,
    TEXT,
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
        Column("split", TEXT, "The split that it belongs to; null if the suite has none."),
        Column("added_at", DATE, "The day it was written or released; null if unknown."),
        Column("title", TEXT, "A short name."),
        Column("difficulty", TEXT, "The tier that its author gave it."),
        Column("tags", pa.list_(TEXT), "Its topics."),
        Column("provenance", TEXT, "Who or what wrote it."),
        PROBLEM_DIGEST,
        Column("snapshot_digest", TEXT, "SHA-256 of the suite's problem digests that night."),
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
