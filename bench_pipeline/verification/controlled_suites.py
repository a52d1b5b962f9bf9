"""A night's suite with its controls, which every later stage works on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from bench_pipeline.corpus.problems import Problem
from bench_pipeline.progress import Progress
from bench_pipeline.project import Project
from bench_pipeline.sandbox.contract import Platform
from bench_pipeline.tables.verification import ControlRow
from bench_pipeline.tasks.kind import Control
from bench_pipeline.verification.controls import run_controls
from bench_pipeline.verification.grader import Grader
from bench_pipeline.verification.setup import Setup


@dataclass(frozen=True)
class ControlledSuite:
    """A suite's snapshot, with controls that are known to be of that snapshot."""

    id: str
    problems: dict[str, Problem]
    control_rows: dict[str, ControlRow]

    @property
    def language(self) -> str:
        return next(iter(self.problems.values())).language

    @cached_property
    def controls(self) -> dict[str, Control]:
        return {
            name: Control(
                row.status, row.reason, row.cpu_limit_s, row.assurance, row.settled, row.loss
            )
            for name, row in self.control_rows.items()
        }

    @cached_property
    def scored(self) -> dict[str, Problem]:
        return {name: each for name, each in self.problems.items() if self.controls[name].is_scored}

    @property
    def setup(self) -> Setup | None:
        return Setup.stored_in(next(iter(self.control_rows.values())))

    @property
    def platform(self) -> Platform:
        return Platform.of(next(iter(self.control_rows.values())))

    def grading_change(self, project: Project, grader: Grader) -> str | None:
        """How the grader differs from the one that ran the controls, if it does."""
        for name, problem in self.scored.items():
            job = self.controls[name].job(problem, "")
            if grader.grading_digest(job) != self.control_rows[name].grading_digest:
                change = (
                    "other limits or another release"
                    if grader.platform == self.platform
                    else f"{self.platform}, and this is {grader.platform}"
                )
                return f"the night's controls ran with {change}"
        if self.setup and self.setup.files != Setup.chosen(project, self.id, self.language).files:
            return "the night's controls ran with another language profile or toolchain"
        return None


def control_rows(
    day: date,
    suite: str,
    problems: Sequence[Problem],
    grader: Grader,
    setup: Setup,
    progress: Progress,
) -> Iterator[ControlRow]:
    controls = run_controls(grader, problems, progress)
    for problem in problems:
        control = controls[problem.id]
        grading = grader.grading_digest(control.job(problem, "")) if control.is_scored else None
        yield ControlRow(
            run_date=day,
            suite=suite,
            problem_id=problem.id,
            status=control.status,
            reason=control.reason,
            is_scored=control.is_scored,
            cpu_limit_s=control.cpu_limit_s,
            assurance=control.assurance,
            settled=control.settled,
            loss=control.loss,
            **grader.platform.columns(),
            grading_digest=grading,
            problem_digest=problem.digest,
            **setup.cells(),
        )
