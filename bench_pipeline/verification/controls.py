"""Controls: a problem counts only if its reference passes and known-wrong answers fail."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence

from bench_pipeline.corpus.problems import Problem
from bench_pipeline.errors import BenchError, abbreviated, counted
from bench_pipeline.languages.self_test import essential_probes
from bench_pipeline.progress import Progress, no_progress
from bench_pipeline.tasks.kind import LOSSES, Control, Job, Obstacle, Rounds
from bench_pipeline.tasks.verdicts import Verdict
from bench_pipeline.verification.checkup import failed_probes
from bench_pipeline.verification.grader import Grader


def run_controls(
    grader: Grader, problems: Sequence[Problem], progress: Progress = no_progress
) -> dict[str, Control]:
    """Each kind has its own. The problems go through their rounds together."""
    controls: dict[str, Control] = {}
    running: dict[str, Rounds] = {}
    floors_s = {e.id: max(grader.settings.timeout_s, e.time_limit_s or 0) for e in problems}
    for problem in problems:
        kind, floor_s = grader.tasks.kind_of(problem), floors_s[problem.id]
        if problem.is_disputed:  # the erratum's reason may be private, so it is not repeated
            controls[problem.id] = Control("disputed", "an erratum disputes it", floor_s)
        elif reason := kind.unsupported(problem):
            controls[problem.id] = Control("unsupported", reason, floor_s)
        else:
            running[problem.id] = kind.controls(problem, floor_s)
    if unproved := {e.tests.kind for e in problems if e.id in running and not e.reference}:
        _require_working_toolchain(grader, unproved)
    verdicts: dict[str, dict[str, Verdict]] = {}
    while running:
        jobs = {}
        for name, rounds in [*running.items()]:
            try:
                jobs[name] = rounds.send(verdicts[name]) if name in verdicts else next(rounds)
            except StopIteration as ended:
                controls[name] = ended.value
            except Obstacle as error:
                controls[name] = Control("withheld", str(error), floors_s[name], loss=error.loss)
        running = {name: running[name] for name in jobs}
        verdicts = _verdicts(grader, jobs, progress) if jobs else {}
    return {problem.id: controls[problem.id] for problem in problems}


def _verdicts(
    grader: Grader, jobs: dict[str, dict[str, Job]], progress: Progress
) -> dict[str, dict[str, Verdict]]:
    """By problem, and then by the name of the job."""
    found = iter(grader.grade([job for own in jobs.values() for job in own.values()], progress))
    verdicts = {problem: {name: next(found) for name in own} for problem, own in jobs.items()}
    for problem, own in verdicts.items():
        for verdict in own.values():
            if verdict.passed is None and verdict.cause not in ("tests", *LOSSES):
                raise BenchError(f"the controls of {problem} could not run: {verdict.detail}")
    return verdicts


def _require_working_toolchain(grader: Grader, kinds: Collection[str]) -> None:
    """With no reference to pass, a broken toolchain would look like a column of failures."""
    if faults := failed_probes(grader, essential_probes(grader.language, kinds)):
        check = f"run `bench-pipeline doctor --language {grader.language.id}` for details"
        raise BenchError(
            f"{grader.language.title} does not work in the sandbox; {check}. {faults[0]}"
        )


def losses(controls: Iterable[Control]) -> dict[str, int]:
    """How many problems were withheld for each cause, the most first."""
    causes = (each.loss or "other" for each in controls if each.status == "withheld")
    return dict(Counter(causes).most_common())


def notes_on(controls: Mapping[str, Control]) -> list[str]:
    """About problems that are scored without some of their tests."""
    return [f"{n}: {e.reason}" for n, e in controls.items() if e.status == "ok" and e.reason]


def uncontrolled_in_words(statuses: Mapping[str, str]) -> str | None:
    """`statuses` is by problem id."""
    if not (names := [name for name, status in statuses.items() if status == "uncontrolled"]):
        return None
    if "ok" not in statuses.values():
        return "the suite has no reference solutions to check its tests with."
    return (
        f"no reference checks the tests of {counted(len(names), 'problem')}: {abbreviated(names)}."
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
            f"{controls[withheld[0]].reason}. Fix them or the toolchain, or {fix}."
        )
