"""Problems that are copies of each other: near-duplicates, and translations.

A near-duplicate is alike in its statement, its reference or its cases. A translation into another
language or format rewrites the types, the examples and the code, so it is often none of those. It
keeps the function's name and some of the wording.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from bench_pipeline.authoring.wording import Run, runs, solution_of, statement_of, tests_of, words
from bench_pipeline.corpus.problems import CaseTests, Problem, StdioTests

_TOKEN = (
    r"""(?P<aside>(?s:\"\"\".*?\"\"\"|'''.*?'''|/\*.*?\*/)|\#.*|{slashes})"""
    r"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|(?P<name>[^\W\d]\w*)|\d+|\S"""
)
_KEYWORDS = re.compile(
    "and|break|continue|elif|else|[Ff]alse|for|if|in|is|isnt|lambda|let|loop|match|None|not|null"
    "|of|or|return|[Tt]rue|while|yield"
)
# A name that more problems of one corpus have, such as `solve`, tells none of them apart.
_MOST_NAMESAKES = 3


def _statement_runs(problem: Problem) -> set[Run]:
    text = statement_of(problem)
    if problem.entry_point:  # so that renaming the function hides nothing
        text = re.sub(rf"\b{re.escape(problem.entry_point)}(?=\()", "", text)
    return set(runs(words(text), 3))


def _reference_runs(problem: Problem) -> set[Run]:
    """With comments dropped, and names that the author chose made alike."""
    code = solution_of(problem)
    pattern = _TOKEN.replace("{slashes}", "(?!)" if problem.language == "python" else "//.*")
    own = {problem.entry_point, *re.findall(r"\b(?:def|fn|function)\s+(\w+)", code)}
    tokens: list[str] = []
    for found in re.finditer(pattern, code):
        if name := found["name"]:
            is_library = tokens[-1:] == ["."] or (
                code.startswith("(", found.end()) and name not in own
            )
            tokens.append(name if is_library or _KEYWORDS.fullmatch(name) else "_")
        elif not found["aside"]:
            tokens.append(found[0])
    return set(runs(tokens, 6))


def _cases(problem: Problem) -> set[Run]:
    lines = tests_of(problem).split("\n")
    if not isinstance(problem.tests, CaseTests | StdioTests):
        call = re.compile(rf"\b(?:candidate|{re.escape(problem.entry_point)})\((.*)")
        lines = [found[1] for found in map(call.search, lines) if found]
    return {("".join(line.split()),) for line in lines}


class _Measure(NamedTuple):
    features: Callable[[Problem], set[Run]]
    # The Jaccard similarity that counts as near, and the fewest features worth comparing.
    threshold: float
    fewest: int


_MEASURES = {
    "statement": _Measure(_statement_runs, 0.6, 4),
    "reference": _Measure(_reference_runs, 0.8, 30),
    "cases": _Measure(_cases, 0.6, 3),
}


def near_duplicates(problems: Sequence[Problem]) -> dict[tuple[int, int], dict[str, float]]:
    """For each pair of positions that are near, the similarity of the parts that are."""
    pairs: dict[tuple[int, int], dict[str, float]] = defaultdict(dict)
    for part, measure in _MEASURES.items():
        sets = [
            each if len(each) >= measure.fewest else set()
            for each in map(measure.features, problems)
        ]
        for first, second, similarity in similar_sets(sets, measure.threshold):
            pairs[first, second][part] = similarity
    return dict(sorted(pairs.items()))


def similar_sets(sets: Sequence[set[Run]], threshold: float) -> Iterator[tuple[int, int, float]]:
    """Exact, without trying every pair: two that are near share one of their rarest features."""
    counts = Counter(feature for each in sets for feature in each)
    holders: dict[Run, list[int]] = defaultdict(list)
    for position, own in enumerate(sets):
        ordered = sorted(own, key=lambda feature: (counts[feature], feature))
        rarest = ordered[: len(own) - math.floor(threshold * len(own)) + 1]
        for other in {other for feature in rarest for other in holders[feature]}:
            shared = len(own & sets[other])
            if (similarity := shared / (len(own) + len(sets[other]) - shared)) >= threshold:
                yield other, position, similarity
        for feature in rarest:
            holders[feature].append(position)


def translations(
    originals: Sequence[Problem], others: Sequence[Problem]
) -> Iterator[tuple[int, int]]:
    """A position in each, where two problems have one function name and a three-word phrase."""
    by_name = defaultdict(list)
    for position, problem in enumerate(originals):
        if problem.entry_point:
            by_name[_function_name(problem)].append(position)
    for second, other in enumerate(others):
        if len(namesakes := by_name.get(_function_name(other), [])) <= _MOST_NAMESAKES:
            for first in namesakes:
                if _phrases(originals[first]) & _phrases(other):
                    yield first, second


def _function_name(problem: Problem) -> str:
    """The same for snake_case and camelCase, and for a method."""
    return "".join(words(problem.entry_point.rpartition(".")[2]))


def _phrases(problem: Problem) -> set[Run]:
    """Without the prompt's own signature, which any two namesakes in one language share."""
    opening = rf"(?m)^[\w ]*\b{re.escape(problem.entry_point)}\(.*[:{{] *$"
    return set(runs(words(re.sub(opening, "", statement_of(problem))), 3))


def described(similarity: dict[str, float]) -> str:
    return ", ".join(f"{part} {share:.0%}" for part, share in similarity.items())
