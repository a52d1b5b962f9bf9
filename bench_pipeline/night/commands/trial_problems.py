"""Which problems a trial takes: the first few that can be scored, from each suite in turn."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import date
from itertools import chain, islice, zip_longest

from bench_pipeline.config.entries import Entry
from bench_pipeline.config.suites import Suite
from bench_pipeline.corpus.formats import native
from bench_pipeline.corpus.problems import Problem
from bench_pipeline.errors import BenchError, InputError, abbreviated, suggestion
from bench_pipeline.generation.harnesses.example_files import suite_examples
from bench_pipeline.generation.recorded import recording_for
from bench_pipeline.progress import Listener, no_progress
from bench_pipeline.project import Project
from bench_pipeline.scoring.head_to_head import require_known
from bench_pipeline.tables.verification import ControlRow
from bench_pipeline.verification.controlled_suites import ControlledSuite, control_rows
from bench_pipeline.verification.grader import project_grader
from bench_pipeline.verification.setup import Setup

# Past this many, the toolchain is more likely at fault than the problems.
_MOST_WITHHELD = 10


@dataclass(frozen=True)
class Choice:
    limit: int
    suite: str | None
    # With none, any.
    problems: Collection[str]
    wants_held_out: bool
    # The ids of all that are held out.
    held_out: Collection[str]

    def takes(self, problem: Problem) -> bool:
        if self.problems:
            return problem.id in self.problems
        return (problem.id in self.held_out) == self.wants_held_out


def chosen_suites(
    project: Project, entry: Entry, choice: Choice, listener: Listener
) -> dict[str, ControlledSuite]:
    """Always the same ones, so that one trial can be set beside the next."""
    waiting = _candidates(project, entry, choice, listener)
    suites: dict[str, ControlledSuite] = {}
    unscored: list[ControlRow] = []
    n_lacking = choice.limit
    while sum(row.status == "withheld" for row in unscored) < _MOST_WITHHELD and (
        batch := [*islice(waiting, n_lacking)]
    ):
        for problem, row in _controlled(project, batch):
            if not row.is_scored:
                unscored.append(row)
                continue
            suite = suites.setdefault(row.suite, ControlledSuite(row.suite, {}, {}))
            suite.problems[problem.id], suite.control_rows[problem.id] = problem, row
            n_lacking -= 1
    if not suites:
        first = unscored[0]
        raise BenchError(f"no problem could be tried. For {first.problem_id}, {first.reason}.")
    for row in (each for each in unscored if each.status == "withheld" or choice.problems):
        listener.warn(f"{row.problem_id} is left out: {row.reason}")
    return suites


def _controlled(
    project: Project, batch: list[tuple[str, Problem]]
) -> Iterator[tuple[Problem, ControlRow]]:
    by_suite = defaultdict(list)
    for suite, problem in batch:
        by_suite[suite].append(problem)
    for suite, problems in by_suite.items():
        with project_grader(project, problems[0].language, suite) as grader:
            setup = Setup.chosen(project, suite, grader.language.id)
            rows = [*control_rows(date.min, suite, problems, grader, setup, no_progress)]
        yield from zip(problems, rows, strict=True)


def _candidates(
    project: Project, entry: Entry, choice: Choice, listener: Listener
) -> Iterator[tuple[str, Problem]]:
    require_known("suite", choice.suite, [suite.id for suite in project.config.suites])
    project = project if choice.suite else project.without_draft_suites(listener.warn)
    suites = [each for each in project.config.suites_of(entry) if choice.suite in (None, each.id)]
    if not suites:
        raise InputError(f"{entry.id} does not answer the suite {choice.suite}.")
    answered = {suite.id: _answered(project, entry, suite, listener) for suite in suites}
    known = {problem.id for own in answered.values() for problem in own}
    for name in choice.problems:
        if name not in known:
            _refuse_draft(name, suites)
            raise InputError(f"{entry.id} answers no problem {name!r}. {suggestion(name, known)}")
    if not choice.wants_held_out and (named := sorted({*choice.problems} & {*choice.held_out})):
        raise InputError(f"{abbreviated(named)} can be tried only with --held-out.")
    lists = [[(name, p) for p in own if choice.takes(p)] for name, own in answered.items()]
    if not any(lists):
        raise InputError(
            f"{entry.id} has no held-out problem to try. Drop --held-out."
            if choice.wants_held_out
            else f"every problem that {entry.id} answers is held out. Give --held-out to try them."
        )
    return filter(None, chain.from_iterable(zip_longest(*lists)))


def _refuse_draft(name: str, suites: Collection[Suite]) -> None:
    if any(each.format == "native" and name in native.drafts(each.path) for each in suites):
        fix = f"Remove the `draft` line from its {native.SETTINGS_FILE}."
        raise InputError(f"{name} is a draft, which no entry answers. {fix}")


def _answered(project: Project, entry: Entry, suite: Suite, listener: Listener) -> list[Problem]:
    problems = project.problems(suite)
    suite_examples(suite, problems)
    if not entry.is_recorded:
        return problems
    recording = recording_for(project, entry, suite, problems)
    for warning in recording.warnings():
        listener.warn(warning)
    given = {answer.problem_id for answer in recording.answers if answer.sample == 0}
    return [problem for problem in problems if problem.id in given]
