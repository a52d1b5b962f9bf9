"""The one way in which money is spent: reserve, call, save, account."""

import asyncio
import os
import tempfile
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import date
from pathlib import Path
from typing import Any

from bench_pipeline.config.entries import Entry
from bench_pipeline.errors import unwritable
from bench_pipeline.generation.faults import Fault, Stopped
from bench_pipeline.generation.providers.throttle import POLL_S, pause
from bench_pipeline.generation.spend.journal import Journal
from bench_pipeline.generation.spend.ledger import Ledger
from bench_pipeline.generation.spend.prices import Prices
from bench_pipeline.tables.schema import Table
from bench_pipeline.warehouse.store import Row

_ROOM_BYTES_A_CALL = 1 << 19


class Spender:
    def __init__(self, entry: Entry, day: date, ledger: Ledger, journal: Journal) -> None:
        self.stop = asyncio.Event()
        self.n_calls = 0
        self._day = day
        self._ledger = ledger
        self._journal = journal
        self._prices = Prices(entry)
        self._line = asyncio.Lock()
        self._room = ExitStack()
        self._disk_fault: OSError | None = None

    @contextmanager
    def room_kept(self, folder: Path, n_calls: int) -> Iterator[None]:
        """Sets disk space aside, so that the replies in flight can be saved if the disk fills."""
        with tempfile.TemporaryFile(dir=folder, buffering=0) as spare:
            self._room.callback(spare.close)
            try:
                for _ in range(min(n_calls, 128)):  # random, or it could be compressed away
                    spare.write(os.urandom(_ROOM_BYTES_A_CALL))
            except OSError as error:
                self.stop_for(error)
            yield
        if self._disk_fault:
            raise unwritable(folder, self._disk_fault)

    def stop_for(self, disk_fault: OSError) -> None:
        self._disk_fault = disk_fault
        self.stop.set()
        self._room.close()

    def _record(self, write: Callable[..., None], *arguments: object) -> None:
        try:
            write(*arguments)
        except OSError as error:
            self.stop_for(error)
            write(*arguments)

    async def buy(
        self, table: Table[Any], facts: Row, input_tokens: int, call: Callable[[], Awaitable[Row]]
    ) -> Row:
        """Returns the call's result as a row of `table`, once it is safely on disk."""
        number = await self._reserve(facts, input_tokens)
        self.n_calls += 1
        try:
            result = await call()
        except Fault as fault:
            ended = fault.facts | self._cost_of(fault) | {"status": fault.status}
            self._record(self._ledger.end, number, ended)
            raise
        result = facts | result | self._prices.cost_of(result) | {"generated_on": self._day}
        kept = (*table.schema.names, "text", "transcript")
        row = {name: result[name] for name in kept if name in result}
        self._record(self._journal.save, table, row)
        self._record(self._ledger.end, number, result | {"status": "ok"})
        return row

    async def _reserve(self, facts: Row, input_tokens: int) -> int:
        async with self._line:
            while not self.stop.is_set():
                number = self._ledger.begin(facts, self._prices.most(input_tokens))
                if number is not None:
                    return number
                await pause(POLL_S, self.stop)
        raise Stopped

    def _cost_of(self, fault: Fault) -> Row:
        if fault.may_be_billed or fault.facts.get("input_tokens") or fault.facts.get("cost_usd"):
            return self._prices.cost_of(fault.facts)
        # Beside replies of unknown cost, a zero would make the entry's total look like one.
        is_priced = self._prices.most(0) is not None
        return {"cost_usd": 0.0 if is_priced else None, "cost_source": "unbilled"}
