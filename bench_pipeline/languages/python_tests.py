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
    r"|warnings|environ|open|Path|os\.\w+|random\.seed|global|assertLogs|assertWarns\w*|async"
    r"|SystemExit|__cause__)\b"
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
        "holds_values": _holds_values(module, problem),
        "asks_for_changes": not problem.reference and _asks_for_changes(module, problem),
    }


def seem_to_need_company(problem: Problem, tests: PythonTests) -> bool:
    """For a problem with no reference, by which the controls could find out."""
    if _SHARED_STATE.search(tests.source):
        return True
    if not re.search(rf"^class {problem.entry_point}\b", problem.prompt, re.MULTILINE):
        return False
    # Only the answer's own methods can compare its objects, or do sums on them.
    module = _module(tests.source)
    made = {
        name
        for node in ast.walk(module)
        if isinstance(node, ast.Assign) and _is_a_call_of_the_answer(node.value, problem)
        for name in _bound(node)
    }

    def is_an_object(side: ast.expr) -> bool:
        return _is_a_call_of_the_answer(side, problem) or ast.unparse(side) in made

    return bool(re.search(r"\b__(?!init__)\w+__\b", problem.prompt)) or any(
        all(map(is_an_object, sides[1:])) for sides in _comparisons(module)
    )


def needing_pytest(tests: PythonTests) -> str | None:
    """A test that takes a fixture or parameters. It would be passed over without a word."""
    if "def test" not in tests.source:
        return None
    module = _module(tests.source)
    inner = (each for node in module.body if isinstance(node, ast.ClassDef) for each in node.body)
    used = {*re.findall(r"(?<!def )\btest\w*", tests.source)}
    for n_own, nodes in enumerate((module.body, inner)):
        for node in nodes:
            if isinstance(node, ast.FunctionDef) and node.name.startswith("test"):
                n_given = n_own + sum("patch" in ast.unparse(e) for e in node.decorator_list)
                is_short = len(node.args.args) - len(node.args.defaults) > n_given
                if is_short and node.name not in used and (not n_own or "pytest" in tests.source):
                    return node.name
    return None


def _holds_values(tests: ast.Module, problem: Problem) -> bool:
    """Whether they keep a result, or an argument, or ask if two are one. Most only compare."""
    in_assertions = {
        inner
        for node in ast.walk(tests)
        if isinstance(node, ast.Assert)
        for inner in ast.walk(node)
    }
    for node in ast.walk(tests):
        if _is_a_call_of_the_answer(node, problem) and node not in in_assertions:
            return True
        if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Is | ast.IsNot):
            if not isinstance(node.comparators[0], ast.Constant):
                return True
        elif isinstance(node, ast.Attribute) and "memory" in node.attr:
            return True
    return False


def _is_a_call_of_the_answer(node: ast.AST, problem: Problem) -> bool:
    match node:
        case ast.Call(func=ast.Name(name)):
            return name in ("candidate", problem.entry_point)
    return False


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


def _comparisons(tests: ast.Module) -> Iterator[list[ast.expr]]:
    for node in ast.walk(tests):
        if isinstance(node, ast.Compare):
            yield [node.left, *node.comparators]
        elif isinstance(node, ast.Call) and _COMPARES.search(ast.unparse(node.func)):
            yield from [node.args[:2]] if len(node.args) > 1 else []


def _asks_for_changes(tests: ast.Module, problem: Problem) -> bool:
    """Whether a call's result is thrown away, or some argument is itself compared with what the
    answer has had no part in."""
    tried = {e for n in ast.walk(tests) if isinstance(n, ast.Try | ast.With) for e in n.body}
    statements = (e for e in ast.walk(tests) if isinstance(e, ast.Expr) and e not in tried)
    if any(_is_a_call_of_the_answer(each.value, problem) for each in statements):
        return True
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
