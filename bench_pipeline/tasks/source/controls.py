"""The controls of functions and programs, which also choose how far apart their tests can run."""

import json
from collections.abc import Generator
from dataclasses import replace

from bench_pipeline.corpus.problems import Case, CaseTests, Problem
from bench_pipeline.languages.language import READING, Language
from bench_pipeline.tasks.kind import (
    REFERENCE_ALLOWANCE,
    Control,
    Job,
    Rounds,
    reference_and_wrong_answers,
)
from bench_pipeline.tasks.verdicts import Verdict

_Asking = Generator[dict[str, Job], dict[str, Verdict], Verdict]


def source_controls(language: Language, problem: Problem, floor_s: float) -> Rounds:
    """Tests run apart from the answer, unless they work only beside it."""

    def withheld(reason: str) -> Control:
        return Control("withheld", reason, floor_s, problem.assurance, loss="tests_do_not_run")

    if language.can_lift(problem):
        control = yield from _lifted(language, problem, floor_s)
        if control.is_scored or language.why_not_together(problem):
            return control
    if not problem.reference and (fault := (yield from _posing_fault(language, problem, floor_s))):
        return withheld(f"it cannot be run in {language.title}: {fault}")
    wrong = language.wrong_answers(problem)
    if not problem.reference:
        problem = language.beside(problem) or problem
    control = yield from reference_and_wrong_answers(problem, wrong, floor_s)
    is_lost = problem.reference and control.loss not in (None, "wrong_answer_passes")
    if is_lost and (beside := language.beside(problem)):
        return (yield from reference_and_wrong_answers(beside, wrong, floor_s))
    return control


def _lifted(language: Language, problem: Problem, floor_s: float) -> Rounds:
    """The language prints the expected values, as the types that the function returns."""
    code = problem.reference or language.unwritten(problem) or language.function(problem, "")
    read = yield from _verdict(Job(problem, code, floor_s * REFERENCE_ALLOWANCE, READING))
    try:
        settled = json.dumps([json.loads(each, strict=False) for each in read.reports])
    except ValueError:
        read = Verdict("wrong_answer", "one of its expected values is not plain data")
    if not (read.passed and read.reports):
        reason = f"it cannot be run in {language.title}: {read.detail}"
        return Control("withheld", reason, floor_s, loss="tests_do_not_run")
    if not problem.reference:
        return Control("uncontrolled", "it has no reference", floor_s, settled=settled)
    wrong = language.wrong_answers(problem)
    control = yield from reference_and_wrong_answers(problem, wrong, floor_s, settled)
    return replace(control, assurance="separate")


def _posing_fault(
    language: Language, problem: Problem, floor_s: float
) -> Generator[dict[str, Job], dict[str, Verdict], str | None]:
    """With no reference, programs of ours show that its calls compile and its results come out."""
    limit_s, tests = floor_s * REFERENCE_ALLOWANCE, problem.tests
    if problem.is_stdio or not (unwritten := language.unwritten(problem)):
        return None
    jobs = {"calls": Job(problem, unwritten, limit_s)}
    if isinstance(tests, CaseTests) and tests.cases and problem.signature:
        kind = problem.typed_signature.returns
        cases = [Case(args=[each.expected], expected=each.expected) for each in tests.cases]
        echo = problem.changed(
            entry_point="give_back",
            signature=f"give_back(given: {kind}) -> {kind}",
            tests=CaseTests(cases=cases),
        )
        jobs["results"] = Job(echo, language.echoing(echo), limit_s)
    verdicts = yield jobs
    if verdicts["calls"].outcome == "compile_error":
        return f"its tests do not compile: {verdicts['calls'].detail}"
    results = verdicts.get("results")
    return results.detail if results and not results.passed else None


def _verdict(job: Job) -> _Asking:
    return (yield {"": job})[""]
