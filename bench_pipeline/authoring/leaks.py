"""Problems that give a held-out one away. `corpus check` reports them and `export` omits them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Literal, NamedTuple

from bench_pipeline.authoring.similarity import described, near_duplicates, translations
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


class Leak(NamedTuple):
    check: Literal["duplicate", "group"]
    hidden: Listed
    known: Listed
    # About the hidden one, with what to do.
    message: str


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


def leaks(listed: Sequence[Listed], pairs: Sequence[Twins]) -> list[Leak]:
    """`pairs` are the twins of `listed`. Two problems are named once for each check."""
    found: dict[object, Leak] = {}
    for leak in (*_duplicated(pairs), *_translated(listed), *_in_divided_groups(listed)):
        found.setdefault((leak.check, leak.hidden.key, leak.known.key), leak)
    return [*found.values()]


def _duplicated(pairs: Sequence[Twins]) -> Iterator[Leak]:
    for pair in (each for each in pairs if each.is_leak):
        hidden, known = sorted(pair[:2], key=lambda each: not each.problem.is_held_out)
        fault = f"it is held out, but like {known}: {described(pair.similarity)}."
        yield Leak("duplicate", hidden, known, f"{fault} Rewrite it, or retire it.")


def _translated(listed: Sequence[Listed]) -> Iterator[Leak]:
    """Between corpora. Within one, a problem in another language has the same id and side."""
    views = defaultdict(list)
    for each in (each for each in listed if each.problem.is_held_out):
        views[each.corpus.home, each.problem.language].append(each)
    for (home, _), hidden in views.items():
        known = [e for e in listed if not e.problem.is_held_out and e.corpus.home != home]
        for first, second in translations([e.problem for e in hidden], [e.problem for e in known]):
            message = (
                f"it is held out, but {known[second]} may be a translation of it: they share a "
                "function name and some wording. Retire it, or rename the function if they differ."
            )
            yield Leak("duplicate", hidden[first], known[second], message)


def _in_divided_groups(listed: Sequence[Listed]) -> Iterator[Leak]:
    """Every member is named at least once. Group names hold across corpora."""
    named = {each.problem.family for each in listed if each.problem.group}
    families = defaultdict(list)
    for each in listed:
        if each.problem.family in named:
            families[each.problem.family].append(each)
    for name, members in families.items():
        hidden = [each for each in members if each.problem.is_held_out]
        known = [each for each in members if not each.problem.is_held_out]
        for one, other in (*product(hidden, known[:1]), *product(hidden[:1], known)):
            fault = f"it is held out, but its group {name!r} also has {other}."
            yield Leak("group", one, other, f"{fault} Retire it, or give it another group.")
