"""An entry's answers to a suite, graded into the tables of the judge."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bench_pipeline.corpus.problems import Problem
from bench_pipeline.progress import Progress
from bench_pipeline.tables.columns import FlagRow
from bench_pipeline.tables.generation import GenerationRow
from bench_pipeline.tables.verification import DiagnosticRow, FailureClassRow, VerdictRow
from bench_pipeline.tasks.verdicts import Verdict
from bench_pipeline.verification.answers import Answer, grade_answers
from bench_pipeline.verification.controlled_suites import ControlledSuite
from bench_pipeline.verification.grader import Grader
from bench_pipeline.verification.taxonomy import FailureClass, failure_classes


class StoredAnswer(NamedTuple):
    row: GenerationRow
    answer: Answer

    @classmethod
    def of(
        cls, row: GenerationRow, problem: Problem, text: str, stops: Sequence[str]
    ) -> "StoredAnswer":
        return cls(row, Answer(problem, row.form, text, row.finish_reason, stops))


class Verdicts(NamedTuple):
    diagnostics: list[DiagnosticRow]
    failure_classes: list[FailureClassRow]
    verdicts: list[VerdictRow]


def grade_stored(
    grader: Grader, suite: ControlledSuite, stored: Sequence[StoredAnswer], progress: Progress
) -> Verdicts:
    answers = [each.answer for each in stored]
    verdicts = grade_answers(grader, answers, suite.controls, progress)
    graded = [*zip((each.row for each in stored), verdicts, strict=True)]
    classes = failure_classes(zip((each.problem for each in answers), verdicts, strict=True))
    return Verdicts(
        [each for row, verdict in graded for each in _diagnostics(row, verdict, suite.language)],
        [_class_row(stored[0].row, each, suite.language) for each in classes],
        [_verdict_row(row, verdict, suite) for row, verdict in graded],
    )


def _verdict_row(answer: GenerationRow, verdict: Verdict, suite: ControlledSuite) -> VerdictRow:
    control = suite.control_rows[answer.problem_id]
    assert control.grading_digest  # only scored problems are answered
    return VerdictRow(
        run_date=answer.run_date,
        suite=answer.suite,
        entry=answer.entry,
        problem_id=answer.problem_id,
        sample=answer.sample,
        outcome=verdict.outcome,
        passed=verdict.passed,
        detail=verdict.detail,
        log=verdict.log,
        flags=[FlagRow(kind=kind, evidence=evidence) for kind, evidence in verdict.flags],
        assurance=control.assurance,
        **suite.platform.columns(),
        grading_digest=control.grading_digest,
        text_digest=answer.text_digest,
        config_digest=answer.config_digest,
        is_applied=verdict.is_applied,
        failed_tests=None if verdict.failed_tests is None else [*verdict.failed_tests],
    )


def _diagnostics(answer: GenerationRow, verdict: Verdict, language: str) -> Iterator[DiagnosticRow]:
    for each in verdict.diagnostics:
        yield DiagnosticRow(
            run_date=answer.run_date,
            suite=answer.suite,
            entry=answer.entry,
            problem_id=answer.problem_id,
            sample=answer.sample,
            language=language,
            severity=each.severity,
            code=each.code,
            message=each.message,
            line=each.line,
            failure_class=each.failure_class,
            category=each.category,
        )


def _class_row(answer: GenerationRow, found: FailureClass, language: str) -> FailureClassRow:
    return FailureClassRow(
        run_date=answer.run_date,
        suite=answer.suite,
        entry=answer.entry,
        language=language,
        rank=found.rank,
        failure_class=found.failure_class,
        category=found.category,
        n_problems=found.n_problems,
        n_answers=found.n_answers,
        share=found.share,
        example_problem_id=found.example_problem_id,
        example=found.example,
    )
