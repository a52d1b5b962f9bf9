"""Messages and progress bars. They go to standard error, which leaves standard output to data."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from bench_pipeline.progress import Listener

_COLOURS = {"error": 31, "warning": 33}


def say(message: str) -> None:
    # Messages quote what models and users wrote, which must not drive the terminal.
    print(re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\ufffd", message), file=sys.stderr, flush=True)


def complain(level: str, message: str) -> None:
    label = f"\x1b[1;{_COLOURS[level]}m{level}:\x1b[0m" if sys.stderr.isatty() else f"{level}:"
    print(label, end=" ", file=sys.stderr)
    say(message)


@contextmanager
def listening() -> Iterator[Listener]:
    """Progress as bars on a terminal, or else as a line for each task that ends."""
    warn = partial(complain, "warning")
    if not sys.stderr.isatty():
        yield Listener(_log_finished(), warn)
        return
    from rich.console import Console
    from rich.progress import (
        BarColumn,
        MofNCompleteColumn,
        Progress,
        TaskID,
        TextColumn,
        TimeElapsedColumn,
    )

    name = TextColumn("{task.description}", markup=False)
    columns = name, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    tasks: dict[str, TaskID] = {}
    with Progress(*columns, console=Console(stderr=True), refresh_per_second=5) as bars:

        def advance(task: str, done: int, total: int) -> None:
            if task not in tasks:
                tasks[task] = bars.add_task(task)
            bars.update(tasks[task], completed=done, total=total)

        yield Listener(advance, warn)


def _log_finished() -> Callable[[str, int, int], None]:
    finished = set()

    def advance(task: str, done: int, total: int) -> None:
        if done == total and task not in finished:
            finished.add(task)
            say(f"{task}: {done:,}/{total:,}")

    return advance
