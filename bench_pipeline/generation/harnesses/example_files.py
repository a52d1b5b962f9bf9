"""The file of visible examples that a suite names with `examples`."""

import ast
from collections.abc import Collection
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from bench_pipeline.config.suites import Suite
from bench_pipeline.corpus.problems import Problem
from bench_pipeline.errors import InputError
from bench_pipeline.files import read_records, validated


class _Line(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    task_id: str
    examples: list[str]


def suite_examples(suite: Suite, problems: Collection[Problem]) -> dict[str, list[str]]:
    """One-line assertions, by problem id. Empty if the suite names no file."""
    if not (path := suite.examples):
        return {}
    if any(problem.language != "python" or problem.is_stdio for problem in problems):
        fault = f"it holds Python assertions, and {suite.id!r} is not all Python functions."
        raise InputError.at(path, None, f"{fault} Remove `examples` from the suite.")
    found: dict[str, list[str]] = {}
    for number, record in read_records(path):
        line = validated(_Line, record, path, number)
        assertions = (_assertion(text, path, number) for text in line.examples if text.strip())
        found.setdefault(line.task_id.strip(), []).extend(assertions)
    own = {problem.id: found[problem.id] for problem in problems if problem.id in found}
    if not own:
        theirs = f"its ids are like {next(iter(found))!r}" if found else "it is empty"
        fix = f"Give examples for ids like {next(iter(problems)).id!r}."
        raise InputError.at(path, None, f"it names no problem of the suite: {theirs}. {fix}")
    return own


def _assertion(text: str, path: Path, number: int) -> str:
    try:
        match ast.parse(text.strip()).body:
            case [ast.Assert(test=test)] | [ast.Expr(value=ast.Compare() as test)]:
                return f"assert {ast.unparse(test)}"
    except (SyntaxError, ValueError, RecursionError):
        pass
    fix = 'Write each example like "assert add(1, 2) == 3".'
    raise InputError.at(path, number, f"{text[:60]!r} is not one Python assertion. {fix}")
