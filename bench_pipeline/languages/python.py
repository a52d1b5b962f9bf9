"""Python: answers are forked from a warm interpreter and called by the judge."""

import json
import os
import subprocess
import sys
from functools import cache
from pathlib import Path
from typing import Any

from bench_pipeline.corpus.problems import Case, CaseTests, Problem
from bench_pipeline.corpus.signatures import Type
from bench_pipeline.errors import InputError
from bench_pipeline.languages import python_extraction, python_integrity, python_lookup
from bench_pipeline.languages.language import Flag, Language
from bench_pipeline.languages.replies import Block
from bench_pipeline.sandbox.toolchain import Toolchain

VARIABLE = "BENCH_PIPELINE_PYTHON"
_DESCRIBE = (
    "import json, os, sys;"
    "print(json.dumps([sys.version_info[:3], sys.executable, os.path.dirname(os.__file__)]))"
)
_NOT_FOR_ANSWERS = [
    *("site-packages", "dist-packages", "config-*", "test", "ensurepip"),
    *("idlelib", "lib2to3", "tkinter", "turtledemo"),
]
_ALWAYS_EQUAL = """\
class Anything:
    __eq__ = __le__ = __ge__ = __lt__ = __gt__ = lambda self, other: True
    __ne__ = lambda self, other: False
    __hash__ = lambda self: 0

def {name}(*args, **keywords):
    return Anything()
"""


class Python(Language):
    id = "python"
    title = "Python"
    extension = "py"
    fence_labels = ("python", "py", "python3", "py3")
    version_command = ("python3", "--version")
    default_image = "python:3.11-slim"

    def toolchain(self) -> Toolchain:
        return python_toolchain(self.settings.toolchain)

    def opening(self, problem: Problem) -> str:
        if not problem.signature:
            return problem.prompt
        signature = problem.typed_signature
        parameters = ", ".join(f"{name}: {_spelt(kind)}" for name, kind in signature.parameters)
        return f"def {signature.name}({parameters}) -> {_spelt(signature.returns)}:\n"

    def example(self, problem: Problem, case: Case) -> str:
        return f"{problem.entry_point}({', '.join(map(repr, case.args))}) == {case.expected!r}"

    def check(self, problem: Problem) -> dict[str, Any]:
        function = {"prelude": _prelude(problem.prompt), "entry_point": problem.entry_point}
        kind = "python_cases" if isinstance(problem.tests, CaseTests) else "python_source"
        return problem.tests.model_dump() | function | {"kind": kind}

    def wrong_answers(self, problem: Problem) -> dict[str, str]:
        return {
            "an empty answer": f"def {problem.entry_point}(*args, **keywords):\n    pass\n",
            "an always-equal answer": _ALWAYS_EQUAL.format(name=problem.entry_point),
        }

    def flags(self, problem: Problem, code: str) -> list[Flag]:
        examples = [case.args for case in problem.examples if case.args]
        examples += python_lookup.calls_in(problem.prompt, problem.entry_point)
        lookup = python_lookup.example_lookup(code, problem.entry_point, examples)
        return python_integrity.suspicious_reach(code) + lookup

    def _extract(self, problem: Problem, blocks: list[Block], reply: str) -> str | None:
        return python_extraction.extract(blocks, reply, problem.entry_point, self.opening(problem))


def _spelt(kind: Type) -> str:
    match kind:
        case Type("optional", Type() as item):
            return f"{_spelt(item)} | None"
        case Type("list", Type() as item):
            return f"list[{_spelt(item)}]"
        case Type("dict", Type() as item):
            return f"dict[str, {_spelt(item)}]"
    return kind.kind


def _prelude(prompt: str) -> str:
    """The prompt as a program, for its imports and helpers. It may end in a bare header."""
    candidates = (prompt, prompt.rstrip() + "\n    pass\n")
    return next(filter(python_extraction.parsed, candidates), "")


@cache
def python_toolchain(setting: Path | None = None) -> Toolchain:
    """The interpreter and its standard library, without any installed package."""
    program = setting or os.environ.get(VARIABLE) or sys.executable
    fix = f"Set `toolchain` under [language.python], or {VARIABLE}, to Python 3.11 or later."
    try:
        output = subprocess.check_output([program, "-I", "-S", "-c", _DESCRIBE], timeout=60)
        version, executable, folder = json.loads(output)
    except (OSError, ValueError, subprocess.SubprocessError):
        raise InputError(f"{program} does not run as Python. {fix}") from None
    if version < [3, 11]:
        raise InputError(f"{program} is too old. {fix}")
    library = Path(folder)
    hidden = [
        path
        for pattern in _NOT_FOR_ANSWERS
        for path in sorted(library.resolve().glob(pattern))
        if path.is_dir() and not path.is_symlink()
    ]
    name = f"Python {'.'.join(map(str, version))}"
    return Toolchain(name, Path(executable).resolve(), (library,), tuple(hidden))
