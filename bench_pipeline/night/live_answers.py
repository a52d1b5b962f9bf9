"""A live entry's answers: stored ones are reused, and new ones are generated and stored."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import pyarrow.compute as pc

from bench_pipeline.config.entries import Entry
from bench_pipeline.errors import counted
from bench_pipeline.generation.entry_checks import check_entry, check_what_answers
from bench_pipeline.generation.fair_turn import discarding
from bench_pipeline.generation.faults import Fault
from bench_pipeline.generation.interruption import asking
from bench_pipeline.generation.live import Asked, EarlierCalls, ask_model, live_rows
from bench_pipeline.generation.notices import Served, distinct_names, notices_for
from bench_pipeline.generation.planning import planned_requests
from bench_pipeline.generation.recipients import forbidden, require_allowed
from bench_pipeline.generation.requests import Request
from bench_pipeline.generation.spend.journal import Journal
from bench_pipeline.generation.spend.ledger import call_logs
from bench_pipeline.generation.work import Work, text_row
from bench_pipeline.night import drafting
from bench_pipeline.night.boards import held_out_ids
from bench_pipeline.night.context import Night
from bench_pipeline.night.exposures import record_exposures
from bench_pipeline.night.stored_answers import (
    Stored,
    note_weights,
    requests_of,
    settle,
    stored_attempts,
    stored_renewals,
    unpaid,
)
from bench_pipeline.night.upgrades import require_chosen
from bench_pipeline.progress import Listener
from bench_pipeline.project import Project
from bench_pipeline.tables.generation import (
    ATTEMPTS,
    GENERATIONS,
    LEDGER,
    REPLIES,
    TEXTS,
    AttemptRow,
    GenerationRow,
    NoticeRow,
)
from bench_pipeline.warehouse.store import Warehouse

_MAY_BE_THE_PROBLEM = ["rejected", "failed", "too_long"]


class Generated(NamedTuple):
    """An entry's answers from any source. Their texts are already stored."""

    rows: Sequence[GenerationRow]
    notices: Sequence[NoticeRow] = ()
    n_new: int = 0
    n_calls: int = 0
    # Why a live model did not give every answer.
    fault: str | None = None


def live_answers(night: Night, entry: Entry) -> Generated:
    """Hold the entry's lock."""
    project, day, warehouse = night.project, night.day, night.warehouse
    note_weights(night, entry)
    renewals = stored_renewals(warehouse, entry)
    planned = [*planned_requests(project, day, entry, night.suites, renewals)]
    asked, sending = Asked(), []
    with _open_journal(night, entry) as journal:
        known = stored_attempts(warehouse, entry, planned)
        if wanted := [*{each.digest: each for each in filter(known.lacks, planned)}.values()]:
            # A run that Dagster starts has had no other check.
            require_chosen(project, warehouse, day, entry, night.suites)
            sending = [each for each, _ in unpaid(warehouse, journal, wanted).calls]
            require_allowed(project, entry, held_out_among(sending, _held_out(night)))
            check_entry(project, entry)
            check_what_answers(project, entry)
        record_exposures(night, entry, sending)
        if wanted:
            earlier = _earlier_calls(warehouse, wanted, has_worked=bool(known.counted))
            progress = night.listener.progress(f"generations: {entry.id}")
            asked = ask_model(project, day, entry, wanted, earlier, journal, progress)
    stored = stored_attempts(warehouse, entry, planned) if wanted else known
    rows = live_rows(day, entry, planned, stored.counted, renewals.weights)
    warehouse.add(TEXTS, map(text_row, {each.prompt for each in planned}))
    before = _last_served(night, entry) if rows else None
    return Generated(
        rows,
        notices_for(day, entry, planned, rows, asked.fault, before, renewals),
        n_new=len(stored.counted) - len(known.counted),
        n_calls=asked.n_calls,
        fault=str(asked.fault) if asked.fault else _why_left_out(entry, stored),
    )


@contextmanager
def _open_journal(night: Night, entry: Entry) -> Iterator[Journal]:
    """Paid work reaches the tables before the calls, for an earlier run's, and however they end."""
    journal = Journal(night.project, entry)
    with journal.held(), asking():
        settle(night.warehouse, journal)
        try:
            yield journal
        finally:
            settle(night.warehouse, journal)
            _tabulate_ledger(night, entry)


def _why_left_out(entry: Entry, stored: Stored) -> str | None:
    if not (fault := next(iter(stored.left_out.values()), None)):
        return None
    again = "" if fault.keeps_reply else f". To regenerate, run `{discarding(entry)}`"
    return f"{counted(len(stored.left_out), 'stored answer')} cannot be scored: {fault}{again}"


class Bought(NamedTuple):
    """By the digest of the request."""

    attempts: dict[str, AttemptRow]
    texts: dict[str, str]
    # Why some requests have no reply.
    fault: Fault | None


def buy_outside_a_night(today: Night, entry: Entry, requests: Sequence[Request]) -> Bought:
    """Hold the entry's lock. The calls are in the day's budget and ledger; replies are kept."""
    project, warehouse = today.project, today.warehouse
    digests, asked = [each.digest for each in requests], Asked()
    with _open_journal(today, entry) as journal:
        known = warehouse.find(ATTEMPTS, digests)
        if wanted := [each for each in requests if each.digest not in known]:
            check_entry(project, entry)
            earlier = _earlier_calls(warehouse, wanted, has_worked=bool(known))
            progress = today.listener.progress(entry.id)
            asked = ask_model(project, today.day, entry, wanted, earlier, journal, progress)
    rows = warehouse.find(ATTEMPTS, digests)
    texts = warehouse.find_all(TEXTS, {row.text_digest for row in rows.values()})
    return Bought(
        rows, {key: texts[row.text_digest].text for key, row in rows.items()}, asked.fault
    )


def replies_outside_a_night(
    project: Project, entry: Entry, requests: Sequence[Request], listener: Listener
) -> dict[str, str]:
    """Those that ended well, by request."""
    today = Night(project, project.run_date(None), listener)
    with project.lock(f"entry-{entry.id}"):
        attempts, texts, fault = buy_outside_a_night(today, entry, requests)
    if fault:
        listener.warn(f"{entry.id} did not give every reply: {fault}")
    return {key: texts[key] for key, row in attempts.items() if row.finish_reason == "stop"}


def held_out_among(requests: Iterable[Request], held_out: Collection[str]) -> set[str]:
    return {each.problem.id for each in requests if each.problem.id in held_out}


def require_all_allowed(night: Night, names: Collection[str]) -> None:
    """Before any of them spends. An outsider's entry stops only itself, when its turn comes."""
    project = night.project
    for entry in project.config.entries:
        if entry.id not in names or entry.submitted_by or entry.is_recorded or entry.router:
            continue
        if not drafting.is_answered(night, entry.id):
            require_chosen(project, night.warehouse, night.day, entry, night.suites)
        if forbidden(project, entry):
            calls = unpaid(
                night.warehouse, Journal(project, entry), requests_of(night, entry)
            ).calls
            require_allowed(project, entry, held_out_among((r for r, _ in calls), _held_out(night)))


def _held_out(night: Night) -> set[str]:
    return held_out_ids(night.warehouse, night.day)


def _tabulate_ledger(night: Night, entry: Entry) -> None:
    """For every night that needs it, since a run that was killed has left only its log."""
    for log in call_logs(night.project, entry.id):
        stored = night.warehouse.read(LEDGER, log.day, entry.id, ["call", "status"])
        shown = zip(stored["call"].to_pylist(), stored["status"].to_pylist(), strict=True)
        if log.last_change() not in set(shown):
            night.warehouse.write(LEDGER, log.rows(), log.day, entry.id)


def _earlier_calls(
    warehouse: Warehouse, requests: Sequence[Request], has_worked: bool
) -> EarlierCalls:
    replies = warehouse.find(REPLIES, [turn for each in requests for turn in each.turn_digests])
    texts = warehouse.find_all(TEXTS, {row.text_digest for row in replies.values()})
    calls = warehouse.read(LEDGER, columns=["request_digest", "status"])
    return EarlierCalls(
        {digest: Work(row, texts[row.text_digest].text) for digest, row in replies.items()},
        calls.filter(pc.field("status").isin(_MAY_BE_THE_PROBLEM))["request_digest"].to_pylist(),
        has_worked,
    )


def _last_served(night: Night, entry: Entry) -> Served | None:
    for day in reversed([each for each in night.warehouse.dates(GENERATIONS) if each < night.day]):
        answers = night.warehouse.read(GENERATIONS, day, entry.id, ["served_model"])
        if models := distinct_names(answers["served_model"].to_pylist()):
            return Served(day, models)
    return None
