"""Getting one reply: from the warehouse, or from the provider within its limits, with retries."""

import random
from functools import partial

from bench_pipeline.config.entries import Entry
from bench_pipeline.generation.faults import Fault
from bench_pipeline.generation.providers.client import Client
from bench_pipeline.generation.providers.throttle import Gate, pause
from bench_pipeline.generation.requests import Request
from bench_pipeline.generation.spend.prices import likely_input_tokens, most_input_tokens
from bench_pipeline.generation.spend.spending import Spender
from bench_pipeline.tables.generation import REPLIES
from bench_pipeline.warehouse.store import Row

RETRY_PAUSES_S = (0.5, 1.0, 2.0, 4.0)
# Long enough in all to outlast a limit that is counted by the minute.
THROTTLED_PAUSES_S = (0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 60.0)
LONGEST_PAUSE_S = 120


class Caller:
    def __init__(
        self, entry: Entry, client: Client, gate: Gate, spender: Spender, saved: dict[str, Row]
    ) -> None:
        self._entry = entry
        self._client = client
        self._gate = gate
        self._spender = spender
        self._saved = saved

    async def reply(self, request: Request, conversation: list[str]) -> Row:
        """Raises Fault if the provider gives none, and Stopped if the entry has been stopped."""
        turn = len(conversation) // 2
        if saved := self._saved.get(request.turn_digests[turn]):
            return saved
        facts = request.place | {"turn": turn, "request_digest": request.turn_digests[turn]}
        pauses = {True: iter(THROTTLED_PAUSES_S), False: iter(RETRY_PAUSES_S)}
        retry = 0
        while True:
            try:
                return await self._try(facts | {"retry": retry}, conversation, request.sample)
            except Fault as fault:
                planned = next(pauses[fault.is_throttling], None) if fault.is_passing else None
                if planned is None:
                    raise
                # The jitter keeps workers that were turned away together from returning together.
                wait_s = (fault.retry_after_s or planned) * random.uniform(1, 1.25)
            await pause(min(wait_s, LONGEST_PAUSE_S), self._spender.stop)
            retry += 1

    async def _try(self, facts: Row, conversation: list[str], sample: int) -> Row:
        # Providers count the cap on a reply against the limit, since its length is not yet known.
        tokens = likely_input_tokens(conversation) + self._entry.max_tokens
        async with self._gate.entered(tokens, self._spender.stop):
            ask = partial(self._ask, conversation, sample)
            return await self._spender.buy(REPLIES, facts, most_input_tokens(conversation), ask)

    async def _ask(self, conversation: list[str], sample: int) -> Row:
        feedback = conversation[-1] if len(conversation) > 1 else None
        return await self._client.ask(conversation, sample) | {"feedback": feedback}
