"""What every reader of results gives."""

from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple

from bench_pipeline.errors import InputError, abbreviated, suggestion


class ResultRow(NamedTuple):
    path: Path
    line: int | None
    entry: str
    problem_id: str
    # From 0 to 1; unknown if the answer was not graded.
    credit: float | None
    # True if the row sums up the problem, and False if it is one answer of several.
    is_whole_problem: bool
    usage: Mapping[str, float | None]
    slices: Mapping[str, str]
    added_at: date | None = None
    training_cutoff: date | None = None


def chosen_metric(path: Path, found: Sequence[str], wanted: str | None) -> str:
    """A log may hold several scores for a sample, and taking one at random would mislead."""
    if not found:
        raise InputError.at(path, None, "it holds no scores. Run it again with scoring on.")
    # lm-evaluation-harness names a score METRIC,FILTER.
    if wanted and not (matches := [n for n in found if wanted in (n, n.partition(",")[0])]):
        raise InputError.at(path, None, f"it has no score {wanted!r}. {suggestion(wanted, found)}")
    if not wanted:
        matches = [n for n in found if n.partition(",")[0] in ("pass@1", "pass_at_1")] or [*found]
    if len(matches) > 1:
        names = abbreviated([*map(repr, matches)])
        raise InputError.at(path, None, f"it has the scores {names}. Choose one with --metric.")
    return matches[0]
