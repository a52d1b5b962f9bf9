"""A Python reference that takes and returns what its native signature says."""

import ast
from collections.abc import Sequence
from typing import Any

from bench_pipeline.authoring.conversion.inference import items_of
from bench_pipeline.authoring.recording import Call, Unordered
from bench_pipeline.corpus.signatures import Signature

_CONTAINERS: dict[type, str] = {tuple: "tuple", Unordered: "set", list: "list"}


def reference_for(
    source: str,
    entry_point: str,
    signature: Signature,
    opening: str,
    calls: Sequence[Call],
    is_of_truth: bool,
) -> str:
    """The original as it is, or else behind a function that converts what goes in and out.

    `opening` is the first line of that function.
    """
    names = [name for name, _ in signature.parameters]
    args = [_converted(name, [e.args[n] for e in calls], True) for n, name in enumerate(names)]
    results = [each.result for each in calls]
    needs_truth = is_of_truth and not all(isinstance(each, bool) for each in results)
    result = "bool(result)" if needs_truth else _converted("result", results, False)
    module = _without_statement(ast.parse(source), entry_point)
    if (args, result) == (names, "result"):
        return _renamed(module, entry_point, signature.name)
    inner = f"original_{entry_point}"
    call = f"{inner}({', '.join(args)})"
    is_once = result.count("result") == 1
    lines = (
        [f"return {result.replace('result', call)}"]
        if is_once
        else [f"result = {call}", f"return {result}"]
    )
    body = "".join(f"    {line}\n" for line in lines)
    return f"{_renamed(module, entry_point, inner)}\n\n{opening}{body}"


def _converted(name: str, values: Sequence[Any], is_inward: bool, depth: int = 0) -> str:
    """An expression that makes `name` into what the values were, or else such values into lists."""
    kinds = {type(each) for each in values if each is not None}
    if not kinds or not (kinds == {dict} or kinds <= _CONTAINERS.keys()):
        return name
    item = f"item{depth or ''}"
    inner = _converted(item, items_of(values), is_inward, depth + 1)
    if inner == item and kinds <= {list, dict}:
        return name
    if kinds == {dict}:
        made = f"{{key: {inner} for key, {item} in {name}.items()}}"
    else:
        is_of_one_kind = is_inward and len(kinds) == 1
        make = _CONTAINERS[kinds.pop()] if is_of_one_kind else "list"
        items = name if inner == item else f"{inner} for {item} in {name}"
        made = f"[{items}]" if make == "list" and inner != item else f"{make}({items})"
    return f"(None if {name} is None else {made})" if any(e is None for e in values) else made


def _without_statement(module: ast.Module, entry_point: str) -> ast.Module:
    own = [e for e in module.body if isinstance(e, ast.FunctionDef) and e.name == entry_point]
    scopes: list[ast.Module | ast.FunctionDef] = [module, *own]
    for scope in scopes:
        scope.body = [each for each in scope.body if not is_text(each)] or [ast.Pass()]
    return module


def is_text(node: ast.stmt) -> bool:
    match node:
        case ast.Expr(ast.Constant(str())):
            return True
    return False


def _renamed(module: ast.Module, old: str, new: str) -> str:
    for node in ast.walk(module):
        if isinstance(node, ast.Name) and node.id == old:
            node.id = new
        elif isinstance(node, ast.FunctionDef) and node.name == old:
            node.name = new
        elif isinstance(node, ast.arg) and node.arg == old:
            node.arg = new
    return ast.unparse(module) + "\n"
