"""Failures that reach the user as a message instead of a traceback."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from pathlib import Path


class BenchError(Exception):
    """A run or a check failed."""

    exit_status = 1


class InputError(BenchError):
    """Something the user wrote or brought cannot be used."""

    exit_status = 2

    @classmethod
    def at(cls, path: Path, line: int | None, message: str) -> "InputError":
        return cls(f"{path}, line {line}: {message}" if line else f"{path}: {message}")


def unwritable(path: Path, cause: BaseException | str) -> BenchError:
    reason = getattr(cause, "strerror", None) or cause
    fix = "Make room on its disk, or check its permissions, and run the command again."
    kept = ", and is as it was" if path.is_file() else ""
    return BenchError(f"{path} could not be written{kept}: {reason}. {fix}")


def suggestion(given: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or else lists them."""
    choices = sorted(known)
    if nearest := get_close_matches(given.lower(), choices, n=1):
        return f"Did you mean {nearest[0]!r}?"
    return f"Use one of: {abbreviated(choices, 30)}."


def abbreviated(names: Sequence[str], most: int = 8, separator: str = ", ") -> str:
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return separator.join(names[:most]) + rest


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
