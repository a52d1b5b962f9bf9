"""The tables of answers."""

import pyarrow as pa

from bench_pipeline.warehouse.schema import (
    ANSWERS_DIGEST,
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
_SERVED_MODEL = Column("served_model", TEXT, "The model that the server says it used.")
_TOKENS = [
    Column("input_tokens", WHOLE, "Tokens in; null if unknown."),
    Column("output_tokens", WHOLE, "Tokens out; null if unknown."),
    Column("cached_input_tokens", WHOLE, "Of the tokens in, those read from a cache."),
    Column("reasoning_tokens", WHOLE, "Of the tokens out, those spent on reasoning."),
]
REPLY_COLUMNS = [
    TEXT_DIGEST,
    Column("generated_on", DATE, "The run date that first asked for it; null if recorded."),
    Column(
        "finish_reason",
        TEXT,
        "Why it ended: stop, length (cut off), refusal, null_content, edit_failed, unchanged, "
        "agent_limit or other. A recorded answer has its file's word.",
    ),
    Column("raw_finish_reason", TEXT, "Why it ended, in the provider's or the agent's own word."),
    _SERVED_MODEL,
    Column("served_by", TEXT, "The host that a router such as OpenRouter chose."),
    Column("sent_settings", TEXT, "JSON of the request's body as it was sent, less the messages."),
    *_TOKENS,
    Column("latency_s", REAL, "Seconds from request to reply; null if unknown."),
    Column("cost_usd", REAL, "What it cost when it was made; null if unknown."),
    Column("confidence", REAL, "The entry's own chance of being right, from 0 to 1."),
]
_FORM = Column("form", TEXT, "completion, solution or response.")
_HARNESS_COLUMNS = [
    Column("n_turns", WHOLE, "Replies that went into it; null if unknown."),
    Column("n_edits", WHOLE, "Replies that were asked to change existing code."),
    Column("n_edits_applied", WHOLE, "Of those, the ones whose change could be applied."),
    Column("reply_digests", pa.list_(TEXT), "Each turn's request_digest in replies."),
    Column("transcript_digest", TEXT, "SHA-256 of an agent's transcript; see texts."),
    Column(
        "transcript_flags",
        pa.list_(pa.struct([("kind", TEXT), ("evidence", TEXT)])),
        "An agent's edits_tests, reads_references or fetches_network; the verdict stands.",
    ),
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
        _FORM,
        *REPLY_COLUMNS,
        *_HARNESS_COLUMNS,
        _REQUEST_DIGEST,
        CONFIG_DIGEST,
        PROBLEM_DIGEST,
        ANSWERS_DIGEST,
    ],
)

ATTEMPTS = TableSpec(
    "attempts",
    "A harness's final answer with the totals of its turns, reused whenever it is asked for again.",
    [_REQUEST_DIGEST, _FORM, *REPLY_COLUMNS, *_HARNESS_COLUMNS],
)

REPLIES = TableSpec(
    "replies",
    "A live model's reply, saved once and reused whenever the same request comes up.",
    [
        _REQUEST_DIGEST,
        *REPLY_COLUMNS,
        Column("feedback", TEXT, "On a repair turn, what the model was told."),
    ],
)

LEDGER = TableSpec(
    "ledger",
    "A call to a model or a run of an agent, whether or not it gave an answer. Only ever added to.",
    [
        RUN_DATE,
        ENTRY,
        Column("call", WHOLE, "Which of the entry's calls that night, from 0."),
        Column("started_at", pa.timestamp("ms"), "When it was about to be sent, in UTC."),
        SUITE,
        PROBLEM_ID,
        SAMPLE,
        Column("turn", WHOLE, "0 for the first request, then 1 for the first repair turn."),
        Column("retry", WHOLE, "How many tries of the same request came just before it."),
        _REQUEST_DIGEST,
        Column(
            "status",
            TEXT,
            "ok, rate_limited, overloaded, quota, denied, rejected, too_long, unreachable, failed, "
            "or unknown if the run ended while it was in flight.",
        ),
        Column("http_status", WHOLE, "Null if no response came."),
        _SERVED_MODEL,
        *_TOKENS,
        Column("cost_usd", REAL, "What it cost; null if unknown."),
        Column("cost_source", TEXT, "provider, agent, table, entry, or unbilled if turned away."),
        Column("price_basis", TEXT, "The price table's version and the model that matched in it."),
        Column("reserved_usd", REAL, "The most it could cost. Budgets count it if cost is null."),
    ],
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
