"""What assets are given: the night that they are a part of."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Protocol

import dagster as dg
from pydantic import PrivateAttr

from bench_pipeline.errors import BenchError
from bench_pipeline.night.context import Night
from bench_pipeline.progress import Listener
from bench_pipeline.project import Project

_LOG_EVERY_S = 10


class Nights(Protocol):
    def night(self, day: date) -> Night: ...


class ProjectResource(dg.ConfigurableResource):  # type: ignore[type-arg]
    """The folder that holds bench.toml. It is read once for each run."""

    folder: str
    _night: Night | None = PrivateAttr(None)

    def load(self) -> Project:
        return Project.load(Path(self.folder))

    def night(self, day: date) -> Night:
        if not self._night or self._night.day != day:
            self._night = Night(self.load(), day, run_log())
        return self._night


@contextmanager
def errors_explained() -> Iterator[None]:
    """Our own errors reach Dagster as their message, which is all that a user needs."""
    try:
        yield
    except (BenchError, OSError) as error:
        raise dg.Failure(str(error)) from None


def run_log() -> Listener:
    log = dg.get_dagster_logger()
    last_logged = 0.0

    def on_progress(task: str, done: int, total: int) -> None:
        nonlocal last_logged
        if done == total or time.monotonic() - last_logged > _LOG_EVERY_S:
            last_logged = time.monotonic()
            log.info(f"{task}: {done:,}/{total:,}")

    return Listener(on_progress, log.warning)
