"""A bundle in memory: its files, sealed by a manifest, and their way to and from a folder."""

import shutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from bench_pipeline.digests import canonical
from bench_pipeline.errors import BenchError, InputError
from bench_pipeline.files import resolved
from bench_pipeline.recompute.folder import (
    FORMAT_VERSION,
    MANIFEST,
    MAX_BUNDLE_BYTES,
    REQUIRED,
    SEAL,
    Unreadable,
    parsed,
    read_folder,
    sha256,
)
from bench_pipeline.recompute.main import recomputed
from bench_pipeline.warehouse.store import Row


@dataclass(frozen=True)
class Bundle:
    files: dict[str, bytes]

    @classmethod
    def sealed(cls, texts: dict[str, str], facts: Row) -> Self:
        files = {name: text.encode("utf-8", "replace") for name, text in sorted(texts.items())}
        if (size := sum(map(len, files.values()))) > MAX_BUNDLE_BYTES:
            raise BenchError(
                f"the bundle has {size:,} bytes, and {MAX_BUNDLE_BYTES:,} is the most."
            )
        listed = {name: sha256(data) for name, data in files.items()}
        manifest = f"{canonical(facts | {'format_version': FORMAT_VERSION, 'files': listed})}\n"
        seal = f"{sha256(manifest)}  {MANIFEST}\n"
        return cls(files | {MANIFEST: manifest.encode(), SEAL: seal.encode()})

    @classmethod
    def read(cls, folder: Path) -> Self:
        """Nothing in it is trusted until `faults` is empty."""
        if not folder.is_dir() or not any((folder / name).exists() for name in (MANIFEST, SEAL)):
            fix = "Name a folder that `bench-pipeline bundle` wrote."
            raise InputError(f"{folder} is not a bundle. {fix}")
        try:
            return cls(read_folder(folder))
        except Unreadable as error:
            raise BenchError(f"{error}.") from None

    @classmethod
    def audited(cls, folder: Path) -> Self:
        if (bundle := cls.read(folder)).faults:
            raise BenchError(f"{folder} fails its audit: {bundle.faults[0]}.")
        return bundle

    @property
    def digest(self) -> str:
        return sha256(self.files[MANIFEST])

    @cached_property
    def manifest(self) -> Row:
        return dict(self.json(MANIFEST))

    @cached_property
    def recomputation(self) -> tuple[list[str], int]:
        return recomputed(self.files)

    @property
    def faults(self) -> list[str]:
        return self.recomputation[0]

    def json(self, name: str) -> Any:
        """The value of a .json file, or the rows of a .jsonl file."""
        return parsed(self.files, name)

    def write(self, folder: Path) -> None:
        """The folder is new or empty, or holds an earlier bundle, which is replaced."""
        if folder.is_file():
            raise InputError(f"{folder} is a file. Name a new or empty folder.")
        if not _is_replaceable(folder):
            raise InputError(f"{folder} has other files in it. Name a new or empty folder.")
        if self.manifest["kind"] == "private" and _holds_a_public_bundle(folder):
            raise InputError(f"{folder} holds a public bundle. Name another for the private one.")
        folder.mkdir(parents=True, exist_ok=True)
        # Made aside, so that a full disk leaves the earlier bundle whole.
        draft = folder / _DRAFT
        shutil.rmtree(draft, ignore_errors=True)
        try:
            draft.mkdir()
            for name, data in self.files.items():
                (draft / name).write_bytes(data)
            for name in self.files:
                (draft / name).replace(folder / name)
        finally:
            shutil.rmtree(draft, ignore_errors=True)


_DRAFT = ".bundle.tmp"


def require_outside_bundles(out: Path) -> None:
    """A bundle fails its audit if anything is added to it."""
    for folder in (whole := resolved(out), *whole.parents):
        if (folder / SEAL).is_file():
            fault = f"the bundle in {folder} would fail its audit with other files in it."
            raise InputError(f"{fault} Name a folder outside it.")


def _holds_a_public_bundle(folder: Path) -> bool:
    return (folder / MANIFEST).is_file() and b'"kind":"public"' in (folder / MANIFEST).read_bytes()


def _is_replaceable(folder: Path) -> bool:
    names = {path.name for path in folder.glob("*")}
    is_ours = not names or bool(names & {SEAL, _DRAFT})
    return is_ours and names <= {*REQUIRED, MANIFEST, SEAL, _DRAFT}
