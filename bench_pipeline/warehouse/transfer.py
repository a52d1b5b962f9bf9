"""Pushing a warehouse to a copy, and pulling it back.

Files go first and manifests last, so either side is whole whenever it is interrupted. Nothing is
deleted from a copy, and nothing that fails its digest is copied.
"""

import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError

from bench_pipeline.digests import bytes_digest
from bench_pipeline.errors import BenchError, InputError
from bench_pipeline.progress import Progress
from bench_pipeline.tables.catalog import TABLES
from bench_pipeline.tables.schema import FORMAT_VERSION
from bench_pipeline.warehouse import layout, repair
from bench_pipeline.warehouse.damage import Fault
from bench_pipeline.warehouse.manifests import HEAD, Chain, Document, StoredFile, manifest_path
from bench_pipeline.warehouse.publication import CHAIN_LOCK, forget_derived, settle
from bench_pipeline.warehouse.remote import Remote
from bench_pipeline.warehouse.store import Warehouse

INDEX = "pushed.json"
_AT_ONCE = 8
_PUBLIC_MARKS = ("leaderboard.schema.json", "manifest.sha256")
_APART = "Their histories have gone separate ways, or are of two projects. Use another location."


class _Index(Document):
    format_version: int = FORMAT_VERSION
    # What no manifest names, or names only the start of.
    loose: tuple[StoredFile, ...] = ()


class Copied(NamedTuple):
    n_files: int
    n_bytes: int
    # What the warehouse still lacks.
    lost: list[Fault]


def push(warehouse: Warehouse, remote: Remote, progress: Progress) -> Copied:
    root = warehouse.root
    if remote.is_folder:
        _require_private(Path(remote.base), root.resolve())
    with warehouse.lock("transfer"):
        lost = repair.mend(warehouse, lambda _: None)
        chain, damaged = warehouse.chain, warehouse.damage.paths
        if not (chain.places or any(layout.shared_paths(root))):
            raise InputError("the warehouse is empty, so there is nothing to push.")
        pushed = {file.path: file for file in _index(remote).loose}
        if _n_places(remote, chain) > len(chain.places):
            raise BenchError(f"{remote.url} has nights that this warehouse lacks. Pull it first.")
        named = {file.path: file for file in _named(chain) if file.path not in damaged}
        loose = {file.path: file for file in _loose(root, named) if file.path not in damaged}

        def is_new(file: StoredFile) -> bool:
            size = remote.sizes.get(file.path)
            if file.is_log and not _is_journal(file):  # it only grows
                return (size or -1) < file.size
            return size != file.size or pushed.get(file.path, file) != file

        def send(file: StoredFile) -> int:
            content = _content(root / file.path)[: file.size]
            if bytes_digest(content) == file.sha256:
                remote.write(file.path, content)
            elif file.path in named:
                raise BenchError(f"{root.name}/{file.path} is damaged. See `warehouse verify`.")
            return len(content)

        if INDEX not in remote.sizes:  # marks the place as ours, in case this is cut short
            remote.write(INDEX, _Index().encoded())
        sizes = _each(send, [*filter(is_new, (named | loose).values())], progress)
        if loose != pushed:
            remote.write(INDEX, _Index(loose=tuple(loose.values())).encoded())
        for place in (each for each in chain.places if each.manifest):
            if remote.sizes.get(place.path) != len(content := _content(root / place.path)):
                remote.write(place.path, content)
                sizes.append(len(content))
        if chain.head and remote.read(HEAD) != chain.head.encoded():
            remote.write(HEAD, chain.head.encoded())
    return Copied(len(sizes), sum(sizes), lost)


def pull(warehouse: Warehouse, remote: Remote, progress: Progress) -> Copied:
    root = warehouse.root
    if INDEX not in remote.sizes:
        raise InputError(f"{remote.url} holds no pushed warehouse.")
    index = _index(remote)
    with warehouse.lock("transfer"), warehouse.lock(CHAIN_LOCK):
        damaged, ours = warehouse.check_again(is_thorough=True).paths, warehouse.chain
        theirs, manifests = _their_chain(root, ours, remote)
        newer = theirs.places[len(ours.places) :]
        days = {each.link.run_date for each in newer if each.link and each.link.run_date}
        for day in days:
            forget_derived(root, day)
        is_behind = len(theirs.places) < len(ours.places)
        shorter, longer = (theirs, ours) if is_behind else (ours, theirs)
        named = {file.path: file for file in (*_named(shorter), *_named(longer))}
        damaged = damaged | _unlike(root, named.values(), vouched={*_named(ours)})
        loose = {f.path: f for f in index.loose if f.is_log or not is_behind or _is_keyed(f)}

        def is_lacking(file: StoredFile) -> bool:
            if file.path in damaged or not (path := root / file.path).exists():
                return True
            return file.is_log and not _is_journal(file) and path.stat().st_size < file.size

        def fetch(file: StoredFile) -> int:
            content, least = remote.read(file.path), named.get(file.path, file)
            if bytes_digest(content[: least.size]) != least.sha256:
                return 0
            if file.path not in damaged and not content.startswith(_content(root / file.path)):
                raise BenchError(f"{file.path} differs here and in {remote.url}. {_APART}")
            layout.put(root, file.path, content)
            return len(content)

        if not (root / layout.FORMAT_FILE).exists():
            layout.write_format(root)
        sizes = _each(fetch, [*filter(is_lacking, (named | loose).values())], progress)
        for path, content in manifests.items():
            layout.put(root, path, content)
            sizes.append(len(content))
        if (head := longer.head) and _content(root / HEAD) != head.encoded():
            layout.put(root, HEAD, head.encoded())
        warehouse.check_again()
        for day in days:
            settle(warehouse, day)
    copied = [*filter(None, sizes)]
    return Copied(len(copied), sum(copied), repair.mend(warehouse, lambda _: None))


def _require_private(folder: Path, root: Path) -> None:
    if folder.is_relative_to(root):
        raise InputError(f"{folder} is inside the warehouse. Name a folder elsewhere.")
    is_marked = any((above / mark).exists() for above in folder.parents for mark in _PUBLIC_MARKS)
    if is_marked or folder.is_relative_to((root.parent / "site").resolve()):
        fault = "is inside a site or a bundle, and the warehouse holds hidden tests."
        raise InputError(f"{folder} {fault} Name a private folder.")


def _index(remote: Remote) -> _Index:
    if remote.sizes and INDEX not in remote.sizes and any(p[0] != "." for p in remote.sizes):
        raise InputError(f"{remote.url} has other files in it. Name a new or empty folder.")
    try:
        index = _Index.model_validate_json(remote.read(INDEX))
    except ValidationError:  # the next push writes it again
        return _Index()
    if index.format_version > FORMAT_VERSION:
        raise InputError(f"{remote.url} was written by a later release. Upgrade bench-pipeline.")
    return index


def _n_places(remote: Remote, ours: Chain) -> int:
    """The length of the copy's chain. Raises unless one of the two chains starts the other."""
    listed = (path for path, size in remote.sizes.items() if size)
    numbers = [n for path in listed if (n := layout.sequence_of(path))]
    # A manifest names the one before it, so the last that both have stands for all.
    for sequence in sorted((n for n in numbers if n <= len(ours.places)), reverse=True):
        if link := ours.places[sequence - 1].link:
            if bytes_digest(remote.read(manifest_path(sequence))) != link.sha256:
                raise BenchError(f"{remote.url} has other nights than this warehouse. {_APART}")
            break
    return max(numbers, default=0)


def _their_chain(root: Path, ours: Chain, remote: Remote) -> tuple[Chain, dict[str, bytes]]:
    """Also returns those of its manifests that are sound there and lacking here, in order."""
    sound, fetched = {place.path for place in ours.places if place.manifest}, {}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / HEAD).parent.mkdir()
        for path in map(manifest_path, range(1, _n_places(remote, ours) + 1)):
            if path in sound:
                shutil.copyfile(root / path, folder / path)
            else:
                fetched[path] = remote.read(path)
                (folder / path).write_bytes(fetched[path])
        (folder / HEAD).write_bytes(remote.read(HEAD))
        theirs = Chain.read(folder)
    return theirs, {
        p.path: fetched[p.path] for p in theirs.places if p.manifest and p.path in fetched
    }


def _named(chain: Chain) -> Iterator[StoredFile]:
    for revision in chain.revisions():
        yield from revision.own_files
    yield from chain.shared.values()


def _unlike(root: Path, files: Iterable[StoredFile], vouched: set[StoredFile]) -> set[str]:
    """Damage that only the copy's manifests can show, because ours are lost."""
    return {
        file.path
        for file in files
        if file not in vouched
        and not file.is_log
        and bytes_digest(_content(root / file.path)) != file.sha256
    }


def _loose(root: Path, named: dict[str, StoredFile]) -> Iterator[StoredFile]:
    made = (table.name for table in TABLES.values() if table.stored_by in ("derived", "log"))
    for path in (
        *layout.shared_paths(root),
        *(path for name in made for path in layout.plain_paths(root, name)),
        *root.glob(f"{layout.JOURNAL}/*.jsonl"),
        *root.glob("router/**/[!.]*.json*"),
    ):
        known = named.get(name := path.relative_to(root).as_posix())
        if not known or known.size != path.stat().st_size:
            yield StoredFile.of(name, _content(path))


def _is_journal(file: StoredFile) -> bool:
    """Unlike other logs, it is emptied once its replies are in a table."""
    return layout.table_of(file.path) == layout.JOURNAL


def _is_keyed(file: StoredFile) -> bool:
    table = TABLES.get(layout.table_of(file.path))
    return table is not None and table.stored_by == "key"


def _content(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return b""


def _each(
    copy: Callable[[StoredFile], int], files: Sequence[StoredFile], progress: Progress
) -> list[int]:
    pool, sizes = ThreadPoolExecutor(_AT_ONCE), []
    try:
        for size in pool.map(copy, files):
            sizes.append(size)
            progress(len(sizes), len(files))
    finally:
        pool.shutdown(cancel_futures=True)
    return sizes
