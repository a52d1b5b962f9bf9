"""Loading a suite in any format."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Protocol

from bench_pipeline import limits
from bench_pipeline.config.suites import Suite
from bench_pipeline.corpus.formats import (
    bigcodebench,
    evalplus,
    humaneval,
    humaneval_vox,
    livecodebench,
    mbpp,
    multipl_e,
    native,
)
from bench_pipeline.corpus.problems import Problem
from bench_pipeline.errors import InputError, abbreviated, suggestion
from bench_pipeline.files import read_records, read_start

# A file's format, by the first of these keys that its first record has.
_TELLING_KEYS = {
    "base_input": "evalplus",
    "test_list": "mbpp",
    "question_id": "livecodebench",
    "complete_prompt": "bigcodebench",
    "entry_point": "humaneval",
    "language": "multipl-e",
}
FORMATS = ("native", "humaneval-vox", *_TELLING_KEYS.values())


class KnownLanguages(Protocol):
    def extension_of(self, name: str) -> str:
        """Refuses an unknown language."""

    def called(self, label: str) -> str: ...


def bare_name(file_name: str) -> str:
    return re.sub(r"(\.jsonl?)?(\.gz)?$", "", file_name)


def recognise(path: Path) -> str:
    if path.suffix == ".yaml" or (path / humaneval_vox.MANIFEST).exists():
        return "humaneval-vox"
    if path.is_dir():
        return "native"
    is_large = re.search(r'"(question_id|private_test_cases)"', read_start(path))
    records = read_records(path, limits.LIVECODEBENCH if is_large else limits.PROBLEMS)
    line, record = next(records, (None, {}))
    for key, name in _TELLING_KEYS.items():
        if key in record:
            return name
    fault = (
        f"its keys ({abbreviated([*record])}) are not those of any format"
        if record
        else "it is empty"
    )
    raise InputError.at(path, line, f"{fault}. Give problems in one of: {', '.join(FORMATS)}.")


def load_suite(suite: Suite, languages: KnownLanguages) -> list[Problem]:
    return subset(suite, load_whole(suite, languages))


def load_whole(suite: Suite, languages: KnownLanguages) -> list[Problem]:
    """Every problem at the suite's path, before `problems` and `only_split` choose."""
    if suite.tests and suite.format != "evalplus":
        raise InputError.at(suite.path, None, "only the evalplus format has base and plus tests.")
    if not (problems := _read(suite, languages)):
        raise InputError.at(suite.path, None, "it holds no problems. Check the path.")
    found = sorted({problem.language for problem in problems})
    if found != [suite.language or found[0]]:
        fix = "Make a suite for each." if len(found) > 1 else "Remove the language setting."
        raise InputError.at(suite.path, None, f"its problems are in {' and '.join(found)}. {fix}")
    languages.extension_of(found[0])
    return problems


def unread_files(suite: Suite) -> list[str]:
    """Warnings about files that look as if they were part of the suite, and are not."""
    return native.unread_files(suite.path) if suite.format == "native" else []


def upstream_hash(suite: Suite, problems: Iterable[Problem]) -> str | None:
    """The hash by which the corpus's own tools name this selection of it, if they have one."""
    if suite.format != "humaneval-vox":
        return None
    return humaneval_vox.problem_set_hash(suite.path, {problem.id for problem in problems})


def _read(suite: Suite, languages: KnownLanguages) -> list[Problem]:
    path, language = suite.path, suite.language or "python"
    match suite.format:
        case "native":
            return list(native.read(path, language, languages.extension_of(language)))
        case "evalplus":
            numbered = evalplus.read(path, with_plus=suite.tests != "base")
        case "bigcodebench":
            numbered = bigcodebench.read(path)
        case "mbpp":
            numbered = mbpp.read(path)
        case "multipl-e":
            numbered = multipl_e.read(path, languages.called)
        case "livecodebench":
            numbered = livecodebench.read(path, language)
        case "humaneval-vox":
            numbered = humaneval_vox.read(path)
        case _:
            numbered = humaneval.read(path)
    return list(_distinct(path, numbered))


def _distinct(path: Path, numbered: Iterable[tuple[int, Problem]]) -> Iterator[Problem]:
    first_lines: dict[str, int] = {}
    for line, problem in numbered:
        if problem.id in first_lines:
            lines = f"lines {first_lines[problem.id]} and {line}"
            raise InputError.at(
                path, line, f"the id {problem.id!r} is on {lines}. Rename or remove one."
            )
        first_lines[problem.id] = line
        yield problem


def subset(suite: Suite, problems: list[Problem]) -> list[Problem]:
    known = {problem.id for problem in problems}
    for name in suite.problems or ():
        if name not in known:
            fault = f"suite {suite.id!r} lists {name!r}, which is not here."
            raise InputError.at(suite.path, None, f"{fault} {suggestion(name, known)}")
    chosen = [
        problem
        for problem in problems
        if (suite.problems is None or problem.id in suite.problems)
        and suite.only_split in (None, problem.split)
    ]
    if not chosen:
        raise InputError.at(
            suite.path, None, f"`problems` and `only_split` leave {suite.id!r} empty."
        )
    return chosen
