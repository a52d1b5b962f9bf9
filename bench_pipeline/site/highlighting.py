"""Colouring the code in a page that is otherwise finished.

It comes after the search for held-out text, because the tags that it adds would split the words
that the search looks for.
"""

import html
import re
from functools import cache
from itertools import groupby

from markupsafe import escape
from pygments import token
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

# Escaped text has no "<", so only a template can have written what these match.
_PLAIN = re.compile(r'(<code class="language-([\w+#-]+)">)([^<]+)(?=</code>)')
_COLOURED = re.compile(r'(<code class="language-[\w+#-]+">)(.+?)</code>', re.DOTALL)
_COLOUR = re.compile(r"<b class=[a-z]>|</b>")
_LEXERS = {"lean": "lean4"}
# A token takes the first class that it falls under. With so few, a page grows little.
_CLASSES = {
    token.Comment.Preproc: "k",
    token.Comment: "c",
    token.String: "s",
    token.Number: "n",
    token.Keyword.Type: "t",
    token.Keyword: "k",
    token.Operator.Word: "k",
    token.Name.Function: "f",
    token.Name.Class: "f",
    token.Name.Decorator: "f",
    token.Name.Builtin: "t",
    token.Generic.Inserted: "i",
    token.Generic.Deleted: "d",
    token.Generic.Heading: "h",
    token.Generic.Subheading: "c",
}


def highlighted(page: str, earlier: str = "") -> str:
    """Lexing is slow, so code that the `earlier` version of the page has too is taken from it."""
    # Code that was left plain has no tag.
    known = {
        (start, _COLOUR.sub("", own)): own
        for start, own in _COLOURED.findall(earlier)
        if "<" in own
    }

    def block(found: re.Match[str]) -> str:
        start, language, plain = found.groups()
        if (start, plain) not in known:
            known[start, plain] = _coloured(plain, language)
        return f"{start}{known[start, plain]}"

    return _PLAIN.sub(block, page)


def _coloured(plain: str, language: str) -> str:
    if not (lexer := _lexer(language)):
        return plain
    code = html.unescape(plain)
    # Lexers take it that the last line ends.
    tokens = lexer.get_tokens_unprocessed(f"{code}\n")
    runs = [
        (name, "".join(text for _, _, text in run))
        for name, run in groupby(tokens, lambda each: _class_of(each[1]))
    ]
    if "".join(text for _, text in runs) != f"{code}\n":
        return plain
    runs[-1] = runs[-1][0], runs[-1][1][:-1]
    return "".join(
        f"<b class={name}>{escape(text)}</b>" if name else escape(text) for name, text in runs
    )


@cache
def _lexer(language: str) -> Lexer | None:
    try:
        return get_lexer_by_name(_LEXERS.get(language, language))
    except ClassNotFound:
        return None


@cache
def _class_of(kind: tuple[str, ...]) -> str:
    return next((name for parent, name in _CLASSES.items() if kind in parent), "")
