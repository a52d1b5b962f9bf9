"""What has been sent to a service, from which an interrupted upload resumes."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime

from bench_pipeline.board.board import having
from bench_pipeline.digests import digest
from bench_pipeline.errors import BenchError
from bench_pipeline.releases.release import Release
from bench_pipeline.releases.service import Service, Unanswered
from bench_pipeline.tables.releases import ReceiptRow, ReceiptState


class Receipts:
    """Those of one target at one address, oldest first. A new one is given to `keep` at once."""

    def __init__(
        self,
        target: str,
        service: Service,
        release: Release,
        kept: Iterable[ReceiptRow],
        keep: Callable[[ReceiptRow], object],
    ) -> None:
        self._target, self._service, self._release, self._keep = target, service, release, keep
        own = having(kept, target=target, service=service.url)
        self.rows = sorted(own, key=lambda row: row.recorded_at)

    def add(
        self,
        state: ReceiptState,
        earlier: ReceiptRow | None = None,
        *,
        remote_id: object = None,
        identifier: object = None,
        concept_doi: object = None,
        url: object = None,
    ) -> ReceiptRow:
        """Of this release, or of the one that the receipt `earlier` is of. No news adds no row."""
        release = self._release
        news = ReceiptRow(
            receipt_id="",
            recorded_at="",
            run_date=earlier.run_date if earlier else release.day,
            version=earlier.version if earlier else release.version,
            bundle_digest=earlier.bundle_digest if earlier else release.bundle.digest,
            target=self._target,
            service=self._service.url,
            state=state,
            remote_id=self._quoted(remote_id),
            identifier=self._quoted(identifier),
            concept_doi=self._quoted(concept_doi),
            url=self._quoted(url),
        )
        if state != "asking":
            for known in reversed(self.rows if state == "published" else self.rows[-1:]):
                if replace(known, receipt_id="", recorded_at="") == news:
                    return known
        row = replace(news, recorded_at=datetime.now(UTC).isoformat(timespec="microseconds"))
        others = {name: cell for name, cell in row.cells().items() if name != "receipt_id"}
        self._keep(row := replace(row, receipt_id=digest(others)))
        self.rows.append(row)
        return row

    def _quoted(self, answered: object) -> str | None:
        return self._service.quoted(answered) if answered else None

    @property
    def unanswered(self) -> list[ReceiptRow]:
        """The requests since the last answer, any of which may have made something."""
        found: list[ReceiptRow] = []
        for row in self.rows:
            if row.state == "asking":
                found.append(row)
            elif row.remote_id:
                found = []
            else:
                found = found[:-1]
        return found

    @contextmanager
    def asking(self) -> Iterator[None]:
        """Around a request that makes something, so that a kill leaves a trace of it."""
        self.add("asking")
        try:
            yield
        except BenchError as error:
            if not isinstance(error, Unanswered):
                self.add("failed")
            raise


def recorded_at(receipt: ReceiptRow) -> datetime:
    return datetime.fromisoformat(receipt.recorded_at)
