"""Controls: a problem counts only if its reference passes and known-wrong answers fail."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bench_pipeline.corpus.problems import Problem
from bench_pipeline.errors import BenchError, abbreviated
from bench_pipeline.verification.grader import Grader, Job, Progress, no_progress
from bench_pipeline.verification.verdicts import Verdict

# An answer may use this many times the reference's CPU time, and never less than the setting.
REFERENCE_FACTOR = 5
# A reference may use this many times the setting.
_REFERENCE_ALLOWANCE = 20


@dataclass(frozen=True)
class Control:
    # "ok"; "uncontrolled", where the whole suite has no references; "no_reference"; "withheld".
    status: str
    reason: str | None
    cpu_limit_s: float

    @property
    def is_scored(self) -> bool:
        return self.status in ("ok", "uncontrolled")


def run_controls(
    grader: Grader, problems: Sequence[Problem], progress: Progress = no_progress
) -> dict[str, Control]:
    floor_s = grader.settings.timeout_s
    has_references = any(problem.reference for problem in problems)
    jobs = {}
    for problem in problems:
        if problem.reference:
            jobs[problem.id, ""] = Job(problem, problem.reference, floor_s * _REFERENCE_ALLOWANCE)
        if problem.reference or not has_references:
            for name, code in grader.language.wrong_answers(problem).items():
                jobs[problem.id, name] = Job(problem, code, floor_s)
    verdicts: dict[str, dict[str, Verdict]] = {problem.id: {} for problem in problems}
    for (problem_id, name), verdict in zip(
        jobs, grader.grade([*jobs.values()], progress), strict=True
    ):
        if verdict.passed is None and verdict.cause != "tests":
            raise BenchError(f"the controls of {problem_id} could not run: {verdict.detail}")
        verdicts[problem_id][name] = verdict
    return {problem_id: _control(found, floor_s) for problem_id, found in verdicts.items()}


def _control(verdicts: dict[str, Verdict], floor_s: float) -> Control:
    if not verdicts:
        return Control("no_reference", "it has no reference in this language", floor_s)
    reference = verdicts.pop("", None)
    for name, verdict in verdicts.items():
        if verdict.passed is None:
            return Control("withheld", verdict.detail, floor_s)
        if verdict.passed:
            return Control("withheld", f"{name} passes its tests", floor_s)
    if reference is None:
        return Control("uncontrolled", "the suite has no references", floor_s)
    if not reference.passed:
        return Control("withheld", f"its reference fails: {reference.detail}", floor_s)
    # Whole doublings, so that noise in the reference's time seldom moves the limit.
    doublings = math.ceil(math.log2(max(1.0, REFERENCE_FACTOR * reference.cpu_s / floor_s)))
    return Control("ok", None, floor_s * 2**doublings)


def require_enough(suite: str, controls: Mapping[str, Control], max_withheld: float) -> None:
    """Many failed controls mean a broken sandbox or toolchain, not a few bad problems."""
    tried = {name: each for name, each in controls.items() if each.status != "no_reference"}
    withheld = [name for name, control in tried.items() if not control.is_scored]
    if len(withheld) > min(math.ceil(max_withheld * len(tried) - 1e-9), len(tried) - 1):
        raise BenchError(
            f"{len(withheld)} of the {len(tried)} problems in {suite} failed their controls, too "
            f"many to trust the rest: {abbreviated(withheld)}. For {withheld[0]}, "
            f"{controls[withheld[0]].reason}. Mend them or the toolchain, or raise `max_withheld`."
        )
