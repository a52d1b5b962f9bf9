"""The commits of a repository that could be tasks."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from bench_pipeline.errors import InputError
from bench_pipeline.tasks.project.git import GitError, git, git_text
from bench_pipeline.tasks.project.paths import SETTINGS, tests_among

_DIFF = ("diff", "--binary", "--no-renames", "--no-ext-diff", "--no-textconv", "--no-color")
_BESIDE_THE_SOURCE = re.compile(r"(docs?|examples?|benchmarks?)/|(setup|noxfile)\.py$")
_PREFIXES = ("--src-prefix=a/", "--dst-prefix=b/")


class Commit(NamedTuple):
    name: str
    parent: str
    made_at: str
    message: str
    paths: list[str]
    # Those of its paths that are tests.
    tests: frozenset[str]
    is_merge: bool

    @property
    def is_candidate(self) -> bool:
        code = (e for e in self.paths if e.endswith(".py") and not _BESIDE_THE_SOURCE.match(e))
        return {path in self.tests for path in code} == {True, False}

    def diff(self, clone: Path, of_tests: bool) -> str:
        """The tests may need the settings that came with them. Raises UnicodeDecodeError."""
        hidden = self.tests.union(SETTINGS)
        own = (f":(literal){path}" for path in self.paths if (path in hidden) == of_tests)
        return git(clone, *_DIFF, *_PREFIXES, self.parent, self.name, "--", *own).decode()

    def whole_message(self, clone: Path) -> str:
        """A merge's own says little, so those of its commits follow it."""
        if not self.is_merge:
            return self.message
        merged = f"{self.parent}..{self.name}"
        options = ("--no-merges", "--reverse", "--no-show-signature", "--format=%B")
        return f"{self.message}\n{git_text(clone, 'log', *options, merged, '--')}"


def history(clone: Path) -> Iterator[Commit]:
    """Along first parents, the newest first. A merge stands for all that it brought."""
    options = ("--first-parent", "-m", "--name-only", "--no-renames", "--no-show-signature")
    try:
        listed = git_text(
            clone, "log", *options, "--format=%x00%H %P%x00%cI%x00%B%x00", "HEAD", "--"
        )
    except GitError as error:
        raise InputError(
            f"{clone} has no history to mine: {error}. Name a clone's top folder."
        ) from None
    is_test = tests_among({*listed.split("\n")}).search
    fields = iter(listed.split("\0")[1:])
    for names, made_at, message, paths in zip(fields, fields, fields, fields, strict=True):
        name, *parents = names.split()
        changed = [*filter(None, paths.split("\n"))]
        if parents:
            tests = frozenset(filter(is_test, changed))
            yield Commit(name, parents[0], made_at, message, changed, tests, len(parents) > 1)


def repository_name(clone: Path) -> str:
    """OWNER/NAME from where it was cloned, or else local/FOLDER."""
    with suppress(GitError):  # it has no origin
        origin = git_text(clone, "config", "remote.origin.url").strip()
        if found := re.fullmatch(r"[^/.].*[:/](\w[\w.-]*/\w[\w.-]*?)(\.git)?/?", origin):
            return found[1]
    folder = os.path.normpath(clone.absolute()).removesuffix(".git").rstrip("/")
    name = re.sub(r"[^\w.-]+", "-", Path(folder).name).strip(".-")
    return f"local/{name or 'repository'}"
