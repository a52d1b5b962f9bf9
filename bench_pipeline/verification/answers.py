"""Grading answers as models give them: extraction first, and only on problems that count."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bench_pipeline.corpus.problems import Problem
from bench_pipeline.languages.language import Form, NoCode
from bench_pipeline.progress import Progress, no_progress
from bench_pipeline.tasks.kind import Control, Job
from bench_pipeline.tasks.source.kind import SourceKind
from bench_pipeline.tasks.verdicts import Verdict
from bench_pipeline.verification.grader import Grader

_MAY_PASS_SOME = ("wrong_answer", "runtime_error", "timeout", "resource_limit")
_NAMED_ENDINGS = {
    "refusal": "refusal: the model or its provider declined to answer",
    "null_content": "null content: the reply has no text, though it was not cut off",
    "edit_failed": "edit failed: the reply's edit does not apply",
    "unchanged": "unchanged: the agent changed nothing",
    "agent_limit": "agent limit: it ran out of time, steps, memory or money before it answered",
}


class Answer(NamedTuple):
    problem: Problem
    form: Form
    text: str
    finish_reason: str | None = None
    stops: Sequence[str] = ()


class Graded(NamedTuple):
    # What was taken from the answer and run; None if nothing was.
    code: str | None
    verdict: Verdict


def grade_answers(
    grader: Grader,
    answers: Sequence[Answer],
    controls: Mapping[str, Control],
    progress: Progress = no_progress,
) -> list[Verdict]:
    return [each.verdict for each in extract_and_grade(grader, answers, controls, progress)]


def extract_and_grade(
    grader: Grader, answers: Sequence[Answer], controls: Mapping[str, Control], progress: Progress
) -> list[Graded]:
    settled: dict[int, Verdict] = {}
    jobs: dict[int, Job] = {}
    for position, (problem, form, text, finish_reason, stops) in enumerate(answers):
        control = controls[problem.id]
        if not control.is_scored:
            settled[position] = Verdict("infra_error", f"withheld: {control.reason}", "withheld")
            continue
        code = grader.code_in(problem, form, text, stops)
        if isinstance(code, NoCode):
            settled[position] = Verdict("no_answer", _why_none(code, finish_reason))
        else:
            jobs[position] = control.job(problem, code)
    settled.update(zip(jobs, grader.grade([*jobs.values()], progress), strict=True))
    return [
        Graded(jobs[position].code if position in jobs else None, settled[position])
        for position in range(len(answers))
    ]


def shares_passed(
    grader: Grader,
    answers: Sequence[Answer],
    graded: Sequence[Graded],
    controls: Mapping[str, Control],
) -> list[float | None]:
    """The share of its cases that each passes. A failure is run again, past its first bad case."""
    shares = [None if each.passed is None else float(each.passed) for _, each in graded]
    jobs: dict[int, Job] = {}
    for position, (answer, (code, verdict)) in enumerate(zip(answers, graded, strict=True)):
        if code is not None and verdict.outcome in _MAY_PASS_SOME:
            job = controls[answer.problem.id].job(answer.problem, code)
            if isinstance(grader.tasks.kind_of(job.problem), SourceKind):
                jobs[position] = job._replace(counts_cases=True)
            else:
                shares[position] = None
    for position, counted in zip(jobs, grader.grade([*jobs.values()]), strict=True):
        shares[position] = _share(counted)
    return shares


def _share(counted: Verdict) -> float | None:
    if not counted.reports:  # it never came to a case, or else they cannot be told apart
        return 0.0 if counted.passed is False else None
    n_passed, n_cases = map(int, counted.reports)
    # If every case passes now, it failed for a reason that no case shows.
    return n_passed / n_cases if n_passed < n_cases and counted.passed is not None else None


def _why_none(missing: NoCode, finish_reason: str | None) -> str:
    if finish_reason == "length" and not missing.reason.startswith("truncated"):
        return f"truncated: {missing.reason}"
    return _NAMED_ENDINGS.get(finish_reason or "", missing.reason)
