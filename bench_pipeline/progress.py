"""Callbacks through which long work reports progress and warnings."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

# Takes the number done and the total.
Progress = Callable[[int, int], None]


def no_progress(done: int, total: int) -> None:
    pass


@dataclass(frozen=True)
class Listener:
    """The defaults ignore everything."""

    on_progress: Callable[[str, int, int], None] = lambda task, done, total: None
    warn: Callable[[str], None] = lambda message: None

    def progress(self, task: str) -> Progress:
        return partial(self.on_progress, task)
