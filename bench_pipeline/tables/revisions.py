"""The tables of publication."""

from datetime import date, datetime
from typing import Annotated, Literal

from bench_pipeline.tables.columns import EntryId, RunDate, SuiteId
from bench_pipeline.tables.schema import Row, Table

Status = Literal["current", "superseded", "lost", "write_off"]


class RevisionRow(Row):
    """A publication of a night, or a write-off of lost files. All of them form one chain."""

    run_date: Annotated[date | None, "The night; null for a write-off, or if the date is lost."]
    revision: Annotated[int | None, "Which publication of that night it is, from 1."]
    published_at: Annotated[datetime | None, "When, in UTC; null if its manifest is lost."]
    reason: Annotated[str | None, "Why the night was revised; null for its first revision."]
    status: Annotated[Status, "current, superseded, lost (a gap in the record) or write_off."]
    sequence: Annotated[int, "Its place in the chain, from 1."]
    manifest_digest: Annotated[str | None, "SHA-256 of its manifest."]
    previous_digest: Annotated[str | None, "SHA-256 of the manifest before it in the chain."]
    plan_digest: Annotated[str | None, "SHA-256 of its plan; null if it was stored in format 1."]


class RevisionChangeRow(Row):
    """A change that a revision made to an entry's result on a suite."""

    run_date: RunDate
    revision: Annotated[int, "The revision that made the change."]
    suite: SuiteId
    entry: EntryId
    board: Annotated[Literal["all", "public"], "all, or public for registered entries alone."]
    change: Annotated[Literal["added", "removed", "changed"], "added, removed or changed."]
    pass_at_1_before: Annotated[float | None, "Null if it was absent or had no score."]
    pass_at_1_after: Annotated[float | None, "The same, after the revision."]
    rank_low_before: Annotated[int | None, "Its best possible rank; null if it had none."]
    rank_high_before: Annotated[int | None, "Its worst possible rank; null if it had none."]
    rank_low_after: Annotated[int | None, "Its best possible rank after the revision."]
    rank_high_after: Annotated[int | None, "Its worst possible rank after the revision."]


REVISIONS = Table("revisions", RevisionRow, stored_by="chain")
REVISION_CHANGES = Table("revision_changes", RevisionChangeRow, stored_by="night")
