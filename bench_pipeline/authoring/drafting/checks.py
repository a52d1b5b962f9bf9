"""What a drafted problem must pass. A judge decides each check, and no model's opinion does.

The free checks come first, so that a second solution is paid for only if they pass. That solution
is written without the examples, cases or reference, so a vague statement tends to fail. The model
writes the expected values itself, so a kept case has three sources that agree.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bench_pipeline.authoring.drafting.proposals import FEWEST_CASES
from bench_pipeline.authoring.similarity import described, near_duplicates, translations
from bench_pipeline.authoring.strength import strengths
from bench_pipeline.authoring.wording import runs, words
from bench_pipeline.corpus.problems import CaseTests, Problem
from bench_pipeline.errors import BenchError, counted
from bench_pipeline.progress import no_progress
from bench_pipeline.tasks.kind import Control, Job
from bench_pipeline.tasks.verdicts import Verdict
from bench_pipeline.verification.answers import Answer, grade_answers
from bench_pipeline.verification.controls import run_controls
from bench_pipeline.verification.grader import Grader

_MOST_MUTANTS = 40
_RUN_WORDS = 8
# On another problem's inputs, a reference may never end.
_FOREIGN_CPU_S = 0.5


class Refusal(NamedTuple):
    check: str
    reason: str


class Examiner:
    """Each method is given problems, and returns the refusals among them by id."""

    def __init__(self, grader: Grader, known: Sequence[Problem], min_killed: float) -> None:
        self._grader, self._min_killed = grader, min_killed
        self._known = [*known]
        self._controls: dict[str, Control] = {}
        self.strength: dict[str, str] = {}

    def before_solving(self, problems: Sequence[Problem]) -> dict[str, Refusal]:
        """The checks that cost no money. Each sees only what the ones before it have passed."""
        refused: dict[str, Refusal] = {}
        for check in (self._giving_away, self._unsound, self._repeating, self._weak):
            if left := [each for each in problems if each.id not in refused]:
                refused |= check(left)
        return refused

    def disagreement(self, problem: Problem, solution: str) -> Refusal | None:
        answer = Answer(problem.with_examples_tested(), "response", solution)
        (verdict,) = grade_answers(self._grader, [answer], self._controls)
        if _has_passed(verdict, problem):
            return None
        reason = "a solution from the statement alone disagrees with the reference"
        return Refusal("solution", f"{reason}: {verdict.detail}")

    def admit(self, problem: Problem, siblings: Sequence[Problem]) -> Refusal | None:
        """`siblings` are those that were admitted since it was checked."""
        if refusal := dict(self._duplicates([problem], siblings)).get(problem.id):
            return refusal
        self._known.append(problem)
        return None

    def _giving_away(self, problems: Sequence[Problem]) -> Iterator[tuple[str, Refusal]]:
        """A solution that is copied from the statement confirms nothing."""
        for each in problems:
            code = set(runs(words(each.reference or ""), _RUN_WORDS))
            if 2 * len(code.intersection(runs(words(each.statement), _RUN_WORDS))) > len(code):
                yield each.id, Refusal("statement", "it quotes the reference")

    def _unsound(self, problems: Sequence[Problem]) -> Iterator[tuple[str, Refusal]]:
        self._controls |= run_controls(self._grader, problems)
        for each in problems:
            if (control := self._controls[each.id]).status != "ok":
                yield each.id, Refusal("controls", str(control.reason))
                continue
            job = control.job(each.with_examples_tested(), each.reference or "")
            if not _has_passed(verdict := self._grader.grade([job])[0], each):
                reason = f"its reference fails an example: {verdict.detail}"
                yield each.id, Refusal("controls", reason)

    def _repeating(self, problems: Sequence[Problem]) -> Iterator[tuple[str, Refusal]]:
        return self._duplicates(problems, self._known)

    def _duplicates(
        self, problems: Sequence[Problem], known: Sequence[Problem]
    ) -> Iterator[tuple[str, Refusal]]:
        alike = {
            problems[second].id: f"it has the function name and some wording of {known[first].id}"
            for first, second in translations(known, problems)
        }
        for (first, second), shares in near_duplicates([*known, *problems]).items():
            if first < len(known) <= second:
                reason = f"it is like {known[first].id}: {described(shares)}"
                alike[problems[second - len(known)].id] = reason
        for each in problems:
            if why := alike.get(each.id) or self._solved_already(each, known):
                yield each.id, Refusal("duplicate", why)

    def _solved_already(self, problem: Problem, known: Sequence[Problem]) -> str | None:
        """Finds the same function in other words, which no comparison of texts can."""
        others = [each for each in known if _can_tell(each) and _types(each) == _types(problem)]
        code = problem.reference or ""
        jobs = [Job(problem.changed(tests=each.tests), code, _FOREIGN_CPU_S) for each in others]
        for other, verdict in zip(others, self._grader.grade(jobs), strict=True):
            if verdict.passed:
                return f"its reference also passes the tests of {other.id}"
        return None

    def _weak(self, problems: Sequence[Problem]) -> Iterator[tuple[str, Refusal]]:
        found = strengths(self._grader, problems, self._controls, _MOST_MUTANTS, no_progress)
        for name, each in found.items():
            said = f"its tests kill {each.n_killed} of {counted(each.n_mutants, 'mutant')}"
            self.strength[name] = said if each.n_mutants else "its reference has no mutants"
            if each.n_killed / (each.n_mutants or 1) < self._min_killed:
                yield name, Refusal("strength", self.strength[name])


def _has_passed(verdict: Verdict, problem: Problem) -> bool:
    """Our own failure refuses no draft."""
    if verdict.passed is None:
        raise BenchError(f"the draft {problem.id} could not be checked: {verdict.detail}")
    return verdict.passed


def _can_tell(problem: Problem) -> bool:
    """Whether another function is unlikely to pass its tests by chance."""
    if not (problem.signature and isinstance(tests := problem.tests, CaseTests)):
        return False
    results = (case.expected for case in tests.cases)
    return len(tests.cases) >= FEWEST_CASES and any(e != tests.cases[0].expected for e in results)


def _types(problem: Problem) -> list[object]:
    signature = problem.typed_signature
    return [*(kind for _, kind in signature.parameters), signature.returns]
