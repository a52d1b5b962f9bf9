"""Every call, written down before it is sent and again when it ends.

Each entry appends to its own file for the night, ledger/DATE/ENTRY.jsonl, and keeps it locked while
it runs. The `ledger` table is made from those files. Budgets read them all, which is how they hold
across processes.
"""

import fcntl
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, date, datetime
from pathlib import Path

from bench_pipeline.config.entries import Entry
from bench_pipeline.files import appended_lines as lines
from bench_pipeline.files.atomic import locked
from bench_pipeline.generation.faults import Fault
from bench_pipeline.tables.generation import LEDGER
from bench_pipeline.warehouse.store import Row, Warehouse

_ROUNDING_USD = 1e-9


class _Book:
    """One entry's calls on one night, read as its file grows."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.calls: dict[int, Row] = {}
        self.open: dict[int, float] = {}
        self._ended_usd = 0.0
        self._offset = 0

    def catch_up(self) -> "_Book":
        records, self._offset = lines.read(self.path, self._offset)
        for record in records:
            call = self.calls.setdefault(record["call"], {})
            call.update(record)
            reserved = call.get("reserved_usd") or 0.0
            if "status" in record:
                self.open.pop(record["call"], None)
                self._ended_usd += reserved if call.get("cost_usd") is None else call["cost_usd"]
            else:
                self.open[record["call"]] = reserved
        return self

    @property
    def committed_usd(self) -> float:
        return self._ended_usd + math.fsum(self.open.values())

    @property
    def in_flight_usd(self) -> float:
        """What may yet come free. The open calls of a run that was killed never will."""
        with self.path.open("rb") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return math.fsum(self.open.values())
        return 0.0


@dataclass(frozen=True)
class _Budget:
    name: str
    limit_usd: float
    books: list[_Book]

    def has_room(self, needed_usd: float) -> bool:
        """False while only calls in flight are in the way. Raises if there will never be room."""
        committed = math.fsum(book.committed_usd for book in self.books)
        excess = committed + needed_usd - self.limit_usd - _ROUNDING_USD
        if excess <= 0 or not needed_usd:
            return True
        if excess < math.fsum(book.in_flight_usd for book in self.books if book.open):
            return False
        raise Fault(
            "budget",
            f"{self.name} of ${self.limit_usd:g} has no room for another call, which could cost "
            f"${needed_usd:.3g}. Raise it, or let the next night go on",
        )


class Ledger:
    def __init__(
        self, warehouse: Warehouse, day: date, entry: Entry, night_usd: float | None
    ) -> None:
        self._warehouse = warehouse
        self._entry = entry
        self._night_usd = night_usd
        self._own = _Book(_folder(warehouse) / str(day) / f"{entry.id}.jsonl")
        self._books = {self._own.path: self._own}

    @contextmanager
    def opened(self) -> Iterator[None]:
        with locked(self._own.path):
            for call in [*self._own.catch_up().open]:  # left by a run that was killed
                self.end(call, {"status": "unknown"})
            yield

    def begin(self, facts: Row, reserved_usd: float | None) -> int | None:
        """The call's number, or None if it has to wait for others to end. Raises Fault."""
        with self._warehouse.lock("budget"):
            room = [budget.has_room(reserved_usd or 0.0) for budget in self._budgets()]
            if not all(room):
                return None
            call = max(self._own.catch_up().calls, default=-1) + 1
            now = datetime.now(UTC).isoformat(timespec="milliseconds")
            started = {"call": call, "started_at": now, "reserved_usd": reserved_usd}
            lines.append(self._own.path, facts | started)
        return call

    def end(self, call: int, facts: Row) -> None:
        # If a power cut loses this line, the call shows as unknown and counts at its worst.
        kept = {name: facts[name] for name in LEDGER.schema.names if name in facts}
        lines.append(self._own.path, kept | {"call": call}, must_survive=False)

    def _budgets(self) -> Iterator[_Budget]:
        if self._entry.budget_usd is not None:
            yield _Budget("the entry's budget", self._entry.budget_usd, [self._own.catch_up()])
        if self._night_usd is not None:
            paths = self._own.path.parent.glob("*.jsonl")
            books = [self._books.setdefault(path, _Book(path)).catch_up() for path in paths]
            yield _Budget("the night's budget", self._night_usd, books)


def committed_usd(warehouse: Warehouse, day: date) -> dict[str, float]:
    """What each entry has spent of a night's budgets."""
    paths = (_folder(warehouse) / str(day)).glob("*.jsonl")
    return {path.stem: _Book(path).catch_up().committed_usd for path in paths}


def tabulate(warehouse: Warehouse, entry: str) -> None:
    """Bring the table up to date for any night that needs it. Hold the entry's lock."""
    for path in sorted(_folder(warehouse).glob(f"*/{entry}.jsonl")):
        day = date.fromisoformat(path.parent.name)
        written = warehouse.files(LEDGER, day, entry)
        if not written or written[0].stat().st_mtime_ns <= path.stat().st_mtime_ns:
            rows = [
                {"status": "unknown"} | call | {"started_at": _in_utc(call["started_at"])}
                for call in _Book(path).catch_up().calls.values()
            ]
            warehouse.write(LEDGER, rows, day, entry)


def _in_utc(moment: str) -> datetime:
    return datetime.fromisoformat(moment).replace(tzinfo=None)


def _folder(warehouse: Warehouse) -> Path:
    return warehouse.root / LEDGER.name
