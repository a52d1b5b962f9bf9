"""Controls: a problem counts only if its reference passes and known-wrong answers fail."""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from bench_pipeline.corpus.problems import Problem
from bench_pipeline.errors import BenchError, abbreviated, counted
from bench_pipeline.languages.self_test import essential_probes
from bench_pipeline.progress import Progress, no_progress
from bench_pipeline.verification.checkup import failed_probes
from bench_pipeline.verification.grader import Grader, Job
from bench_pipeline.verification.verdicts import Verdict

# An answer may use this many times the reference's CPU time, and never less than the setting.
REFERENCE_FACTOR = 5
# A reference may use this many times the setting.
_REFERENCE_ALLOWANCE = 20


@dataclass(frozen=True)
class Control:
    # ok; uncontrolled, where the problem has no reference; withheld; disputed; unsupported.
    status: str
    reason: str | None
    cpu_limit_s: float
    assurance: str = "separate"

    def job(self, problem: Problem, code: str) -> Job:
        return Job(problem.with_assurance(self.assurance), code, self.cpu_limit_s)

    @property
    def is_scored(self) -> bool:
        return self.status in ("ok", "uncontrolled")

    @property
    def is_eligible(self) -> bool:
        """Whether its controls were run, whatever came of them."""
        return self.is_scored or self.status == "withheld"


def run_controls(
    grader: Grader, problems: Sequence[Problem], progress: Progress = no_progress
) -> dict[str, Control]:
    """Tests run apart from the answer, unless its reference passes only beside them."""
    language, controls, posed = grader.language, {}, []
    for problem in problems:
        floor_s = _floor_s(grader, problem)
        if problem.is_disputed:  # the erratum's reason may be private, so it is not repeated
            controls[problem.id] = Control("disputed", "an erratum disputes it", floor_s)
        elif reason := language.unsupported(problem):
            controls[problem.id] = Control("unsupported", reason, floor_s)
        else:
            posed.append(problem if problem.reference else language.beside(problem) or problem)
    if unproved := {problem.tests.kind for problem in posed if not problem.reference}:
        _require_working_toolchain(grader, unproved)
    verdicts = _verdicts(grader, posed, progress)
    controls |= {each.id: _control(grader, each, verdicts[each.id]) for each in posed}
    failing = [each for each in posed if each.reference and not verdicts[each.id][""].passed]
    again = [*filter(None, map(language.beside, failing))]
    verdicts = _verdicts(grader, again, progress) if again else {}
    controls |= {each.id: _control(grader, each, verdicts[each.id]) for each in again}
    return {problem.id: controls[problem.id] for problem in problems}


def _floor_s(grader: Grader, problem: Problem) -> float:
    return max(grader.settings.timeout_s, problem.time_limit_s or 0)


def _verdicts(
    grader: Grader, problems: Sequence[Problem], progress: Progress
) -> dict[str, dict[str, Verdict]]:
    """By problem, and then by the name of a wrong answer. The reference has no name."""
    jobs = {}
    for problem in problems:
        # One limit for them all, so that they share a batch.
        limit_s = _floor_s(grader, problem) * (_REFERENCE_ALLOWANCE if problem.reference else 1)
        if problem.reference:
            jobs[problem.id, ""] = Job(problem, problem.reference, limit_s)
        for name, code in grader.language.wrong_answers(problem).items():
            jobs[problem.id, name] = Job(problem, code, limit_s)
    verdicts: dict[str, dict[str, Verdict]] = defaultdict(dict)
    for (problem_id, name), verdict in zip(
        jobs, grader.grade([*jobs.values()], progress), strict=True
    ):
        if verdict.passed is None and verdict.cause != "tests":
            raise BenchError(f"the controls of {problem_id} could not run: {verdict.detail}")
        verdicts[problem_id][name] = verdict
    return verdicts


def _require_working_toolchain(grader: Grader, kinds: Collection[str]) -> None:
    """With no reference to pass, a broken toolchain would look like a column of failures."""
    if faults := failed_probes(grader, essential_probes(grader.language, kinds)):
        check = f"`bench-pipeline doctor --language {grader.language.id}` says more"
        raise BenchError(
            f"{grader.language.title} does not work in the sandbox; {check}. {faults[0]}"
        )


def _control(grader: Grader, problem: Problem, verdicts: dict[str, Verdict]) -> Control:
    floor_s, reference = _floor_s(grader, problem), verdicts.get("")
    control = partial(Control, cpu_limit_s=floor_s, assurance=problem.assurance)
    for name, verdict in verdicts.items():
        if verdict.passed is None:
            return control("withheld", verdict.detail)
        if verdict.passed and name:
            return control("withheld", f"{name} passes its tests")
    if reference is None:
        return control("uncontrolled", "it has no reference")
    if not reference.passed:
        return control("withheld", f"its reference fails: {reference.detail}")
    # Whole doublings, so that noise in the reference's time seldom moves the limit.
    doublings = math.ceil(math.log2(max(1.0, REFERENCE_FACTOR * reference.cpu_s / floor_s)))
    return control("ok", None, cpu_limit_s=floor_s * 2**doublings)


def uncontrolled_in_words(statuses: Mapping[str, str]) -> str | None:
    """`statuses` is by problem id."""
    if not (names := [name for name, status in statuses.items() if status == "uncontrolled"]):
        return None
    if "ok" not in statuses.values():
        return "the suite has no references to prove its tests with."
    return (
        f"no reference proves the tests of {counted(len(names), 'problem')}: {abbreviated(names)}."
    )


def require_enough(
    suite: str,
    controls: Mapping[str, Control],
    max_withheld: float,
    fix: str = "raise `max_withheld`",
) -> None:
    """Many failed controls mean a broken sandbox or toolchain, not a few bad problems."""
    tried = {name: each for name, each in controls.items() if each.is_eligible}
    if not tried:
        name, control = next(iter(controls.items()))
        raise BenchError(f"no problem in {suite} can be scored. For {name}, {control.reason}.")
    withheld = [name for name, control in tried.items() if not control.is_scored]
    if len(withheld) > min(math.ceil(max_withheld * len(tried) - 1e-9), len(tried) - 1):
        raise BenchError(
            f"{len(withheld)} of the {len(tried)} problems in {suite} failed their controls, too "
            f"many to trust the rest: {abbreviated(withheld)}. For {withheld[0]}, "
            f"{controls[withheld[0]].reason}. Mend them or the toolchain, or {fix}."
        )
