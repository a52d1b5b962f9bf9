"""Laying out statements, replies and code, so that nothing in them runs, loads or links."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from bench_pipeline.site.rendering import templates

_FENCED = re.compile(r"^(```+)([\w+#-]*)[ \t]*\n(.*?)(?=^\1|\Z)(?:\1)?", re.DOTALL | re.MULTILINE)
# Code reads better with a start that is shorter than this, such as a signature.
_SHORT_LINES = 4


class Passage(NamedTuple):
    text: str
    # None for prose. Code that names no language has "".
    language: str | None = None


class Excerpt(NamedTuple):
    text: str
    first_line: int
    is_continuation: bool


def excerpt(code: str, source: str) -> Excerpt:
    """An answer's code without the problem's `source`, which the page shows once for all."""
    rest = code.lstrip("\n").removeprefix(f"{source}\n")
    is_continuation = source.count("\n") >= _SHORT_LINES and rest.strip() not in ("", code.strip())
    text = (rest if is_continuation else code).lstrip("\n")
    return Excerpt(text.rstrip("\n"), 1 + code.count("\n") - text.count("\n"), is_continuation)


def statement_html(markdown: str) -> Markup:
    """Its headings come below the page's own."""
    finalize = templates().finalize
    assert finalize
    parser = _parser()
    tokens = parser.parse(finalize(markdown))
    for token in tokens:
        if token.type in ("heading_open", "heading_close"):
            token.tag = "h3"
        token.attrs.pop("style", None)  # a column's alignment, which the pages' policy forbids
        _undo_false_emphasis(token.children or [])
    return Markup(parser.renderer.render(tokens, parser.options, {}))


def _undo_false_emphasis(inline: Sequence[Token]) -> None:
    """Statements write a*b*c and __init__ outside code, and Markdown would drop those marks."""
    are_false = []
    for before, token in zip([None, *inline], inline, strict=False):
        if token.type in ("em_open", "strong_open"):
            is_in_a_word = before and before.content and not before.content[-1].isspace()
            are_false.append(is_in_a_word or "_" in token.markup)
        elif token.type not in ("em_close", "strong_close"):
            continue
        if are_false[-1] if token.nesting > 0 else are_false.pop():
            token.type, token.content = "text", token.markup


@cache
def _parser() -> MarkdownIt:
    unwanted = ["link", "image", "autolink", "reference", "entity", "escape"]
    return MarkdownIt("commonmark", {"html": False}).enable("table").disable(unwanted)


def passages(reply: str) -> list[Passage]:
    """A reply as it was written, in parts, so that the code between its fences can be coloured."""
    found, end = [], 0
    for block in _FENCED.finditer(reply):
        found += [Passage(reply[end : block.start(3)]), Passage(block[3], block[2].lower())]
        end = block.end(3)
    return [each for each in (*found, Passage(reply[end:])) if each.text]
