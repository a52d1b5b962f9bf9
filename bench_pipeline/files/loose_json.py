"""Reading JSON that a server or an agent wrote, in which any part may be absent or malformed."""

import json
from typing import Any


def parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def at(value: Any, *path: str | int) -> Any:
    for step in path:
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = value[step]
        else:
            return None
    return value


def text_at(value: Any, *path: str | int) -> str | None:
    found = at(value, *path)
    return found if isinstance(found, str) and found else None


def items_at(value: Any, *path: str | int) -> list[Any]:
    found = at(value, *path)
    return found if isinstance(found, list) else []


def count(value: Any) -> int | None:
    return value if type(value) is int and 0 <= value < 2**40 else None


def amount(value: Any) -> float | None:
    is_number = type(value) in (int, float) and 0 <= value < 2**40
    return float(value) if is_number else None
