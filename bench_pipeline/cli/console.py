"""Messages and progress bars. They go to standard error, which leaves standard output to data."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_COLOURS = {"error": 31, "warning": 33}


def say(message: str) -> None:
    # Messages quote what models and users wrote, which must not drive the terminal.
    print(re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\ufffd", message), file=sys.stderr, flush=True)


def complain(level: str, message: str) -> None:
    label = f"\x1b[1;{_COLOURS[level]}m{level}:\x1b[0m" if sys.stderr.isatty() else f"{level}:"
    print(label, end=" ", file=sys.stderr)
    say(message)


@contextmanager
def progress_bars() -> Iterator[Callable[[str, int, int], None]]:
    """Yields a function of a task's name, its work done and its total."""
    if not sys.stderr.isatty():
        yield _log_finished()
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

        yield advance


def _log_finished() -> Callable[[str, int, int], None]:
    finished = set()

    def advance(task: str, done: int, total: int) -> None:
        if done == total and task not in finished:
            finished.add(task)
            say(f"{task}: {done:,}/{total:,}")

    return advance
