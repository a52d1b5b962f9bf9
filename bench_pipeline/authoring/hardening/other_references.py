"""A case is shared by every language, so each language's reference has to pass a new one."""

from collections.abc import Sequence
from pathlib import Path

from bench_pipeline.authoring.hardening.proposals import NewCase, Proposal
from bench_pipeline.corpus.problems import Problem
from bench_pipeline.errors import BenchError
from bench_pipeline.files import read_text
from bench_pipeline.progress import Listener
from bench_pipeline.project import Project
from bench_pipeline.tasks.kind import Control
from bench_pipeline.verification.controls import run_controls
from bench_pipeline.verification.grader import Grader, project_grader


def hold_back_failed_cases(
    project: Project, suite: Path, found: Sequence[tuple[Problem, Proposal]], listener: Listener
) -> None:
    for language in project.languages.ids:
        name = f"reference.{project.languages[language].extension}"
        own = [
            (problem.changed(language=language, reference=read_text(path)), proposal)
            for problem, proposal in found
            if proposal.cases and problem.language != language
            if (path := suite / problem.id / name).is_file()
        ]
        if not own:
            continue
        try:
            with project_grader(project, language) as grader:
                problems = [problem.changed(starter_code=None) for problem, _ in own]
                controls = run_controls(grader, problems, listener.progress(name))
                for problem, proposal in own:
                    if (control := controls[problem.id]).status == "ok":
                        _hold_back(grader, problem, control, proposal)
                    else:
                        listener.warn(f"{problem.id}: {name} was not tried: {control.reason}")
        except BenchError as error:
            listener.warn(f"{name} was not tried on the new cases: {error}")


def _hold_back(grader: Grader, problem: Problem, control: Control, proposal: Proposal) -> None:
    def fault(cases: Sequence[NewCase]) -> str | None:
        tested = problem.with_cases([each.case for each in cases])
        job = control.job(tested, problem.reference or "")
        (verdict,) = grader.grade([job])
        return None if verdict.passed else verdict.detail

    for case in [*proposal.cases] if fault(proposal.cases) else ():
        if detail := fault([case]):
            proposal.cases.remove(case)
            proposal.held_back.append(f"reference.{grader.language.extension} fails it: {detail}")
