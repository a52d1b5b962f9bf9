"""How well stated confidences match what happened."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

BINS = 10


class Bin(NamedTuple):
    """Confidences from `low` up to `high`, which only the last bin includes."""

    low: float
    high: float
    n: int
    n_correct: int
    mean_confidence: float


def brier_score(confidences: Sequence[float], correct: Sequence[bool]) -> float:
    return fmean((said - was) ** 2 for said, was in zip(confidences, correct, strict=True))


def bin_of(confidence: float) -> int:
    return min(int(confidence * BINS), BINS - 1)


def reliability(confidences: Sequence[float], correct: Sequence[bool]) -> list[Bin]:
    """The bins of equal width that hold a case."""
    members: dict[int, list[tuple[float, bool]]] = {}
    for said, was in zip(confidences, correct, strict=True):
        members.setdefault(bin_of(said), []).append((said, was))
    return [
        Bin(
            index / BINS,
            (index + 1) / BINS,
            len(cases),
            sum(was for _, was in cases),
            fmean(said for said, _ in cases),
        )
        for index, cases in sorted(members.items())
    ]


def calibration_error(bins: Sequence[Bin]) -> float:
    """The expected calibration error: each bin's gap, weighted by its share of the cases."""
    gaps = sum(abs(each.n_correct - each.n * each.mean_confidence) for each in bins)
    return gaps / sum(each.n for each in bins)
