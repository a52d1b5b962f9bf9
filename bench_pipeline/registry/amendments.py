"""What each registration changed of those before it. To add something is no amendment.

The audit has a reading of its own, which a test holds against this one. Share no code with it.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from bench_pipeline.errors import abbreviated
from bench_pipeline.registry.groups import regrouped
from bench_pipeline.registry.records import (
    DECLARED,
    RegisteredEntry,
    RegisteredLanguage,
    RegisteredProblem,
    RegisteredSuite,
    Registration,
)
from bench_pipeline.tables.corpus import ProblemRow
from bench_pipeline.tables.schema import Row
from bench_pipeline.verification.setup import Setup

_MOST_NAMES = 6
_OF_THE_REST = {"suites_removed": "removed", "nights_named": "named", "nights_dropped": "dropped"}
_OF_PROBLEMS = {
    "problems_removed": "removed",
    "problems_changed": "changed",
    "problems_moved": "moved",
    "problems_regrouped": "regrouped",
}


class Amendment(Row):
    sequence: int
    has_results: bool
    suite: str | None
    # plan, language, budget_usd, or one of _OF_THE_REST, _OF_PROBLEMS or DECLARED.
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
        for index, new in enumerate(registrations)
        for suite, change, names in _changes(registrations[:index], new)
        if names
    ]


def amendment_in_words(amendment: Amendment) -> str:
    names, n = abbreviated(amendment.names, _MOST_NAMES), len(amendment.names)
    if amendment.change == "plan":
        return f"the plan's {names} changed"
    if verb := _OF_THE_REST.get(amendment.change):
        noun = amendment.change.partition("s_")[0]
        return f"{n} {noun}{'s' * (n > 1)} {verb} ({names})"
    if amendment.change == "language":
        return f"the {names} of {amendment.suite} changed"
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


def language_changes(was: RegisteredLanguage, now: RegisteredLanguage | Setup) -> Iterator[str]:
    if was.toolchain_digest != now.toolchain_digest:
        yield "toolchain or image"
    if was.profile_digest != now.profile_digest:
        yield "language profile"
    if was.lock_digest != now.lock_digest:
        yield "set of packages"


def _changes(
    earlier: Sequence[Registration], new: Registration
) -> Iterator[tuple[str | None, str, set[str]]]:
    named, before = {*(new.nights or ())}, {*(earlier[-1].nights or ())} if earlier else set()
    yield None, "nights_named", {*map(str, (named - before) & {*(new.nights_with_results or ())})}
    yield None, "nights_dropped", {*map(str, before - named)}
    if not earlier:
        return
    old = earlier[-1]
    method = {name for name, value in vars(old.plan).items() if getattr(new.plan, name) != value}
    yield None, "plan", method | ({"hypothesis"} if old.hypothesis != new.hypothesis else set())

    suites = {each.suite: each for each in new.suites}
    yield None, "suites_removed", {each.suite for each in old.suites} - suites.keys()
    for suite in (each for each in old.suites if each.suite in suites):
        changed = _changed_problems(suite, suites[suite.suite])
        yield from ((suite.suite, change, changed[change]) for change in _OF_PROBLEMS)
        if (was := suite.language) and (now := suites[suite.suite].language):
            yield suite.suite, "language", {*language_changes(was, now)}

    latest: dict[tuple[str, str], RegisteredEntry] = {
        (each.suite, each.entry): each for record in earlier for each in record.entries
    }
    pairs = [(a, b) for b in new.entries if (a := latest.get((b.suite, b.entry)))]
    # Release 0.1.0 listed no change of budget, and its boards must still follow from its records.
    for name in DECLARED if new.nights_with_results is None else (*DECLARED, "budget_usd"):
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
    if old.groups is not None and new.groups is not None:
        kept = problems.keys() & {each.problem_id for each in old.problems}
        changed["problems_regrouped"] = regrouped(old.groups, new.groups, kept)
    return changed
