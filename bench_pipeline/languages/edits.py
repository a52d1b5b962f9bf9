"""Applying a reply's search-and-replace blocks or unified diff to a file: all of it, or none."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from bench_pipeline.languages.replies import without_reasoning

_SEARCH, _DIVIDER, _REPLACE = (
    re.compile(rf"\s*{mark}\s*", re.IGNORECASE)
    for mark in (r"<{5,9} ?SEARCH>?", r"={5,9}", r">{5,9} ?REPLACE")
)
_HUNK = re.compile(r"@@(?: -(\d{1,9}))?")


class EditError(Exception):
    """Its message is shown to the model."""


class NoChange(EditError):
    pass


@dataclass
class _Change:
    old: list[str] = field(default_factory=list)
    new: list[str] = field(default_factory=list)
    # Where a diff says that it starts, from 1. Models miscount, so it only settles a tie.
    line: int | None = None


def applied(edit_format: str, reply: str, source: str) -> str:
    """The file keeps its own line endings, whichever the reply has."""
    said = re.split(r"\r?\n", without_reasoning(reply) or "")
    changes = [*(_blocks(said) if edit_format == "search-replace" else _hunks(said))]
    if not any(change.old != change.new for change in changes):
        raise NoChange("the reply holds no edit in the form that was asked for")
    lines = re.split(r"\r?\n", source) if source else [""]
    lines = lines if lines[-1] else lines[:-1]
    shift = 0
    for change in changes:
        start = _place(change, lines, shift)
        lines[start : start + len(change.old)] = change.new
        shift += len(change.new) - len(change.old)
    ending = "\r\n" if "\r\n" in source else "\n"
    return "".join(line + ending for line in lines)


def _blocks(lines: list[str]) -> Iterator[_Change]:
    change, side = None, None
    for line in lines:
        if change is None or side is None:
            if _SEARCH.fullmatch(line):
                change = _Change()
                side = change.old
        elif side is change.old and _DIVIDER.fullmatch(line):
            side = change.new
        elif side is change.new and _REPLACE.fullmatch(line):
            yield change
            side = None
        else:
            side.append(line)
    if side is not None:
        raise EditError("an edit lacks its ======= or its >>>>>>> REPLACE line")


def _hunks(lines: list[str]) -> Iterator[_Change]:
    for position, line in enumerate(lines):
        if header := _HUNK.match(line):
            body = [*_hunk_body(lines, position + 1)]
            yield _Change(
                [each[1:] for each in body if not each.startswith("+")],
                [each[1:] for each in body if not each.startswith("-")],
                int(header[1]) if header[1] else None,
            )


def _hunk_body(lines: list[str], start: int) -> Iterator[str]:
    blanks = 0  # an unchanged empty line has often lost its space, but those at the end are padding
    for position in range(start, len(lines)):
        line, following = lines[position], "".join(lines[position + 1 : position + 2])
        if not line:
            blanks += 1
        elif line[0] not in " +-\\" or (line.startswith("--- ") and following.startswith("+++ ")):
            return
        elif line[0] != "\\":  # "\ No newline at end of file"
            yield from [" "] * blanks + [line]
            blanks = 0


def _place(change: _Change, lines: list[str], shift: int) -> int:
    if not change.old:
        return len(lines) if change.line is None else max(0, min(change.line + shift, len(lines)))
    old, have = [each.rstrip() for each in change.old], [each.rstrip() for each in lines]
    starts = [n for n, line in enumerate(have) if line == old[0] and have[n : n + len(old)] == old]
    if len(starts) > 1 and change.line is not None and change.line - 1 + shift in starts:
        return change.line - 1 + shift
    if len(starts) != 1:
        fault = f"occur {len(starts)} times in" if starts else "are not in"
        raise EditError(f"the lines that start with {old[0][:80]!r} {fault} the file")
    return starts[0]
