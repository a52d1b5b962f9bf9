"""Finding the kind of a problem."""

from collections.abc import Callable
from importlib import import_module

from bench_pipeline.config.suites import Suite
from bench_pipeline.corpus.problems import Problem
from bench_pipeline.languages.language import Language
from bench_pipeline.project import Project
from bench_pipeline.tasks.kind import Kind, Sources

# Any other kind of tests has a folder of its own name.
_OF_SOURCE = ("cases", "stdio", "oracle", "same_program", "python")
NO_SOURCES = Sources()


class Tasks:
    """The kinds, for one suite."""

    def __init__(self, language: Language, sources: Sources = NO_SOURCES) -> None:
        self.language = language
        self._sources = sources
        self._kinds: dict[str, Kind] = {}

    @classmethod
    def of(cls, project: Project, suite: str | None, language: str) -> "Tasks":
        return cls(project.language_of(suite, language), sources_in(project, suite))

    def kind_of(self, problem: Problem) -> Kind:
        folder = "source" if problem.tests.kind in _OF_SOURCE else problem.tests.kind
        if folder not in self._kinds:
            make: Callable[..., Kind] = import_module(f"{__package__}.{folder}.kind").KIND
            self._kinds[folder] = make(self.language, self._sources)
        return self._kinds[folder]


def sources_of(suite: Suite) -> Sources:
    beside = suite.path if suite.path.is_dir() else suite.path.parent
    return Sources(suite.repos or beside / "repos", suite.context)


def sources_in(project: Project, suite: str | None) -> Sources:
    found = (sources_of(each) for each in project.config.suites if each.id == suite)
    return next(found, NO_SOURCES)._replace(locks=project.root)
