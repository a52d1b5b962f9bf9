"""One JSON value, within the limits on its parts, its depth and its digits."""

import json
from pathlib import Path
from typing import Any

from bench_pipeline import limits
from bench_pipeline.errors import InputError
from bench_pipeline.files.nesting import check_nesting
from bench_pipeline.files.opening import CHUNK


def parse_json(text: str, path: Path, line: int | None = None) -> Any:
    """`json.loads` within the limits. It raises JSONDecodeError as that does."""
    check_values(text, path, line)
    try:
        value = json.loads(text)
    except json.JSONDecodeError:
        raise
    except (RecursionError, ValueError) as error:
        raise past_pythons_limit(error, path, line) from None
    if text.count("[") + text.count("{") > limits.NESTING.most:
        check_nesting(value, path, line)
    return value


def past_pythons_limit(error: Exception, path: Path, line: int | None) -> InputError:
    limit = limits.NESTING if isinstance(error, RecursionError) else limits.JSON_DIGITS
    return limit.error(path, line, "a value")


def check_values(text: str, path: Path, line: int | None) -> None:
    """Parsed, `{},` takes 24 times its size, so a limit on size does not bound memory."""
    if len(text) <= limits.JSON_VALUES.most:
        return
    n_values, is_quoted, escape = 0, False, ""
    for start in range(0, len(text), CHUNK):
        chunk = (escape + text[start : start + CHUNK]).replace("\\\\", "")
        parts = chunk.replace('\\"', "").split('"')
        n_values += sum(map("".join(parts[is_quoted::2]).count, ",[{"))
        limits.JSON_VALUES.check(n_values, path, line)
        is_quoted ^= len(parts) % 2 == 0
        escape = "\\" * chunk.endswith("\\")
