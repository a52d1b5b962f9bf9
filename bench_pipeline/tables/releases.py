"""The tables of releases."""

from datetime import date
from typing import Annotated, Literal

from bench_pipeline.tables.schema import Row, Table

ReceiptState = Literal["asking", "failed", "draft", "pending", "published"]


class ReceiptRow(Row):
    """A step of an upload, as the service answered it. An interrupted upload resumes from these."""

    receipt_id: Annotated[str, "SHA-256 of the other columns."]
    recorded_at: Annotated[str, "When it was written, in UTC."]
    run_date: Annotated[date, "The night that was released."]
    version: Annotated[str, "The release: its night, and a digest of what it holds."]
    bundle_digest: Annotated[str, "The digest of its public bundle."]
    target: Annotated[str, "huggingface, zenodo, software-heritage or every-eval-ever."]
    service: Annotated[str, "The address that it was sent to."]
    state: Annotated[
        ReceiptState,
        "asking (written before a request that must not be made twice), failed, draft, pending "
        "(the service or its maintainers have yet to act) or published.",
    ]
    remote_id: Annotated[str | None, "The repository, deposit, save request or pull request."]
    identifier: Annotated[str | None, "The commit, DOI or SWHID; null until there is one."]
    concept_doi: Annotated[str | None, "The DOI that covers every version of a Zenodo record."]
    url: Annotated[str | None, "Where to see it."]


RECEIPTS = Table("receipts", ReceiptRow, stored_by="key")
