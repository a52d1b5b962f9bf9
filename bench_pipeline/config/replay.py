"""profiles.toml: how a repository's tests are run."""

from typing import Annotated

from pydantic import Field

from bench_pipeline.config.suites import Requirement
from bench_pipeline.config.values import Table

PROFILES_FILE = "profiles.toml"
Repository = Annotated[str, Field(pattern=r"^\w[\w.-]*/\w[\w.-]*$")]
PythonVersion = Annotated[str, Field(pattern=r"^3\.(8|9|[1-9]\d)$")]


class ReplayProfile(Table):
    """How to run a project's tests. Whatever is left out is inferred from the project's files."""

    python: PythonVersion | None = None
    """The Python version, such as `"3.11"`. The default is the one that runs Bench Pipeline or, for
    a commit older than that, the oldest from 3.9 that the project allows. A missing version is
    installed from conda-forge if `micromamba` is on the PATH, and otherwise by uv, which is
    untested."""
    packages: tuple[Requirement, ...] | None = None
    """What the tests need besides the project's dependencies, pytest and setuptools. The default is
    the project's `test` extra or group, or else `dev`. A package that is not pinned with `==` gets
    its newest version as of the commit's date, or the January after the Python version's release if
    that is later. If that does not resolve, the date moves on by a month, and then by a year."""
    roots: tuple[str, ...] = ()
    """The folders to put on Python's path. The default is `src`, `package_dir` or the top
    folder."""
    command: str | None = None
    """The shell command that runs the tests, in which `{tests}` stands for the hidden test files.
    For Python the default is `python -m pytest -q --tb=short {tests}`, and for Rust it is `cargo
    test`, offline."""
    junit: str | None = None
    """A glob for the JUnit XML files that `command` writes. Without it, a pytest plugin reads the
    results."""
    planted: str | None = None
    """A failing test to append to each hidden test file, with `{name}` in its name. It catches
    answers that make every test pass. Python and Rust have a default."""
    protected: tuple[str, ...] = ()
    """Globs for more paths that an answer may not change, such as `"fixtures/*"`."""
    timeout_s: float = Field(30, gt=0, le=3600)
    """The CPU seconds that an answer's tests may use. It is raised if the real fix is slow."""
    memory_mb: int = Field(4096, ge=64, le=65_536)
    """The memory that an answer's tests may use."""


class RepositoryProfile(ReplayProfile):
    """A `[[profile]]` of profiles.toml. A task uses the first one that matches it."""

    repo: Repository
    """The repository, as the tasks name it, such as `"local/my-repository"`."""
    versions: tuple[str, ...] = ()
    """The values of a task's `version` that the profile covers. By default it covers all."""


class Profiles(Table):
    """The file profiles.toml, beside a file of [repository tasks](repositories.md)."""

    strict: bool = False
    """Withhold any task that no profile covers."""
    profiles: tuple[RepositoryProfile, ...] = Field((), alias="profile")
