"""What assets are given: the project, and somewhere to report progress."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import dagster as dg

from bench_pipeline.errors import BenchError
from bench_pipeline.project import Project
from bench_pipeline.publishing.exports import as_markdown

# Dagster refuses `MaterializeResult[None]` on an asset with checks, and mypy the bare name.
if TYPE_CHECKING:
    Materialized = dg.MaterializeResult[None]
else:
    Materialized = dg.MaterializeResult

_LOG_EVERY_S = 10
_MOST_TABLE_ROWS = 200


class ProjectResource(dg.ConfigurableResource):  # type: ignore[type-arg]
    """The folder that holds bench.toml. It is read anew for each step."""

    folder: str
    sandbox: str | None = None

    @contextmanager
    def open(self) -> Iterator[Project]:
        """Our own errors reach Dagster as their message, which is all that a user needs."""
        try:
            yield Project.load(Path(self.folder), self.sandbox)
        except (BenchError, OSError) as error:
            raise dg.Failure(str(error)) from None


@dataclass(frozen=True)
class Reporter:
    progress: Callable[[str, int, int], None]
    warn: Callable[[str], None]

    @classmethod
    def to_run_log(cls) -> "Reporter":
        log = dg.get_dagster_logger()
        last_logged = 0.0

        def progress(task: str, done: int, total: int) -> None:
            nonlocal last_logged
            if done == total or time.monotonic() - last_logged > _LOG_EVERY_S:
                last_logged = time.monotonic()
                log.info(f"{task}: {done:,}/{total:,}")

        return cls(progress, log.warning)


def table(rows: Sequence[dict[str, Any]]) -> dg.MetadataValue[Any]:
    cells = [[*row.values()] for row in rows[:_MOST_TABLE_ROWS]]
    return dg.MetadataValue.md(as_markdown([*rows[0]], cells) if rows else "None.")
