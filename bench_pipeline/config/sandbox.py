"""[sandbox], [cluster] and [language.ID]: where answers run."""

import os
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from bench_pipeline.config.values import FilePath, Table, folded

SandboxName = Literal["auto", "docker", "landlock", "local", "none"]


class Cluster(Table):
    """A Dask [cluster](sandbox.md#a-cluster) to grade on. Install `bench-pipeline[cluster]`."""

    scheduler: str
    """The scheduler's address, such as `tls://HOST:8786`."""
    tls_ca_file: FilePath | None = None
    """The certificate authority's file, for a `tls://` address."""
    tls_cert_file: FilePath | None = None
    """The client's certificate."""
    tls_key_file: FilePath | None = None
    """The client's key, if it is not in the certificate's file."""

    @model_validator(mode="after")
    def _tls_is_complete(self) -> Self:
        given = [self.scheduler.startswith("tls://"), self.tls_ca_file, self.tls_cert_file]
        if any([*given, self.tls_key_file]) and not all(given):
            raise ValueError(
                "TLS needs a tls:// scheduler, tls_ca_file and tls_cert_file together."
            )
        return self


class Sandbox(Table):
    """[Where answers run](sandbox.md), and their limits."""

    backend: Annotated[SandboxName, BeforeValidator(folded)] = "auto"
    """`auto`, `local`, `docker`, `landlock` or `none`. `--sandbox` overrides it."""
    workers: int = Field(default_factory=lambda: min(os.cpu_count() or 1, 16), ge=1, le=1024)
    """How many sandboxes run at once. The default is one per core, up to 16."""
    timeout_s: float = Field(3.0, gt=0, le=3600)
    """CPU seconds for an answer. It is raised if the reference is slow."""
    memory_mb: int = Field(1024, ge=64, le=1 << 20)
    """The memory that an answer may use, over all its processes."""
    output_mb: int = Field(16, ge=1, le=256)
    """The most that an answer may print. Its log keeps the first and last 2,000 bytes."""


class LanguageSettings(Table):
    """Which build of a [language](languages.md) to grade with."""

    toolchain: FilePath | None = None
    """The path of its compiler or interpreter on this host."""
    image: str | None = None
    """A Docker image with the toolchain and Python 3.11 or later. Answers can import its Python
    packages. The suite's are added, and so is NumPy if the image lacks it and has `libstdc++`."""
