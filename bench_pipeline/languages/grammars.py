"""What a real parser says of source: its statements, their names, and what is not code."""

import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from typing import NamedTuple

from tree_sitter import Language, Node, Parser, Query, QueryError

from bench_pipeline.errors import InputError

# Past this, recovering from errors can take seconds.
_MOST_CHARACTERS = 100_000
_NOT_CODE = re.compile(
    r"comment|string_(literal_)?(content|fragment)|heredoc_content|regex_pattern|escape_sequence"
    r"|char_literal|character|rune_literal|system_lib_string"
)
# These belong to the statement before them.
_TRAILS = re.compile("comment|heredoc_body")
# The grammars agree on these fields, and on how they name the nodes that only group others.
_NAMING_FIELDS = ("name", "declarator", "left", "pattern")
_GROUP = re.compile(
    r"(declaration|_spec|_spec_list|pattern|variable_list|assignment_list|reference_declarator"
    r"|(assignment|export|expression)_statement)$"
)
_NAME = re.compile(r"identifier|^constant$|^global_variable$")


class Parsed(NamedTuple):
    # Where each top-level statement starts, and the names that it declares.
    statements: list[tuple[int, frozenset[str]]]
    # Comments and the insides of strings.
    not_code: list[tuple[int, int]]
    comment_starts: set[int]
    root: Node


def parsed(grammar: str, text: str) -> Parsed | None:
    """None if the parser finds an error, or the text is too long."""
    if len(text) > _MOST_CHARACTERS:
        return None
    # One byte for each character, so that its places are the text's.
    root = Parser(_language(grammar)).parse(re.sub(r"[^\0-\x7f]", "x", text).encode()).root_node
    if root.has_error:
        return None
    statements, start = [], None
    for node in (each for each in root.named_children if not _TRAILS.search(each.type)):
        start = node.start_byte if start is None else start
        if node.type != "attribute_item":  # which belongs to the next
            statements.append((start, frozenset(_declared(node))))
            start = None
    texts = [*_not_code(root)]
    comments = {each.start_byte for each in texts if "comment" in each.type}
    return Parsed(statements, [each.byte_range for each in texts], comments, root)


@cache
def query(grammar: str, text: str) -> Query:
    try:
        return Query(_language(grammar), text)
    except QueryError as error:
        fix = "Correct it, or remove `locals` from the profile."
        raise InputError(f"`locals` is not a query for {grammar}: {error}. {fix}") from None


@cache
def _language(grammar: str) -> Language:
    module, _, function = grammar.partition(":")
    try:
        return Language(getattr(import_module(module), function or "language")())
    except (ImportError, AttributeError) as error:
        fix = "Install its package, or remove `grammar` from the profile."
        raise InputError(f"the grammar {grammar} cannot be loaded: {error}. {fix}") from None


def _declared(node: Node) -> Iterator[str]:
    if not node.child_count:
        yield from [(node.text or b"").decode()] if _NAME.search(node.type) else ()
    elif not re.search("call|invocation", node.type):
        named = [each for field in _NAMING_FIELDS for each in node.children_by_field_name(field)]
        for child in named or (node.named_children if _GROUP.search(node.type) else ()):
            yield from _declared(child)


def _not_code(root: Node) -> Iterator[Node]:
    waiting = [root]
    while waiting:
        if _NOT_CODE.search((node := waiting.pop()).type):
            yield node
        else:
            waiting += reversed(node.named_children)
