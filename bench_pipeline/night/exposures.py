"""The record of which providers have been sent which problems."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import UTC, date, datetime

from bench_pipeline.config.entries import Entry
from bench_pipeline.digests import digest
from bench_pipeline.generation.recipients import recipients, recipients_of
from bench_pipeline.generation.requests import Request
from bench_pipeline.night.context import Night
from bench_pipeline.tables.generation import EXPOSURES, GENERATIONS, LEDGER, ExposureRow
from bench_pipeline.tables.scoring import SCOREBOARD
from bench_pipeline.warehouse.store import Warehouse


def record_exposures(night: Night, entry: Entry, requests: Iterable[Request]) -> None:
    """Public problems too, since one may be held out later."""
    if not (hosts := recipients(entry)):
        return
    warehouse, today = night.warehouse, datetime.now(UTC).date()
    if not warehouse.files(EXPOSURES):
        warehouse.add(EXPOSURES, _unrecorded(warehouse, night.project.config.entries))
    problems = {(each.suite, each.problem.id) for each in requests}
    rows = (_row(host, *each, today, night.day, entry.id) for host in hosts for each in problems)
    warehouse.add(EXPOSURES, rows)


def exposures_by(warehouse: Warehouse, day: date, held_out: Collection[str]) -> list[ExposureRow]:
    """Of those problems. A later night's count only if this one may have reused its answers."""
    if not held_out:
        return []
    configs = warehouse.read(SCOREBOARD, day, columns=["config"])[0].to_pylist()
    asked = {host for each in configs for host in recipients_of(json.loads(each or "{}"))}
    return [
        row
        for row in warehouse.rows(EXPOSURES) or _unrecorded(warehouse, ())
        if row.problem_id in held_out and (row.run_date <= day or row.provider in asked)
    ]


def _unrecorded(warehouse: Warehouse, todays: Sequence[Entry]) -> list[ExposureRow]:
    """What was sent before there was a record, which begins with these rows."""
    rows = sorted(_shown_as_sent(warehouse, todays), key=lambda row: row.sent_on, reverse=True)
    return [*{row.exposure_id: row for row in rows}.values()]


def _shown_as_sent(warehouse: Warehouse, todays: Sequence[Entry]) -> Iterator[ExposureRow]:
    hosts: dict[str, dict[date, set[str]]] = defaultdict(dict)
    for row in warehouse.read(SCOREBOARD, columns=["entry", "run_date", "config"]).to_pylist():
        hosts[row["entry"]][row["run_date"]] = recipients_of(json.loads(row["config"] or "{}"))
    for entry in todays:
        hosts[entry.id][date.max] = recipients(entry)
    logs = [
        (day, path.stem) for day in warehouse.dates(LEDGER) for path in warehouse.files(LEDGER, day)
    ]
    for day, name in logs:
        # A night that was never scored has the settings of the nearest that was.
        nearest = min(hosts[name], key=lambda other: abs(other - day), default=None)
        if nearest and not hosts[name][nearest]:
            continue
        for call in warehouse.rows(LEDGER, day, name):
            is_billed = call.cost_source in ("provider", "table")
            if call.status != "unreachable" and (nearest or is_billed):
                for host in hosts[name][nearest] if nearest else [None]:
                    yield _row(host, call.suite, call.problem_id, call.started_at.date(), day, name)
    for name in hosts.keys() - {name for _, name in logs}:
        for day, own in hosts[name].items():
            for answer in warehouse.rows(GENERATIONS, day, name) if own else ():
                sent = answer.generated_on or day
                yield from (_row(h, answer.suite, answer.problem_id, sent, day, name) for h in own)


def _row(
    host: str | None, suite: str, problem_id: str, sent_on: date, day: date, entry: str
) -> ExposureRow:
    return ExposureRow(
        exposure_id=digest([host, suite, problem_id]),
        provider=host,
        suite=suite,
        problem_id=problem_id,
        sent_on=sent_on,
        run_date=day,
        entry=entry,
    )
