"""Project tasks whose tree is a folder of files: the native form, and Exercism's exercises."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path

from bench_pipeline import limits
from bench_pipeline.config.replay import ReplayProfile
from bench_pipeline.corpus.problems import Problem, ProjectTests, Record
from bench_pipeline.errors import InputError
from bench_pipeline.files import check_together, read_text, validated
from bench_pipeline.files.diffs import diff_of

EXERCISE_FILE = ".meta/config.json"
NATIVE_FOLDERS = ("tree", "hidden", "reference")
_LEFT_BY_TOOLS = {".git", "__pycache__", ".pytest_cache", "target", "node_modules", ".DS_Store"}
_INSTRUCTIONS = ("introduction.md", "instructions.md", "instructions.append.md")


class _Files(Record):
    solution: list[str]
    test: list[str]
    example: tuple[str, ...] = ()
    exemplar: tuple[str, ...] = ()


class _Exercise(Record):
    files: _Files


def native_project(folder: Path, profile: ReplayProfile) -> tuple[ProjectTests, str]:
    """The tests and the reference."""
    tree, hidden, reference = (_files(folder / name) for name in NATIVE_FOLDERS)
    for name, found in zip(NATIVE_FOLDERS, (tree, hidden, reference), strict=True):
        if not found:
            raise InputError.at(folder / name, None, "a project needs files in this folder.")
    tests = ProjectTests(
        files=tree, hidden=diff_of(tree, hidden), test_files=[*hidden], profile=profile
    )
    return tests, diff_of(tree, reference)


def exercises_in(path: Path) -> list[Path]:
    """`path` is a track, or its folder of exercises."""
    found = (each for start in ("*", "exercises/practice/*") for each in path.glob(start))
    return sorted(each for each in found if (each / EXERCISE_FILE).is_file())


def read_exercises(path: Path, called: Callable[[str], str]) -> Iterator[tuple[int, Problem]]:
    for folder in exercises_in(path):
        files, place = _files(folder), folder / EXERCISE_FILE
        try:
            named = validated(_Exercise, json.loads(files[EXERCISE_FILE]), place, None).files
            hidden = {name: files[name] for name in named.test}
            examples = [files[name] for name in named.example or named.exemplar]
        except (ValueError, KeyError) as error:
            raise InputError.at(place, None, f"it does not fit its folder: {error}.") from None
        # The folders whose names start with a dot hold solutions.
        tree = {n: text for n, text in files.items() if n not in hidden and n[0] != "."}
        extension = Path(named.test[0]).suffix[1:] if named.test else ""
        parts = [files.get(f".docs/{name}", "").strip() for name in _INSTRUCTIONS]
        parts.append(f"Write the solution in {', '.join(named.solution)}.")
        problem = Problem(
            id=folder.name,
            language=called(extension),
            entry_point="",
            statement="\n\n".join(filter(None, parts)),
            tests=ProjectTests(
                files=tree,
                hidden=diff_of(tree, hidden),
                test_files=[*hidden],
                profile=ReplayProfile(),
            ),
            reference=diff_of(tree, dict(zip(named.solution, examples, strict=False))),
            provenance="Exercism",
        )
        yield 0, problem


def _files(folder: Path) -> dict[str, str]:
    paths = {each.relative_to(folder): each for each in sorted(folder.rglob("*"))}
    kept = {n: e for n, e in paths.items() if e.is_file() and _LEFT_BY_TOOLS.isdisjoint(n.parts)}
    check_together(folder, [*kept.values()], limits.PROBLEMS)
    return {name.as_posix(): read_text(path) for name, path in kept.items()}
