"""Getting one reply: a saved one, or the provider's, within its limits and with retries."""

import random
from collections.abc import Mapping
from functools import partial

from bench_pipeline.config.entries import Entry
from bench_pipeline.digests import text_digest
from bench_pipeline.generation.faults import Fault
from bench_pipeline.generation.pauses import pause
from bench_pipeline.generation.providers.client import Client
from bench_pipeline.generation.providers.throttle import Throttle
from bench_pipeline.generation.requests import Request
from bench_pipeline.generation.spend.ledger import Call
from bench_pipeline.generation.spend.prices import likely_input_tokens, most_input_tokens
from bench_pipeline.generation.spend.spending import Spender
from bench_pipeline.generation.work import Work
from bench_pipeline.tables.generation import REPLIES, ReplyRow

RETRY_PAUSES_S = (0.5, 1.0, 2.0, 4.0)
# Long enough in all to outlast a limit that is counted by the minute.
THROTTLED_PAUSES_S = (0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 60.0)
LONGEST_PAUSE_S = 120


class Caller:
    def __init__(
        self,
        entry: Entry,
        client: Client,
        throttle: Throttle,
        spender: Spender,
        saved: Mapping[str, Work[ReplyRow]],
    ) -> None:
        self._entry = entry
        self._client = client
        self._throttle = throttle
        self._spender = spender
        self._saved = saved

    async def reply(self, request: Request, conversation: list[str]) -> Work[ReplyRow]:
        """Raises Fault if the provider gives none, and Stopped if the entry has been stopped."""
        turn = len(conversation) // 2
        if saved := self._saved.get(request.turn_digests[turn]):
            return saved
        pauses = {True: iter(THROTTLED_PAUSES_S), False: iter(RETRY_PAUSES_S)}
        retry = 0
        while True:
            try:
                call = Call(request, request.turn_digests[turn], turn, retry)
                return await self._try(call, conversation)
            except Fault as fault:
                planned = next(pauses[fault.is_throttling], None) if fault.is_passing else None
                if planned is None:
                    raise
                # The jitter keeps workers that were turned away together from returning together.
                wait_s = (fault.retry_after_s or planned) * random.uniform(1, 1.25)
            await pause(min(wait_s, LONGEST_PAUSE_S), self._spender.stop)
            retry += 1

    async def _try(self, call: Call, conversation: list[str]) -> Work[ReplyRow]:
        # Providers count the cap on a reply against the limit, since its length is not yet known.
        tokens = likely_input_tokens(conversation) + self._entry.max_tokens
        async with self._throttle.entered(tokens, self._spender.stop):
            ask = partial(self._ask, call, conversation)
            return await self._spender.buy(REPLIES, call, most_input_tokens(conversation), ask)

    async def _ask(self, call: Call, conversation: list[str]) -> Work[ReplyRow]:
        reply = await self._client.ask(conversation, call.request.sample)
        row = ReplyRow(
            request_digest=call.request_digest,
            text_digest=text_digest(reply.text),
            generated_on=self._spender.day,
            finish_reason=reply.finish_reason,
            raw_finish_reason=reply.raw_finish_reason,
            served_model=reply.usage.served_model,
            served_by=reply.served_by,
            sent_settings=reply.sent_settings,
            input_tokens=reply.usage.input_tokens,
            output_tokens=reply.usage.output_tokens,
            cached_input_tokens=reply.usage.cached_input_tokens,
            reasoning_tokens=reply.usage.reasoning_tokens,
            latency_s=reply.latency_s,
            cost_usd=reply.usage.cost_usd,
            confidence=reply.confidence,
            feedback=conversation[-1] if call.turn else None,
        )
        return Work(row, reply.text, http_status=reply.http_status)
