"""Decisions about a corpus, as the records that they add to its history."""

from collections.abc import Sequence
from datetime import date

from bench_pipeline.corpus.problems import Problem
from bench_pipeline.corpus.splits.history import Event
from bench_pipeline.corpus.splits.rolling import Corpus
from bench_pipeline.errors import InputError, abbreviated
from bench_pipeline.files import validated


def _event(corpus: Corpus, day: date, kind: str, problem: Problem, **fields: object) -> Event:
    record = {"on": day, "event": kind, "problem": problem.id, **fields}
    return validated(Event, record, corpus.history, None)


def freeze(corpus: Corpus, name: str, split: str | None, day: date) -> list[Event]:
    if name in corpus.frozen:
        raise InputError(f"the split {name!r} is frozen already, and never changes. Name another.")
    members = [
        each
        for each in corpus.chosen()
        if split in (None, each.split)
        and not each.is_disputed
        and not (each.is_regression and each.is_held_out)
    ]
    if not members:
        raise InputError(
            f"the suite {corpus.suite.id!r} has no {split or 'undisputed'} problem to freeze. "
            "`bench-pipeline corpus split` shows what it has."
        )
    fields = {"name": name, "tests": corpus.tests}
    return [
        _event(corpus, day, "frozen", each, fingerprint=each.fingerprint, **fields)
        for each in members
    ]


def mark_regression(corpus: Corpus, ids: Sequence[str], reason: str, day: date) -> list[Event]:
    return [
        _event(corpus, day, "regression", each, reason=reason)
        for each in corpus.named(ids)
        if not each.is_regression
    ]


def group(corpus: Corpus, ids: Sequence[str], name: str, day: date) -> list[Event]:
    problems = corpus.named(ids)
    events = [_event(corpus, day, "grouped", each, group=name) for each in problems]
    after = corpus.after(events).problems
    if moved := [each for each in problems if after[each.id].split != each.split]:
        fix = (
            f"Name the group {moved[0].group or moved[0].id!r}, which is on their side."
            if len({each.split for each in problems}) == 1
            else "Retire the held-out ones first, with `corpus rotate --problem ID`."
        )
        names = abbreviated([each.id for each in moved])
        raise InputError(f"that would move {names} to the other side of the split. {fix}")
    return events


def erratum(corpus: Corpus, name: str, reason: str, is_disputed: bool, day: date) -> list[Event]:
    (problem,) = corpus.named([name])
    if is_disputed:
        return [_event(corpus, day, "disputed", problem, reason=reason)]
    pin = {"fingerprint": problem.fingerprint, "tests": corpus.tests}
    return [_event(corpus, day, "corrected", problem, reason=reason, **pin)]
