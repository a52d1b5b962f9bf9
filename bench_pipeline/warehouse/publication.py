"""Adding to the chain: a draft becomes a revision, or lost files are written off."""

from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime
from pathlib import Path

from bench_pipeline.tables.catalog import TABLES
from bench_pipeline.warehouse import layout
from bench_pipeline.warehouse.drafts import Draft, draft_path, open_draft
from bench_pipeline.warehouse.manifests import (
    HEAD,
    Chain,
    Manifest,
    Revision,
    StoredFile,
    WriteOff,
    link_to,
    manifest_path,
)
from bench_pipeline.warehouse.store import Warehouse

CHAIN_LOCK = "chain"


def publish(
    warehouse: Warehouse,
    draft: Draft,
    reason: str | None,
    moment: datetime | None = None,
    keeps_scores: bool = False,
) -> Revision:
    """The manifest's rename is what publishes. All that follows it, `settle` can do again."""
    root, day = warehouse.root, draft.run_date
    with warehouse.lock(CHAIN_LOCK):
        chain = warehouse.chain
        revision = Revision(
            previous=chain.head,
            run_date=day,
            revision=chain.last_revision(day) + 1,
            published_at=moment or _now(),
            reason=reason,
            plan=draft.plan,
            parts=dict(sorted(draft.parts.items())),
            shared=[*_newly_shared(warehouse, chain)],
        )
        if revision.revision > 1 and not keeps_scores:
            forget_derived(root, day)
        _append(root, chain, revision)
        if warehouse.damage.faults:  # doing a night again may have remade what was lost
            warehouse.check_again()
        settle(warehouse, day)
    return revision


def forget_derived(root: Path, day: date) -> None:
    """Remove what was made from a revision that is being replaced."""
    for table in (each for each in TABLES.values() if each.stored_by == "derived"):
        _remove(layout.plain_paths(root, table.name, day))


def write_off(warehouse: Warehouse, paths: Iterable[str], reason: str) -> None:
    with warehouse.lock(CHAIN_LOCK):
        chain = warehouse.chain
        record = WriteOff(
            previous=chain.head, published_at=_now(), reason=reason, paths=sorted(paths)
        )
        _append(warehouse.root, chain, record)


def abandon_draft(warehouse: Warehouse, day: date) -> None:
    if (path := warehouse.root / draft_path(day)).exists():
        path.write_bytes(b"")  # and so it is no longer open, but still marks work to clear up
        settle(warehouse, day)


def settle(warehouse: Warehouse, day: date) -> None:
    """Make a night's copies those of its current revision, and clear up after its drafts."""
    root, chain = warehouse.root, warehouse.chain
    if revision := warehouse.current(day):
        copies = {
            root / layout.plain_path(part, day): file for part, file in revision.parts.items()
        }
        for table in (each for each in TABLES.values() if each.is_sealed):
            _remove(set(layout.plain_paths(root, table.name, day)) - copies.keys())
        for copy, file in copies.items():
            content = (root / file.path).read_bytes()
            if not copy.exists() or copy.read_bytes() != content:
                layout.put(root, copy.relative_to(root).as_posix(), content)
    if open_draft(root, day, chain):
        return
    if all(place.manifest for place in chain.places):  # or a lost one might name any of them
        named = {root / file.path for each in chain.revisions(day) for file in each.own_files}
        _remove(set((root / layout.RECORD).glob(f"*/{day}/*")) - named)
    (root / draft_path(day)).unlink(missing_ok=True)


def _append(root: Path, chain: Chain, manifest: Manifest) -> None:
    sequence, content = len(chain.places) + 1, manifest.encoded()
    layout.put(root, manifest_path(sequence), content)
    layout.put(root, HEAD, link_to(sequence, manifest, content).encoded())


def _newly_shared(warehouse: Warehouse, chain: Chain) -> Iterator[StoredFile]:
    """A damaged file is not named again as it now is, unless its loss has been written off."""
    damaged = warehouse.damage.paths
    for path in layout.shared_paths(warehouse.root):
        name = path.relative_to(warehouse.root).as_posix()
        known = chain.shared.get(name)
        if name in damaged and not (known and known.is_log and name in chain.written_off):
            continue
        if not known or name in chain.written_off or known.size != path.stat().st_size:
            yield StoredFile.of(name, path.read_bytes())


def _remove(paths: Iterable[Path]) -> None:
    for path in paths:
        path.unlink(missing_ok=True)


def _now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)
