"""Keeping a corpus fresh: old held-out problems retire, and new ones are due every month.

Groups retire oldest first. A replacement is a held-out problem that is younger than
`retire_after_days`, and is neither disputed nor regression data. Each replaces one problem, once,
so a group of three waits for three.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import NamedTuple

from bench_pipeline.corpus.formats.loading import unread_files
from bench_pipeline.corpus.problems import Problem
from bench_pipeline.corpus.splits.history import Event
from bench_pipeline.corpus.splits.rolling import Corpus, distinct
from bench_pipeline.errors import InputError, abbreviated, counted

_MONTH_DAYS = 31


class Rotation(NamedTuple):
    events: list[Event]
    # Held-out problems that stay, though they are not known to be young.
    frozen: list[str]
    undated: list[str]
    unreplaced: list[str]


def rotation(
    corpus: Corpus, day: date, ids: Sequence[str], with_frozen: bool, is_forced: bool
) -> Rotation:
    """A group retires as one: when it is old and has replacements, or when one of it is named."""
    named = corpus.named(ids)
    if others := [each.id for each in named if not each.is_held_out]:
        raise InputError(f"only held-out problems retire, and not {abbreviated(others)}.")
    families: dict[str, list[Problem]] = defaultdict(list)
    for problem in corpus.problems.values():
        if problem.is_held_out:
            families[problem.family].append(problem)
    newest = {name: max(each.added_at or day for each in own) for name, own in families.items()}
    found, spare = Rotation([], [], [], []), _replacements(corpus, day)
    for family in sorted(families, key=newest.__getitem__):
        members = families[family]
        if named:
            if family not in {each.family for each in named}:
                continue
        elif not all(each.added_at for each in members):
            found.undated.extend(each.id for each in members)
            continue
        elif (day - newest[family]).days < corpus.suite.retire_after_days:
            continue
        later = [added for added in spare if added > newest[family]]
        if not with_frozen and any(each.frozen_splits for each in members):
            found.frozen.extend(each.id for each in members)
        elif len(later) < len(members) and not (named or is_forced):
            found.unreplaced.extend(each.id for each in members)
        else:
            spare = later[len(members) :]
            found.events.extend(
                Event(on=day, event="retired", problem=each.id, group=family) for each in members
            )
    return found


def _replacements(corpus: Corpus, day: date) -> list[date]:
    """When each young held-out problem arrived, but for one for each retirement since."""
    dated = [(each.added_at, each) for each in corpus.problems.values() if each.added_at]
    # One that joined a group which had retired was never held out.
    retired = [(added, p.retired_on) for added, p in dated if added <= (p.retired_on or date.min)]
    usable = (a for a, p in dated if p.is_held_out and not (p.is_disputed or p.is_regression))
    spare = sorted([*usable, *(added for added, _ in retired)])

    def young_on(moment: date) -> list[date]:
        life = max(corpus.suite.retire_after_days, 1)
        return [added for added in spare if 0 <= (moment - added).days < life]

    for moment in sorted(moment for _, moment in retired if moment):
        for added in young_on(moment)[:1]:
            spare.remove(added)
    return young_on(day)


def upkeep_warnings(corpora: Iterable[Corpus], day: date) -> Iterator[str]:
    for corpus in distinct(corpora):
        if overdue := _overdue(corpus, day):
            yield f"{corpus.suite.id}: the monthly addition is overdue. {overdue}"
        yield from unread_files(corpus.suite)
        if strays := sorted({each.problem for each in corpus.events} - corpus.problems.keys()):
            yield (
                f"{corpus.history} names {abbreviated(strays)}, which the corpus does not have. "
                "If a problem was renamed, rename it there too, or its marks are lost."
            )


def _overdue(corpus: Corpus, day: date) -> str | None:
    dated = [each for each in corpus.problems.values() if each.added_at]
    due = corpus.suite.monthly_additions
    if due is None:
        due = int(any(each.is_held_out or each.retired_on for each in dated))
    days = [each.added_at for each in dated if each.added_at]
    recent = sum((day - added).days <= _MONTH_DAYS for added in days)
    if recent >= due:
        return None
    newest = f"the newest is from {max(days)}" if days else "none has an `added_at`"
    return (
        f"The last {_MONTH_DAYS} days brought {counted(recent, 'problem')} of {due} due, and "
        f"{newest}. Add some, or change `monthly_additions`."
    )
