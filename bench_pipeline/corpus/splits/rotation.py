"""Keeping a corpus fresh: old held-out problems retire, and new ones are due every month."""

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


def rotation(corpus: Corpus, day: date, ids: Sequence[str], with_frozen: bool) -> Rotation:
    """A group retires as one: when its newest problem is old enough, or when one is named."""
    named = corpus.named(ids)
    if others := [each.id for each in named if not each.is_held_out]:
        raise InputError(f"only held-out problems retire, and not {abbreviated(others)}.")
    families: dict[str, list[Problem]] = defaultdict(list)
    for problem in corpus.problems.values():
        if problem.is_held_out:
            families[problem.family].append(problem)
    found = Rotation([], [], [])
    for family, members in families.items():
        ages = [(day - each.added_at).days for each in members if each.added_at]
        if named:
            if family not in {each.family for each in named}:
                continue
        elif len(ages) < len(members):
            found.undated.extend(each.id for each in members)
            continue
        elif min(ages) < corpus.suite.retire_after_days:
            continue
        if not with_frozen and any(each.frozen_splits for each in members):
            found.frozen.extend(each.id for each in members)
        else:
            found.events.extend(
                Event(on=day, event="retired", problem=each.id, group=family) for each in members
            )
    return found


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
