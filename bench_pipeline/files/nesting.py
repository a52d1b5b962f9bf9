"""How deep a value is, found without recursion."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bench_pipeline import limits


def levels(value: Any) -> Iterator[list[Any]]:
    """The value, then what it holds, then what those hold, and so on."""
    level = [value]
    while level:
        yield level
        level = [
            item
            for each in level
            if isinstance(each, (list, dict))
            for item in (each.values() if isinstance(each, dict) else each)
        ]


def check_nesting(value: Any, path: Path, line: int | None) -> None:
    limits.NESTING.check(sum(1 for _ in levels(value)) - 1, path, line, "a value")
