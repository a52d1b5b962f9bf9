"""Asking a live model for the replies that the warehouse does not have yet."""

import asyncio
import os
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from typing import NamedTuple

from bench_pipeline.config.entries import Entry
from bench_pipeline.corpus.problems import Problem
from bench_pipeline.digests import digest
from bench_pipeline.errors import InputError
from bench_pipeline.generation.identity import request_settings
from bench_pipeline.generation.journal import Journal
from bench_pipeline.generation.prompts import prompt_for
from bench_pipeline.languages.language import Language
from bench_pipeline.warehouse.store import Row

RETRY_PAUSES_S = (0.5, 1.0, 2.0, 4.0)
_LONGEST_PAUSE_S = 120


class Request(NamedTuple):
    digest: str
    prompt: str
    sample: int


def requests_for(entry: Entry, problem: Problem, language: Language) -> Iterator[Request]:
    """Keyed on what is sent, so changing a problem's tests or the extractor asks for nothing."""
    prompt, settings = prompt_for(problem, language), request_settings(entry)
    for sample in range(entry.samples):
        yield Request(digest([settings, problem.id, prompt, sample]), prompt, sample)


def require_key(entry: Entry) -> None:
    if entry.api_key_env and not os.environ.get(entry.api_key_env, "").strip():
        raise InputError(
            f"entry {entry.id!r}: the variable in `api_key_env` is not set. Export it."
        )


def ask_model(
    entry: Entry,
    requests: Sequence[Request],
    day: date,
    journal: Journal,
    progress: Callable[[int, int], None],
) -> str | None:
    """Save a reply to each request. Returns why it stopped early, if it did."""
    require_key(entry)
    return asyncio.run(_ask_all(entry, requests, day, journal, progress))


async def _ask_all(
    entry: Entry,
    requests: Sequence[Request],
    day: date,
    journal: Journal,
    progress: Callable[[int, int], None],
) -> str | None:
    from bench_pipeline.generation.client import Client, ProviderError

    client = Client(entry)
    waiting = iter(requests)
    faults: list[str] = []
    saved = 0

    async def with_retries(request: Request) -> Row:
        for pause in RETRY_PAUSES_S:
            try:
                return await client.ask(request.prompt, request.sample)
            except ProviderError as error:
                if not error.is_passing:
                    raise
                await asyncio.sleep(min(error.retry_after_s or pause, _LONGEST_PAUSE_S))
        return await client.ask(request.prompt, request.sample)

    async def work() -> None:
        nonlocal saved
        for request in waiting:
            try:
                reply = await with_retries(request)
            except ProviderError as error:
                faults.append(str(error))
                return
            journal.save(reply | {"request_digest": request.digest, "generated_on": day})
            saved += 1
            progress(saved, len(requests))

    try:
        await asyncio.gather(*(work() for _ in range(entry.concurrency)))
    finally:
        await client.close()
    return faults[0] if faults else None
