"""The chain as the table `revisions`."""

from dataclasses import replace
from datetime import date

from bench_pipeline.tables.revisions import RevisionRow, Status
from bench_pipeline.warehouse.manifests import Place, Revision, WriteOff
from bench_pipeline.warehouse.store import Warehouse


def revision_rows(warehouse: Warehouse) -> list[RevisionRow]:
    """In the chain's order, lost ones too."""
    return [_row(warehouse, place) for place in warehouse.chain.places]


def chain_behind(warehouse: Warehouse, day: date) -> list[RevisionRow]:
    """The chain as it stood when a night's revision was published, and any gap made since.

    So a night's bundle stays the same as nights are added, but not if one is removed.
    """
    if not (own := warehouse.current(day)):
        return []
    rows = revision_rows(warehouse)
    end = next(r.sequence for r in rows if (r.run_date, r.revision) == (day, own.revision))
    lasts = {row.run_date: row.sequence for row in rows[:end]}
    return [
        replace(row, status="current")
        if row.status == "superseded" and lasts.get(row.run_date) == row.sequence
        else row
        for row in rows
        if row.sequence <= end or row.status in ("lost", "write_off")
    ]


def _row(warehouse: Warehouse, place: Place) -> RevisionRow:
    manifest, link = place.manifest, place.link
    plan = manifest.plan if isinstance(manifest, Revision) else None
    return RevisionRow(
        run_date=link.run_date if link else None,
        revision=link.revision if link else None,
        published_at=manifest.published_at.replace(tzinfo=None) if manifest else None,
        reason=manifest.reason if manifest else None,
        status=_status(warehouse, place),
        sequence=place.sequence,
        manifest_digest=link.sha256 if link else None,
        previous_digest=manifest.previous.sha256 if manifest and manifest.previous else None,
        plan_digest=plan.sha256 if plan else None,
    )


def _status(warehouse: Warehouse, place: Place) -> Status:
    if isinstance(place.manifest, WriteOff):
        return "write_off"
    if not place.manifest or not warehouse.damage.is_whole(place.manifest):
        return "lost"
    is_last = warehouse.chain.latest[place.manifest.run_date] is place
    return "current" if is_last else "superseded"
