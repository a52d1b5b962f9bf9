"""Loading a suite in any format."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Protocol

from bench_pipeline import limits
from bench_pipeline.config.suites import Suite
from bench_pipeline.corpus.formats import (
    bigcodebench,
    evalplus,
    folders,
    humaneval,
    humaneval_vox,
    livecodebench,
    mbpp,
    multipl_e,
    native,
    proofs,
    swe_bench,
)
from bench_pipeline.corpus.problems import Problem, ProjectTests
from bench_pipeline.errors import InputError, abbreviated, suggestion
from bench_pipeline.files import read_records, read_start
from bench_pipeline.files.tables import TABLES, suffix_of

# A file's format, by the first of these keys that its first record has.
_TELLING_KEYS = {
    "base_commit": "swe-bench",
    "formal_statement": "proofs",
    "base_input": "evalplus",
    "test_list": "mbpp",
    "question_id": "livecodebench",
    "complete_prompt": "bigcodebench",
    "entry_point": "humaneval",
    "declaration": "humaneval",
    "language": "multipl-e",
}
_OF_LIVECODEBENCH = '"(question_id|private_test_cases)"'
FORMATS = ("native", "humaneval-vox", "exercism", *dict.fromkeys(_TELLING_KEYS.values()))


class KnownLanguages(Protocol):
    def extension_of(self, name: str) -> str:
        """Refuses an unknown language."""

    def called(self, label: str) -> str: ...


def bare_name(file_name: str) -> str:
    return re.sub(r"(\.jsonl?|\.parquet|\.csv)?(\.gz)?$", "", file_name)


def recognise(path: Path) -> str:
    if path.suffix == ".yaml" or (path / humaneval_vox.MANIFEST).exists():
        return "humaneval-vox"
    if path.is_dir() and folders.exercises_in(path):
        return "exercism"
    if path.is_dir():
        return recognise(parts[0]) if (parts := _parts(path)) else "native"
    is_large = suffix_of(path) not in TABLES and re.search(_OF_LIVECODEBENCH, read_start(path))
    records = read_records(path, limits.LIVECODEBENCH if is_large else limits.PROBLEMS)
    line, record = next(records, (None, {}))
    if "entry_point" in record and str(record.get("language", "py")).lower()[:2] != "py":
        return "multipl-e"
    for key, name in _TELLING_KEYS.items():
        if key in record:
            return name
    fault = (
        f"its keys ({abbreviated([*record])}) are not those of any format"
        if record
        else "it is empty"
    )
    raise InputError.at(path, line, f"{fault}. Give problems in one of: {', '.join(FORMATS)}.")


def _parts(folder: Path) -> list[Path]:
    """The files of a suite that is published in several. A native suite has folders."""
    if any(folder.glob(f"*/{native.SETTINGS_FILE}")):
        return []
    files = (each for each in folder.glob("[!.]*") if suffix_of(each) in (".jsonl", ".parquet"))
    return sorted(each for each in files if each.name != "history.jsonl")


def size_of(suite: Suite) -> int:
    """The bytes of its files, if it is in a format whose files can be read bit by bit."""
    paths = _parts(suite.path) if suite.path.is_dir() else [suite.path]
    return sum(each.stat().st_size for each in paths if each.is_file())


def load_whole(
    suite: Suite, languages: KnownLanguages, kept: Callable[[Problem], Problem] = lambda each: each
) -> list[Problem]:
    """Every problem at the suite's path, before `problems` and `only_split` choose."""
    if suite.tests and suite.format != "evalplus":
        raise InputError.at(suite.path, None, "only the evalplus format has base and plus tests.")
    if not (problems := [*map(kept, each_problem(suite, languages))]):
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


def each_problem(suite: Suite, languages: KnownLanguages) -> Iterator[Problem]:
    for problem in _as_written(suite, languages):
        if suite.task == "test":
            problem = _turned_round(problem, suite.path)
        is_clustered = suite.speaks_of == "repositories" and problem.repository
        yield problem.changed(group=problem.repository) if is_clustered else problem


def _turned_round(problem: Problem, path: Path) -> Problem:
    if not isinstance(tests := problem.tests, ProjectTests):
        raise InputError.at(path, None, "only repository tasks can ask for a test. Remove `task`.")
    turned: dict[str, object] = {
        "kind": "test",
        "hidden": problem.reference,
        "test_files": [],
        "must_turn": [],
        "must_stay": [],
    }
    return problem.changed(tests=tests.model_copy(update=turned), reference=tests.hidden)


def _as_written(suite: Suite, languages: KnownLanguages) -> Iterator[Problem]:
    path, language = suite.path, suite.language or "python"
    if suite.format == "native":
        yield from native.read(path, language, languages.extension_of(language))
        return
    is_in_parts = path.is_dir() and suite.format not in ("humaneval-vox", "exercism")
    places: dict[str, tuple[Path, int]] = {}
    for part in _parts(path) if is_in_parts else [path]:
        for line, problem in _numbered(suite, part, languages):
            if first := places.get(problem.id):
                where = (
                    f"lines {first[1]} and {line}" if first[0] == part else f"{first[0].name} too"
                )
                fault = f"the id {problem.id!r} is {'on' if first[0] == part else 'in'} {where}."
                raise InputError.at(part, line, f"{fault} Rename or remove one.")
            places[problem.id] = part, line
            yield problem


def _numbered(suite: Suite, path: Path, languages: KnownLanguages) -> Iterator[tuple[int, Problem]]:
    language = suite.language or "python"
    match suite.format:
        case "evalplus":
            numbered = evalplus.read(path, with_plus=suite.tests != "base")
        case "bigcodebench":
            numbered = bigcodebench.read(path)
        case "swe-bench":
            numbered = swe_bench.read(path)
        case "exercism":
            numbered = folders.read_exercises(path, languages.called)
        case "proofs":
            numbered = proofs.read(path)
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
    return numbered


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
