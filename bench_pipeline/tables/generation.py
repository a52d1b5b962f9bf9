"""The tables of answers."""

from datetime import date, datetime
from typing import Annotated

from bench_pipeline.tables.columns import (
    AnswersDigest,
    ConfigDigest,
    EntryId,
    FlagRow,
    Form,
    ProblemDigest,
    ProblemId,
    RunDate,
    Sample,
    SuiteId,
    TextDigest,
)
from bench_pipeline.tables.schema import Row, Table

_FIRST_ASKED = "The night on which it was generated; null if recorded."
_WHAT_WAS_ASKED = "SHA-256 of the request to a live model; null if recorded."
_Form = Annotated[Form, "completion, solution or response."]
_GeneratedOn = Annotated[date, _FIRST_ASKED]
_FinishReason = Annotated[
    str | None,
    "Why it ended: stop, length (cut off), refusal, null_content, edit_failed, unchanged, "
    "agent_limit, context_full or other. A recorded answer keeps the value in its file.",
]
_RawFinishReason = Annotated[str | None, "Why it ended, as the provider or the agent reported it."]
_ServedModel = Annotated[str | None, "The model that the server says it used."]
_ServedBy = Annotated[str | None, "The host that a router such as OpenRouter chose."]
_SentSettings = Annotated[
    str | None, "JSON of the request's body as it was sent, without the messages."
]
_InputTokens = Annotated[int | None, "Input tokens; null if unknown."]
_OutputTokens = Annotated[int | None, "Output tokens; null if unknown."]
_CachedInputTokens = Annotated[int | None, "Input tokens that were read from a cache."]
_ReasoningTokens = Annotated[int | None, "Output tokens that were spent on reasoning."]
_LatencyS = Annotated[float | None, "Seconds from request to reply; null if unknown."]
_CostUsd = Annotated[float | None, "What it cost when it was made; null if unknown."]
_Confidence = Annotated[float | None, "The entry's own chance of being right, from 0 to 1."]
_NTurns = Annotated[int | None, "Replies that went into it; null if unknown."]
_NEdits = Annotated[int | None, "Replies that were asked to change existing code."]
_NEditsApplied = Annotated[int | None, "Of those, the ones whose change could be applied."]
_ReplyDigests = Annotated[list[str] | None, "Each turn's request_digest in replies."]
_TranscriptDigest = Annotated[str | None, "SHA-256 of an agent's transcript; see texts."]
_TranscriptFlags = Annotated[
    list[FlagRow] | None,
    "An agent's edits_tests, reads_references or fetches_network; the verdict stands.",
]
_RequestDigest = Annotated[str, _WHAT_WAS_ASKED]


class GenerationRow(Row):
    """An entry's answer to a problem on a night. A reused answer shows on each night."""

    run_date: RunDate
    suite: SuiteId
    entry: EntryId
    problem_id: ProblemId
    sample: Sample
    form: _Form
    text_digest: TextDigest
    generated_on: Annotated[date | None, _FIRST_ASKED]
    finish_reason: _FinishReason
    raw_finish_reason: _RawFinishReason
    served_model: _ServedModel
    served_by: _ServedBy
    sent_settings: _SentSettings
    input_tokens: _InputTokens
    output_tokens: _OutputTokens
    cached_input_tokens: _CachedInputTokens
    reasoning_tokens: _ReasoningTokens
    latency_s: _LatencyS
    cost_usd: _CostUsd
    confidence: _Confidence
    n_turns: _NTurns
    n_edits: _NEdits
    n_edits_applied: _NEditsApplied
    reply_digests: _ReplyDigests
    transcript_digest: _TranscriptDigest
    transcript_flags: _TranscriptFlags
    request_digest: Annotated[str | None, _WHAT_WAS_ASKED]
    config_digest: ConfigDigest
    problem_digest: ProblemDigest
    answers_digest: AnswersDigest
    prompt_digest: Annotated[
        str | None, "SHA-256 of the first message sent; see texts. Null if recorded or not kept."
    ]
    weights_digest: Annotated[str | None, "SHA-256 of the weights that your own server reported."]


class AttemptRow(Row):
    """A harness's final answer with the totals of its turns, reused whenever it is asked for
    again."""

    request_digest: _RequestDigest
    form: _Form
    text_digest: TextDigest
    generated_on: _GeneratedOn
    finish_reason: _FinishReason
    raw_finish_reason: _RawFinishReason
    served_model: _ServedModel
    served_by: _ServedBy
    sent_settings: _SentSettings
    input_tokens: _InputTokens
    output_tokens: _OutputTokens
    cached_input_tokens: _CachedInputTokens
    reasoning_tokens: _ReasoningTokens
    latency_s: _LatencyS
    cost_usd: _CostUsd
    confidence: _Confidence
    n_turns: _NTurns
    n_edits: _NEdits
    n_edits_applied: _NEditsApplied
    reply_digests: _ReplyDigests
    transcript_digest: _TranscriptDigest
    transcript_flags: _TranscriptFlags


class ReplyRow(Row):
    """A live model's reply, saved once and reused whenever the same request comes up."""

    request_digest: _RequestDigest
    text_digest: TextDigest
    generated_on: _GeneratedOn
    finish_reason: _FinishReason
    raw_finish_reason: _RawFinishReason
    served_model: _ServedModel
    served_by: _ServedBy
    sent_settings: _SentSettings
    input_tokens: _InputTokens
    output_tokens: _OutputTokens
    cached_input_tokens: _CachedInputTokens
    reasoning_tokens: _ReasoningTokens
    latency_s: _LatencyS
    cost_usd: _CostUsd
    confidence: _Confidence
    feedback: Annotated[str | None, "On a repair turn, what the model was told."]


class LedgerRow(Row):
    """A call to a model or a run of an agent, whether or not it gave an answer. Append-only."""

    run_date: RunDate
    entry: EntryId
    call: Annotated[int, "Which of the entry's calls that night, from 0."]
    started_at: Annotated[datetime, "When it was about to be sent, in UTC."]
    suite: SuiteId
    problem_id: ProblemId
    sample: Sample
    turn: Annotated[int, "0 for the first request, then 1 for the first repair turn."]
    retry: Annotated[int, "How many tries of the same request came just before it."]
    request_digest: _RequestDigest
    status: Annotated[
        str,
        "ok, rate_limited, overloaded, quota, denied, rejected, too_long, unreachable, failed, "
        "overran, or unknown if the run ended while it was in flight.",
    ]
    http_status: Annotated[int | None, "Null if no response came."]
    served_model: _ServedModel
    input_tokens: _InputTokens
    output_tokens: _OutputTokens
    cached_input_tokens: _CachedInputTokens
    cache_write_tokens: Annotated[int | None, "Input tokens that were written to a cache."]
    reasoning_tokens: _ReasoningTokens
    service_tier: Annotated[str | None, "As it was billed, such as flex, priority or batch."]
    cost_usd: Annotated[float | None, "What it cost; null if unknown."]
    cost_source: Annotated[str | None, "provider, agent, table, entry, or unbilled if rejected."]
    price_basis: Annotated[
        str | None, "The price table's version and the model that matched in it."
    ]
    reserved_usd: Annotated[
        float | None, "The most it could cost. Budgets count it if cost is null."
    ]


class ExposureRow(Row):
    """A problem, held out or not, that a provider outside this machine was sent. It is written
    before the first request leaves, and is never removed."""

    exposure_id: Annotated[str, "SHA-256 of the provider, the suite and the problem's id."]
    provider: Annotated[str | None, "Its host; null if an earlier release kept no address."]
    suite: SuiteId
    problem_id: ProblemId
    sent_on: Annotated[date, "The day it was first sent, in UTC."]
    run_date: Annotated[date, "The night that sent it."]
    entry: Annotated[str, "The entry that sent it."]


class DiscardRow(Row):
    """A stored reply, or an agent's run, that is no longer reused. It is not deleted."""

    request_digest: Annotated[str, "Its key in replies (for a first turn) or in attempts."]
    entry: Annotated[str, "The entry that it was discarded for."]
    discarded_at: Annotated[datetime, "The time, in UTC."]
    reason: Annotated[str, "As the operator gave it. It is published."]


class WeightsRow(Row):
    """A time when your own server reported a model's weights as new or changed."""

    sighting_id: Annotated[str, "SHA-256 of the other columns."]
    server_digest: Annotated[str, "SHA-256 of the server's address and the model's name."]
    weights_digest: Annotated[str, "SHA-256 of the server's description of the weights."]
    run_date: Annotated[date, "The night on which the server was queried."]
    seen_at: Annotated[datetime, "The time, in UTC."]


class TextRow(Row):
    """An answer, its code, a prompt or a transcript, stored once however often it comes up."""

    text_digest: TextDigest
    text: Annotated[str, "As it was written, sent or graded."]


class FailureRow(Row):
    """Why an entry's latest attempt at a night did not finish."""

    run_date: RunDate
    entry: EntryId
    stage: Annotated[str, "generations or verdicts."]
    message: Annotated[str, "What went wrong."]


class NoticeRow(Row):
    """Something that a reader of an entry's score that night should know."""

    run_date: RunDate
    entry: EntryId
    kind: Annotated[str, "What it is about, such as served_model_changed."]
    message: Annotated[str, "One sentence. It quotes no problem and no answer."]
    budget_usd: Annotated[float | None, "For budget_paused, the entry's budget then."]
    night_usd: Annotated[float | None, "For budget_paused, the night's budget then."]


GENERATIONS = Table("generations", GenerationRow, stored_by="entry")
ATTEMPTS = Table("attempts", AttemptRow, stored_by="key", is_internal=True)
REPLIES = Table("replies", ReplyRow, stored_by="key")
LEDGER = Table("ledger", LedgerRow, stored_by="log")
EXPOSURES = Table("exposures", ExposureRow, stored_by="key")
DISCARDS = Table("discards", DiscardRow, stored_by="key")
SERVED_WEIGHTS = Table("served_weights", WeightsRow, stored_by="key", is_internal=True)
TEXTS = Table("texts", TextRow, stored_by="key")
FAILURES = Table("failures", FailureRow, stored_by="entry", is_internal=True)
NOTICES = Table("notices", NoticeRow, stored_by="entry")
