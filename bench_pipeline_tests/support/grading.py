"""Grading single programs, and looking at the host's processes."""

import textwrap
from contextlib import suppress
from pathlib import Path

from bench_pipeline.config.sandbox import Sandbox
from bench_pipeline.corpus.problems import Case, CaseTests, Problem, PythonTests
from bench_pipeline.languages.registry import Languages
from bench_pipeline.tasks.kind import Job
from bench_pipeline.verification.grader import open_grader
from bench_pipeline_tests.support.needs import need_sandbox

PYTHON = Languages({})["python"]


def problem(test="assert candidate(4) == 12", prompt="def triple(n):\n", **fields):
    source = "def check(candidate):\n" + textwrap.indent(textwrap.dedent(test), "    ")
    fields = {"id": "triple", "entry_point": "triple"} | fields
    return Problem(language="python", prompt=prompt, tests=PythonTests(source=source), **fields)


TRIPLE = problem()


def grader_for(sandbox, cache=None, language=PYTHON, **settings):
    settings = Sandbox(backend=need_sandbox(sandbox), **({"workers": 1} | settings))
    return open_grader(language, settings, cache=cache)


def verdict(grader, code, task=TRIPLE, cpu_s=3.0):
    return grader.grade([Job(task, textwrap.dedent(code), cpu_s)])[0]


def processes_named(name):
    found = []
    for path in Path("/proc").glob("[0-9]*/comm"):
        with suppress(OSError):
            if path.read_text().strip() == name:
                found.append(int(path.parent.name))
    return found


def renaming(name):
    """Code with which an answer makes itself easy to find from the host."""
    return f"import ctypes\nctypes.CDLL(None).prctl(15, {name.encode()!r}, 0, 0, 0)\n"


def native(language, signature, cases, **fields):
    """`cases` is (args, expected) pairs."""
    tests = CaseTests(cases=[Case(args=args, expected=expected) for args, expected in cases])
    name = signature.partition("(")[0]
    return Problem(
        id=name, language=language, entry_point=name, signature=signature, tests=tests, **fields
    )


def graded(grader, task, text, form="solution", cpu_s=3.0):
    """The verdict on an answer as a model gives it."""
    return verdict(grader, grader.tasks.kind_of(task).code(task, form, text, ()), task, cpu_s)
