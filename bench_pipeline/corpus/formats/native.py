"""The native format: a folder a problem, the same for every language but for its references."""

import json
import os
import re
import shutil
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from bench_pipeline import limits
from bench_pipeline.config.replay import ReplayProfile
from bench_pipeline.config.values import Day, Name, Table, folded
from bench_pipeline.corpus.formats.folders import native_project
from bench_pipeline.corpus.formats.native_classes import TESTS_FILE, ClassName, class_fields
from bench_pipeline.corpus.problems import Case, CaseTests, Problem, StdioTests
from bench_pipeline.corpus.signatures import Signature, parse_signature
from bench_pipeline.errors import InputError, abbreviated, unwritable
from bench_pipeline.files import read_records, read_text, read_toml, validated

SETTINGS_FILE, STATEMENT_FILE = "problem.toml", "statement.md"
CASES_FILE, EXAMPLES_FILE, CHECKER_FILE = "cases.jsonl", "examples.jsonl", "checker.py"
# It is no part of the problem, so changing it regrades nothing.
RULES_FILE = "rules.py"
FILES = {
    SETTINGS_FILE: "The problem's settings.",
    STATEMENT_FILE: "The task, in words that suit any language.",
    EXAMPLES_FILE: "Optional. Cases that the model is shown.",
    CASES_FILE: "The hidden cases, one on each line.",
    "reference.EXT": "A right answer in each language, such as `reference.py` or `reference.rs`.",
    "starter.EXT": "Optional. Code that the model is to change.",
    CHECKER_FILE: "Optional. `check(args, expected, result)` replaces the comparison. For a "
    "program, it gets the input, the expected output and the actual output.",
    RULES_FILE: "Optional. `allows(*args)` says which inputs are valid, for `fill` and `harden`.",
    TESTS_FILE: "For a class: its test functions, in place of the cases.",
    "tree/": "For a project: the files that the answer starts from.",
    "hidden/": "For a project: the tests, which are added after the answer.",
    "reference/": "For a project: the files that a right answer changes.",
}
_FILES = (SETTINGS_FILE, STATEMENT_FILE, CASES_FILE, EXAMPLES_FILE, CHECKER_FILE)
_SOURCE_FILE = re.compile(r"(reference|starter)\.(?!txt$|md$)([a-z0-9_]+|[A-Z])")
DRAFT_LINE = "draft = true  # nights skip the problem until this line is removed"
_SET_ASIDE = (".", "_")


def checked_signature(text: str) -> str:
    parse_signature(text)
    return text.strip()


class ProblemSettings(Table):
    """problem.toml. It has exactly one of `signature`, `stdio`, `class_name` and `project`."""

    signature: Annotated[str, AfterValidator(checked_signature)] | None = None
    """The function to write, such as `total(prices: list[int]) -> int`. The types are `int` (64
    bits), `float`, `bool`, `str`, `list[T]`, `dict[str, T]` and `optional[T]`."""
    stdio: bool = False
    """`true` asks for a whole program. Each case has its own process and time limit."""
    class_name: ClassName | None = None
    """The Python class to write, which `tests.py` uses by name, with no import."""
    project: ReplayProfile | None = None
    """A table that makes this a [repository task](repositories.md)."""
    added_at: Day | None = None
    """The date that it was written. A problem without one is in no window of dates."""
    provenance: str = Field(min_length=1)
    """Who or what wrote it."""
    draft: bool = False
    """`true` keeps it out of every night."""
    split: Annotated[Literal["train", "held_out"], BeforeValidator(folded)] | None = None
    """`train` or `held_out` fixes its side of the split."""
    group: Name | None = None
    """A name that related problems share. A group is split, and counted, as one."""
    title: str | None = None
    """A name for people to read."""
    difficulty: Name | None = None
    """Any word, such as `hard`. Each is a slice of the results."""
    tags: tuple[str, ...] = ()
    """Topics. Each is a slice of the results."""
    tolerance: float = Field(0.0, ge=0, lt=1)
    """The error allowed in floats, both absolute and relative, inside lists too. In a program's
    output it applies where the expected word has a decimal point or an exponent."""
    time_limit_s: float | None = Field(None, gt=0, le=3600)
    """CPU seconds for an answer, if it needs more than the sandbox's `timeout_s`."""

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        if sum(map(bool, (self.signature, self.stdio, self.class_name, self.project))) != 1:
            raise ValueError(
                "give a `signature`, or `stdio = true` for a program, or a [project] table, "
                "or a `class_name`, and only one of them."
            )
        return self


class StdioLine(Table):
    """A case of a program."""

    stdin: str
    """The program's input."""
    stdout: str
    """Its output, compared line by line without the space at either end."""


class CaseLine(Table):
    """A case of a function."""

    args: list[Any]
    """The arguments, which must fit the signature."""
    expected: Any
    """The result. A boolean never equals a number."""


def read(
    path: Path, language: str, extension: str, with_drafts: Collection[str] = ()
) -> Iterator[Problem]:
    found = [*problem_folders(path)]
    ready = [(folder, own) for folder, own in found if not own.draft or folder.name in with_drafts]
    if found and not ready:
        fix = f"Remove the `draft` line from the {SETTINGS_FILE} of one that is finished."
        raise InputError.at(path, None, f"it holds only drafts. {fix}")
    names = (*_FILES, TESTS_FILE, f"reference.{extension}", f"starter.{extension}")
    files = (folder / name for folder, _ in ready for name in names)
    limits.NATIVE_SUITE.check(sum(file.stat().st_size for file in files if file.exists()), path)
    for folder, settings in ready:
        yield _problem(folder, settings, language, extension)


def write_problem(folder: Path, files: Mapping[str, str]) -> Path:
    """Readers skip a folder whose name starts with a dot, so they never see half of a problem."""
    partial = folder.with_name(f".{folder.name}.tmp")
    try:
        shutil.rmtree(partial, ignore_errors=True)
        partial.mkdir(parents=True)
        for name, text in files.items():
            (partial / name).write_text(text, encoding="utf-8", errors="replace")
        return partial.rename(folder)
    except OSError as error:
        raise unwritable(folder, error) from None


def settings_lines(values: Mapping[str, object]) -> list[str]:
    """For problem.toml. TOML's values are JSON's, but for one control character."""
    lines = (f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in values.items())
    return [line.replace("\x7f", "\\u007f") for line in lines]


def drafts(path: Path) -> list[str]:
    return [folder.name for folder, settings in problem_folders(path) if settings.draft]


def has_only_drafts(path: Path) -> bool:
    are_drafts = (settings.draft for _, settings in problem_folders(path))
    return path.is_dir() and next(are_drafts, False) and all(are_drafts)


def unread_files(path: Path) -> list[str]:
    """A warning for each name, because a misnamed checker.py or starter changes the scores."""
    places = defaultdict(list)
    for folder, settings in problem_folders(path):
        for file in sorted(folder.iterdir()):
            is_named = file.name in FILES or f"{file.name}/" in FILES
            is_stray = file.name == TESTS_FILE and not settings.class_name
            is_read = (is_named and not is_stray) or _SOURCE_FILE.fullmatch(file.name)
            if not is_read and not file.name.startswith(_SET_ASIDE):
                places[file.name].append(folder.name)
    warnings = []
    for name, folders in places.items():
        extension = name.lower().removesuffix(".txt").partition(".")[2] or "py"
        known = [*_FILES, RULES_FILE, f"reference.{extension}", f"starter.{extension}"]
        nearest = get_close_matches(name.lower(), known, n=1, cutoff=0.75)
        rename = f"Rename it to {nearest[0]}, or start" if nearest else "Start"
        fix = f"{rename} its name with _ if it is not part of the problem."
        warnings.append(f"{path}: {name} in {abbreviated(folders, 3)} is not read. {fix}")
    return warnings


def _subfolders(path: Path) -> list[Path]:
    """A broken link counts as one, or its problem would drop out of the suite unnoticed."""
    visible = (each for each in sorted(path.iterdir()) if not each.name.startswith(_SET_ASIDE))
    return [each for each in visible if each.is_dir() or not each.exists()]


def problem_folders(path: Path) -> Iterator[tuple[Path, ProblemSettings]]:
    if not path.is_dir():
        fix = 'For a JSON lines file, set its format, such as format = "humaneval".'
        fault = (
            f"a native suite is a folder. {fix}" if path.exists() else "there is no such folder."
        )
        raise InputError.at(path, None, fault)
    folders = _subfolders(path)
    if folders and not any(os.path.lexists(each / SETTINGS_FILE) for each in folders):
        fault = f"no folder here has a {SETTINGS_FILE}, so it is not a native suite."
        fix = 'Check the path, or set the suite\'s format, such as format = "swe-bench".'
        raise InputError.at(path, None, f"{fault} {fix}")
    for folder in folders:
        yield folder, read_toml(ProblemSettings, folder / SETTINGS_FILE)


def _problem(folder: Path, settings: ProblemSettings, language: str, extension: str) -> Problem:
    signature = parse_signature(settings.signature) if settings.signature else None
    statement = read_text(folder / STATEMENT_FILE).strip()
    if not statement:
        raise InputError.at(folder / STATEMENT_FILE, None, "it is empty. Write the statement.")
    facts = settings.model_dump(exclude={"tolerance", "stdio", "draft", "project", "class_name"})
    facts |= {"id": folder.name, "language": language, "statement": statement}
    if settings.project:
        tests, reference = native_project(folder, settings.project)
        return Problem(entry_point="", tests=tests, reference=reference, **facts)
    if settings.class_name:
        return Problem(
            starter_code=_text_if_any(folder / f"starter.{extension}"),
            reference=_text_if_any(folder / f"reference.{extension}"),
            **class_fields(folder, settings.class_name, language, settings.tolerance) | facts,
        )
    cases = _cases(folder / CASES_FILE, signature)
    if not cases:
        raise InputError.at(folder / CASES_FILE, None, "it has no cases. Add at least one.")
    examples = folder / EXAMPLES_FILE
    kind = CaseTests if signature else StdioTests
    return Problem(
        entry_point=signature.name if signature else "",
        examples=_cases(examples, signature) if os.path.lexists(examples) else [],
        starter_code=_text_if_any(folder / f"starter.{extension}"),
        tests=kind(
            cases=cases, tolerance=settings.tolerance, checker=_text_if_any(folder / CHECKER_FILE)
        ),
        reference=_text_if_any(folder / f"reference.{extension}"),
        **facts,
    )


def _text_if_any(path: Path) -> str | None:
    return read_text(path) if os.path.lexists(path) else None


def _filled(path: Path, key: str) -> Iterator[tuple[int, dict[str, Any]]]:
    for line, record in read_records(path):
        if record.keys() in ({"args"}, {"stdin"}):
            fix = "Add it, or have `bench-pipeline corpus fill` compute it from the reference."
            raise InputError.at(path, line, f"{key!r} is missing. {fix}")
        yield line, record


def _cases(path: Path, signature: Signature | None) -> list[Case]:
    if not signature:
        lines = (validated(StdioLine, record, path, n) for n, record in _filled(path, "stdout"))
        return [Case(args=[each.stdin], expected=each.stdout) for each in lines]
    cases = []
    for line, record in _filled(path, "expected"):
        given = validated(CaseLine, record, path, line)
        try:
            args = signature.arguments(given.args)
            cases.append(Case(args=args, expected=signature.returns.coerce(given.expected)))
        except ValueError as error:
            fix = f"Make the case agree with the signature in {SETTINGS_FILE}."
            raise InputError.at(path, line, f"{error}. {fix}") from None
    return cases
