"""What has been sent to a service, kept in the warehouse."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from bench_pipeline.board.board import having
from bench_pipeline.digests import digest
from bench_pipeline.errors import BenchError
from bench_pipeline.releases.release import Release
from bench_pipeline.releases.service import Service, Unanswered
from bench_pipeline.tables.releases import RECEIPTS
from bench_pipeline.warehouse.store import Row, Warehouse

ASKING, FAILED, DRAFT, PENDING, PUBLISHED = "asking", "failed", "draft", "pending", "published"
_ANSWERED = ("remote_id", "identifier", "concept_doi", "url")
_RELEASED = ("run_date", "version", "bundle_digest")


class Receipts:
    """Those of one target at one address, oldest first. Hold the warehouse's lock on uploads."""

    def __init__(
        self, warehouse: Warehouse, target: str, service: Service, release: Release
    ) -> None:
        self._warehouse, self._service = warehouse, service
        self._place = {"target": target, "service": service.url}
        self._release = dict(
            zip(_RELEASED, (release.day, release.version, release.bundle.digest), strict=True)
        )
        own = having(warehouse.dicts(RECEIPTS), **self._place)
        self.rows = sorted(own, key=lambda row: row["recorded_at"])

    def add(self, state: str, earlier: Row | None = None, **answered: object) -> Row:
        """Of this release, or of the one that the receipt `earlier` is of. No news adds no row."""
        row: Row = self._place | {name: (earlier or self._release)[name] for name in _RELEASED}
        row["state"] = state
        for name in _ANSWERED:
            row[name] = self._service.quoted(answered[name]) if answered.get(name) else None
        same = having(self.rows, remote_id=row["remote_id"], version=row["version"])
        if state == PUBLISHED and (known := having(same, **row)):
            return known[-1]
        if state != ASKING and having(self.rows[-1:], **row):
            return self.rows[-1]
        row["recorded_at"] = datetime.now(UTC).isoformat(timespec="microseconds")
        row["receipt_id"] = digest(row)
        self._warehouse.add(RECEIPTS, [row])
        self.rows.append(row)
        return row

    @property
    def unanswered(self) -> list[Row]:
        """The requests since the last answer, any of which may have made something."""
        found: list[Row] = []
        for row in self.rows:
            if row["state"] == ASKING:
                found.append(row)
            elif row["remote_id"]:
                found = []
            else:
                found = found[:-1]
        return found

    @contextmanager
    def asking(self) -> Iterator[None]:
        """Around a request that makes something, so that a kill leaves a trace of it."""
        self.add(ASKING)
        try:
            yield
        except BenchError as error:
            if not isinstance(error, Unanswered):
                self.add(FAILED)
            raise


def recorded_at(receipt: Row) -> datetime:
    return datetime.fromisoformat(receipt["recorded_at"])
