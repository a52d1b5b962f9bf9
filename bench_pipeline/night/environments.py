"""Whether this machine grades a suite as a night's plan has it."""

from collections.abc import Sequence

from bench_pipeline.corpus.problems import Problem
from bench_pipeline.digests import digest
from bench_pipeline.errors import BenchError
from bench_pipeline.night.plan import Environment
from bench_pipeline.project import Project
from bench_pipeline.tasks.kind import Job, Obstacle
from bench_pipeline.verification.controlled_suites import ControlledSuite
from bench_pipeline.verification.grader import Grader, project_grader
from bench_pipeline.verification.setup import Setup


def environment_of(project: Project, suite: str, problems: Sequence[Problem]) -> Environment:
    with project_grader(project, problems[0].language, suite) as grader:
        gradings = [*filter(None, (_grading(grader, each) for each in problems))]
    files = Setup.chosen(project, suite, grader.language.id).files
    return Environment(platform=str(grader.platform), digest=digest([sorted(gradings), files]))


def _grading(grader: Grader, problem: Problem) -> str | None:
    if grader.tasks.kind_of(problem).unsupported(problem):
        return None
    try:
        return grader.grading_digest(Job(problem, "", grader.settings.timeout_s))
    except Obstacle:  # its controls will say why
        return None


def grading_change(project: Project, suite: ControlledSuite) -> str | None:
    """How grading here differs from that of the suite's controls, if it does."""
    with project_grader(project, suite.language, suite.id) as grader:
        return suite.grading_change(project, grader)


def require_same_grading(project: Project, suites: Sequence[ControlledSuite], fix: str) -> None:
    for suite in suites:
        if change := grading_change(project, suite):
            raise BenchError(f"{change}. {fix}")
