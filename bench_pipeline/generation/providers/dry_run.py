"""What an entry would send, found without a connection, and whether a server takes its key."""

import asyncio
import json
from contextlib import suppress
from typing import Any

import httpx2

from bench_pipeline.config.entries import Entry
from bench_pipeline.errors import BenchError
from bench_pipeline.files.loose_json import at
from bench_pipeline.generation.faults import Fault
from bench_pipeline.generation.keys import key_of
from bench_pipeline.generation.providers.client import Client, library_silenced
from bench_pipeline.generation.providers.clients import free_request, sends_stop

_ROOMY_TOKENS = 64_000
_OPTIONAL = ("temperature", "top_p", "seed", "stop", "reasoning_effort", "extra_body", "confidence")


def dropped_settings(entry: Entry) -> list[str]:
    """Those without which the request is the same. The library drops some without a warning."""
    names = [name for name in _OPTIONAL if getattr(entry, name) not in (None, (), {})]
    not_for_the_server = {"confidence": entry.confidence == "stated", "stop": not sends_stop(entry)}
    names = [name for name in names if not not_for_the_server.get(name)]
    whole = _body(entry) if names else None
    defaults = Entry.model_fields
    return [
        name
        for name in names
        for unset in [defaults[name].get_default(call_default_factory=True)]
        if _body(entry.model_copy(update={name: unset})) == whole
    ]


def lacks_room_to_think(entry: Entry) -> bool:
    """Whether the thinking budget does not fit in `max_tokens`.

    The library shrinks it without a word. Where even the least would not fit it sends it whole,
    and Anthropic refuses that.
    """
    if not entry.reasoning_effort:
        return False
    roomy = entry.model_copy(update={"max_tokens": _ROOMY_TOKENS})
    sent, whole = (at(_body(each), "thinking", "budget_tokens") for each in (entry, roomy))
    return bool(sent and whole) and not whole <= sent < entry.max_tokens


def _body(entry: Entry) -> Any:
    bodies = []

    def intercept(request: httpx2.Request) -> httpx2.Response:
        bodies.append(json.loads(request.content))
        return httpx2.Response(400, json={"error": {"message": "a dry run"}})

    async def pretend() -> None:
        client = Client(entry, timeout_s=60, transport=httpx2.MockTransport(intercept))
        with suppress(Fault):
            await client.ask(["A prompt."], 0)
        await client.close()

    with library_silenced():
        asyncio.run(pretend())
    return bodies[0] if bodies else None


def require_server(entry: Entry) -> None:
    url, headers = free_request(entry, key_of(entry))
    try:
        status = httpx2.get(url, headers=headers, timeout=15).status_code
    except httpx2.HTTPError as error:
        fault = f"cannot be reached ({type(error).__name__}). Start it, or mend the URL."
        raise BenchError(f"entry {entry.id!r}: {entry.url} {fault}") from None
    # Google answers a wrong key with 400. A key that may not list models gets 403, and still works.
    if status == 401 or (status == 400 and entry.provider == "google"):
        fault = f"refuses the key (HTTP {status}). Check the variable that holds it."
        raise BenchError(f"entry {entry.id!r}: {entry.url} {fault}")
