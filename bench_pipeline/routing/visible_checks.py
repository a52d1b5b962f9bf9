"""Checking stored answers against the compiler and the visible examples, as a cascade would."""

from collections.abc import Mapping
from typing import NamedTuple

from bench_pipeline.config.suites import Suite
from bench_pipeline.digests import digest
from bench_pipeline.errors import BenchError, abbreviated
from bench_pipeline.generation.harnesses.visible import VisibleCheck
from bench_pipeline.generation.identity import ROUTER_VERSION
from bench_pipeline.languages.language import NoCode
from bench_pipeline.progress import Listener
from bench_pipeline.project import Project
from bench_pipeline.tables.generation import GenerationRow, TextRow
from bench_pipeline.tables.routing import VisibleCheckRow
from bench_pipeline.tasks.kind import Job
from bench_pipeline.tasks.registry import Tasks
from bench_pipeline.verification.controlled_suites import ControlledSuite
from bench_pipeline.verification.grader import project_grader


class VisibleChecks(NamedTuple):
    project: Project
    settings: Suite
    suite: ControlledSuite
    examples: dict[str, list[str]]

    def key(self, row: GenerationRow) -> str:
        asked = (
            ROUTER_VERSION,
            self.project.entry(row.entry).stop,
            self.examples.get(row.problem_id),
        )
        grading = self.suite.control_rows[row.problem_id].grading_digest
        return digest([*asked, row.problem_digest, row.form, row.text_digest, grading])

    def run(
        self, by_key: Mapping[str, GenerationRow], texts: Mapping[str, TextRow], listener: Listener
    ) -> list[VisibleCheckRow]:
        project, settings, suite, examples = self
        tasks, jobs = Tasks.of(project, suite.id, suite.language), {}
        for key, row in by_key.items():
            problem, text = suite.problems[row.problem_id], texts[row.text_digest].text
            stops = project.entry(row.entry).stop
            code = tasks.kind_of(problem).code(problem, row.form, text, stops)
            if not isinstance(code, NoCode):
                jobs[key] = Job(problem, code, suite.controls[problem.id].cpu_limit_s)
        with project_grader(project, suite.language, suite.id) as grader:
            check = VisibleCheck(grader, examples)
            progress = listener.progress(f"visible examples: {settings.id}")
            verdicts = check.grade([*jobs.values()], progress)
        if check.mistaken:
            fault = f"the reference fails examples of {abbreviated(check.mistaken)}"
            listener.warn(f"{settings.examples}: {fault}, so those examples are left out.")
        if lost := [verdict.detail for verdict in verdicts if verdict.passed is None]:
            raise BenchError(f"the examples could not be run: {lost[0]}")
        outcomes = {key: each.outcome for key, each in zip(jobs, verdicts, strict=True)}
        return [
            VisibleCheckRow(check_digest=key, outcome=outcomes.get(key, "no_answer"))
            for key in by_key
        ]
