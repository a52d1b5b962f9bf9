"""The diff that a reply stands for, whichever form its edits have."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from bench_pipeline.files.diffs import diff_of
from bench_pipeline.languages import edits
from bench_pipeline.languages.language import NoCode
from bench_pipeline.languages.replies import fenced_blocks
from bench_pipeline.tasks.project.trees import Tree

NO_EDIT = NoCode("the reply holds no edit")
_BLOCK = re.compile(r"^([ \t]*)<{5,9} ?SEARCH.*?^[ \t]*>{5,9} ?REPLACE", re.M | re.S | re.I)
_HEADER = re.compile(r"^--- ([^\t\n]+).*\n\+\+\+ ([^\t\n]+).*\n(?=@@)", re.MULTILINE)
# Of OpenAI's apply_patch, whose hunks are those of a diff.
_PATCH_HEADER = re.compile(r"^\*\*\* (?:Update|Add) File: (.+)\n(?:@@.*\n)?", re.MULTILINE)
_PATH = re.compile(r"[\w.@+-]+(?:/[\w.@+-]+)*")
_TOP_LEVEL = re.compile(r"^(?:pub |async )*(?:def|class|fn|struct) (\w+)", re.MULTILINE)
_COMMANDS = ("bash", "sh", "shell", "console", "output")
_NOTHING = "/dev/null"


class _Edit(NamedTuple):
    path: str
    # As an entry's `edit_format`.
    form: str
    # None deletes the file.
    text: str | None


def diff_in(reply: str, tree: Tree, is_discarded: Callable[[str], bool]) -> str | NoCode:
    found = [*_replacements(reply, tree)] or [*_hunks(reply, tree)] or [*_whole_files(reply, tree)]
    before = tree.texts(each.path for each in found)
    after: dict[str, str | None] = dict(before)
    for edit in found:
        try:
            after[edit.path] = _edited(edit, after.get(edit.path))
        except edits.EditError as error:
            if not is_discarded(edit.path):
                return NoCode(f"edit failed: {f'in {edit.path}, ' * bool(edit.path)}{error}")
    return diff_of(before, after) or NO_EDIT


def _edited(edit: _Edit, source: str | None) -> str | None:
    if not edit.path:
        raise edits.EditError("an edit has no file's path before it")
    if edit.text is None:
        return None
    if edit.form == "whole":
        had, has = ({*_TOP_LEVEL.findall(each)} for each in (source or "", edit.text))
        if had - has and 2 * len(had & has) <= len(had) and 2 * len(edit.text) < len(source or ""):
            raise edits.EditError("the block is only a part of the file")
        return edit.text
    try:
        return edits.applied(edit.form, edit.text, source or "")
    except edits.NoChange:
        return source or ""
    except edits.EditError:
        if source is None:
            raise edits.EditError("there is no such file") from None
        raise


def _replacements(reply: str, tree: Tree) -> Iterator[_Edit]:
    path, start = "", 0
    for block in _BLOCK.finditer(reply):
        path = _named(reply[start : block.start()], tree) or path
        yield _Edit(path, "search-replace", re.sub(f"(?m)^{block[1]}", "", block[0]))
        start = block.end()


def _hunks(reply: str, tree: Tree) -> Iterator[_Edit]:
    _, *parts = _HEADER.split(_PATCH_HEADER.sub(r"--- a/\1\n+++ b/\1\n@@\n", reply))
    for old, new, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        is_gone = new.strip() == _NOTHING
        path = re.sub("^[ab]/", "", (old if is_gone else new).strip())
        # In a reply with no fence, a list may follow. A diff's own lines have no such gap.
        body = re.split(r"\n\n- [A-Z]", body)[0]
        yield _Edit(_known(path, tree) or path, "unified-diff", None if is_gone else body)


def _whole_files(reply: str, tree: Tree) -> Iterator[_Edit]:
    for block in fenced_blocks(reply):
        code, last_line = block.code.rstrip("\n") + "\n", block.prose.strip().rpartition("\n")[2]
        titled = re.match(r"(?:#|//) *(\S+\.\w+)\n", code)
        path = _named(titled[1], tree) if titled else _named(last_line, tree)
        if path and (block.label not in _COMMANDS or path.endswith(".sh")):
            yield _Edit(path, "whole", code[titled.end() :] if titled else code)


def _named(prose: str, tree: Tree) -> str | None:
    """The file that it names last: one of the tree's, or a new one that stands alone."""
    for line in reversed(prose.split("\n")[-20:]):
        alone = re.sub(r"(?i)^[\W\d]*?(?:(?:new )?file:\W*?)?(?=[\w.]\S)|\W+$", "", line)
        alone = alone.removeprefix("./")
        words = [word.rstrip(".").removeprefix("./") for word in _PATH.findall(line)]
        if known := next(
            filter(None, (_known(each, tree) for each in (alone, *words[::-1]))), None
        ):
            return known
        new = [each for each in words if re.search(r"/.*\.\w+$", each) or each == alone]
        if new and re.search(r"\w\.\w+$", new[-1]):
            return str(new[-1])
    return None


def _known(path: str, tree: Tree) -> str | None:
    """A model may leave out the folder `src`."""
    return next((each for each in (path, f"src/{path}") if each in tree.paths), None)
