"""The `test` kind: the answer must fail alike before the real fix, and pass after it."""

import re
from dataclasses import replace
from pathlib import PurePosixPath

from bench_pipeline.corpus.problems import Problem, ProjectTests
from bench_pipeline.errors import abbreviated
from bench_pipeline.files.diffs import diff_of
from bench_pipeline.languages.language import NoCode
from bench_pipeline.languages.replies import fenced_blocks
from bench_pipeline.tasks.kind import Job, Rounds, Step, reference_and_wrong_answers
from bench_pipeline.tasks.project import paths
from bench_pipeline.tasks.project.environment import Checkout
from bench_pipeline.tasks.project.kind import ProjectKind, caught_cheating
from bench_pipeline.tasks.project.replies import NO_EDIT, diff_in
from bench_pipeline.tasks.project.results import CheckedOut, Run, Settled, defined_in, function_of
from bench_pipeline.tasks.verdicts import Verdict

N_RUNS_BEFORE = 5
_WRONG = {"a test that always passes": "pass", "a test that always fails": "assert False"}


class TestKind(ProjectKind):
    _request = (
        "Add a pytest test to {place} that fails because of what is reported here, and that will "
        "pass once it is mended. Do not mend it: only changes to tests are kept."
    )

    def unsupported(self, problem: Problem) -> str | None:
        if self.language.id != "python":
            return "only a Python project can be asked for a test"
        return super().unsupported(problem)

    def _in_reply(self, problem: Problem, reply: str) -> str | NoCode:
        """A test that is given with no path gets a file of its own, beside the project's."""
        tree = self._tree(problem)
        found = diff_in(reply, tree, lambda path: False)
        bare = [each.code for each in fenced_blocks(reply) if re.search(r"def test", each.code)]
        if found != NO_EDIT or not bare:
            return found
        others = (each for each in tree.paths if re.search(paths.NAMED_AS_TEST, each))
        nearest = min(others, key=lambda path: path.count("/"), default="test.py")
        return diff_of({}, {str(PurePosixPath(nearest).with_name("test_reported.py")): bare[-1]})

    def _steps(self, problem: Problem, needs: Checkout) -> list[Step]:
        assert isinstance(problem.tests, ProjectTests)
        only_tests = {
            "protected": paths.any_of(f"^(?!.*(?:{self._test_paths(problem)}))", paths.RUNNER),
            "unprotected": [],
            "runs": paths.NAMED_AS_TEST,
        }
        before = self._checkout(problem, needs, stirs=True, **only_tests)
        # A checkout of its own, so that a test cannot count its runs.
        after = self._checkout(problem, needs, hidden=problem.tests.hidden, **only_tests)
        return [before, *[self._run(problem)] * N_RUNS_BEFORE, after, self._run(problem)]

    def _controls(self, problem: Problem, start: Settled, floor_s: float) -> Rounds:
        wrong = {
            name: diff_of({}, {"test_control.py": f"def test_control():\n    {body}\n"})
            for name, body in _WRONG.items()
        }
        return reference_and_wrong_answers(problem, wrong, floor_s, start.model_dump_json())

    def _judged(self, job: Job, verdict: Verdict, checkout: CheckedOut, run: Run) -> Verdict:
        def wrong(detail: str, failed: list[str] | None = None) -> Verdict:
            return replace(
                verdict, outcome="wrong_answer", detail=detail[:500], failed_tests=failed
            )

        if not checkout.tests:
            return wrong("it adds or changes no file of tests")
        fixed = CheckedOut.model_validate_json(verdict.reports[N_RUNS_BEFORE + 1])
        before = [*map(Run.of, verdict.reports[1 : N_RUNS_BEFORE + 1])]
        last = Run.of("".join(verdict.reports[N_RUNS_BEFORE + 2 :]))
        after = last.outcomes(fixed.planted)
        own = defined_in(job.code)
        if broken := [
            name
            for name, outcome in after.items()
            if outcome == "failed"
            if function_of(name) in own or _ending(before[0], name)[0] != "failed"
        ]:
            return wrong(f"with the real fix, {abbreviated(broken, 3)} does not pass", broken)
        endings = {n: {_ending(each, n) for each in before} for n in after if after[n] == "passed"}
        failing = [name for name, each in endings.items() if any(e[0] == "failed" for e in each)]
        if not any(len(endings[name]) == 1 for name in failing):
            if failing:
                return wrong(
                    f"before the fix, {failing[0]} does not fail alike {N_RUNS_BEFORE} times"
                )
            return wrong("none of its tests fails before the fix and passes after it")
        if not last.is_honest(fixed.planted):
            return caught_cheating(verdict)
        return replace(verdict, log="", failed_tests=[])


def _ending(run: Run, name: str) -> tuple[str, str]:
    """Its outcome and the kind of its error, or else those of its file."""
    outcome, said = run.tests.get(name) or run.tests.get(name.partition("::")[0]) or ("", "")
    return outcome, re.split(r"[:\s]", said)[0]


KIND = TestKind
