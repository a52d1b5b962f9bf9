"""The funnel from a suite's snapshot to an entry's passes, which counts every loss by cause."""

from collections import Counter
from collections.abc import Iterable, Mapping

from bench_pipeline.verification.verdicts import OUTCOMES
from bench_pipeline.warehouse.store import Row

# These lower an entry's coverage. The causes that follow them lower its score.
NOT_GRADED = ("missing", "ungraded", "infra_error")
_FIRST = (*NOT_GRADED, "no_answer", "compile_error")
_ANSWER_CAUSES = [*dict.fromkeys([*_FIRST, *(each for each in OUTCOMES if each != "pass")])]


def narrowing(unit: str, total: int, losses: Mapping[str, int]) -> list[Row]:
    """A row for the start, and one for each cause that lost any."""
    rows: list[Row] = [{"unit": unit, "cause": None, "n_lost": 0, "n_left": total}]
    for cause, count in losses.items():
        if count:
            left = rows[-1]["n_left"] - count
            rows.append({"unit": unit, "cause": cause, "n_lost": count, "n_left": left})
    return rows


def funnel(controls: Iterable[Row], n_planned: int, outcomes: Iterable[str]) -> list[Row]:
    """`outcomes` has one for each answer that was given: ungraded, if it has no verdict."""
    statuses = Counter(None if row["is_scored"] else row["status"] for row in controls)
    unscored = {status: statuses[status] for status in sorted(filter(None, statuses))}
    ends = Counter(outcomes)
    ends["missing"] = n_planned - ends.total()
    rows = [
        *narrowing("problem", statuses.total(), unscored),
        *narrowing("answer", n_planned, {cause: ends[cause] for cause in _ANSWER_CAUSES}),
    ]
    return [row | {"step": step} for step, row in enumerate(rows)]
