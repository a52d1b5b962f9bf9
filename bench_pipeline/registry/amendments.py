"""What each registration changed of those before it. To add something is no amendment.

The audit has a reading of its own, which a test holds against this one. Share no code with it.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from bench_pipeline.errors import abbreviated, counted
from bench_pipeline.registry.records import (
    DECLARED,
    RegisteredEntry,
    RegisteredProblem,
    RegisteredSuite,
    Registration,
)
from bench_pipeline.tables.corpus import ProblemRow
from bench_pipeline.tables.schema import Row

_MOST_NAMES = 6
_OF_PROBLEMS = {
    "problems_removed": "removed",
    "problems_changed": "changed",
    "problems_moved": "moved",
}


class Amendment(Row):
    sequence: int
    has_results: bool
    suite: str | None
    # plan, suites_removed, one of _OF_PROBLEMS or one of DECLARED.
    change: str
    names: list[str]


def amendments_of(registrations: Sequence[Registration]) -> list[Amendment]:
    return [
        Amendment(
            sequence=new.sequence,
            has_results=new.has_results,
            suite=suite,
            change=change,
            names=sorted(names),
        )
        for index, new in enumerate(registrations[1:], start=1)
        for suite, change, names in _changes(registrations[:index], new)
        if names
    ]


def amendment_in_words(amendment: Amendment) -> str:
    names, n = abbreviated(amendment.names, _MOST_NAMES), len(amendment.names)
    if amendment.change == "plan":
        return f"the plan's {names} changed"
    if amendment.change == "suites_removed":
        return f"{counted(n, 'suite')} removed ({names})"
    if verb := _OF_PROBLEMS.get(amendment.change):
        # Not `counted`, which groups digits: the audit's notes say the same with none.
        return f"{n} problem{'s' * (n > 1)} of {amendment.suite} {verb} ({names})"
    return f"`{amendment.change}` changed for {names}"


def has_moved(was: RegisteredProblem, now: RegisteredProblem | ProblemRow) -> bool:
    """Retiring is the one move that needs no new record."""
    is_retirement = was.split == "held_out" and now.retired_on is not None
    return (
        (was.split != now.split and not is_retirement)
        or was.frozen_splits != now.frozen_splits
        or was.is_regression != now.is_regression
    )


def _changes(
    earlier: Sequence[Registration], new: Registration
) -> Iterator[tuple[str | None, str, set[str]]]:
    old = earlier[-1]
    method = {name for name, value in vars(old.plan).items() if getattr(new.plan, name) != value}
    yield None, "plan", method | ({"hypothesis"} if old.hypothesis != new.hypothesis else set())

    suites = {each.suite: each for each in new.suites}
    yield None, "suites_removed", {each.suite for each in old.suites} - suites.keys()
    for suite in (each for each in old.suites if each.suite in suites):
        changed = _changed_problems(suite, suites[suite.suite])
        yield from ((suite.suite, change, changed[change]) for change in _OF_PROBLEMS)

    latest: dict[tuple[str, str], RegisteredEntry] = {
        (each.suite, each.entry): each for record in earlier for each in record.entries
    }
    pairs = [(was, now) for now in new.entries if (was := latest.get((now.suite, now.entry)))]
    for name in DECLARED:
        yield None, name, {b.entry for a, b in pairs if getattr(a, name) != getattr(b, name)}


def _changed_problems(old: RegisteredSuite, new: RegisteredSuite) -> dict[str, set[str]]:
    problems, retired = {each.problem_id: each for each in new.problems}, set(new.retired)
    changed = defaultdict(set)
    for was in old.problems:
        if now := problems.get(was.problem_id):
            if now.commitment != was.commitment:
                changed["problems_changed"].add(was.problem_id)
            if has_moved(was, now):
                changed["problems_moved"].add(was.problem_id)
        elif was.problem_id not in retired:
            changed["problems_removed"].add(was.problem_id)
    return changed
