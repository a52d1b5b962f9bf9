"""A problem as runs of words, which survive changes of case, spacing and punctuation."""

import json
import re
from collections.abc import Iterator, Sequence

from bench_pipeline.corpus.problems import (
    CaseTests,
    OracleTests,
    Problem,
    ProjectTests,
    ProofTests,
    StdioTests,
)

# Scripts that put no space between words count a character as one.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(f"[^\\W_{_UNSPACED}]+|[{_UNSPACED}]")
_ESCAPE = re.compile(r"\\+(?:u([0-9a-fA-F]{4})|[nrt])")
# Generated tests can run to megabytes, and their beginning is enough to know them by.
_TEST_CHARACTERS = 20_000

Run = tuple[str, ...]


def words(text: str) -> list[str]:
    """The same for a text and for its spelling in a JSON string."""
    plain = _ESCAPE.sub(lambda found: chr(int(found[1], 16)) if found[1] else " ", text)
    return _WORD.findall(plain.casefold())


def runs(items: Sequence[str], length: int) -> Iterator[Run]:
    return zip(*(items[start:] for start in range(length)), strict=False)


def statement_of(problem: Problem) -> str:
    return problem.statement or problem.prompt


def solution_of(problem: Problem) -> str:
    """Without the prompt, which a foreign reference repeats."""
    return (problem.reference or "").removeprefix(problem.prompt)


def tests_of(problem: Problem) -> str:
    tests = problem.tests
    if isinstance(tests, OracleTests):
        return tests.inputs[:_TEST_CHARACTERS]
    if isinstance(tests, CaseTests):
        lines = (json.dumps({"args": each.args, "expected": each.expected}) for each in tests.cases)
    elif isinstance(tests, StdioTests):
        lines = (
            json.dumps({"stdin": each.args[0], "stdout": each.expected}) for each in tests.cases
        )
    elif isinstance(tests, ProjectTests):
        lines = (each[1:] for each in tests.hidden.split("\n") if each.startswith("+"))
    elif isinstance(tests, ProofTests):
        return ""
    else:
        return tests.source[:_TEST_CHARACTERS]
    return "\n".join(lines)[:_TEST_CHARACTERS]
