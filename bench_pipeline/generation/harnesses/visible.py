"""Checking a program against the compiler and a problem's visible examples, and nothing else."""

import asyncio
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from bench_pipeline.corpus.problems import CaseTests, Problem, PythonTests, StdioTests, Tests
from bench_pipeline.errors import BenchError
from bench_pipeline.generation.harnesses.docstring_examples import (
    docstring_examples,
    worded_examples,
)
from bench_pipeline.progress import Progress, no_progress
from bench_pipeline.project import Project
from bench_pipeline.tasks.kind import Job
from bench_pipeline.tasks.verdicts import Verdict
from bench_pipeline.verification.grader import Grader, project_grader


class VisibleCheck:
    """Its verdicts may be shown to a model: the sandbox is never given a hidden test."""

    def __init__(self, grader: Grader, examples: Mapping[str, list[str]] | None = None) -> None:
        """`examples` are assertions by problem id, which take the place of a problem's own.

        A router gives them, if only an empty mapping, and gets worded examples too. Repair turns
        do not, because their stored answers are pinned to the examples that they were fed.
        """
        self._is_for_routing = examples is not None
        self._grader = grader
        self._given = examples or {}
        # The problems whose reference fails one of those.
        self.mistaken: list[str] = []
        self._problems: dict[str, Problem] = {}

    def grade(self, jobs: Sequence[Job], progress: Progress = no_progress) -> list[Verdict]:
        visible = [job._replace(problem=self.visible(job.problem)) for job in jobs]
        return self._grader.grade(visible, progress)

    def visible(self, problem: Problem) -> Problem:
        """A copy whose tests are its examples. With none, it only compiles and loads an answer."""
        if problem.digest not in self._problems:
            own = self._grader.tasks.kind_of(problem).visible(problem)
            shown = own or problem.changed(tests=self._tests(problem), reference=None)
            self._problems[problem.digest] = shown
        return self._problems[problem.digest]

    def _tests(self, problem: Problem) -> Tests:
        tests = problem.tests
        if given := self._given.get(problem.id):
            examples = self._confirmed(problem, given) if problem.reference else given
            if examples != given:
                self.mistaken.append(problem.id)
        elif isinstance(tests, StdioTests) or (isinstance(tests, CaseTests) and problem.examples):
            return tests.model_copy(update={"cases": problem.examples})
        else:
            text = problem.prompt or problem.statement
            found = docstring_examples(text, problem.entry_point)
            if self._is_for_routing:
                found += worded_examples(text, problem.entry_point)
            examples = self._confirmed(problem, found)
        return _python_tests(examples) if examples else CaseTests(cases=[])

    def _confirmed(self, problem: Problem, examples: list[str]) -> list[str]:
        if problem.language != "python" or not (reference := problem.reference):
            return []
        limit_s = self._grader.settings.timeout_s
        jobs = [
            Job(problem.changed(tests=_python_tests([each]), reference=None), reference, limit_s)
            for each in examples
        ]
        verdicts = self._grader.grade(jobs)
        if lost := [
            each.detail for each in verdicts if each.passed is None and each.cause != "tests"
        ]:
            raise BenchError(f"the examples could not be checked: {lost[0]}")
        return [each for each, verdict in zip(examples, verdicts, strict=True) if verdict.passed]


def _python_tests(assertions: list[str]) -> PythonTests:
    body = "".join(f"    {line}\n" for line in assertions)
    return PythonTests(source=f"def check(candidate):\n{body}")


class BackgroundCheck:
    """The same for coroutines. What arrives while one batch is graded makes up the next."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._thread = ThreadPoolExecutor(1, "visible")  # a grader's cache is bound to its thread
        self._graders = ExitStack()
        self._checks: dict[str, VisibleCheck] = {}
        self._waiting: list[tuple[str, Job]] = []
        self._verdicts: dict[int, Verdict] = {}
        self._turn = asyncio.Lock()

    async def grade(self, suite: str, job: Job) -> Verdict:
        self._waiting.append((suite, job))
        async with self._turn:
            if id(job) not in self._verdicts:
                batch, self._waiting = self._waiting, []
                await asyncio.wrap_future(self._thread.submit(self._grade, batch))
        return self._verdicts.pop(id(job))

    def close(self) -> None:
        self._thread.submit(self._graders.close).result()
        self._thread.shutdown()

    def _grade(self, batch: list[tuple[str, Job]]) -> None:
        for suite in {suite for suite, _ in batch}:
            jobs = [job for own, job in batch if own == suite]
            try:
                verdicts = self._check(suite, jobs[0].problem.language).grade(jobs)
            except BenchError as error:
                verdicts = [Verdict("infra_error", str(error))] * len(jobs)
            self._verdicts.update(zip(map(id, jobs), verdicts, strict=True))

    def _check(self, suite: str, language: str) -> VisibleCheck:
        if suite not in self._checks:
            grader = self._graders.enter_context(project_grader(self._project, language, suite))
            self._checks[suite] = VisibleCheck(grader)
        return self._checks[suite]
