"""The funnel from a suite's snapshot to an entry's passes, which counts every loss by cause."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from bench_pipeline.tasks.kind import Control
from bench_pipeline.tasks.verdicts import OUTCOMES

# These lower an entry's coverage. The causes that follow them lower its score.
NOT_GRADED = ("missing", "ungraded", "infra_error")
_FIRST = (*NOT_GRADED, "no_answer", "compile_error")
_ANSWER_CAUSES = [*dict.fromkeys([*_FIRST, *(each for each in OUTCOMES if each != "pass")])]


class Step(NamedTuple):
    unit: str
    # None at the start of a unit.
    cause: str | None
    n_lost: int
    n_left: int


def funnel(controls: Iterable[Control], n_planned: int, outcomes: Iterable[str]) -> list[Step]:
    """`outcomes` has one for each answer that was given: ungraded, if it has no verdict."""
    statuses = Counter(None if each.is_scored else each.status for each in controls)
    unscored = {status: statuses[status] for status in sorted(filter(None, statuses))}
    ends = Counter(outcomes)
    ends["missing"] = n_planned - ends.total()
    return [
        *_narrowing("problem", statuses.total(), unscored),
        *_narrowing("answer", n_planned, {cause: ends[cause] for cause in _ANSWER_CAUSES}),
    ]


def _narrowing(unit: str, n_left: int, losses: Mapping[str, int]) -> Iterator[Step]:
    """A step for the start, and one for each cause that lost any."""
    yield Step(unit, None, 0, n_left)
    for cause, count in losses.items():
        if count:
            n_left -= count
            yield Step(unit, cause, count, n_left)
