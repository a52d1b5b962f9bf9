"""A task's interpreter and packages, as of its commit's date."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from packaging.requirements import Requirement
from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import canonicalize_name

from bench_pipeline.config.replay import ReplayProfile
from bench_pipeline.corpus.problems import Record
from bench_pipeline.environments.building import built
from bench_pipeline.environments.locks import dated_pins
from bench_pipeline.environments.programs import python_home
from bench_pipeline.errors import InputError
from bench_pipeline.languages.language import Language
from bench_pipeline.languages.python_toolchain import host_interpreter
from bench_pipeline.sandbox.contract import Room
from bench_pipeline.sandbox.packages import Interpreter
from bench_pipeline.tasks.kind import Needs, Obstacle
from bench_pipeline.tasks.project.declarations import Declared, declared_in
from bench_pipeline.tasks.project.trees import Tree

# For a project that takes its version from its tags, which a checkout does not have.
_ANY_VERSION = "9999.0"


class Environment(Record):
    python: str
    locked: tuple[str, ...]
    # The project as if it were installed: its name and version, and where its modules are.
    name: str | None
    version: str
    roots: tuple[str, ...]
    scripts: tuple[tuple[str, str], ...]
    version_file: str | None


@dataclass(frozen=True)
class Checkout(Needs):
    tree: Tree
    language: Language
    environment: Environment | None

    def room(self) -> Room:
        places = {"TREE": self.tree.archive()}
        if programs := self.language.toolchain().programs:
            places["TOOLS"] = programs[0].parent  # such as cargo, beside rustc
        if self.environment:
            python = _interpreter(self.environment.python, self.language)
            if python.program != self.language.toolchain().python:
                places["INTERPRETER"] = python_home(python.version)
            try:
                packages = built(self.environment.locked, python, may_build=True)
            except InputError as error:
                raise Obstacle("build_fails", f"its packages do not install: {error}") from None
            places |= {"PACKAGES": packages.folder} if packages else {}
        return Room(
            places=tuple((name, str(path)) for name, path in places.items()),
            has_system_programs=True,
            has_loopback=True,
            scratch_mb=2048,
            scratch_files=200_000,
            processes=512,
            open_files=1024,
        )

    def portable(self) -> "Checkout":
        return replace(self, tree=self.tree.portable())

    def __eq__(self, other: object) -> bool:
        """A language that has been sent to a worker is no longer the same object."""
        mine = self.tree, self.environment
        return isinstance(other, Checkout) and (other.tree, other.environment) == mine

    def __hash__(self) -> int:
        return hash(self.tree)


def worked_out(
    tree: Tree,
    profile: ReplayProfile,
    day: date | None,
    version: str | None,
    language: Language,
    locks: Path | None,
) -> Environment:
    declared = declared_in(tree)
    own = canonicalize_name(declared.name or "")
    python = profile.python or _python_for(declared, day, language)
    for_tests = declared.for_tests if profile.packages is None else profile.packages
    wanted = [*declared.dependencies, *for_tests, "pytest", "setuptools"]
    wanted = [each for each in wanted if canonicalize_name(Requirement(each).name) != own]
    as_of = day and max(day, _usable_from(python))

    def program() -> Path:
        return Path(str(_interpreter(python, language).program))

    try:
        pins = dated_pins(wanted, python, as_of, locks, program)
    except InputError as error:
        raise Obstacle("unresolvable", f"its packages do not resolve: {error}") from None
    stated = version if re.fullmatch(r"\d+(\.\d+)*", version or "") else None
    root = declared.root
    has_root = any(path.startswith(f"{root}/") for path in tree.paths)
    roots = (root,) if has_root and f"{root}/__init__.py" not in tree.paths else (".",)
    return Environment(
        python=python,
        locked=tuple(pin for pin in pins if canonicalize_name(Requirement(pin).name) != own),
        name=declared.name,
        version=declared.version or (f"{stated}.0" if stated else _ANY_VERSION),
        roots=profile.roots or roots,
        scripts=tuple(declared.scripts.items()),
        version_file=None if declared.version_file in tree.paths else declared.version_file,
    )


def _usable_from(python: str) -> date:
    """A Python comes out each October, and packages have wheels for it by the new year."""
    return date(2012 + int(python.partition(".")[2]), 1, 1)


def _python_for(declared: Declared, day: date | None, language: Language) -> str:
    """Ours, if the commit is no older than it. Else the oldest that fits: few are needed."""
    ours = host_interpreter(language.toolchain()).version
    choices = [ours] * (not day or day >= _usable_from(ours)) + [f"3.{n}" for n in range(9, 20)]
    with suppress(InvalidSpecifier, StopIteration):
        allowed = SpecifierSet(declared.requires_python)
        return next(each for each in choices if f"{each}.99" in allowed)
    return choices[0]


def _interpreter(version: str, language: Language) -> Interpreter:
    ours = host_interpreter(language.toolchain())
    if version == ours.version:
        return ours
    try:
        program = python_home(version) / "bin" / f"python{version}"
    except InputError as error:
        raise Obstacle("no_interpreter", f"Python {version} cannot be installed: {error}") from None
    return replace(ours, version=version, program=program)
