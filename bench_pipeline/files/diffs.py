"""Unified diffs of several files, as git writes them."""

import difflib
import re
from collections.abc import Iterator, Mapping

_NO_NEWLINE = "\n\\ No newline at end of file\n"
_NAMED = re.compile(r'^(?:--- "?a/|\+\+\+ "?b/|rename (?:from|to) "?)([^\t\n"]+)', re.MULTILINE)


def diff_of(before: Mapping[str, str], changes: Mapping[str, str | None]) -> str:
    """`changes` has the new text of each path, or None for one that is deleted."""
    return "".join(
        line
        for path, new in sorted(changes.items())
        if new != before.get(path)
        for line in _file_diff(path, before.get(path), new)
    )


def paths_in(diff: str) -> list[str]:
    return [*dict.fromkeys(_NAMED.findall(diff))]


def added_lines(diff: str) -> list[str]:
    return re.findall(r"^\+(?!\+\+ )(.*)", diff, re.MULTILINE)


def _file_diff(path: str, old: str | None, new: str | None) -> Iterator[str]:
    yield f"diff --git a/{path} b/{path}\n"
    if old is None or new is None:
        yield f"{'new' if old is None else 'deleted'} file mode 100644\n"
    end = "\t" * (" " in path)
    first, second = (
        "/dev/null" if text is None else f"{side}/{path}{end}"
        for side, text in (("a", old), ("b", new))
    )
    for line in difflib.unified_diff(_lines(old), _lines(new), first, second):
        yield line if line.endswith("\n") else line + _NO_NEWLINE


def _lines(text: str | None) -> list[str]:
    """`splitlines` would also break at a form feed."""
    return re.findall(r"[^\n]*\n|[^\n]+", text or "")
