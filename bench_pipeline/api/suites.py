"""The problems that a `Grader` is pointed at, each on its side of the split."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bench_pipeline.config.file import CONFIG_FILE
from bench_pipeline.config.sandbox import Sandbox
from bench_pipeline.config.suites import Suite
from bench_pipeline.corpus.formats.loading import recognise
from bench_pipeline.corpus.problems import Problem
from bench_pipeline.corpus.splits.rolling import Corpus, home_of, with_corpus_settings
from bench_pipeline.errors import InputError, suggestion
from bench_pipeline.languages.language import Language
from bench_pipeline.languages.registry import Languages
from bench_pipeline.project import Project
from bench_pipeline.tasks.kind import Sources
from bench_pipeline.tasks.registry import sources_in, sources_of


@dataclass(frozen=True)
class OpenSuite:
    problems: list[Problem]
    language: Language
    sources: Sources
    settings: Sandbox


def of_project(folder: Path, name: str | None) -> OpenSuite:
    """The first suite, unless another is named, as a night would grade it."""
    project = Project.load(folder)
    suites = {suite.id: suite for suite in project.config.suites}
    name = name or next(iter(suites), "")
    if name not in suites:
        raise InputError(f"{CONFIG_FILE} has no suite {name!r}. {suggestion(name, suites)}")
    problems = project.problems(suites[name])
    language = project.language_of(name, problems[0].language)
    return OpenSuite(problems, language, sources_in(project, name), project.config.sandbox)


def of_path(path: Path, language: str | None, tests: str | None) -> OpenSuite:
    """As `grade` reads it. A project that has it as a suite decides its split, and nothing else."""
    if tests not in (None, "base", "plus"):
        raise InputError(f"`tests` is {tests!r}. Give 'base' or 'plus'.")
    suite = Suite.model_validate(
        {"id": "problems", "path": path, "format": recognise(path)}
        | {"language": language, "tests": tests}
    )
    root, views = next(_owners(suite), (path.parent, ()))
    languages = Languages.without_project()
    problems = Corpus.read(with_corpus_settings(suite, views, root), languages, ()).chosen()
    return OpenSuite(problems, languages[problems[0].language], sources_of(suite), Sandbox())


def _owners(suite: Suite) -> Iterator[tuple[Path, tuple[Suite, ...]]]:
    """The projects around the problems, or around us, that have them as a suite."""
    home, here = home_of(suite), Path.cwd()
    for folder in dict.fromkeys(
        [*home.parents, *suite.path.absolute().parents, here, *here.parents]
    ):
        if (folder / CONFIG_FILE).is_file():
            try:
                suites = Project.load(folder).config.suites
            except InputError as error:
                raise InputError(
                    f"{error} The Grader reads this project to find its held-out problems."
                ) from None
            if home in map(home_of, suites):
                yield folder, tuple(suites)
