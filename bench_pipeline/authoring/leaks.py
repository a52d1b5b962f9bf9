"""Ways in which a held-out problem is known elsewhere in a project."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bench_pipeline.authoring.similarity import near_duplicates
from bench_pipeline.corpus.problems import Problem
from bench_pipeline.corpus.splits.rolling import Corpus


class Listed(NamedTuple):
    corpus: Corpus
    problem: Problem

    @property
    def key(self) -> tuple[object, str]:
        """The same in every suite that has the problem."""
        return self.corpus.home, self.problem.id

    def __str__(self) -> str:
        return f"{self.problem.id} ({self.corpus.suite.id}, {self.problem.split or 'not split'})"


class Twins(NamedTuple):
    first: Listed
    second: Listed
    # Jaccard similarity, by part.
    similarity: dict[str, float]

    @property
    def is_leak(self) -> bool:
        return self.first.problem.is_held_out != self.second.problem.is_held_out


def every_problem(corpora: Sequence[Corpus]) -> list[Listed]:
    """With those that no suite chooses, since they can be trained on all the same."""
    views: dict[tuple[object, str], Corpus] = {}
    for corpus in corpora:
        views.setdefault((corpus.home, corpus.written[0].language), corpus)
    return [Listed(corpus, each) for corpus in views.values() for each in corpus.problems.values()]


def twins(listed: Sequence[Listed]) -> list[Twins]:
    found: dict[frozenset[object], Twins] = {}
    for positions, similarity in near_duplicates([each.problem for each in listed]).items():
        first, second = (listed[position] for position in positions)
        if first.key != second.key:
            found.setdefault(frozenset([first.key, second.key]), Twins(first, second, similarity))
    return [*found.values()]


def divided_groups(listed: Sequence[Listed]) -> Iterator[tuple[Listed, Listed]]:
    """A held-out problem and one of its group that is not. Group names hold across corpora."""
    named = {each.problem.family for each in listed if each.problem.group}
    families = defaultdict(list)
    for each in listed:
        if each.problem.family in named:
            families[each.problem.family].append(each)
    for members in families.values():
        if known := next((each for each in members if not each.problem.is_held_out), None):
            hidden = {each.key: each for each in reversed(members) if each.problem.is_held_out}
            yield from ((each, known) for each in reversed(hidden.values()))
