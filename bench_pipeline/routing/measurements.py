"""What a night measured of each entry on each problem of a suite."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from bench_pipeline.config.entries import Entry
from bench_pipeline.corpus.problems import Problem
from bench_pipeline.digests import digest
from bench_pipeline.scoring.results import groups_of
from bench_pipeline.stats.groups import Groups
from bench_pipeline.tables.generation import GenerationRow

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

FOLDS = 5
# A cascade sees only an entry's first few samples, which bounds the work of checking them.
MOST_CHECKED = 5


@dataclass
class GradedAnswer:
    row: GenerationRow
    passed: bool
    # Unknown until it is checked.
    looks_right: bool | None = None


class Samples(NamedTuple):
    """An entry's answers, with a row for each problem. What is absent or unknown is NaN."""

    # The hidden tests' verdict: for training and for scoring, and never for choosing.
    passed: Floats
    # 1 if it compiles and passes the visible examples.
    looks_right: Floats
    confidence: Floats
    cost_usd: Floats
    latency_s: Floats

    @classmethod
    def of(cls, answers: Sequence[Sequence[GradedAnswer]]) -> "Samples":
        values = np.full((len(cls._fields), len(answers), max([1, *map(len, answers)])), np.nan)
        for problem, own in enumerate(answers):
            for sample, each in enumerate(own):
                stated = each.row.confidence, each.row.cost_usd, each.row.latency_s
                values[:, problem, sample] = each.passed, each.looks_right, *stated
        return cls(*values)

    @property
    def counts(self) -> Indices:
        counts: Indices = (~np.isnan(self.passed)).sum(axis=1)
        return counts

    def take(self, problems: Indices) -> "Samples":
        return Samples(*(each[problems] for each in self))

    def outcomes(self) -> Floats:
        """The pass rate, cost and latency of one call, as three rows with a column a problem."""
        values = np.stack([self.passed, self.cost_usd, self.latency_s])
        means: Floats = np.where(np.isnan(self.passed), 0, values).sum(axis=2) / self.counts
        return means


@dataclass(frozen=True)
class Measurements:
    run_date: date
    suite: str
    entries: list[Entry]
    problems: list[Problem]
    samples: dict[str, Samples]
    # By entry and problem, in the order of `samples`.
    answers: Mapping[tuple[str, str], list[GradedAnswer]]

    @classmethod
    def of(
        cls,
        day: date,
        suite: str,
        entries: Sequence[Entry],
        problems: list[Problem],
        answers: Mapping[tuple[str, str], list[GradedAnswer]],
    ) -> Self:
        samples = {
            entry.id: Samples.of([answers.get((entry.id, each.id), []) for each in problems])
            for entry in entries
        }
        return cls(day, suite, [*entries], problems, samples, answers)

    def among(self, names: Collection[str]) -> Self:
        entries = [each for each in self.entries if each.id in names]
        return replace(self, entries=entries, samples={e.id: self.samples[e.id] for e in entries})

    def take(self, problems: Indices) -> Self:
        return replace(
            self,
            problems=[self.problems[index] for index in problems],
            samples={name: each.take(problems) for name, each in self.samples.items()},
        )

    def shared(self, min_coverage: float) -> Self:
        """The entries that answered enough of the problems, on those that all of them did."""
        answered = {name: each.counts > 0 for name, each in self.samples.items()}
        kept = [each.id for each in self.entries if answered[each.id].mean() >= min_coverage]
        by_all = np.all([answered[name] for name in kept], axis=0) if kept else []
        return self.among(kept).take(np.flatnonzero(by_all))

    @property
    def groups(self) -> Groups | None:
        return groups_of(self.problems)

    @property
    def n_families(self) -> int:
        return len({problem.family for problem in self.problems})

    def folds(self, seed: object) -> list[tuple[Indices, Indices]]:
        """Training and test problems. A family stays together, or a twin would give it away."""
        families = defaultdict(list)
        for index, problem in enumerate(self.problems):
            families[problem.family].append(index)
        fold_of = np.zeros(len(self.problems), dtype=int)
        for place, family in enumerate(sorted(families, key=lambda name: digest([seed, name]))):
            fold_of[families[family]] = place % FOLDS
        return [
            (np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold))
            for fold in range(min(FOLDS, len(families)))
        ]


def request_of(problem: Problem) -> str:
    """What a router is told of a problem."""
    return problem.prompt or f"{problem.statement}\n{problem.signature or ''}"
