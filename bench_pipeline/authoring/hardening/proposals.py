"""`corpus harden`: the cases that a suite's problems lack, each confirmed by the judge."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from bench_pipeline.authoring.calling import Input, value_of, why_not_callable
from bench_pipeline.authoring.hardening.oracle import Callers, Oracle, Unsearchable
from bench_pipeline.authoring.hardening.search import Found, search
from bench_pipeline.authoring.hardening.suspects import Suspect, distinct
from bench_pipeline.authoring.hardening.votes import Doubt
from bench_pipeline.authoring.strength import strengths
from bench_pipeline.corpus.problems import Case, CaseTests, Problem, PythonTests, StdioTests
from bench_pipeline.progress import no_progress
from bench_pipeline.tasks.kind import Control
from bench_pipeline.verification.controls import run_controls
from bench_pipeline.verification.grader import Grader


class Effort(NamedTuple):
    n_inputs: int = 2000
    most_mutants: int = 100
    seed: int = 0
    # For each input, and for no fewer than the usual number of them.
    each_s: float = 0.06

    @property
    def most_s(self) -> float:
        return self.each_s * max(self.n_inputs, Effort().n_inputs)


@dataclass(frozen=True)
class NewCase:
    args: list[Any]
    expected: Any
    # What it is there to expose. Another new case may expose them too.
    answers: list[str]
    mutants: list[str]
    is_for_speed: bool
    # How it is unlike all the existing inputs, if it is and there are no rules.
    departure: str | None

    @property
    def case(self) -> Case:
        return Case(args=self.args, expected=self.expected)


@dataclass(frozen=True)
class Disagreement:
    """The simplest input on which answers outvote the reference."""

    args: list[Any]
    reference_gives: Any
    answers_give: Any
    n_answers: int
    models: list[str]
    # How many such inputs there were.
    n_inputs: int


@dataclass
class Proposal:
    """What `corpus harden --json` prints for a problem, field for field."""

    problem_id: str
    skipped: str | None = None
    has_rules: bool = False
    n_inputs: int = 0
    # The search ran out of time, so another run may find other cases.
    is_cut_short: bool = False
    # Those that pass its tests as they are. Copies of an answer count once.
    n_answers: int = 0
    n_mutants: int = 0
    cases: list[NewCase] = field(default_factory=list)
    disagreement: Disagreement | None = None
    # Why cases that were found are not proposed.
    held_back: list[str] = field(default_factory=list)


class Hardener:
    def __init__(self, grader: Grader, callers: Callers, effort: Effort) -> None:
        self._grader, self._callers, self._effort = grader, callers, effort

    def proposal(self, problem: Problem, rules: str | None, answers: Sequence[Suspect]) -> Proposal:
        proposal = Proposal(problem.id, has_rules=rules is not None)
        try:
            control = self._control(problem)
            oracle = Oracle(problem, rules, self._callers)
        except Unsearchable as error:
            proposal.skipped = str(error)
            return proposal
        mutants = self._survivors(problem, control)
        answers = distinct(answers)
        verdicts = self._grader.grade([control.job(problem, each.code) for each in answers])
        passing = [each for each, verdict in zip(answers, verdicts, strict=True) if verdict.passed]
        oracle.stop_after(self._effort.most_s)
        found = search(oracle, [*passing, *mutants], self._effort.n_inputs, self._effort.seed)
        proposal.n_answers, proposal.n_mutants = len(passing), len(mutants)
        proposal.n_inputs, proposal.is_cut_short = found.n_inputs, oracle.is_cut_short
        proposal.cases = self._confirmed(oracle, control, found, proposal.held_back)
        proposal.disagreement = _disagreement(oracle, found.doubts)
        return proposal

    def _control(self, problem: Problem) -> Control:
        if not isinstance(problem.tests, CaseTests | StdioTests | PythonTests):
            raise Unsearchable("its tests are neither cases nor Python's `check`")
        if not problem.reference:
            raise Unsearchable(f"it has no reference in {self._grader.language.title}")
        if fault := why_not_callable(problem):
            raise Unsearchable(fault)
        control = run_controls(self._grader, [problem])[problem.id]
        if control.status != "ok":
            raise Unsearchable(str(control.reason))
        return control

    def _survivors(self, problem: Problem, control: Control) -> list[Suspect]:
        most = self._effort.most_mutants
        found = strengths(self._grader, [problem], {problem.id: control}, most, no_progress)
        return [Suspect(each.code, each.change) for each in found[problem.id].survivors]

    def _confirmed(
        self, oracle: Oracle, control: Control, found: Found, held_back: list[str]
    ) -> list[NewCase]:
        """A case counts only if, before the judge, the reference passes it and a suspect fails."""
        exposed: dict[Input, list[Suspect]] = {}
        for given, suspects in (*found.wrong.items(), *found.slow.items()):
            posed = oracle.posing([given])
            codes = [posed.reference or "", *(each.code for each in suspects)]
            reference, *verdicts = self._grader.grade([control.job(posed, each) for each in codes])
            failed = [e for e, own in zip(suspects, verdicts, strict=True) if own.passed is False]
            if not reference.passed:
                held_back.append(f"the reference does not repeat itself: {reference.detail}")
            elif failed:
                exposed.setdefault(given, []).extend(failed)
        return [_new_case(oracle, e, own, e not in found.wrong) for e, own in exposed.items()]


def _new_case(
    oracle: Oracle, given: Input, failed: Sequence[Suspect], is_for_speed: bool
) -> NewCase:
    case, departure = oracle.case(given), oracle.departures.get(given)
    answers = [each.name for each in failed if not each.is_mutant]
    mutants = [each.name for each in failed if each.is_mutant]
    return NewCase(case.args, case.expected, answers, mutants, is_for_speed, departure)


def _disagreement(oracle: Oracle, doubts: Sequence[Doubt]) -> Disagreement | None:
    for given, result, answers in doubts:
        try:
            case, value = oracle.case(given), value_of(result)
        except ValueError:
            continue
        models = sorted({model for each in answers for model in each.models})
        return Disagreement(case.args, case.expected, value, len(answers), models, len(doubts))
    return None
