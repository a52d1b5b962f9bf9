"""Discarding an entry's stored replies, so that the next run regenerates them."""

from datetime import UTC, date, datetime

from bench_pipeline.config.entries import Entry
from bench_pipeline.errors import InputError
from bench_pipeline.generation.fair_turn import unfairness
from bench_pipeline.generation.spend.journal import Journal
from bench_pipeline.night.context import Night
from bench_pipeline.night.stored_answers import requests_of, settle, stored_attempts
from bench_pipeline.tables.generation import ATTEMPTS, DISCARDS, REPLIES, DiscardRow


def discard_replies(
    night: Night, entry: Entry, reason: str, first_asked: date | None, only_unscored: bool
) -> int:
    """Discards replies that the night would reuse, for every entry that shares them.

    They cannot be picked by problem or verdict, since regenerating only failures raises a score.
    """
    if entry.is_recorded or entry.router:
        raise InputError(f"entry {entry.id!r} calls no model, so it has no replies to discard.")
    warehouse, journal = night.warehouse, Journal(night.project, entry)
    with night.project.lock(f"entry-{entry.id}"), journal.held():
        settle(warehouse, journal)
        planned = requests_of(night, entry)
        requests = {each.digest if entry.agent else each.turn_digests[0]: each for each in planned}
        left_out = stored_attempts(warehouse, entry, planned).left_out
        stored = (
            warehouse.find(ATTEMPTS, requests) if entry.agent else warehouse.find(REPLIES, requests)
        )
        now = datetime.now(UTC).replace(tzinfo=None)
        rows = []
        for digest, row in stored.items():
            request = requests[digest]
            fault = left_out.get(request.digest) or unfairness(entry, row, [request.prompt])
            # One that the default cap cut is a failure of any entry that chose that cap.
            is_unscored = fault and fault.status != "cut"
            if first_asked in (None, row.generated_on) and (is_unscored or not only_unscored):
                rows.append(
                    DiscardRow(
                        request_digest=digest, entry=entry.id, discarded_at=now, reason=reason
                    )
                )
        return warehouse.add(DISCARDS, rows)
