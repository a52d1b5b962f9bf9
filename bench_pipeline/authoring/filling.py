"""`corpus fill`: expected values from the reference, for cases that have only their inputs."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from bench_pipeline.authoring.calling import (
    Allowance,
    Caller,
    input_of,
    open_caller,
    value_of,
    why_not_callable,
)
from bench_pipeline.authoring.case_files import objections, read_rules
from bench_pipeline.config.suites import Suite
from bench_pipeline.corpus.formats.native import (
    CASES_FILE,
    EXAMPLES_FILE,
    RULES_FILE,
    SETTINGS_FILE,
    ProblemSettings,
    problem_folders,
)
from bench_pipeline.corpus.problems import Case, CaseTests, Problem, StdioTests
from bench_pipeline.corpus.signatures import parse_signature
from bench_pipeline.errors import InputError, suggestion
from bench_pipeline.files import read_records, read_text
from bench_pipeline.project import Project
from bench_pipeline.tasks.kind import REFERENCE_ALLOWANCE


class _Blank(NamedTuple):
    path: Path
    line: int
    position: int
    record: dict[str, Any]


class Filled(NamedTuple):
    path: Path
    # By position among the file's records.
    cases: dict[int, Case]
    is_stdio: bool


def _chosen(suite: Path, names: Sequence[str]) -> list[tuple[Path, ProblemSettings]]:
    """As folders, since the suite's reader refuses a case that has no expected value."""
    found = {folder.name: (folder, settings) for folder, settings in problem_folders(suite)}
    for name in names:
        if name not in found:
            raise InputError(f"there is no problem {name!r}. {suggestion(name, found)}")
    return [found[name] for name in dict.fromkeys(names or found)]


def filled_cases(project: Project, suite: Suite, names: Sequence[str]) -> list[Filled]:
    """Nothing is written, so that one bad line leaves every file as it was."""
    with ExitStack() as stack:

        @cache
        def caller(language: str) -> Caller:
            chosen = project.language_of(suite.id if language == "python" else None, language)
            return stack.enter_context(open_caller(chosen, project.config.sandbox))

        filled = []
        for folder, settings in _chosen(suite.path, names):
            if not (blanks := [*_blanks(folder, settings)]):
                continue
            problem = _problem(project, suite, folder, settings)
            arguments = [_arguments(problem, each) for each in blanks]
            if (rules := read_rules(folder)) is not None:
                _require_allowed(caller("python"), rules, blanks, arguments)
            limit_s = max(project.config.sandbox.timeout_s, settings.time_limit_s or 0)
            cases = _cases(caller(problem.language), problem, blanks, arguments, limit_s)
            for path in dict.fromkeys(each.path for each in blanks):
                own = {blank.position: case for blank, case in cases if blank.path == path}
                filled.append(Filled(path, own, problem.is_stdio))
        return filled


def _blanks(folder: Path, settings: ProblemSettings) -> Iterator[_Blank]:
    wanted = "expected" if settings.signature else "stdout"
    for path in filter(os.path.lexists, (folder / EXAMPLES_FILE, folder / CASES_FILE)):
        for position, (line, record) in enumerate(read_records(path)):
            if wanted not in record:
                yield _Blank(path, line, position, record)


def _problem(project: Project, suite: Suite, folder: Path, settings: ProblemSettings) -> Problem:
    """With Python's reference, or else that of the suite's language, or else any."""
    own = [suite.language] if suite.language else []
    for language in ("python", *own, *project.languages.ids):
        if os.path.lexists(path := folder / f"reference.{project.languages[language].extension}"):
            problem = Problem(
                id=folder.name,
                language=language,
                entry_point=parse_signature(settings.signature).name if settings.signature else "",
                signature=settings.signature,
                tests=CaseTests(cases=[]) if settings.signature else StdioTests(cases=[]),
                reference=read_text(path),
            )
            if fault := why_not_callable(problem) or project.languages[language].unsupported(
                problem
            ):
                raise InputError.at(path, None, f"{fault}.")
            return problem
    raise InputError.at(folder, None, "it has no reference to give values. Write reference.py.")


def _arguments(problem: Problem, blank: _Blank) -> list[Any]:
    key, kind, form = ("stdin", str, '"1 2\\n"') if problem.is_stdio else ("args", list, "[...]")
    if blank.record.keys() != {key} or not isinstance(given := blank.record[key], kind):
        fault = f'a line to be filled has only its input, as in {{"{key}": {form}}}.'
        raise InputError.at(blank.path, blank.line, fault)
    if isinstance(given, str):
        return [given]
    assert isinstance(given, list)
    try:
        return problem.typed_signature.arguments(given)
    except ValueError as error:
        fix = f"Make the case agree with the signature in {SETTINGS_FILE}."
        raise InputError.at(blank.path, blank.line, f"{error}. {fix}") from None


def _require_allowed(
    python: Caller, rules: str, blanks: Sequence[_Blank], arguments: Sequence[list[Any]]
) -> None:
    found = objections(python, rules, [*map(input_of, arguments)])
    for blank, objection in zip(blanks, found, strict=True):
        if objection:
            fault = f"{RULES_FILE} refuses this input: {objection}. Change the input or the rules."
            raise InputError.at(blank.path, blank.line, fault)


def _cases(
    caller: Caller,
    problem: Problem,
    blanks: Sequence[_Blank],
    arguments: Sequence[list[Any]],
    limit_s: float,
) -> list[tuple[_Blank, Case]]:
    allowance = Allowance(limit_s * REFERENCE_ALLOWANCE, limit_s * REFERENCE_ALLOWANCE)
    inputs = [*map(input_of, arguments)]
    (results,) = caller.results(problem, [problem.reference or ""], inputs, allowance)
    cases = []
    # Those that were not tried come last, since another's failure is the cause.
    for blank, args, result in sorted(
        zip(blanks, arguments, results, strict=True), key=lambda each: not each[2]
    ):
        try:
            value = value_of(result)
            expected = value if problem.is_stdio else problem.typed_signature.returns.coerce(value)
        except ValueError as error:
            name = f"reference.{caller.language.extension}"
            fault = f"{name} gives no value for this input: {error}. Nothing was filled."
            raise InputError.at(blank.path, blank.line, fault) from None
        cases.append((blank, Case(args=args, expected=expected)))
    return cases
