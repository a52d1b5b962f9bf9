"""Manifests, which name files by digest, and the one chain that they form.

revisions/000001.json is the first. Each names the one before it, and revisions/head.json names the
last, so one that is removed or edited leaves a hole whose night is still known.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property, lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

FOLDER = "revisions"
HEAD = f"{FOLDER}/head.json"

# Never outside the warehouse, for a manifest may have come from elsewhere.
InsidePath = Annotated[str, Field(pattern=r"^\w[\w.@-]*(/\w[\w.@-]*)*$")]


class Document(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    def encoded(self) -> bytes:
        return self.model_dump_json().encode() + b"\n"


class StoredFile(Document):
    path: InsidePath
    # A log may grow. Its first `size` bytes are what the digest is of.
    size: int
    sha256: str

    @classmethod
    def of(cls, path: str, content: bytes) -> Self:
        return cls(path=path, size=len(content), sha256=sha256(content).hexdigest())

    @property
    def is_log(self) -> bool:
        return self.path.endswith(".jsonl")


class Link(Document):
    """A manifest, as the next one names it."""

    sequence: int
    sha256: str
    run_date: date | None
    revision: int | None


class Revision(Document):
    """A publication of a night."""

    kind: Literal["revision"] = "revision"
    previous: Link | None
    run_date: date
    revision: int
    published_at: datetime
    reason: str | None
    # None for a night that was stored in format 1.
    plan: StoredFile | None
    # By TABLE or TABLE/ENTRY.
    parts: dict[InsidePath, StoredFile]
    # Files that all nights share, such as replies, as far as no earlier manifest has them.
    shared: list[StoredFile]

    @property
    def own_files(self) -> list[StoredFile]:
        return [*filter(None, [self.plan]), *self.parts.values()]


class WriteOff(Document):
    """Files that their owner has given up as lost."""

    kind: Literal["write_off"] = "write_off"
    previous: Link | None
    published_at: datetime
    reason: str
    paths: list[InsidePath]


Manifest = Revision | WriteOff


@dataclass(frozen=True)
class Place:
    """A place in the chain."""

    sequence: int
    # None if it is missing, or is not what the next one names.
    manifest: Manifest | None
    # None if the next one is lost too.
    link: Link | None

    @property
    def path(self) -> str:
        return manifest_path(self.sequence)


@dataclass(frozen=True)
class Chain:
    places: list[Place]

    @classmethod
    def read(cls, root: Path) -> Self:
        head = _head(root)
        listed = (int(path.stem) for path in (root / FOLDER).glob("[0-9]" * 6 + ".json"))
        places, expected = [], None
        for sequence in range(max([head.sequence if head else 0, *listed]), 0, -1):
            if head and head.sequence == sequence:
                expected = expected or head
            manifest, link = _manifest(root, sequence)
            if expected and link != expected:
                manifest, link = None, expected
            places.append(Place(sequence, manifest, link))
            expected = manifest.previous if manifest else None
        return cls(places[::-1])

    @property
    def head(self) -> Link | None:
        return self.places[-1].link if self.places else None

    @cached_property
    def latest(self) -> dict[date, Place]:
        """Each night's last publication. If that is lost, no earlier one takes its place."""
        return {day: each for each in self.places if each.link and (day := each.link.run_date)}

    def last_revision(self, day: date) -> int:
        """0 for a night that was never published."""
        place = self.latest.get(day)
        return (place and place.link and place.link.revision) or 0

    def revisions(self, day: date | None = None) -> Iterator[Revision]:
        for place in self.places:
            if isinstance(place.manifest, Revision) and day in (None, place.manifest.run_date):
                yield place.manifest

    @cached_property
    def shared(self) -> dict[str, StoredFile]:
        return {file.path: file for each in self.revisions() for file in each.shared}

    @cached_property
    def written_off(self) -> set[str]:
        paths: set[str] = set()
        for place in self.places:
            if isinstance(place.manifest, WriteOff):
                paths.update(place.manifest.paths)
            elif place.manifest:  # named again, so it is owed again
                named = [*place.manifest.own_files, *place.manifest.shared]
                paths.difference_update(file.path for file in named if paths)
        return paths


def manifest_path(sequence: int) -> str:
    return f"{FOLDER}/{sequence:06}.json"


def link_to(sequence: int, manifest: Manifest, content: bytes) -> Link:
    night = manifest if isinstance(manifest, Revision) else None
    return Link(
        sequence=sequence,
        sha256=sha256(content).hexdigest(),
        run_date=night.run_date if night else None,
        revision=night.revision if night else None,
    )


def _head(root: Path) -> Link | None:
    try:
        return Link.model_validate_json((root / HEAD).read_bytes())
    except (FileNotFoundError, ValidationError):
        return None


def _manifest(root: Path, sequence: int) -> tuple[Manifest | None, Link | None]:
    try:
        return _parsed(sequence, (root / manifest_path(sequence)).read_bytes())
    except (FileNotFoundError, ValidationError):
        return None, None


@lru_cache(4096)
def _parsed(sequence: int, content: bytes) -> tuple[Manifest, Link]:
    manifest = _adapter().validate_json(content)
    return manifest, link_to(sequence, manifest, content)


@lru_cache(1)
def _adapter() -> TypeAdapter[Manifest]:
    return TypeAdapter(Annotated[Manifest, Field(discriminator="kind")])
