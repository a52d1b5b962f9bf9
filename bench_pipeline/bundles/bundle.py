"""A bundle in memory: its files, their manifest, and writing them to a folder."""

import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, reduce
from pathlib import Path
from typing import Any, Self

from bench_pipeline.board.board import Board
from bench_pipeline.board.exports import board_of, from_json
from bench_pipeline.bundles.rows import (
    BundledAnswer,
    BundledControl,
    BundledPlatform,
    BundledProblem,
    Configuration,
    Label,
    Manifest,
    Observation,
    ReleaseCheck,
)
from bench_pipeline.digests import bytes_digest, canonical, text_digest
from bench_pipeline.errors import BenchError, InputError
from bench_pipeline.files import resolved
from bench_pipeline.registry.log import Log
from bench_pipeline.tables.registry import OpeningRow
from bench_pipeline.tables.revisions import RevisionRow
from bench_pipeline.tables.schema import R

FORMAT_VERSION = 1
MAX_BYTES = 1_000_000_000
MANIFEST, SEAL = "manifest.json", "manifest.sha256"
_DRAFT = ".bundle.tmp"


@dataclass(frozen=True)
class Bundle:
    """Its typed views are for one that we made, or that has passed its audit."""

    files: dict[str, bytes]

    @classmethod
    def sealed(cls, texts: dict[str, str], label: Label) -> Self:
        files = {name: text.encode("utf-8", "replace") for name, text in sorted(texts.items())}
        if (size := sum(map(len, files.values()))) > MAX_BYTES:
            raise BenchError(f"the bundle has {size:,} bytes, and the limit is {MAX_BYTES:,}.")
        listed = {name: bytes_digest(data) for name, data in files.items()}
        document = label.cells() | {"format_version": FORMAT_VERSION, "files": listed}
        manifest = f"{canonical(document)}\n"
        seal = f"{text_digest(manifest)}  {MANIFEST}\n"
        return cls(files | {MANIFEST: manifest.encode(), SEAL: seal.encode()})

    @property
    def digest(self) -> str:
        return bytes_digest(self.files[MANIFEST])

    @cached_property
    def manifest(self) -> Manifest:
        with _reading(MANIFEST):
            manifest: Manifest = from_json(Manifest, self.json(MANIFEST))
        return manifest

    @cached_property
    def board(self) -> Board:
        with _reading("leaderboard.json"):
            return board_of(self.files["leaderboard.json"].decode())

    @cached_property
    def log(self) -> Log:
        with _reading("registry.jsonl"):
            return reduce(Log.with_line, map(canonical, self.json("registry.jsonl")), Log())

    @cached_property
    def checklist(self) -> list[ReleaseCheck]:
        return self._rows(ReleaseCheck, "checklist.json")

    @cached_property
    def configurations(self) -> list[Configuration]:
        return self._rows(Configuration, "configurations.jsonl")

    @cached_property
    def problems(self) -> list[BundledProblem]:
        return self._rows(BundledProblem, "problems.jsonl")

    @cached_property
    def openings(self) -> list[OpeningRow]:
        return self._rows(OpeningRow, "openings.jsonl")

    @cached_property
    def chain(self) -> list[RevisionRow]:
        """Empty in a bundle of format 1."""
        return self._rows(RevisionRow, "revisions.jsonl") if "revisions.jsonl" in self.files else []

    @cached_property
    def controls(self) -> list[BundledControl]:
        return self._rows(BundledControl, "controls.jsonl")

    @cached_property
    def platforms(self) -> list[BundledPlatform]:
        return self._rows(BundledPlatform, "platform.jsonl")

    @cached_property
    def observations(self) -> list[Observation]:
        return self._rows(Observation, "observations.jsonl")

    @cached_property
    def answers(self) -> list[BundledAnswer]:
        return self._rows(BundledAnswer, "answers.jsonl")

    def json(self, name: str) -> Any:
        """Untyped: the value of a .json file, or the lines of a .jsonl file."""
        data = self.files[name]
        return (
            [*map(json.loads, data.splitlines())] if name.endswith(".jsonl") else json.loads(data)
        )

    def _rows(self, kind: type[R], name: str) -> list[R]:
        with _reading(name):
            return [from_json(kind, line) for line in self.json(name)]

    def write(self, folder: Path) -> None:
        """The folder is new or empty, or holds an earlier bundle, which is replaced."""
        if folder.is_file():
            raise InputError(f"{folder} is a file. Name a new or empty folder.")
        if not _is_replaceable(folder, self.files):
            raise InputError(f"{folder} has other files in it. Name a new or empty folder.")
        if self.manifest.kind == "private" and _holds_a_public_bundle(folder):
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


@contextmanager
def _reading(name: str) -> Iterator[None]:
    """An audit passes over a field that no figure rests on."""
    try:
        yield
    except (AttributeError, TypeError, ValueError):
        raise BenchError(f"{name}: it does not have the expected form.") from None


def require_outside_bundles(out: Path) -> None:
    """A bundle fails its audit if anything is added to it."""
    for folder in (whole := resolved(out), *whole.parents):
        if (folder / SEAL).is_file():
            fault = f"the bundle in {folder} would fail its audit with other files in it."
            raise InputError(f"{fault} Name a folder outside it.")


def _holds_a_public_bundle(folder: Path) -> bool:
    return (folder / MANIFEST).is_file() and b'"kind":"public"' in (folder / MANIFEST).read_bytes()


def _is_replaceable(folder: Path, files: Iterable[str]) -> bool:
    names = {path.name for path in folder.glob("*")}
    is_ours = not names or bool(names & {SEAL, _DRAFT})
    return is_ours and names <= {*files, _DRAFT}
