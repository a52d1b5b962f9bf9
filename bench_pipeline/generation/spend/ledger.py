"""Every call, written down before it is sent and again when it ends.

Each entry appends to its own file for the night, ledger/DATE/ENTRY.jsonl, and keeps it locked while
it runs. The `ledger` table is made from those files. Budgets read them all, which is how they hold
across processes.
"""

import fcntl
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from pathlib import Path
from typing import NamedTuple

from bench_pipeline.config.entries import Entry
from bench_pipeline.files import appended_lines
from bench_pipeline.files.atomic import locked
from bench_pipeline.generation.faults import Fault
from bench_pipeline.generation.requests import Request
from bench_pipeline.generation.spend.prices import Cost
from bench_pipeline.generation.usage import Usage
from bench_pipeline.project import Project
from bench_pipeline.tables.generation import LEDGER, LedgerRow

_ROUNDING_USD = 1e-9
_TAIL_BYTES = 8192


class Call(NamedTuple):
    """One try of one turn of a request."""

    request: Request
    request_digest: str
    turn: int = 0
    retry: int = 0


class Line(NamedTuple):
    """Where a call is written down."""

    day: date
    entry: str
    call: int


class _Book:
    """One entry's calls on one night, read as its file grows."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.n_calls = 0
        self.open: dict[int, float] = {}
        self._ended_usd = 0.0
        # What each call counts for. One that was in a batch ends again when that is collected.
        self._counted: dict[int, float] = {}
        self._offset = 0

    def catch_up(self) -> "_Book":
        records, self._offset = appended_lines.read(self.path, self._offset)
        for record in records:
            call = record["call"]
            self.n_calls = max(self.n_calls, call + 1)
            if "status" in record:
                before, cost = self._counted.get(call, 0.0), record.get("cost_usd")
                self._counted[call] = self.open.pop(call, before) if cost is None else cost
                self.open.pop(call, None)
                self._ended_usd += self._counted[call] - before
            else:
                self.open[call] = record.get("reserved_usd") or 0.0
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
            f"${needed_usd:.3g}. Raise it, or let the next night continue",
        )


class Ledger:
    def __init__(self, project: Project, day: date, entry: Entry) -> None:
        self._project = project
        self._day = day
        self._entry = entry
        self._night_usd = project.config.budget.night_usd
        self._own = _Book(_path(project, day, entry.id))
        self._books = {self._own.path: self._own}

    @contextmanager
    def opened(self) -> Iterator[None]:
        with locked(self._own.path):
            for call in [*self._own.catch_up().open]:  # left by a run that was killed
                ended = {"status": "unknown", "call": call}
                appended_lines.append(self._own.path, ended, must_survive=False)
            yield

    def begin(self, call: Call, reserved_usd: float | None) -> Line | None:
        """None if it has to wait for others to end. Raises Fault."""
        with self._project.lock("budget"):
            room = [budget.has_room(reserved_usd or 0.0) for budget in self._budgets()]
            if not all(room):
                return None
            number = self._own.catch_up().n_calls
            started = {
                "suite": call.request.suite,
                "problem_id": call.request.problem.id,
                "sample": call.request.sample,
                "turn": call.turn,
                "request_digest": call.request_digest,
                "retry": call.retry,
                "call": number,
                "started_at": datetime.now(UTC).isoformat(timespec="milliseconds"),
                "reserved_usd": reserved_usd,
            }
            appended_lines.append(self._own.path, started)
        return Line(self._day, self._entry.id, number)

    def end(
        self, line: Line, status: str, http_status: int | None, usage: Usage, cost: Cost
    ) -> None:
        ended = {
            "status": status,
            "http_status": http_status,
            "served_model": usage.served_model,
            "input_tokens": usage.input_tokens,
            "output_tokens": usage.output_tokens,
            "cached_input_tokens": usage.cached_input_tokens,
            "cache_write_tokens": usage.cache_write_tokens,
            "reasoning_tokens": usage.reasoning_tokens,
            "service_tier": usage.service_tier,
            "cost_usd": cost.usd,
            "cost_source": cost.source,
            "price_basis": cost.basis,
            "call": line.call,
        }
        # If a power cut loses this line, the call shows as unknown and counts at its worst.
        appended_lines.append(_path(self._project, line.day, line.entry), ended, must_survive=False)

    def _budgets(self) -> Iterator[_Budget]:
        if self._entry.budget_usd is not None:
            yield _Budget("the entry's budget", self._entry.budget_usd, [self._own.catch_up()])
        if self._night_usd is not None:
            paths = self._own.path.parent.glob("*.jsonl")
            books = [self._books.setdefault(path, _Book(path)).catch_up() for path in paths]
            yield _Budget("the night's budget", self._night_usd, books)


def committed_usd(project: Project, day: date) -> dict[str, float]:
    """What each entry has spent of a night's budgets."""
    paths = (_folder(project) / str(day)).glob("*.jsonl")
    return {path.stem: _Book(path).catch_up().committed_usd for path in paths}


class CallLog(NamedTuple):
    """An entry's file for one night. Hold the entry's lock to read it."""

    path: Path
    day: date
    entry: str

    def rows(self) -> list[LedgerRow]:
        calls: dict[int, LedgerRow] = {}
        blank = dict.fromkeys(LEDGER.schema.names)
        begun = blank | {"run_date": self.day, "entry": self.entry, "status": "unknown"}
        for record in appended_lines.read(self.path)[0]:
            cells = {name: cell for name, cell in record.items() if name in blank}
            if "started_at" in cells:
                in_utc = datetime.fromisoformat(cells["started_at"]).replace(tzinfo=None)
                calls[cells["call"]] = LedgerRow.of(begun | cells | {"started_at": in_utc})
            else:
                calls[cells["call"]] = replace(calls[cells["call"]], **cells)
        return [*calls.values()]

    def last_change(self) -> tuple[int, str] | None:
        """A call and its status. Rows that show it were made from the whole file."""
        start = max(0, self.path.stat().st_size - _TAIL_BYTES)
        records, _ = appended_lines.read(self.path, start)
        return (records[-1]["call"], records[-1].get("status", "unknown")) if records else None


def call_logs(project: Project, entry: str) -> list[CallLog]:
    paths = sorted(_folder(project).glob(f"*/{entry}.jsonl"))
    return [CallLog(path, date.fromisoformat(path.parent.name), entry) for path in paths]


def _path(project: Project, day: date, entry: str) -> Path:
    return _folder(project) / str(day) / f"{entry}.jsonl"


def _folder(project: Project) -> Path:
    return project.warehouse_folder / LEDGER.name
