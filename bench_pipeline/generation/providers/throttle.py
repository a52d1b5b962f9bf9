"""A provider's limits on concurrency and rate, kept in files so that every run shares them."""

import asyncio
import fcntl
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import TextIO

from bench_pipeline.config.entries import Entry
from bench_pipeline.config.providers import ProviderLimits
from bench_pipeline.digests import digest
from bench_pipeline.files.atomic import locked
from bench_pipeline.files.loose_json import amount, parsed
from bench_pipeline.generation.pauses import POLL_S, pause


def calls_at_once(entry: Entry, limits: ProviderLimits) -> int:
    is_own = "concurrency" in entry.model_fields_set
    return entry.concurrency if is_own else limits.concurrency or entry.concurrency


class Throttle:
    def __init__(self, warehouse_folder: Path, entry: Entry, limits: ProviderLimits) -> None:
        self._limits = limits
        self._folder = warehouse_folder / ".locks" / f"server-{digest(entry.url)[:16]}"
        self._folder.mkdir(parents=True, exist_ok=True)
        self._own_places = asyncio.Semaphore(calls_at_once(entry, limits))
        # Only the first in line polls the files.
        self._line = asyncio.Lock()

    @asynccontextmanager
    async def entered(self, tokens: int, stop: asyncio.Event) -> AsyncIterator[None]:
        """Waits for a free place and for the call's turn, unless the entry stops first."""
        async with self._own_places, AsyncExitStack() as held:
            async with self._line:
                while self._limits.concurrency:
                    if place := self._free_place():
                        held.enter_context(place)
                    if place or await pause(POLL_S, stop):
                        break
                while not stop.is_set() and (wait_s := self._take_turn(tokens)):
                    await pause(wait_s, stop)
            yield

    def _free_place(self) -> TextIO | None:
        """The kernel frees a place whose holder is killed."""
        for number in range(self._limits.concurrency or 0):
            place = (self._folder / str(number)).open("a")
            with suppress(BlockingIOError):
                fcntl.flock(place, fcntl.LOCK_EX | fcntl.LOCK_NB)
                return place
            place.close()
        return None

    def _take_turn(self, tokens: int) -> float:
        """Returns how long to wait before asking again, or 0 once the turn is taken.

        Calls are spaced evenly, because providers also enforce a minute's limit over seconds.
        """
        rates = (1, self._limits.requests_per_minute), (tokens, self._limits.tokens_per_minute)
        if not (gaps := [60 * used / rate for used, rate in rates if rate]):
            return 0.0
        path = self._folder / "last"
        with locked(path):
            last, _, gap = path.read_text().partition(" ")
            since = time.time() - (amount(parsed(last)) or 0)
            # A clock that was set back must not hold every call up.
            if 0 <= since < (due := amount(parsed(gap)) or 0):
                return due - since
            path.write_text(f"{time.time()} {max(gaps)}")
        return 0.0
