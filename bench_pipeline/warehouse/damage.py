"""Finding the files that are lost or are not as their manifests say."""

import hashlib
import json
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from bench_pipeline.errors import BenchError
from bench_pipeline.tables.scoring import LEADERBOARD
from bench_pipeline.warehouse import layout
from bench_pipeline.warehouse.drafts import Draft, drafted_dates
from bench_pipeline.warehouse.manifests import HEAD, Chain, Revision, StoredFile

_LAST_CHECK = ".cache/checked.json"
# Some file systems keep times only to the second or two.
_CLOCK_SLACK_NS = 2_000_000_000
_DIGEST_LENGTH = 64


class Fault(NamedTuple):
    path: str
    state: Literal["missing", "damaged"]
    # A copy is of a sound file in the record. A shared file, such as replies, has no one night.
    role: Literal["manifest", "record", "copy", "shared", "derived"]
    run_date: date | None = None
    # Another file that holds what it should, if there is one.
    spare: str | None = None


@dataclass(frozen=True)
class Damage:
    faults: list[Fault]
    chain: Chain
    checked_at_ns: int
    trusted_before_ns: int

    @cached_property
    def paths(self) -> set[str]:
        return {fault.path for fault in self.faults}

    @property
    def open_faults(self) -> list[Fault]:
        """Those that have not been written off."""
        return [fault for fault in self.faults if fault.path not in self.chain.written_off]

    def is_whole(self, revision: Revision) -> bool:
        return not self.paths or self.paths.isdisjoint(file.path for file in revision.own_files)

    def remember(self, root: Path) -> None:
        """So that the next quick check reads only what has been touched since, or was at fault."""
        kept = {"checked_at_ns": self.checked_at_ns, "suspects": sorted(self.paths)}
        with suppress(BenchError):
            layout.put(root, _LAST_CHECK, json.dumps(kept).encode())


def find_damage(root: Path, chain: Chain, is_thorough: bool = False) -> Damage:
    """Every file's size is checked. Unless it is thorough, only files that have been touched since
    the last check are read, and a copy is looked at only if it has to stand in for its original."""
    checker = _Checker(root, is_thorough)
    return Damage(
        [*checker.manifests(chain), *checker.nights(chain), *checker.shared(chain)],
        chain,
        checker.started_ns,
        checker.trusted_before_ns,
    )


def find_bad_copies(root: Path, damage: Damage, is_thorough: bool = False) -> list[Fault]:
    """Of the current revisions, but for a night whose publication may still be copying them."""
    checker, under_way = _Checker(root, is_thorough), drafted_dates(root)
    return [
        Fault(copy, state, "copy", day, file.path)
        for day, place in damage.chain.latest.items()
        if isinstance(place.manifest, Revision)
        and day not in under_way
        and damage.is_whole(place.manifest)
        for part, file in place.manifest.parts.items()
        if (state := checker.state(file, copy := layout.plain_path(part, day)))
    ]


def is_sound(root: Path, draft: Draft) -> bool:
    checker = _Checker(root, is_thorough=False)
    return not any(checker.state(file, file.path) for file in draft.own_files)


class _Checker:
    def __init__(self, root: Path, is_thorough: bool) -> None:
        self.started_ns = time.time_ns()
        self._root, self.trusted_before_ns, self._suspects = root, 0, set[str]()
        with suppress(OSError, ValueError, LookupError):
            if not is_thorough:
                last = json.loads((root / _LAST_CHECK).read_bytes())
                self._suspects = set(last["suspects"])
                self.trusted_before_ns = last["checked_at_ns"] - _CLOCK_SLACK_NS

    def manifests(self, chain: Chain) -> Iterator[Fault]:
        if not (self._root / HEAD).exists() and (self._root / layout.RECORD).exists():
            copied = {path.stem for path in layout.plain_paths(self._root, LEADERBOARD.name)}
            if copied - {*map(str, [*chain.latest, *drafted_dates(self._root)])}:
                yield Fault(HEAD, "missing", "manifest")  # and the end of the chain with it
        for place in (each for each in chain.places if not each.manifest):
            day = place.link.run_date if place.link else None
            yield Fault(
                place.path,
                "damaged" if (self._root / place.path).exists() else "missing",
                "manifest",
                day,
            )

    def nights(self, chain: Chain) -> Iterator[Fault]:
        seen = set()
        for revision in chain.revisions():
            day = revision.run_date
            copies = {file.path: part for part, file in revision.parts.items()}
            for file in (each for each in revision.own_files if each.path not in seen):
                seen.add(file.path)
                if state := self.state(file, file.path):
                    copy = (
                        layout.plain_path(copies[file.path], day) if file.path in copies else None
                    )
                    is_spare = copy and not _Checker(self._root, True).state(file, copy)
                    yield Fault(file.path, state, "record", day, copy if is_spare else None)

    def shared(self, chain: Chain) -> Iterator[Fault]:
        files = dict(chain.shared)
        for path in layout.shared_paths(self._root):
            name = path.relative_to(self._root).as_posix()
            # One that no revision names yet is held to the digest that it is named for.
            if name not in files and path.suffix == ".parquet" and len(path.stem) == _DIGEST_LENGTH:
                files[name] = StoredFile(path=name, size=path.stat().st_size, sha256=path.stem)
        for file in files.values():
            if state := self.state(file, file.path):
                yield Fault(file.path, state, "shared")

    def state(self, file: StoredFile, path: str) -> Literal["missing", "damaged"] | None:
        place = f"{self._root}/{path}"  # a year has too many files to make a Path for each
        try:
            status = os.stat(place)  # noqa: PTH116
        except (FileNotFoundError, NotADirectoryError):
            return "missing"
        if status.st_size < file.size or (status.st_size > file.size and not file.is_log):
            return "damaged"
        if status.st_ctime_ns < self.trusted_before_ns and path not in self._suspects:
            return None
        with Path(place).open("rb") as opened:
            found = (
                hashlib.sha256(opened.read(file.size))
                if file.is_log
                else hashlib.file_digest(opened, "sha256")
            )
        return None if found.hexdigest() == file.sha256 else "damaged"
