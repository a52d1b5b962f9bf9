"""Every entry's results on a suite's problems, from the warehouse or from a file."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from fractions import Fraction
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from bench_pipeline.stats.paired import FINEST_STEP
from bench_pipeline.warehouse.tables.scoring import USAGE

Mask = NDArray[np.bool_]
Values = NDArray[np.float64]


@dataclass(frozen=True)
class ProblemFacts:
    id: str
    added_at: date | None = None
    split: str | None = None
    frozen_splits: Sequence[str] = ()
    is_regression: bool = False
    # Each is a column and its value, such as difficulty=easy.
    slices: Sequence[str] = ()


@dataclass(frozen=True)
class EntryResults:
    """Each array has an item for each of the suite's problems. An unknown value is NaN."""

    id: str
    training_cutoff: date | None
    planned: NDArray[np.int64]
    graded: NDArray[np.int64]
    scores: Values
    usage: Mapping[str, Values]
    # False where a file gave each problem's score, and not the answers behind it.
    is_counted: bool = True

    def denominators(self, chosen: Mask) -> set[int]:
        """The sample counts behind its scores, or the least that could have given them."""
        if self.is_counted:
            return set(np.unique(self.graded[chosen]).tolist())
        found = set()
        for score in np.unique(self.scores[chosen]).tolist():
            nearest = Fraction(score).limit_denominator(FINEST_STEP)
            if abs(nearest - score) > 1e-6:
                return {FINEST_STEP}
            found.add(nearest.denominator)
        return found


@dataclass(frozen=True)
class Results:
    problems: list[ProblemFacts]
    entries: list[EntryResults] = field(default_factory=list)

    @classmethod
    def of(
        cls,
        problems: Iterable[ProblemFacts],
        cutoffs: Mapping[str, date | None],
        scores: Iterable[Mapping[str, Any]],
        is_counted: bool = True,
    ) -> Self:
        """`cutoffs` names the entries, and `scores` has rows like those of `problem_scores`."""
        # Sorted, so that a bootstrap does not depend on the order of a file.
        results = cls(sorted(problems, key=lambda problem: problem.id))
        by_entry: dict[str, dict[str, Mapping[str, Any]]] = defaultdict(dict)
        for row in scores:
            by_entry[row["entry"]][row["problem_id"]] = row
        for name, cutoff in cutoffs.items():
            rows = [by_entry[name].get(problem.id, {}) for problem in results.problems]
            planned, graded = (
                np.array([row.get(column, least) for row in rows], dtype=np.int64)
                for column, least in (("n_planned", 1), ("n_samples", 0))
            )
            rates = _column(rows, "n_passed") / np.where(graded > 0, graded, np.nan)
            usage = {each: _column(rows, f"mean_{each}") for each in USAGE}
            results.entries.append(
                EntryResults(name, cutoff, planned, graded, rates, usage, is_counted)
            )
        return results

    def where(self, flags: Iterable[object]) -> Mask:
        return np.fromiter(map(bool, flags), dtype=bool, count=len(self.problems))

    def ids(self, chosen: Mask) -> list[str]:
        return [self.problems[index].id for index in np.flatnonzero(chosen)]

    def sides_of(self, cutoff: date) -> tuple[Mask, Mask]:
        """The problems added up to a cutoff, and strictly after it, that can back a claim."""
        days = [None if each.is_regression else each.added_at for each in self.problems]
        return (
            self.where(day and day <= cutoff for day in days),
            self.where(day and day > cutoff for day in days),
        )


def _column(rows: Sequence[Mapping[str, Any]], name: str) -> Values:
    return np.array([row.get(name) for row in rows], dtype=float)
