"""The tables of answers."""

from bench_pipeline.warehouse.schema import (
    CONFIG_DIGEST,
    DATE,
    ENTRY,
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

_REQUEST_DIGEST = Column(
    "request_digest", TEXT, "SHA-256 of what was asked of a live model; null if recorded."
)
_REPLY = [
    TEXT_DIGEST,
    Column("generated_on", DATE, "The run date that first asked for it; null if recorded."),
    Column("finish_reason", TEXT, "Why the model stopped; length means that it was cut off."),
    Column("served_model", TEXT, "The model that the server says it used."),
    Column("input_tokens", WHOLE, "Tokens in; null if unknown."),
    Column("output_tokens", WHOLE, "Tokens out; null if unknown."),
    Column("latency_s", REAL, "Seconds from request to reply; null if unknown."),
    Column("cost_usd", REAL, "What it cost when it was made; null if unknown."),
    Column("confidence", REAL, "The entry's own chance of being right, from 0 to 1."),
]

GENERATIONS = TableSpec(
    "generations",
    "An entry's answer to a problem on a night. A reused answer shows on each night.",
    [
        RUN_DATE,
        SUITE,
        ENTRY,
        PROBLEM_ID,
        SAMPLE,
        Column("form", TEXT, "completion, solution or response."),
        *_REPLY,
        _REQUEST_DIGEST,
        CONFIG_DIGEST,
        PROBLEM_DIGEST,
    ],
)

REPLIES = TableSpec(
    "replies",
    "A live model's reply, saved once and reused whenever the same request comes up.",
    [_REQUEST_DIGEST, *_REPLY],
)

TEXTS = TableSpec(
    "texts",
    "The raw text of an answer, stored once however often it is given.",
    [TEXT_DIGEST, Column("text", TEXT, "As the model wrote it, before any extraction.")],
)

FAILURES = TableSpec(
    "failures",
    "Why an entry's latest attempt at a night did not finish.",
    [
        RUN_DATE,
        ENTRY,
        Column("stage", TEXT, "generations or verdicts."),
        Column("message", TEXT, "What went wrong."),
    ],
)

NOTICES = TableSpec(
    "notices",
    "Something that a reader of an entry's score that night should know.",
    [
        RUN_DATE,
        ENTRY,
        Column("kind", TEXT, "What it is about, such as served_model_changed."),
        Column("message", TEXT, "One sentence. It quotes no problem and no answer."),
    ],
)
