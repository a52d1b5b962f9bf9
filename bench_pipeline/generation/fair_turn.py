"""The one place that decides whether a sample counts, for providers and agents alike.

It counts only with evidence that the model was reached, saw the whole prompt, and was stopped by
nothing but itself or a limit that the entry chose. Most of the evidence is in the stored row, so
stored answers are checked by the same rule whenever they are reused.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bench_pipeline.config.entries import Entry
from bench_pipeline.digests import text_digest
from bench_pipeline.generation.faults import Fault, Status
from bench_pipeline.generation.tokens import least_tokens, sent_texts
from bench_pipeline.generation.usage import Usage
from bench_pipeline.tables.generation import AttemptRow, ReplyRow

# No server's context is smaller, so a lower count is not a sign of one that is full.
_SMALLEST_CONTEXT = 256
# A server that drafts several tokens at once may pass the cap by a few.
_CAP_SLACK = 8
# Providers count a reply's last tokens and its thoughts a little differently.
_SHARE_THAT_REACHES_THE_CAP = 0.9
FILLED_ITS_CONTEXT = "context_full"
MORE_CONTEXT = "Give the server a larger context (OLLAMA_CONTEXT_LENGTH, or llama-server -c)"


class AgentRun(NamedTuple):
    """What is known of a run only while it is in hand."""

    # A granted address that it tried and never reached.
    unreachable: str | None
    is_out_of_time: bool
    # Whether its transcript shows a reply from the model.
    has_begun: bool
    # The failure of its model's API, or of its tools, with which it ended.
    fault: Fault | None
    # Whether it lost much of its time to an API that kept failing, or gave no sign of life.
    had_outage: bool
    is_unreadable: bool


def discarding(entry: Entry) -> str:
    return f"bench-pipeline warehouse discard --entry {entry.id} --unscored --reason TEXT"


def unfairness_of_run(entry: Entry, row: AttemptRow, run: AgentRun) -> Fault | None:
    is_answered = row.text_digest != text_digest("")
    if run.unreachable and not is_answered:
        # With a second host, calls may have been made and billed.
        status: Status = "unreachable" if len(entry.program.addresses) == 1 else "failed"
        return Fault(status, f"the agent could not reach {run.unreachable}")
    if run.fault:
        return run.fault
    if run.is_out_of_time and run.had_outage:
        return Fault(
            "failed", "the agent's time ran out while its model's API was failing or silent"
        )
    # An answer is paid for, and can be graded without the transcript.
    if run.is_unreadable and not is_answered and row.finish_reason != "agent_limit":
        return Fault(
            "failed", "the agent's transcript has no ending, or is not in the stated format"
        )
    if row.finish_reason == "agent_limit" and not (is_answered or run.has_begun):
        return Fault("failed", "the agent reached a limit before its model had replied")
    return unfairness(entry, row, [])


def unfairness(
    entry: Entry, row: ReplyRow | AttemptRow, conversation: Sequence[str]
) -> Fault | None:
    """Why the sample does not count, if it does not. `conversation` is what was sent."""
    if row.finish_reason == "refusal":
        return None
    faults = _of_an_agent(entry, row) if entry.agent else _of_a_reply(entry, row, conversation)
    if fault := next(faults, None):
        fault.usage = Usage.of(row)
    return fault


def _of_an_agent(entry: Entry, row: ReplyRow | AttemptRow) -> Iterator[Fault]:
    if row.text_digest != text_digest("") or row.output_tokens:
        return
    if not entry.program.transcript:
        unknown = "With no `transcript`, nothing shows that it reached its model"
        yield Fault("failed", f"the agent left no answer. {unknown}")
    # One that we ended has reported no tokens, and its transcript was asked for its turns.
    elif row.finish_reason != "agent_limit":
        yield Fault("failed", "the agent left no answer, and its model wrote no token")


def _of_a_reply(
    entry: Entry, row: ReplyRow | AttemptRow, conversation: Sequence[str]
) -> Iterator[Fault]:
    n_in, n_out, cap = row.input_tokens or 0, row.output_tokens, entry.token_cap
    n_turns = (row.n_turns or 1) if isinstance(row, AttemptRow) else 1
    is_the_models_limit = row.raw_finish_reason == "model_context_window_exceeded"
    is_cut = row.finish_reason == "length" and not is_the_models_limit
    if (row.finish_reason == "null_content" and not n_out) or (is_cut and n_out == 0):
        yield Fault("failed", "its reply has no text and no tokens")
    if not row.raw_finish_reason:
        yield Fault("failed", "its reply does not say why it ended, so it may be cut off")
    if n_out and n_out > n_turns * (cap + _CAP_SLACK):
        fix = "It may not count reasoning tokens. Raise `max_tokens`, or lower `reasoning_effort`"
        if entry.provider == "openai" and entry.base_url:
            fix = 'Use provider = "openai-compatible", which sends the cap as `max_tokens`'
        yield Fault("overran", f"the server ignored the cap of {cap:,}: {n_out:,} tokens. {fix}")
    if _SMALLEST_CONTEXT <= n_in < least_tokens(sent_texts(entry, conversation)):
        yield Fault("too_long", f"the server cut the prompt to {n_in:,} tokens. {MORE_CONTEXT}")
    is_short = n_out and n_out < _SHARE_THAT_REACHES_THE_CAP * cap
    has_filled = is_cut and is_short and n_in + (n_out or 0) >= _SMALLEST_CONTEXT
    if has_filled or row.finish_reason == FILLED_ITS_CONTEXT:
        fault = f"the server's context was full after {n_out:,} of the reply's {cap:,} tokens"
        fix = f"Set a `max_tokens` that fits. Or: {MORE_CONTEXT}, and run `{discarding(entry)}`"
        yield Fault("filled", f"{fault}. {fix}")
    if is_cut and entry.max_tokens is None:
        fix = f"Set a higher `max_tokens`, or max_tokens = {cap} to grade cut-off replies"
        yield Fault("cut", f"a reply was cut off under the default cap of {cap:,} tokens. {fix}")
