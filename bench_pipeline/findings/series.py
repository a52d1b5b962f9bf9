"""An entry's observations of each of tonight's problems. A reused answer is observed once."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple, Self

import numpy as np

from bench_pipeline.findings.answer_sets import AnswerSet
from bench_pipeline.scoring.results import Mask
from bench_pipeline.stats.looks import Counts

WINDOW = 7


class Pool(NamedTuple):
    """Some observations of each problem, added up."""

    passed: Counts
    samples: Counts
    sets: list[AnswerSet]

    @property
    def rate(self) -> float:
        return float((self.passed / self.samples).mean())


@dataclass(frozen=True)
class Series:
    """Each matrix has a row for each of `sets`, and a column for each of tonight's problems."""

    sets: list[AnswerSet]
    problem_keys: Counts
    is_observed: Mask
    passed: Counts
    samples: Counts

    @classmethod
    def of(cls, history: Sequence[AnswerSet], is_recorded: bool = False) -> Self:
        """`history` ends with tonight. Only its nights with tonight's configuration count."""
        tonight = history[-1]
        distinct: dict[str, AnswerSet] = {}
        own = (each for each in history if each.config_digest == tonight.config_digest)
        for set_digest, run in groupby(own, key=lambda each: each.set_digest):
            # Answers that come back move to the end: a backfill may have put them first.
            distinct.pop(set_digest, None)
            distinct[set_digest] = next(run)
        sets, keys = [*distinct.values()], tonight.problem_keys
        answers, samples, passed = _aligned(sets, keys)
        is_new, fullest = _first_showings(answers, samples)
        if is_recorded:
            # A new file is a new run of the model, also where the model repeated itself.
            is_new_file = (is_new & ((samples > 0).cumsum(axis=0) > 1)).any(axis=1, keepdims=True)
            is_new |= is_new_file & (samples > 0)
        passed, samples = (np.take_along_axis(each, fullest, axis=0) for each in (passed, samples))
        return cls(sets, keys, is_new, passed, samples)

    def pool(self, chosen: Mask, problems: Counts) -> Pool:
        """`problems` are columns."""
        chosen = chosen[:, problems]
        passed, samples = (
            (each[:, problems] * chosen).sum(axis=0) for each in (self.passed, self.samples)
        )
        return Pool(passed, samples, [self.sets[row] for row in np.flatnonzero(chosen.any(axis=1))])


def earliest(observed: Mask, count: Counts | int) -> Mask:
    return np.asarray(observed & (observed.cumsum(axis=0) <= count))


def latest(observed: Mask, count: Counts | int) -> Mask:
    return earliest(observed[::-1], count)[::-1]


def _aligned(sets: Sequence[AnswerSet], keys: Counts) -> Counts:
    """The matrices of answers' keys, samples and passes. A problem that a set lacks has zeros."""
    matrices = np.zeros((3, len(sets), len(keys)), dtype=np.int64)
    for row, each in enumerate(sets):
        values = each.answer_keys, each.n_samples, each.n_passed
        if each.problem_keys.tobytes() == keys.tobytes():
            matrices[:, row] = values
        else:
            _, own, columns = np.intersect1d(each.problem_keys, keys, True, return_indices=True)
            matrices[:, row, columns] = np.array(values)[:, own]
    return matrices


def _first_showings(answers: Counts, samples: Counts) -> tuple[Mask, Counts]:
    """Where answers first show, and for each showing, the row in which most of them were graded."""
    rows = np.broadcast_to(np.arange(len(answers))[:, np.newaxis], answers.shape)
    by_night = np.argsort(answers, axis=0, kind="stable")
    by_size = np.lexsort((-samples, answers), axis=0)
    in_order = np.take_along_axis(answers, by_night, axis=0)
    starts = np.diff(in_order, axis=0, prepend=-1) != 0
    start_rows = np.maximum.accumulate(rows * starts, axis=0)
    is_first, fullest = np.empty_like(starts), np.empty_like(by_night)
    np.put_along_axis(is_first, by_night, starts, axis=0)
    np.put_along_axis(fullest, by_night, np.take_along_axis(by_size, start_rows, axis=0), axis=0)
    return is_first & (samples > 0), fullest
