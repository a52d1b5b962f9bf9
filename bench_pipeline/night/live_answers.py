"""A live entry's answers: the stored ones are reused, and what is bought is stored."""

from collections.abc import Sequence
from typing import NamedTuple

import pyarrow.compute as pc

from bench_pipeline.config.entries import Entry
from bench_pipeline.generation.entry_checks import check_entry
from bench_pipeline.generation.live import Asked, EarlierCalls, ask_model, live_rows
from bench_pipeline.generation.notices import Served, distinct_names, notices_for
from bench_pipeline.generation.planning import planned_requests
from bench_pipeline.generation.requests import Request
from bench_pipeline.generation.spend.journal import Journal
from bench_pipeline.generation.spend.ledger import call_logs
from bench_pipeline.generation.work import Work, WorkRow
from bench_pipeline.night.context import Night
from bench_pipeline.tables.generation import (
    ATTEMPTS,
    GENERATIONS,
    LEDGER,
    REPLIES,
    TEXTS,
    GenerationRow,
    NoticeRow,
)
from bench_pipeline.tables.schema import Table
from bench_pipeline.warehouse.store import Warehouse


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
    planned = [*planned_requests(project, day, entry, night.suites)]
    requests = {request.digest: request for request in planned}
    journal, asked = Journal(project, entry), Asked()
    with journal.held():
        _settle(warehouse, journal)
        known = warehouse.find(ATTEMPTS, requests)
        try:
            if wanted := [each for digest, each in requests.items() if digest not in known]:
                check_entry(project, entry)  # a run that Dagster starts has had no other check
                earlier = _earlier_calls(warehouse, wanted)
                progress = night.listener.progress(f"generations: {entry.id}")
                asked = ask_model(project, day, entry, wanted, earlier, journal, progress)
        finally:
            _settle(warehouse, journal)
            _tabulate_ledger(night, entry)
    attempts = warehouse.find(ATTEMPTS, requests) if wanted else known
    rows = live_rows(day, entry, planned, attempts)
    before = _last_served(night, entry) if rows else None
    return Generated(
        rows,
        notices_for(day, entry, planned, rows, asked.fault, before),
        n_new=len(attempts) - len(known),
        n_calls=asked.n_calls,
        fault=str(asked.fault) if asked.fault else None,
    )


def _settle(warehouse: Warehouse, journal: Journal) -> None:
    """Safe to repeat after a kill at any point, because the tables ignore known rows."""

    def store(table: Table[WorkRow]) -> None:
        if unsettled := journal.unsettled(table):
            warehouse.add(TEXTS, [text for work in unsettled for text in work.texts])
            warehouse.add(table, [work.row for work in unsettled])

    store(REPLIES)
    store(ATTEMPTS)
    journal.clear()


def _tabulate_ledger(night: Night, entry: Entry) -> None:
    """For every night that needs it, since a run that was killed has left only its log."""
    for log in call_logs(night.project, entry.id):
        stored = night.warehouse.read(LEDGER, log.day, entry.id, ["call", "status"])
        shown = zip(stored["call"].to_pylist(), stored["status"].to_pylist(), strict=True)
        if log.last_change() not in set(shown):
            night.warehouse.write(LEDGER, log.rows(), log.day, entry.id)


def _earlier_calls(warehouse: Warehouse, requests: Sequence[Request]) -> EarlierCalls:
    replies = warehouse.find(REPLIES, [turn for each in requests for turn in each.turn_digests])
    texts = warehouse.find_all(TEXTS, {row.text_digest for row in replies.values()})
    calls = warehouse.read(LEDGER, columns=["request_digest", "status"])
    return EarlierCalls(
        {digest: Work(row, texts[row.text_digest].text) for digest, row in replies.items()},
        calls.filter(pc.field("status") == "rejected")["request_digest"].to_pylist(),
    )


def _last_served(night: Night, entry: Entry) -> Served | None:
    for day in reversed([each for each in night.warehouse.dates(GENERATIONS) if each < night.day]):
        answers = night.warehouse.read(GENERATIONS, day, entry.id, ["served_model"])
        if models := distinct_names(answers["served_model"].to_pylist()):
            return Served(day, models)
    return None
