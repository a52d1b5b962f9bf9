"""What an entry would send, found without a connection, and whether a server takes its key."""

import asyncio
from collections.abc import Iterator
from typing import Any, NamedTuple, get_args

import httpx2

from bench_pipeline.config.entries import Effort, Entry
from bench_pipeline.errors import BenchError
from bench_pipeline.generation.providers.client import Client, Question, library_silenced
from bench_pipeline.generation.providers.clients import free_url, sends_stop
from bench_pipeline.generation.providers.wire import own_headers

_ROOMY_TOKENS = 64_000
_OPTIONAL = (
    *("temperature", "top_p", "seed", "stop", "reasoning_effort", "extra_body", "confidence"),
    "system_prompt",
)
# Each provider's names for them, in lower case and without underscores.
_CAP = ("maxtokens", "maxcompletiontokens", "maxoutputtokens")
_LEVEL = ("reasoningeffort", "effort", "thinkinglevel", "maxreasoningeffort")
_BUDGET = ("budgettokens", "thinkingbudget")


class Misfit(NamedTuple):
    """A setting that would not take effect as it is written."""

    key: str
    message: str


def misfits(entry: Entry) -> Iterator[Misfit]:
    """The library drops some settings and changes others, without a word."""
    whole, where = _body(entry), f"{entry.model} on {entry.provider}"
    if dropped := [name for name in _optional(entry) if _body(_without(entry, name)) == whole]:
        names = " and ".join(f"`{name}`" for name in dropped)
        fix = "Remove it, so that the published settings are the real ones."
        yield Misfit(dropped[0], f"{names} would not be sent to {where}. {fix}")
    if (cap := _found(whole, _CAP)) and cap != entry.token_cap:
        yield Misfit("max_tokens", f"{where} would be sent {cap:,} as `max_tokens`. Set that.")
    if not (effort := entry.reasoning_effort):
        return
    if not _has_effort(entry, effort):
        others = ", ".join(each for each in get_args(Effort) if _has_effort(entry, each))
        fault = f"{where} has no `reasoning_effort` {effort!r}, and would be sent another"
        yield Misfit("reasoning_effort", f"{fault}. Use one of {others}.")
    # The library shrinks a budget that does not fit, or sends it for the provider to refuse.
    budget = _found(_roomy_body(entry, effort), _BUDGET)
    if budget and not budget <= _found(whole, _BUDGET) < entry.token_cap:
        fault = "`max_tokens` leaves no room for that `reasoning_effort`. Raise it."
        yield Misfit("reasoning_effort", fault)


def _optional(entry: Entry) -> list[str]:
    not_for_the_server = {"confidence": entry.confidence == "stated", "stop": not sends_stop(entry)}
    names = [name for name in _OPTIONAL if getattr(entry, name) not in (None, (), {})]
    return [name for name in names if not not_for_the_server.get(name)]


def _without(entry: Entry, name: str) -> Entry:
    unset = Entry.model_fields[name].get_default(call_default_factory=True)
    return entry.model_copy(update={"max_tokens": entry.token_cap, name: unset})


def _has_effort(entry: Entry, effort: str) -> bool:
    body = _roomy_body(entry, effort)
    if level := _found(body, _LEVEL):
        return str(level).lower() == effort
    budget = _found(body, _BUDGET)
    if effort == "none":
        return not budget and body != _roomy_body(entry, None)
    # A level that the model lacks is sent as the one beside it.
    beside = {"minimal": "low", "xhigh": "high"}.get(effort)
    return not beside or body != _roomy_body(entry, beside)


def _roomy_body(entry: Entry, effort: str | None) -> Any:
    return _body(entry.model_copy(update={"max_tokens": _ROOMY_TOKENS, "reasoning_effort": effort}))


def _found(body: Any, names: tuple[str, ...]) -> Any:
    """The value under one of the names, however deep."""
    for key, value in body.items() if isinstance(body, dict) else ():
        if found := value if key.lower().replace("_", "") in names else _found(value, names):
            return found
    return None


def _body(entry: Entry) -> Any:
    async def pretend() -> Any:
        # With a key named, no cloud is asked to sign in.
        client = Client(entry.model_copy(update={"api_key_env": entry.api_key_env or "_"}))
        try:
            return await client.body_of(Question(["A prompt."]))
        finally:
            await client.close()

    with library_silenced():
        return asyncio.run(pretend())


def require_server(entry: Entry) -> None:
    if not (url := free_url(entry)):
        return
    headers = own_headers(entry) | {"anthropic-version": "2023-06-01"}
    try:
        status = httpx2.get(url, headers=headers, timeout=15).status_code
    except httpx2.HTTPError as error:
        fault = f"cannot be reached ({type(error).__name__}). Start it, or correct `base_url`."
        raise BenchError(f"entry {entry.id!r}: {entry.url} {fault}") from None
    # Google answers a wrong key with 400. A key that may not list models gets 403, and still works.
    if status == 401 or (status == 400 and entry.provider == "google"):
        fault = f"refuses the key (HTTP {status}). Check the variable that holds it."
        raise BenchError(f"entry {entry.id!r}: {entry.url} {fault}")
