"""What a project chooses about grading a suite. This package and the machine are no part of it."""

import re
from dataclasses import fields
from pathlib import Path
from typing import Self

from bench_pipeline.digests import digest, file_digest
from bench_pipeline.project import Project
from bench_pipeline.tables.schema import Row
from bench_pipeline.tables.verification import ControlRow


class Setup(Row):
    """`controls` has the same columns."""

    timeout_s: float
    memory_mb: int
    output_mb: int
    max_withheld: float
    toolchain_digest: str | None
    profile_digest: str | None
    lock_digest: str | None

    @classmethod
    def chosen(cls, project: Project, suite: str, language: str) -> Self:
        sandbox, pins = project.config.sandbox, project.language_of(suite, language).pins
        return cls(
            timeout_s=sandbox.timeout_s,
            memory_mb=sandbox.memory_mb,
            output_mb=sandbox.output_mb,
            max_withheld=project.config.benchmark.max_withheld,
            toolchain_digest=_toolchain_digest(project, language),
            profile_digest=_profile_digest(project.languages.own_folder(language)),
            lock_digest=None if pins is None else digest(sorted(pins)),
        )

    @property
    def files(self) -> list[str | None]:
        """These can move a score and leave a verdict's key as it is, as by finding other code."""
        return [self.toolchain_digest, self.profile_digest]

    @classmethod
    def stored_in(cls, row: ControlRow) -> Self | None:
        """None for a night of a release that did not keep it."""
        cells = {each.name: getattr(row, each.name) for each in fields(cls)}
        return cls.of(cells) if row.timeout_s else None


def _toolchain_digest(project: Project, language: str) -> str | None:
    """A digest, because it is published and a path or an image's name may be private."""
    settings = project.languages[language].settings
    program = _program(settings.toolchain, project.root) if settings.toolchain else None
    return digest([program, settings.image]) if program or settings.image else None


def _program(path: Path, root: Path) -> str:
    """The project's own is known by its content. The machine's is known by its place, so that
    it can be upgraded."""
    if path.resolve().is_relative_to(root) and path.is_file():
        return file_digest(path)
    for name, folder in ((".", root), ("~", Path.home())):
        if path.is_relative_to(folder):
            return f"{name}/{path.relative_to(folder)}"
    return str(path)


def _profile_digest(folder: Path | None) -> str | None:
    if not folder:
        return None
    files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*")}
    # A template may include any other file. Notes, and what editors leave, are passed over.
    kept = (name for name in files if not re.search(r"(^|/)\.|(\.md|~)$", name))
    return digest({name: file_digest(files[name]) for name in kept if files[name].is_file()})
