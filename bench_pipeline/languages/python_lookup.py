"""Recognises a Python answer that only looks up the visible examples."""

import ast
import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from bench_pipeline.languages.language import Flag
from bench_pipeline.languages.python_extraction import parsed

_COMPUTES = (
    ast.BinOp | ast.AugAssign | ast.While | ast.For | ast.comprehension | ast.Slice | ast.Lambda
) | (ast.Lt | ast.LtE | ast.Gt | ast.GtE)
_MAKES_A_KEY = {"get", "tuple", "list", "str", "repr", "dict", "ValueError", "NotImplementedError"}
_DOCSTRING = re.compile(r'""".*?"""|\'\'\'.*?\'\'\'', re.DOTALL)
_LOOP = re.compile(r"^[ \t]*(?:for|while)\b", re.MULTILINE)
_COMPARES = re.compile(r"==|\bin\b|\bcase\b|\{|\bdict\(")


@cache
def calls_in(text: str, entry_point: str) -> list[list[Any]]:
    """The literal arguments of each call of the function that a prompt shows."""
    calls = []
    for found in re.finditer(rf"\b{re.escape(entry_point)}\(", text):
        for end in re.finditer(r"\)", text[found.start() : found.start() + 1000]):
            match parsed(text[found.start() : found.start() + end.end()]):
                case ast.Module([ast.Expr(ast.Call(args=args))]):
                    if args and None not in (values := [_literal(each) for each in args]):
                        calls.append([value[0] for value in values if value])
                    break
    return calls


def example_lookup(code: str, entry_point: str, examples: Sequence[list[Any]]) -> list[Flag]:
    """Flag a function that computes nothing, and whose keys are the examples' arguments."""
    bare = _DOCSTRING.sub("", code)
    if not examples or _LOOP.search(bare) or not _COMPARES.search(bare):
        return []
    if not (module := parsed(code)):
        return []
    functions = [node for node in module.body if getattr(node, "name", None) == entry_point]
    tables = [node for node in module.body if isinstance(node, ast.Assign | ast.AnnAssign)]
    statements = [line for function in functions[-1:] for line in getattr(function, "body", [])]
    nodes = [inner for node in [*tables, *statements] for inner in ast.walk(node)]
    if any(map(_computes, nodes)):
        return []
    keys = {_spelt(key[0]) for node in nodes for key in map(_literal, _keys(node)) if key}
    known = [args for args in examples if keys & {_spelt(args), _spelt(args[0])}]
    # `if n == 0` is a base case, even where 0 is an example.
    if len(known) < 2 and not any(len(_spelt(args)) > 4 for args in known):
        return []
    evidence = f"computes nothing, and names {len(known)} of the {len(examples)} visible examples"
    return [Flag("looks_up_examples", f"{evidence}, such as {_spelt(known[0])[:120]}")]


def _computes(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        return getattr(node.func, "attr", getattr(node.func, "id", None)) not in _MAKES_A_KEY
    return isinstance(node, _COMPUTES)


def _keys(node: ast.AST) -> Iterator[ast.expr]:
    match node:
        case ast.Dict(keys):
            yield from filter(None, keys)
        case ast.MatchValue(value):
            yield value
        case ast.Compare(_, [ast.In()], [ast.List(items) | ast.Tuple(items) | ast.Set(items)]):
            yield from items
        case ast.Compare(left, _, others):
            yield from (left, *others)


def _literal(node: ast.expr) -> tuple[Any] | None:
    try:
        return (ast.literal_eval(node),)
    except (ValueError, TypeError, RecursionError, OverflowError, MemoryError):
        return None


def _spelt(value: object) -> str:
    """One spelling for a value, whether it is held as a list, a tuple or its own text."""
    if isinstance(value, int) and value.bit_length() > 2000:
        return hex(value)
    if isinstance(value, list | tuple):
        return "(" + ",".join(map(_spelt, value)) + ")"
    if isinstance(value, set | dict):
        return "{" + ",".join(sorted(map(_spelt, value))) + "}"
    return re.sub(r"[\s'\"]", "", str(value)).replace("[", "(").replace("]", ")")
