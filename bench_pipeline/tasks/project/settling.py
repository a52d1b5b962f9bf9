"""A project task's controls, which also settle the tests that an answer must pass."""

import re
from collections.abc import Collection, Iterable, Sequence
from datetime import UTC, datetime

from bench_pipeline.corpus.problems import Problem, ProjectTests
from bench_pipeline.errors import abbreviated, counted
from bench_pipeline.tasks.kind import (
    REFERENCE_ALLOWANCE,
    Control,
    Job,
    Obstacle,
    Rounds,
    limit_for,
    loss_of,
)
from bench_pipeline.tasks.project.results import (
    Outcome,
    Run,
    Settled,
    defined_in,
    findings,
    function_of,
)
from bench_pipeline.tasks.verdicts import Verdict

_N_RUNS = 3
_GREEN = ("passed", "xfailed")
# More of the tests that must stay green than this fail only in a wrong environment.
_MOST_LOST = 0.2

Outcomes = dict[str, Outcome]


def controls(problem: Problem, tests: ProjectTests, start: Settled, floor_s: float) -> Rounds:
    """The real fix passes and the empty patch fails, three times. Each round can end it early."""
    fix, unsettled = problem.reference or "", start.model_dump_json()
    first = (yield {"": Job(problem, fix, floor_s * REFERENCE_ALLOWANCE, unsettled)})[""]
    not_hidden = defined_in(fix) - defined_in(tests.hidden)
    after, limit_s = [_with_the_fix(first, not_hidden)], limit_for(first, floor_s)
    _declared_to_turn(tests, after[0], first)
    before = [_without((yield {"": Job(problem, "", limit_s, unsettled)})[""])]
    still_failing = [name for name, outcome in after[0].items() if outcome == "failed"]
    try:
        _required(tests, start, after, before, _flaky(after, before, findings(first)[1]))
    except Obstacle:
        if own := [name for name in still_failing if function_of(name) in defined_in(tests.hidden)]:
            said = findings(first)[1].tests[own[0]][1]
            raise Obstacle(
                "reference_fails", f"with its real fix, {own[0]} fails: {said}"
            ) from None
        raise
    jobs = {
        f"{side} {repeat}": Job(problem, code, limit_s, unsettled, repeat)
        for side, code in (("after", fix), ("before", ""))
        for repeat in range(1, _N_RUNS)
    }
    again = yield jobs
    after += [
        _with_the_fix(each, not_hidden) for name, each in again.items() if name.startswith("after")
    ]
    before += [_without(each) for name, each in again.items() if name.startswith("before")]
    flaky = _flaky(after, before, findings(first)[1])
    settled, lost = _required(tests, start, after, before, flaky)
    notes = {"flakiness or a changing id": sorted(flaky), "not passing with the real fix": lost}
    reason = "; ".join(
        f"{counted(len(names), 'test')} left out for {fault}: {abbreviated(names, 5)}"
        for fault, names in notes.items()
        if names
    )
    return Control("ok", reason or None, limit_s, problem.assurance, settled.model_dump_json())


def _with_the_fix(verdict: Verdict, not_hidden: Collection[str]) -> Outcomes:
    """Without the tests that the fix itself brings, which no other answer could have."""
    checkout, run = findings(verdict)
    if checkout.fault:
        whose = "its real fix" if checkout.fault == "answer" else "its hidden tests' patch"
        raise Obstacle("patch_does_not_apply", f"{whose} does not apply: {checkout.said}")
    if len(verdict.reports) < 2:
        raise Obstacle(loss_of(verdict, "other"), f"with its real fix, {verdict.detail}")
    if not run.is_honest(checkout.planted):
        failures = [said for outcome, said in run.tests.values() if outcome == "failed"]
        said = failures[0] if failures else " ".join(verdict.log.split())[-300:]
        raise Obstacle("tests_do_not_run", f"its tests, or the planted one, do not run: {said}")
    return {
        n: e for n, e in run.outcomes(checkout.planted).items() if function_of(n) not in not_hidden
    }


def _without(verdict: Verdict) -> Outcomes:
    """The bug may be that the tests crash or hang. Then none of them has passed."""
    checkout, run = findings(verdict)
    return run.outcomes(checkout.planted)


def _flaky(after: Sequence[Outcomes], before: Sequence[Outcomes], first: Run) -> set[str]:
    names = {name for each in after for name in each}
    changing = {
        name
        for name in names
        if len({each.get(name) for each in after}) > 1
        or len({each.get(name) in _GREEN for each in before}) > 1
    }
    return changing | {name for name in names if _holds_the_time(name, first)}


def _holds_the_time(name: str, run: Run) -> bool:
    """An id with the day or the minute in it repeats for a while, and then never again."""
    numbers = {int(each[:9]) for each in re.findall(r"\d+", name)}
    for second in (run.began, run.ended, *range(int(run.began), int(run.ended), 60)):
        now = datetime.fromtimestamp(second, UTC)
        if {now.year, now.month, now.day} <= numbers or re.search(f"{now:%H:%M|%Y%m%d}", name):
            return True
    return False


def _required(
    tests: ProjectTests,
    start: Settled,
    after: Sequence[Outcomes],
    before: Sequence[Outcomes],
    flaky: Collection[str],
) -> tuple[Settled, list[str]]:
    """With the declared tests that cannot be asked for."""
    green = {name for name, outcome in after[0].items() if outcome in _GREEN and name not in flaky}
    # One that is expected to fail without the fix, and passes with it, has turned too.
    turning = {name for name in green if before[0].get(name) not in ("passed", after[0][name])}
    turning = {name for name in turning if after[0][name] == "passed"}
    must_turn, must_stay, lost = turning, green - turning, []
    if tests.must_turn:
        must_turn = green & {
            each for own in _meant(tests.must_turn, after[0]).values() for each in own
        }
        staying = _meant(tests.must_stay, after[0])
        must_stay = green & {each for own in staying.values() for each in own} - must_turn
        lost = [n for n, own in staying.items() if not any(e in green or e in flaky for e in own)]
        if len(lost) > max(1, _MOST_LOST * len(staying)):
            fault = f"{len(lost)} of the {len(staying)} PASS_TO_PASS tests do not pass"
            raise Obstacle("reference_fails", f"with its real fix, {fault}: {abbreviated(lost, 3)}")
    if not must_turn & turning:
        if any(before[0].get(name) == "failed" for name in flaky):
            raise Obstacle(
                "flaky", f"only flaky tests detect the fix: {abbreviated(sorted(flaky), 3)}"
            )
        raise Obstacle("wrong_answer_passes", "its tests also pass without the fix")
    may_xfail = (name for name in must_turn | must_stay if after[0][name] == "xfailed")
    found = {"must_turn": must_turn, "must_stay": must_stay, "may_xfail": may_xfail}
    return start.model_copy(update={key: tuple(sorted(each)) for key, each in found.items()}), lost


def _declared_to_turn(tests: ProjectTests, after: Outcomes, verdict: Verdict) -> None:
    for name, own in _meant(tests.must_turn, after).items():
        if not any(after[each] in _GREEN for each in own):
            said = findings(verdict)[1].tests[own[0]] if own else ("is missing",)
            raise Obstacle("reference_fails", f"with its real fix, {name} {': '.join(said)}")


def _meant(declared: Iterable[str], found: Iterable[str]) -> dict[str, list[str]]:
    """SWE-bench read its ids from logs: some are cut at a space, some have no file, and some are
    marks of progress."""
    spellings: dict[str, list[str]] = {}
    for name in found:
        for spelling in {name, name.split(" ")[0], name.rpartition("::")[2]}:
            spellings.setdefault(spelling, []).append(name)
    return {name: spellings.get(name, []) for name in declared if not name.startswith("[")}
