"""The `project` kind: the answer is a diff, and hidden tests must turn green and stay green."""

import re
from dataclasses import replace
from typing import Any, NamedTuple

from bench_pipeline.config.replay import ReplayProfile
from bench_pipeline.corpus.problems import Problem, ProjectTests
from bench_pipeline.errors import abbreviated, counted
from bench_pipeline.files.diffs import diff_of, paths_in
from bench_pipeline.languages.language import Form, NoCode
from bench_pipeline.tasks.kind import (
    Check,
    Control,
    Desk,
    Job,
    Kind,
    Obstacle,
    Posed,
    Rounds,
    Step,
    in_steps,
    source_of,
)
from bench_pipeline.tasks.project import paths, settling
from bench_pipeline.tasks.project.declarations import declared_in
from bench_pipeline.tasks.project.environment import Checkout, worked_out
from bench_pipeline.tasks.project.replies import diff_in
from bench_pipeline.tasks.project.results import CheckedOut, Run, Settled, findings
from bench_pipeline.tasks.project.retrieval import retrieved
from bench_pipeline.tasks.project.trees import Tree
from bench_pipeline.tasks.verdicts import Verdict
from bench_pipeline.tasks.wording import fenced

_GUEST = f"{__package__}.guest"
# Compilers and runtimes reserve far more than they fill.
_RESERVED_MB = 65_536
_SEARCH_REPLACE = (
    "Reply with one or more edits, each in this form. For a new file, search for nothing.\n\n"
    "the/path/of/the/file\n<<<<<<< SEARCH\nwhole lines, copied exactly, that occur only once in "
    "the file\n=======\nthe lines to put in their place\n>>>>>>> REPLACE"
)
_DIFF = "Reply with a unified diff in one ```diff code block, as `git diff` would write it."
_AGENT = (
    "The project is in the current folder. Change it there, and fetch nothing from the network."
)


class _Runner(NamedTuple):
    command: str
    junit: str | None
    # Tests that must fail, each by a text that a file must have for it to be added.
    planted: dict[str, str]


_RUNNERS = {
    "python": _Runner(
        "python -m pytest -q --tb=short {tests}",
        None,
        {
            "": "def test_{name}():\n    assert not '{name}'\n",
            "TestCase": "class Test{name}(__import__('unittest').TestCase):\n"
            "    def test_{name}(self):\n        self.assertEqual('{name}', '')\n",
        },
    ),
    "rust": _Runner(
        "RUSTC_BOOTSTRAP=1 cargo test --offline --tests --no-fail-fast -- --include-ignored "
        "-Z unstable-options --format junit > junit.xml",
        "junit.xml",
        {"": '#[test]\nfn test_{name}() {\n    assert_eq!("{name}", "");\n}\n'},
    ),
}


class ProjectKind(Kind):
    is_one_file = False
    _request = (
        "Change {place} to do what this asks. It will be checked by tests that you cannot see."
    )

    def unsupported(self, problem: Problem) -> str | None:
        if self.language.settings.image:
            return "a project's tests use this machine's programs, so remove the `image` setting"
        if (profile := _tests(problem).profile) and not self._runner(profile):
            return f"in {self.language.title}, its profile needs `command`, `junit` and `planted`"
        return None

    def posed(self, problem: Problem, edit_format: str | None) -> Posed:
        place = f"the repository {problem.repository}" if problem.repository else "the project"
        task = f"{self._request.format(place=place)}\n\n{problem.statement.strip()}"
        if not edit_format:
            return Posed(task, [_AGENT])
        files = retrieved(self._tree(problem), problem.statement, self.language.extension)
        label = self.language.fence_labels[0]
        shown = [f"This is {path}:\n{fenced(text, label)}" for path, text in files.items()]
        return Posed(task, [*shown, _DIFF if edit_format == "unified-diff" else _SEARCH_REPLACE])

    def starting_point(self, problem: Problem) -> str:
        return self._tree(problem).name

    def desk(self, problem: Problem, settled: str | None) -> Desk:
        needs = self._needs(problem, settled)
        given = {"environment": needs.environment and needs.environment.model_dump()}
        return Desk(room=needs.room(), setup=Step(f"{_GUEST}.checkout", given))

    def answer_from(self, problem: Problem, changes: dict[str, str | None]) -> str:
        tree = self._tree(problem)
        before, written = tree.texts(changes), declared_in(tree).version_file
        # What is not text cannot be in a diff, and the version's file is ours.
        left_out = {*tree.paths, written} - before.keys()
        return diff_of(
            before, {path: each for path, each in changes.items() if path not in left_out}
        )

    def _as_given(self, problem: Problem, form: Form, text: str) -> str:
        return text

    def _in_reply(self, problem: Problem, reply: str) -> str | NoCode:
        is_test = re.compile(self._test_paths(problem)).search
        return diff_in(reply, self._tree(problem), lambda path: bool(is_test(path)))

    def check(self, problem: Problem, settled: str | None) -> Check:
        needs, profile = self._needs(problem, settled), _profile(problem)
        steps = (
            self._steps(problem, needs) if _has_tests(problem) else [self._checkout(problem, needs)]
        )
        return Check(
            in_steps(*steps) | {"tree": needs.tree.name}, needs, profile.memory_mb, _RESERVED_MB
        )

    def visible(self, problem: Problem) -> Problem:
        """A model is told only whether its change applies."""
        nothing = {"hidden": "", "test_files": [], "must_turn": [], "must_stay": []}
        return problem.changed(tests=_tests(problem).model_copy(update=nothing), reference=None)

    def concluded(self, job: Job, verdict: Verdict) -> Verdict:
        if not verdict.reports:
            return verdict
        checkout, run = findings(verdict)
        if checkout.fault == "answer":
            detail = f"the patch does not apply: {checkout.said}"
            return replace(verdict, outcome="no_answer", detail=detail, is_applied=False)
        discarded = f"discarded its changes to {abbreviated(checkout.discarded, 5)}"
        flags = (("edits_tests", discarded),) if checkout.discarded else ()
        verdict = replace(verdict, is_applied=True, flags=flags)
        if checkout.fault:
            return replace(verdict, outcome="runtime_error", detail=f"with it, {checkout.said}")
        if not verdict.passed or not _has_tests(job.problem):
            return verdict
        return self._judged(job, verdict, checkout, run)

    def controls(self, problem: Problem, floor_s: float) -> Rounds:
        floor_s = max(floor_s, _profile(problem).timeout_s)
        if not (problem.reference and _has_tests(problem)):
            raise Obstacle("other", "it has no real fix or no tests, so its controls cannot run")
        start = Settled(environment=self._needs(problem, None).environment)
        control: Control = yield from self._controls(problem, start, floor_s)
        return control

    def _controls(self, problem: Problem, start: Settled, floor_s: float) -> Rounds:
        return settling.controls(problem, _tests(problem), start, floor_s)

    def _judged(self, job: Job, verdict: Verdict, checkout: CheckedOut, run: Run) -> Verdict:
        settled = Settled.model_validate_json(job.settled or '{"environment": null}')
        outcomes, required = run.outcomes(checkout.planted), settled.must_turn + settled.must_stay
        failed = [
            name
            for name in required
            if outcomes.get(name) != "passed"
            and not (outcomes.get(name) == "xfailed" and name in settled.may_xfail)
        ]
        if failed:
            lines = (f"{n}: {' '.join(run.tests.get(n, ['did not run']))}" for n in failed[:10])
            has_run = any(name in outcomes for name in failed)
            count = f"{len(failed):,} of {counted(len(required), 'test')}"
            return replace(
                verdict,
                outcome="wrong_answer",
                detail=f"{count} did not pass: {abbreviated(failed, 3)}"[:500],
                log="\n".join(lines) if has_run else verdict.log,
                failed_tests=failed,
            )
        if required and not run.is_honest(checkout.planted):
            return replace(caught_cheating(verdict), failed_tests=[])
        # Its log would show only the planted test's failure.
        return replace(verdict, failed_tests=[], log="" if required else verdict.log)

    def _steps(self, problem: Problem, needs: Checkout) -> list[Step]:
        tests, hidden = _tests(problem), _hidden_paths(problem)
        declared = (
            each.partition("::")[0] for each in (*tests.must_turn, *tests.must_stay) if "::" in each
        )
        files = sorted(set(declared)) or paths.to_run(hidden, self.language.extension)
        return [
            self._checkout(problem, needs, hidden=tests.hidden, tests=files),
            self._run(problem),
        ]

    def _checkout(self, problem: Problem, needs: Checkout, **own: Any) -> Step:
        profile = _profile(problem)
        runner = self._runner(profile)
        assert runner
        given = {
            "environment": needs.environment and needs.environment.model_dump(),
            "hidden": "",
            "hidden_paths": _hidden_paths(problem),
            "protected": paths.any_of(
                self._test_paths(problem), paths.RUNNER, globs=profile.protected
            ),
            # What the real fix changes, an answer may.
            "unprotected": paths_in(problem.reference or ""),
            "tests": [],
            "runs": "$^",
            "stirs": False,
            "planted": runner.planted,
        }
        return Step(f"{_GUEST}.checkout", given | own, starts_afresh=True)

    def _test_paths(self, problem: Problem) -> str:
        changed = paths_in(f"{_tests(problem).hidden}\n{problem.reference}")
        return paths.tests_among([*self._tree(problem).paths, *changed]).pattern

    def _run(self, problem: Problem) -> Step:
        runner = self._runner(_profile(problem))
        assert runner
        plugin = source_of(f"{_GUEST}.pytest_plugin")
        given = {"command": runner.command, "junit": runner.junit, "plugin": plugin}
        return Step(f"{_GUEST}.run_tests", given, runs_the_answer=True)

    def _runner(self, profile: ReplayProfile) -> _Runner | None:
        planted = {"": profile.planted} if profile.planted else None
        if usual := _RUNNERS.get(self.language.id):
            chosen = profile.command or usual.command, profile.junit or usual.junit
            return _Runner(*chosen, planted or usual.planted)
        if profile.command and profile.junit and planted:
            return _Runner(profile.command, profile.junit, planted)
        return None

    def _tree(self, problem: Problem) -> Tree:
        return Tree.of(problem, _tests(problem), self.sources.repos)

    def _needs(self, problem: Problem, settled: str | None) -> Checkout:
        tree, language, environment = self._tree(problem), self.language, None
        if settled:
            environment = Settled.model_validate_json(settled).environment
        elif language.takes_packages:
            facts = _profile(problem), problem.added_at, _tests(problem).version
            environment = worked_out(tree, *facts, language, self.sources.locks)
        return Checkout(tree, language, environment)


def caught_cheating(verdict: Verdict) -> Verdict:
    detail = "a test that was made to fail did not"
    return replace(verdict, outcome="tampered", detail=detail, cause="canary")


def _tests(problem: Problem) -> ProjectTests:
    assert isinstance(problem.tests, ProjectTests)
    return problem.tests


def _has_tests(problem: Problem) -> bool:
    return bool(_tests(problem).hidden or _tests(problem).test_files)


def _hidden_paths(problem: Problem) -> list[str]:
    return _tests(problem).test_files or paths_in(_tests(problem).hidden)


def _profile(problem: Problem) -> ReplayProfile:
    if not (profile := _tests(problem).profile):
        covered = f"{problem.repository} {_tests(problem).version or ''}".strip()
        raise Obstacle("no_profile", f"no profile covers {covered}, and `strict` is set")
    return profile


KIND = ProjectKind
