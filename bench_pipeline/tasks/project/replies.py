"""The diff that a reply stands for, whichever form its edits have."""

import re
from collections.abc import Iterator

from bench_pipeline.files.diffs import diff_of
from bench_pipeline.languages import edits
from bench_pipeline.languages.language import NoCode
from bench_pipeline.languages.replies import fenced_blocks
from bench_pipeline.tasks.project.trees import Tree

_BLOCK = re.compile(r"^[ \t]*<{5,9} ?SEARCH.*?^[ \t]*>{5,9} ?REPLACE", re.M | re.S | re.I)
_HEADER = re.compile(r"^--- (\S+).*\n\+\+\+ (\S+).*\n(?=@@)", re.MULTILINE)
_PATH = re.compile(r"[\w.@+-]+(?:/[\w.@+-]+)*")
_NOTHING = "/dev/null"


def diff_in(reply: str, tree: Tree) -> str | NoCode:
    try:
        found = [*_replacements(reply, tree)] or [*_hunks(reply)] or [*_whole_files(reply, tree)]
        before = tree.texts(path for path, _, _ in found)
        after: dict[str, str | None] = dict(before)
        for path, edit_format, text in found:
            if edit_format and text:
                after[path] = _edited(path, edit_format, text, after.get(path) or "")
            else:
                after[path] = text
    except edits.EditError as error:
        return NoCode(f"edit failed: {error}")
    return diff_of(before, after) or NoCode("the reply holds no edit")


def _edited(path: str, edit_format: str, text: str, source: str) -> str:
    try:
        return edits.applied(edit_format, text, source)
    except edits.EditError as error:
        raise edits.EditError(f"in {path}, {error}") from None


# A path, the format of its edit or None if it is the whole file, and the text or None to delete it.
_Edits = Iterator[tuple[str, str | None, str | None]]


def _replacements(reply: str, tree: Tree) -> _Edits:
    path, start = None, 0
    for block in _BLOCK.finditer(reply):
        path = _named(reply[start : block.start()], tree, path)
        if not path:
            raise edits.EditError("an edit has no file's path on the line before it")
        yield path, "search-replace", block[0]
        start = block.end()


def _hunks(reply: str) -> _Edits:
    _, *parts = _HEADER.split(reply)
    for old, new, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        path = re.sub("^[ab]/", "", old if new == _NOTHING else new)
        yield path, "unified-diff", None if new == _NOTHING else body


def _whole_files(reply: str, tree: Tree) -> _Edits:
    for block in fenced_blocks(reply):
        if path := _named(block.prose, tree):
            yield path, None, block.code.rstrip("\n") + "\n"


def _named(before: str, tree: Tree, otherwise: str | None = None) -> str | None:
    """The file that the last line names: one of the tree's, or a new one that stands alone."""
    lines = [
        line for line in before.split("\n") if line.strip() and not re.match(r"\s*```\w*$", line)
    ]
    words: list[str] = [
        word.rstrip(".").removeprefix("./") for word in _PATH.findall("".join(lines[-1:]))
    ]
    if known := [word for word in words if word in tree.paths]:
        return known[-1]
    new = [word for word in words if re.search(r"\w\.\w+$", word)]
    return new[-1] if new and len(words) <= 3 else otherwise
