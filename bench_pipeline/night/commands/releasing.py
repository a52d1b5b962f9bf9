"""A release of a night or of its bundle, and the receipts of sending one."""

from collections.abc import Callable
from datetime import date
from pathlib import Path

from bench_pipeline.authoring.outgoing import HeldOutSearch
from bench_pipeline.board.board import having
from bench_pipeline.bundles.audit import audited_bundle, require_sound
from bench_pipeline.errors import BenchError, InputError, abbreviated
from bench_pipeline.night.boards import held_out_ids
from bench_pipeline.night.commands.bundling import night_bundles
from bench_pipeline.night.outgoing import search_beside
from bench_pipeline.project import Project
from bench_pipeline.releases import repository
from bench_pipeline.releases.receipts import Receipts
from bench_pipeline.releases.release import Release, Staged
from bench_pipeline.releases.service import Client, understood
from bench_pipeline.releases.sources import release_of
from bench_pipeline.releases.staging import StagedIndex, staged_in
from bench_pipeline.releases.targets import Target
from bench_pipeline.tables.releases import RECEIPTS, ReceiptRow
from bench_pipeline.warehouse.opening import open_warehouse
from bench_pipeline.warehouse.store import Warehouse


def night_release(project: Project, day: date | None, report: Path | None = None) -> Release:
    return release_of(require_sound(night_bundles(project, day, None).public), project, report)


def release_to_upload(project: Project, target: Target, out: Path, report: Path | None) -> Release:
    """The one that waits in `out`, or else the latest night's."""
    index = staged_in(out, target.name)
    if not index or _is_published(index, target, open_warehouse(project)):
        return night_release(project, None, report)
    release = night_release(project, index.day, report)
    if difference := index.difference_from(release):
        raise InputError(
            f"nothing was sent, because it would not be what is staged in {out}: {difference}. "
            f"Stage it again with --date {index.day} and no --upload, and look it over."
        )
    return release


def _is_published(index: StagedIndex, target: Target, warehouse: Warehouse) -> bool:
    own = having(warehouse.rows(RECEIPTS), target=target.name, version=index.version)
    done = having(own, state="published")
    return bool(done and having(done, service=target.service().url))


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
                f"Use --date {release.day} instead, which leaves out their text."
            )
    return release


def searched_staging(
    target: Target,
    release: Release,
    project: Project | None,
    is_for_upload: bool,
    warn: Callable[[str], None],
) -> Staged:
    """Without a project nothing is known to be held out, and nothing can be uploaded."""
    staged = target.stage(release)
    search = search_beside(project, release.bundle) if project else HeldOutSearch()
    search.require_clean(staged.files.items())
    url = release.publication.repository
    if target.name == "software-heritage" and project and url and not search.is_empty:
        checkout = repository.checkout_files(project.root, url)
        search.require_clean(checkout or ())
        if is_for_upload and not (release.is_draft or staged.missing):
            try:
                search.require_clean(repository.cloned_files(url))
            except repository.Unreadable as error:
                fault = f"{url} could not be cloned, to search it for held-out text"
                if not checkout:
                    raise BenchError(f"nothing was sent: {fault}. {error}") from None
                warn(f"{fault}, so only this checkout's history was searched. {error}")
    return staged


def send_release(
    target: Target,
    release: Release,
    staged: Staged,
    warehouse: Warehouse,
    tell: Callable[[str], None],
) -> list[ReceiptRow]:
    """Returns the last receipts."""
    send, service = target.sender(release, staged), target.service()
    tell(f"Sending it to {service.url}.")
    with warehouse.lock("uploads"), Client(service, tell) as client, understood(service):
        kept, keep = warehouse.rows(RECEIPTS), lambda row: warehouse.add(RECEIPTS, [row])
        return send(client, Receipts(target.name, service, release, kept, keep))
