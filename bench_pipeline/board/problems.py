"""A board's results on each problem that is not held out. They are not in leaderboard.json."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from bench_pipeline.importers.gathering import Gathered
from bench_pipeline.scoring.results import EntryResults, Results, groups_of

_FEWEST_IN_A_SLICE = 3


@dataclass(frozen=True)
class PublicProblems:
    """One suite's. `results` has the scored problems, and the entries that the board shows."""

    results: Results
    n_held_out: int = 0
    titles: Mapping[str, str] = field(default_factory=dict)
    # The control status of each public problem that is not scored, such as withheld or disputed.
    unscored: Mapping[str, str] = field(default_factory=dict)

    @property
    def suite(self) -> str:
        return self.results.suite

    @property
    def ids(self) -> list[str]:
        return [*(problem.id for problem in self.results.problems), *self.unscored]

    @classmethod
    def of(cls, results: Results, held_out: Collection[str]) -> Self:
        kept = results.where(problem.id not in held_out for problem in results.problems)
        problems = [problem for problem in results.problems if problem.id not in held_out]
        groups = groups_of(problems)

        def narrowed(entry: EntryResults) -> EntryResults:
            return replace(
                entry,
                planned=entry.planned[kept],
                graded=entry.graded[kept],
                passed=entry.passed[kept],
                usage={name: values[kept] for name, values in entry.usage.items()},
                groups=groups,
            )

        public = replace(results, problems=problems, entries=[*map(narrowed, results.entries)])
        return cls(public, len(results.problems) - len(problems))


def file_problems(suite: str, gathered: Gathered) -> PublicProblems:
    """Of results that were graded elsewhere. Any column of their table may have become a slice,
    so a value that few problems share is left out: it may be a problem's own text."""
    sharers = defaultdict(set)
    for problem in gathered.results.problems:
        for name in problem.slices:
            sharers[name].add(problem.group or problem.id)
    problems = [
        replace(each, slices=[n for n in each.slices if len(sharers[n]) >= _FEWEST_IN_A_SLICE])
        for each in gathered.results.problems
    ]
    results = replace(gathered.results, suite=suite, problems=problems)
    return PublicProblems.of(results, gathered.held_out)
