"""Loading a suite in any format."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from bench_pipeline.config.suites import Suite
from bench_pipeline.corpus import humaneval, native
from bench_pipeline.corpus.problems import Problem
from bench_pipeline.errors import InputError, suggestion

FORMATS = ("native", "humaneval")


def recognise(path: Path) -> str:
    return "native" if path.is_dir() else "humaneval"


def load_suite(suite: Suite, extension_of: Callable[[str], str]) -> list[Problem]:
    """`extension_of` gives a language's file extension, and refuses an unknown language."""
    if suite.format == "native":
        language = suite.language or "python"
        problems = list(native.read(suite.path, language, extension_of(language)))
    else:
        problems = list(_distinct(suite.path, humaneval.read(suite.path)))
    if not problems:
        raise InputError.at(suite.path, None, "it holds no problems. Check the path.")
    if suite.language not in (None, problems[0].language):
        fault = f"its problems are in {problems[0].language}. Remove the language setting."
        raise InputError.at(suite.path, None, fault)
    return _subset(suite, problems)


def _distinct(path: Path, numbered: Iterable[tuple[int, Problem]]) -> Iterator[Problem]:
    first_lines: dict[str, int] = {}
    for line, problem in numbered:
        if (first := first_lines.setdefault(problem.id, line)) != line:
            fault = f"the id {problem.id!r} is on lines {first} and {line}. Rename or remove one."
            raise InputError.at(path, line, fault)
        yield problem


def _subset(suite: Suite, problems: list[Problem]) -> list[Problem]:
    if suite.problems is None:
        return problems
    known = {problem.id for problem in problems}
    for name in suite.problems:
        if name not in known:
            fault = f"suite {suite.id!r} lists {name!r}, which is not here."
            raise InputError.at(suite.path, None, f"{fault} {suggestion(name, known)}")
    return [problem for problem in problems if problem.id in suite.problems]
