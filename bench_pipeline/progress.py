"""How long work tells of its progress, and of what its user should know."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

# Told how many are done, and of how many.
Progress = Callable[[int, int], None]


def no_progress(done: int, total: int) -> None:
    pass


@dataclass(frozen=True)
class Listener:
    """By default it hears nothing."""

    on_progress: Callable[[str, int, int], None] = lambda task, done, total: None
    warn: Callable[[str], None] = lambda message: None

    def progress(self, task: str) -> Progress:
        return partial(self.on_progress, task)
