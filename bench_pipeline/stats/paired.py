"""Comparing entries on the same problems, and the ranks that the comparisons support."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import bdtr, stdtr, stdtrit

from bench_pipeline.stats.groups import Groups, draws, freedom
from bench_pipeline.stats.level import ALPHA

# Differences are counted in steps of at most this fraction of a problem. Rounding their sizes
# keeps the sign-flip test exact, because it leaves their signs alone.
FINEST_STEP = 200
# Past this many differences of several sizes, the exact sum is slow and its normal limit is close.
_MOST_EXACT = 1000
_EXTREMES = (-1.0, 1.0)


class Difference(NamedTuple):
    delta: float
    ci_low: float
    ci_high: float
    p_value: float


def sign_flip_p(differences: ArrayLike) -> float:
    """Exact two-sided p for whole-number differences. For -1, 0 and 1 it is McNemar's."""
    whole = np.asarray(differences, dtype=np.int64)
    smaller_side = int(min(whole[whole > 0].sum(), -whole[whole < 0].sum()))
    sizes = np.abs(whole[whole != 0])
    if len(sizes) and (sizes == sizes[0]).all():
        return min(1.0, 2 * float(bdtr(smaller_side // sizes[0], len(sizes), 0.5)))
    if len(sizes) > _MOST_EXACT:
        return math.erfc(abs(int(whole.sum())) / math.sqrt(2 * int((sizes**2).sum())))
    chances = np.zeros(smaller_side + 1)  # of each sum on that side, up to the one that was seen
    chances[0] = 1.0
    for size in sizes.tolist():
        if size <= smaller_side:
            chances[size:] = chances[size:] + chances[:-size]
        chances *= 0.5
    return min(1.0, 2 * float(chances.sum()))


def padded_t(differences: ArrayLike, groups: Groups | None = None) -> Difference:
    """A t-test on differences between -1 and 1, with both extremes added to steady it."""
    observed = np.asarray(differences, dtype=float)
    padded, df = draws(observed, groups, _EXTREMES), freedom(len(observed), groups, len(_EXTREMES))
    mean, delta = float(padded.mean()), float(observed.mean())
    error = float(padded.std(ddof=1)) / math.sqrt(len(padded))
    half = float(stdtrit(df, 1 - ALPHA / 2)) * error
    low, high = max(-1.0, min(delta, mean - half)), min(1.0, max(delta, mean + half))
    return Difference(delta, low, high, 2 * float(stdtr(df, -abs(mean) / error)))


def steps_of(samples: Iterable[int]) -> int:
    """Into how many steps a problem's score is cut, given the sample counts behind the scores."""
    return min(math.lcm(*set(samples)), FINEST_STEP)


def padded_spread(differences: ArrayLike, groups: Groups | None = None) -> float:
    return float(draws(differences, groups, _EXTREMES).std(ddof=1))


def flipped_p(differences: ArrayLike, steps: int, groups: Groups | None) -> float:
    """The sign-flip test, in which a group's differences flip together."""
    whole = np.rint(np.asarray(differences) * steps)
    return sign_flip_p(groups.sums(whole) if groups else whole)


def compare(
    first: ArrayLike, second: ArrayLike, samples: Iterable[int], groups: Groups | None = None
) -> Difference:
    """Each entry's score on each problem; `samples` holds the sample counts behind the scores."""
    differences = np.asarray(first, dtype=float) - np.asarray(second, dtype=float)
    steps = steps_of(samples)
    exact_p, guard = flipped_p(differences, steps, groups), padded_t(differences, groups)
    # With repeats or groups, equally good entries can differ asymmetrically, which flips miss.
    is_symmetric = steps == 1 and not groups
    return guard._replace(p_value=exact_p if is_symmetric else max(exact_p, guard.p_value))


def weighted_p(differences: ArrayLike, groups: Groups) -> float:
    """`compare`'s p-value where problems have weights, so that the sums are not whole steps.

    The sign-flip test is taken at its normal limit, less the smallest difference for continuity."""
    totals = np.abs(signed := groups.sums(differences))
    if not len(totals := totals[totals > 1e-9]):
        return 1.0
    distance = max(0.0, abs(float(signed.sum())) - float(totals.min()))
    flipped = math.erfc(distance / math.sqrt(2 * float(totals @ totals)))
    return max(flipped, padded_t(differences, groups).p_value)


def holm(p_values: Sequence[float]) -> list[float]:
    adjusted = [0.0] * len(p_values)
    running = 0.0
    for place, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        running = max(running, min(1.0, (len(p_values) - place) * p_values[index]))
        adjusted[index] = running
    return adjusted


def rank_intervals(
    entries: Sequence[str], wins: Sequence[tuple[str, str]]
) -> dict[str, tuple[int, int]]:
    """The best and worst rank of each entry, from the significant (winner, loser) pairs."""
    winners, losers = [winner for winner, _ in wins], [loser for _, loser in wins]
    return {name: (1 + losers.count(name), len(entries) - winners.count(name)) for name in entries}
