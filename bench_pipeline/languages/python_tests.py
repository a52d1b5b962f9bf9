"""What the judge must know of tests that are Python source, read without running them."""

import ast
import builtins
import re
import sys
from collections.abc import Iterator
from typing import Any

from bench_pipeline.corpus.problems import Problem, PythonTests
from bench_pipeline.languages.python_extraction import parsed

_DEFINITIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
_IMPORTS = ast.Import | ast.ImportFrom
_COMPARES = re.compile("assert|equal|close")
# With these, tests reach an answer by other means than calling it.
_SHARED_STATE = re.compile(
    r"\b(mock|patch|monkeypatch|tempfile|shutil|inspect|asyncio|pandas|matplotlib|sqlite3|logging"
    r"|warnings|environ|open|Path|os\.\w+|random\.seed|global)\b"
)


def source_check(problem: Problem, tests: PythonTests, prelude: str) -> dict[str, Any]:
    module, prompt = _module(tests.source), _module(prelude)
    common = {
        "source": tests.source,
        "prelude": prelude,
        "entry_point": problem.entry_point,
        "modules": sorted({*_modules(module), *_modules(prompt)} - sys.stdlib_module_names),
    }
    if tests.is_beside:
        return common | {"kind": "beside"}
    unbound = _unbound(module, prompt) - {problem.entry_point}
    reference = _module(problem.reference or "").body if unbound else []
    # Tests that were written to run after the reference may use what it imports and defines.
    imports = [node for node in reference if isinstance(node, _IMPORTS) and _bound(node) & unbound]
    defined = {node.name for node in reference if isinstance(node, _DEFINITIONS)}
    called = {ast.unparse(node.func) for node in ast.walk(module) if isinstance(node, ast.Call)}
    if "import *" in prelude + tests.source:  # which may bind any of them
        called = set()
    classes = [node.name for node in prompt.body if isinstance(node, ast.ClassDef)]
    declared = r"def (\w+)" if problem.reference else r"\w+"
    return common | {
        "kind": "python",
        "imports": "\n".join(map(ast.unparse, imports)),
        "reference": problem.reference,
        "wanted": sorted(unbound & (defined if problem.reference else called)),
        "shared": [name for name in classes if name != problem.entry_point],
        "declared": sorted({*re.findall(declared, problem.reference or problem.prompt)}),
        "asks_for_changes": not problem.reference and _asks_for_changes(module, problem),
    }


def seem_to_need_company(problem: Problem, tests: PythonTests) -> bool:
    """For a problem with no reference, by which the controls could find out."""
    if _SHARED_STATE.search(tests.source):
        return True
    if not re.search(rf"^class {problem.entry_point}\b", problem.prompt, re.MULTILINE):
        return False
    # Only the answer's own methods can compare its objects, or do sums on them.
    return bool(re.search(r"\b__(?!init__)\w+__\b", problem.prompt)) or any(
        all(isinstance(side, ast.Call) and _is_the_answer(side, problem) for side in sides[1:])
        for sides in _comparisons(_module(tests.source))
    )


def _module(source: str) -> ast.Module:
    return parsed(source) or ast.Module([], [])


def _modules(node: ast.AST) -> Iterator[str]:
    """Those that it imports, but for any that it is ready to do without."""
    if isinstance(node, ast.Import):
        yield from (each.name.partition(".")[0] for each in node.names)
    elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
        yield node.module.partition(".")[0]
    elif not isinstance(node, ast.Try):
        for child in getattr(node, "body", ()) if isinstance(node, ast.stmt | ast.Module) else ():
            yield from _modules(child)


def _bound(tree: ast.AST) -> set[str]:
    names = set()
    for node in ast.walk(tree):
        match node:
            case ast.Name(name, ast.Store()) | ast.arg(name):
                names.add(name)
            case ast.alias():
                names.add(node.asname or node.name.partition(".")[0])
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                names.add(node.name)
            case ast.ExceptHandler(name=str(name)):
                names.add(name)
    return names


def _names(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def _unbound(tests: ast.Module, prompt: ast.Module) -> set[str]:
    unbound = _names(tests) - _bound(tests) - vars(builtins).keys()
    for node in prompt.body if unbound else ():
        unbound -= {node.name} if isinstance(node, _DEFINITIONS) else _bound(node)
    return unbound


def _is_the_answer(call: ast.Call, problem: Problem) -> bool:
    return ast.unparse(call.func) in ("candidate", problem.entry_point)


def _comparisons(tests: ast.Module) -> Iterator[list[ast.expr]]:
    for node in ast.walk(tests):
        if isinstance(node, ast.Compare):
            yield [node.left, *node.comparators]
        elif isinstance(node, ast.Call) and _COMPARES.search(ast.unparse(node.func)):
            yield from [node.args[:2]] if len(node.args) > 1 else []


def _asks_for_changes(tests: ast.Module, problem: Problem) -> bool:
    """Whether some argument is itself compared with what the answer has had no part in."""
    calls = [node for node in ast.walk(tests) if isinstance(node, ast.Call)]
    subjects = {"candidate", problem.entry_point}
    results = set(subjects)
    for node in ast.walk(tests):
        if isinstance(node, ast.Assign) and _names(node.value) & results:
            results |= _bound(node)
    given = {
        name
        for call in calls
        if _names(call.func) & results
        for argument in (*call.args, *call.keywords)
        for name in _names(argument)
    }
    return any(
        any(_names(side) & given and not _names(side) & subjects for side in sides)
        and any(not _names(side) & (given | results) for side in sides)
        for sides in _comparisons(tests)
    )
