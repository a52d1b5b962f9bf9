"""Who is registered, once the log's records are read in order.

The audit has a reading of its own, which a test holds against this one. Share no code with it.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import NamedTuple, Protocol, Self

from bench_pipeline.registry.records import Record, RegisteredEntry, Registration, Withdrawal

# These two withdrawals are implied by a registration, and a later one can undo them.
REPLACED = "a later registration took its id"
SUITE_REMOVED = "its suite was removed"


class _NamesAnEntry(Protocol):
    @property
    def entry(self) -> str: ...
    @property
    def suite(self) -> str: ...
    @property
    def config_digest(self) -> str: ...
    @property
    def answers_digest(self) -> str | None: ...


class EntryKey(NamedTuple):
    entry: str
    suite: str
    config_digest: str
    answers_digest: str | None

    @classmethod
    def of(cls, row: _NamesAnEntry) -> Self:
        """A board adds @ and a digest to an id that another entry has now."""
        return cls(row.entry.partition("@")[0], row.suite, row.config_digest, row.answers_digest)


class LoggedEntry(RegisteredEntry):
    """An entry as its latest registration has it, and what has become of it."""

    registered_at: str
    withdrawn_reason: str | None
    last_run_date: date | None
    last_pass_at_1: float | None


def logged_entries(records: Sequence[Record]) -> dict[EntryKey, LoggedEntry]:
    """Every entry that was ever registered on a suite."""
    logged: dict[EntryKey, LoggedEntry] = {}
    for record in records:
        for score in record.last_scores:
            key = EntryKey.of(score)
            logged[key] = replace(
                logged[key], last_run_date=score.last_run_date, last_pass_at_1=score.last_pass_at_1
            )
        for key, entry in logged.items():
            if not entry.withdrawn_reason and (reason := _why_withdrawn(entry, record)):
                logged[key] = replace(entry, withdrawn_reason=reason)
        for new in record.entries if isinstance(record, Registration) else ():
            key = EntryKey.of(new)
            # Answers that only gained problems carry on the entry that they extend.
            extended = key._replace(answers_digest=new.extends)
            past = logged.pop(extended) if new.extends else logged.get(key)
            logged[key] = LoggedEntry(
                **vars(new),
                registered_at=past.registered_at if past else record.signed_at,
                withdrawn_reason=None,
                last_run_date=past.last_run_date if past else None,
                last_pass_at_1=past.last_pass_at_1 if past else None,
            )
    return logged


def _why_withdrawn(entry: LoggedEntry, record: Record) -> str | None:
    if isinstance(record, Withdrawal):
        return record.reason if record.entry == entry.entry else None
    if all(each.suite != entry.suite for each in record.suites):
        return SUITE_REMOVED
    is_taken = any(
        (each.suite, each.entry) == (entry.suite, entry.entry) for each in record.entries
    )
    return REPLACED if is_taken else None
