"""[sandbox], [cluster] and [language.ID]: where answers run."""

import os
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from bench_pipeline.config.values import FilePath, Table, folded

SandboxName = Literal["auto", "docker", "local", "none"]


class Cluster(Table):
    scheduler: str
    tls_ca_file: FilePath | None = None
    tls_cert_file: FilePath | None = None
    tls_key_file: FilePath | None = None

    @model_validator(mode="after")
    def _tls_is_whole(self) -> Self:
        given = [self.scheduler.startswith("tls://"), self.tls_ca_file, self.tls_cert_file]
        if any([*given, self.tls_key_file]) and not all(given):
            raise ValueError(
                "TLS needs a tls:// scheduler, tls_ca_file and tls_cert_file together."
            )
        return self


class Sandbox(Table):
    backend: Annotated[SandboxName, BeforeValidator(folded)] = "auto"
    workers: int = Field(default_factory=lambda: min(os.cpu_count() or 1, 16), ge=1, le=1024)
    timeout_s: float = Field(3.0, gt=0, le=3600)
    memory_mb: int = Field(1024, ge=64, le=1 << 20)
    output_mb: int = Field(16, ge=1, le=256)


class LanguageSettings(Table):
    toolchain: FilePath | None = None
    image: str | None = None
