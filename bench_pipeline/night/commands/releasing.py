"""A release of a night or of its bundle, and the receipts of sending one."""

from collections.abc import Callable
from datetime import date
from pathlib import Path

from bench_pipeline.bundles.audit import audited_bundle, require_sound
from bench_pipeline.errors import InputError, abbreviated
from bench_pipeline.night.boards import held_out_ids
from bench_pipeline.night.commands.bundling import night_bundles
from bench_pipeline.project import Project
from bench_pipeline.releases.receipts import Receipts
from bench_pipeline.releases.release import Release, Staged
from bench_pipeline.releases.service import Client, understood
from bench_pipeline.releases.sources import release_of
from bench_pipeline.releases.targets import Target
from bench_pipeline.tables.releases import RECEIPTS, ReceiptRow
from bench_pipeline.warehouse.opening import open_warehouse
from bench_pipeline.warehouse.store import Warehouse


def night_release(project: Project, day: date | None, report: Path | None = None) -> Release:
    return release_of(require_sound(night_bundles(project, day, None).public), project, report)


def bundle_release(folder: Path, project: Project | None, report: Path | None = None) -> Release:
    bundle = audited_bundle(folder)
    if bundle.manifest.kind != "public":
        raise InputError(
            f"{folder} is a private bundle, which is never released. Name the public one."
        )
    release = release_of(bundle, project, report)
    if project:
        shown = {row.problem_id for row in release.public_problems}
        if hidden := sorted(shown & held_out_ids(open_warehouse(project), release.day)):
            raise InputError(
                f"{folder} shows problems that are held out now: {abbreviated(hidden)}. "
                f"Use --date {release.day} instead, which keeps them back."
            )
    return release


def send_release(
    target: Target,
    release: Release,
    staged: Staged,
    warehouse: Warehouse,
    tell: Callable[[str], None],
) -> list[ReceiptRow]:
    """Returns the last receipts."""
    service, send = target.sender(release, staged)
    tell(f"Sending it to {service.url}.")
    with warehouse.lock("uploads"), Client(service, tell) as client, understood(service):
        kept, keep = warehouse.rows(RECEIPTS), lambda row: warehouse.add(RECEIPTS, [row])
        return send(client, Receipts(target.name, service, release, kept, keep))
