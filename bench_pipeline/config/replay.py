"""profiles.toml: how a repository's tests are run."""

from typing import Annotated

from pydantic import Field

from bench_pipeline.config.suites import Requirement
from bench_pipeline.config.values import Day, Table

PROFILES_FILE = "profiles.toml"
Repository = Annotated[str, Field(pattern=r"^\w[\w.-]*/\w[\w.-]*$")]
PythonVersion = Annotated[str, Field(pattern=r"^3\.(8|9|[1-9]\d)$")]


class ReplayProfile(Table):
    """What it leaves out is worked out from the project's own files."""

    python: PythonVersion | None = None
    packages: tuple[Requirement, ...] | None = None
    not_before: Day | None = None
    roots: tuple[str, ...] = ()
    command: str | None = None
    junit: str | None = None
    planted: str | None = None
    protected: tuple[str, ...] = ()
    timeout_s: float = Field(30, gt=0, le=3600)
    memory_mb: int = Field(4096, ge=64, le=65_536)


class RepositoryProfile(ReplayProfile):
    repo: Repository
    # With none, it covers them all.
    versions: tuple[str, ...] = ()


class Profiles(Table):
    strict: bool = False
    profiles: tuple[RepositoryProfile, ...] = Field((), alias="profile")
