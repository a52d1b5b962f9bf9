"""A converted problem's files."""

import json
from collections.abc import Sequence
from pathlib import Path

from bench_pipeline.authoring.conversion.outcomes import Converted
from bench_pipeline.corpus.formats import native
from bench_pipeline.corpus.problems import Case, CaseTests

_KEYS = ("title", "signature", "difficulty", "tags", "provenance", "split", "group")


def write(converted: Converted, suite: Path, extension: str) -> None:
    problem, tests = converted.problem, converted.problem.tests
    assert isinstance(tests, CaseTests)
    files = {
        native.SETTINGS_FILE: _settings(converted, tests.tolerance),
        native.STATEMENT_FILE: f"{problem.statement}\n",
        native.EXAMPLES_FILE: _lines(problem.examples),
        native.CASES_FILE: _lines(tests.cases),
        native.CHECKER_FILE: tests.checker,
        f"reference.{extension}": problem.reference,
    }
    native.write_problem(suite / problem.id, {name: text for name, text in files.items() if text})


def _settings(converted: Converted, tolerance: float) -> str:
    problem = converted.problem
    values = {key: getattr(problem, key) for key in _KEYS} | {"tolerance": tolerance}
    lines = native.settings_lines({key: value for key, value in values.items() if value})
    lines.append(f"added_at = {problem.added_at}" if problem.added_at else "# Its date is unknown.")
    lines += [f"# {' '.join(note.split())}." for note in converted.notes]
    return "".join(f"{line}\n" for line in lines)


def _lines(cases: Sequence[Case]) -> str:
    return "".join(f"{json.dumps({'args': e.args, 'expected': e.expected})}\n" for e in cases)
