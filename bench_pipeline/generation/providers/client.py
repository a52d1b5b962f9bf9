"""One request to a provider, with what was really sent and what really came back."""

import json
import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import httpx2
from pydantic_ai import exceptions
from pydantic_ai.direct import model_request
from pydantic_ai.messages import ModelMessage, ModelRequest, ModelResponse, TextPart

from bench_pipeline.config.entries import Entry
from bench_pipeline.digests import canonical
from bench_pipeline.generation.faults import Fault
from bench_pipeline.generation.keys import key_of, redacted
from bench_pipeline.generation.providers import responses
from bench_pipeline.generation.providers.clients import model_for, settings_for
from bench_pipeline.generation.providers.responses import Reply

_MESSAGES = ("messages", "contents")
# The libraries pass on what a malformed reply makes them trip over.
_BAD_REPLY = (ValueError, TypeError, AttributeError, LookupError, AssertionError, httpx2.HTTPError)


@dataclass
class Exchange:
    sent: dict[str, Any] = field(default_factory=dict)
    response: httpx2.Response | None = None
    body: Any = None


# Loading them takes a tenth of a second, which each entry would otherwise pay again.
_certificates = cache(httpx2.create_ssl_context)
_exchange: ContextVar[Exchange] = ContextVar("exchange")


async def _note_request(request: httpx2.Request) -> None:
    body = json.loads(request.content)
    _exchange.get().sent = {name: value for name, value in body.items() if name not in _MESSAGES}


async def _note_response(response: httpx2.Response) -> None:
    exchange = _exchange.get()
    exchange.response = response
    with suppress(ValueError, RecursionError):
        exchange.body = json.loads(await response.aread())


@contextmanager
def library_silenced() -> Iterator[None]:
    """It warns of dropped settings, which are refused beforehand, and of retiring models."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield


class Client:
    def __init__(
        self, entry: Entry, timeout_s: float, transport: httpx2.AsyncBaseTransport | None = None
    ) -> None:
        self._entry = entry
        self._http = httpx2.AsyncClient(
            timeout=httpx2.Timeout(timeout_s, connect=10),
            limits=httpx2.Limits(max_connections=None),
            event_hooks={"request": [_note_request], "response": [_note_response]},
            transport=transport,
            verify=_certificates(),
        )
        self._model = model_for(entry, key_of(entry), self._http)

    async def close(self) -> None:
        await self._http.aclose()

    async def ask(self, conversation: Sequence[str], sample: int) -> Reply:
        """The conversation starts and ends with our turn. Raises Fault."""
        entry, exchange, started = self._entry, Exchange(), time.monotonic()
        _exchange.set(exchange)
        try:
            response = await model_request(
                self._model, _messages(conversation), model_settings=settings_for(entry, sample)
            )
            reply = responses.reply_of(response, exchange.body)
        except (exceptions.AgentRunError, exceptions.UserError, Fault, *_BAD_REPLY) as error:
            if not (refusal := responses.moderation_refusal(exchange.response, exchange.body)):
                fault = responses.fault_of(error, exchange.response, exchange.body)
                said = _unless_quoting(redacted(fault.message, entry)[:300], conversation)
                fault.message = f"{entry.url}: {said}"
                raise fault from None
            reply = refusal

        def clean(text: str | None) -> str | None:
            return text and redacted(text, entry)

        return replace(
            reply,
            text=redacted(reply.text, entry),
            raw_finish_reason=clean(reply.raw_finish_reason),
            usage=replace(reply.usage, served_model=clean(reply.usage.served_model)),
            served_by=clean(reply.served_by),
            sent_settings=clean(canonical(exchange.sent)),
            latency_s=round(time.monotonic() - started, 3),
            http_status=exchange.response.status_code if exchange.response else None,
        )


def _messages(conversation: Sequence[str]) -> list[ModelMessage]:
    return [
        # Providers refuse a turn with no text.
        ModelResponse([TextPart(text if text.strip() else "(no answer)")])
        if position % 2
        else ModelRequest.user_text_prompt(text)
        for position, text in enumerate(conversation)
    ]


def _unless_quoting(message: str, conversation: Sequence[str], run: int = 24) -> str:
    """The reason for a missing score is published, and the problem may be held out."""
    for start in range(len(message) - run + 1):
        if any(message[start : start + run] in text for text in conversation):
            return f"{message[:start]}[the rest quotes the prompt]"
    return message
