"""Telling the webhook of findings, and of failed and missed nights, each once."""

from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, date, datetime
from itertools import groupby

from bench_pipeline.digests import digest
from bench_pipeline.errors import BenchError, counted
from bench_pipeline.findings import webhook
from bench_pipeline.night.findings import stored_findings
from bench_pipeline.night.outgoing import held_out_search
from bench_pipeline.project import Project
from bench_pipeline.redactor import Redactor
from bench_pipeline.tables.findings import (
    ANNOUNCEMENTS,
    FAILED_NIGHTS,
    AnnouncementRow,
    FailedNightRow,
)
from bench_pipeline.warehouse.opening import open_warehouse
from bench_pipeline.warehouse.store import Warehouse


def announce(
    project: Project, day: date, failed: Iterable[str | None], warn: Callable[[str], None]
) -> int:
    """Post whatever is still unannounced, and return how much that was. It never raises.

    `failed` has each entry that did not finish on `day`, or None for the night itself.
    """
    failures = [FailedNightRow(failure_id=digest([day, e]), run_date=day, entry=e) for e in failed]
    return _post(project, failures, [], warn)


def announce_missed(project: Project, missed: Sequence[date], warn: Callable[[str], None]) -> None:
    if missed:
        _post(project, [], missed, warn)


def missed_in_words(missed: Sequence[date]) -> str:
    """`missed` is in order. The command fills the latest gap."""
    runs = groupby(enumerate(missed), lambda pair: pair[1].toordinal() - pair[0])
    gaps = [[day for _, day in pairs] for _, pairs in runs]
    spans = ", ".join(f"{gap[0]} to {gap[-1]}" if gap[1:] else str(gap[0]) for gap in gaps)
    fix = f"`bench-pipeline run --from {gaps[-1][0]} --to {gaps[-1][-1]}`"
    return f"{counted(len(missed), 'night')} missed: {spans}. To fill a gap, use {fix}."


def _post(
    project: Project,
    failures: Sequence[FailedNightRow],
    missed: Sequence[date],
    warn: Callable[[str], None],
) -> int:
    if not (variable := project.config.findings.webhook_url_env):
        return 0
    title, n_sent = project.config.benchmark.name, 0
    try:
        warehouse = open_warehouse(project)
        warehouse.add(FAILED_NIGHTS, failures)
        with warehouse.lock("webhook"):
            if pending := _pending(warehouse, missed):
                screened = held_out_search(project).screened
                title, pending = screened(title), [(key, screened(line)) for key, line in pending]
            for start in range(0, len(pending), webhook.LINES_A_MESSAGE):
                ids, lines = zip(*pending[start : start + webhook.LINES_A_MESSAGE], strict=True)
                webhook.post(variable, webhook.message(title, lines, Redactor(project)))
                now = datetime.now(UTC)
                sent = (AnnouncementRow(announced_id=each, announced_at=now) for each in ids)
                n_sent += warehouse.add(ANNOUNCEMENTS, sent)
    except (BenchError, OSError) as error:
        warn(f"some messages did not reach the webhook, so the next run tries again: {error}")
    return n_sent


def _pending(warehouse: Warehouse, missed: Sequence[date]) -> list[tuple[str, str]]:
    """Each one's id and line."""
    failures = sorted(warehouse.rows(FAILED_NIGHTS), key=lambda row: row.run_date)
    lines = {row.failure_id: webhook.failure_line(row) for row in failures}
    lines |= {digest(["missed", day]): webhook.missed_line(day) for day in missed}
    lines |= {row.finding_id: webhook.finding_line(row) for row in stored_findings(warehouse)}
    sent = {row.announced_id for row in warehouse.rows(ANNOUNCEMENTS)}
    return [(key, line) for key, line in lines.items() if key not in sent]
