"""The `direct` and `repair` harnesses: one reply, then a repair turn while it fails."""

import math
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from bench_pipeline.config.entries import Entry
from bench_pipeline.generation.faults import Fault
from bench_pipeline.generation.harnesses import confidence, edits
from bench_pipeline.generation.harnesses.wording import feedback_on, repair_message
from bench_pipeline.generation.requests import Request
from bench_pipeline.languages.language import NoCode
from bench_pipeline.languages.replies import cut_at_stop
from bench_pipeline.verification.grader import Job
from bench_pipeline.verification.verdicts import Verdict
from bench_pipeline.warehouse.store import Row

_COUNTED = ("input_tokens", "output_tokens", "cached_input_tokens", "reasoning_tokens")
_OF_THE_ANSWER = (
    "finish_reason",
    "raw_finish_reason",
    "served_model",
    "served_by",
    "sent_settings",
)


@dataclass
class _Attempt:
    entry: Entry
    request: Request
    # The file as it stands: the starter code, or the latest program that a reply gave.
    code: str | None
    replies: list[Row] = field(default_factory=list)
    answer: Row = field(default_factory=dict)
    has_program: bool = False
    n_edits: int = 0
    n_edits_applied: int = 0

    def take(self, reply: Row) -> str | None:
        """Returns why the reply gave no program. An earlier program then remains the answer."""
        self.replies.append(reply)
        is_edit = self.code is not None
        self.n_edits += is_edit
        answer = reply | {"form": "response"}
        if self.entry.most_turns == 1 and not is_edit:
            self.answer = answer
            return None
        program: str | NoCode
        if self.code is None or self.entry.edit_format == "whole":
            language, problem = self.request.language, self.request.problem
            program = language.program(problem, "response", reply["text"], self.entry.stop)
        else:
            program = self._edited(self.code, reply["text"])
            answer = _edited_answer(reply, program)
        if isinstance(program, NoCode):
            self.answer = self.answer if self.has_program else answer
            return program.reason
        self.code, self.answer, self.has_program = program, answer, True
        self.n_edits_applied += is_edit
        return None

    def row(self) -> Row:
        replies = self.replies
        return (
            {name: self.answer.get(name) for name in ("form", "text", *_OF_THE_ANSWER)}
            | totals(replies)
            | {
                "request_digest": self.request.digest,
                "generated_on": max(str(reply["generated_on"]) for reply in replies),
                "confidence": self._confidence(),
                "n_turns": len(replies),
                "n_edits": self.n_edits,
                "n_edits_applied": self.n_edits_applied,
                "reply_digests": [reply["request_digest"] for reply in replies],
            }
        )

    def _edited(self, code: str, text: str) -> str | NoCode:
        try:
            return edits.applied(self.entry.edit_format, cut_at_stop(text, self.entry.stop), code)
        except edits.EditError as error:
            return NoCode(str(error))

    def _confidence(self) -> float | None:
        if self.entry.confidence == "stated":
            return confidence.stated(self.answer.get("reply") or self.answer["text"])
        return self.answer.get("confidence") if self.entry.confidence else None


def _edited_answer(reply: Row, program: str | NoCode) -> Row:
    answer = reply | {"form": "solution", "reply": reply["text"]}
    if isinstance(program, str):
        return answer | {"text": program}
    is_named = reply["finish_reason"] in ("length", "refusal", "null_content")
    return answer | {"text": ""} | ({} if is_named else {"finish_reason": "edit_failed"})


def totals(replies: list[Row]) -> Row:
    return {name: _total(replies, name) for name in (*_COUNTED, "latency_s", "cost_usd")}


def _total(replies: list[Row], name: str) -> float | None:
    values = [reply.get(name) for reply in replies]
    if not (known := [value for value in values if value is not None]):
        return None
    if len(known) < len(values) and name not in ("cached_input_tokens", "reasoning_tokens"):
        return None
    return sum(known) if name in _COUNTED else math.fsum(known)


async def converse(
    entry: Entry,
    request: Request,
    ask: Callable[[Request, list[str]], Awaitable[Row]],
    check: Callable[[Job], Awaitable[Verdict]],
) -> Row:
    """A row of `attempts`, with its text. Raises Fault, and keeps the turns paid for so far."""
    attempt = _Attempt(entry, request, request.problem.starter_code)
    conversation = [request.prompt]
    unusable = attempt.take(await ask(request, conversation))
    for _ in range(1, entry.most_turns):
        if unusable:
            feedback = f"That could not be used: {unusable}."
        else:
            verdict = await check(Job(request.problem, str(attempt.code), request.cpu_limit_s))
            if verdict.passed is None:
                raise Fault("failed", f"the examples could not be run: {verdict.detail}")
            # An answer that was caught cheating is not told how.
            if verdict.outcome in ("pass", "tampered"):
                break
            feedback = feedback_on(verdict)
        message = repair_message(entry, feedback, attempt.code, request.language)
        conversation = [*conversation, attempt.replies[-1]["text"], message]
        try:
            unusable = attempt.take(await ask(request, conversation))
        except Fault as fault:
            if fault.status != "too_long":
                raise
            break  # its own replies have filled the context, so what it has stands
    return attempt.row()
