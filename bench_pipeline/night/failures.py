"""Why an entry did not finish, kept for the scoreboard, which may run in another process."""

from collections.abc import Iterator
from contextlib import contextmanager

from bench_pipeline.errors import BenchError
from bench_pipeline.night.context import Night
from bench_pipeline.tables.generation import FAILURES, FailureRow


@contextmanager
def failure_noted(night: Night, entry: str, stage: str) -> Iterator[None]:
    try:
        yield
    except BenchError as error:
        note_failure(night, entry, stage, str(error))
        raise
    # `generations` clears failures itself, since it may note one though it finishes.
    if stage != "generations" and any(row.stage == stage for row in night.rows(FAILURES, entry)):
        night.warehouse.discard([FAILURES], night.day, entry)


def note_failure(night: Night, entry: str, stage: str, message: str) -> None:
    message = message.replace(f"{night.project.root}/", "")
    row = FailureRow(run_date=night.day, entry=entry, stage=stage, message=message)
    night.warehouse.write(FAILURES, [row], night.day, entry)
