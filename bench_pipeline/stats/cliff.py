"""Whether an entry falls at its training cutoff by more than other entries do."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr, stdtrit

from bench_pipeline.stats.groups import Groups, among, draws, freedom
from bench_pipeline.stats.level import ALPHA

Scores = NDArray[np.float64]


class Cliff(NamedTuple):
    excess_drop: float
    ci_low: float
    ci_high: float
    p_value: float


class _Lead(NamedTuple):
    """An entry's lead over its peers on one side of the cutoff."""

    value: float
    variance: float
    freedom: float


def cliff(
    own: Scores, peers: Scores, is_before: NDArray[np.bool_], groups: Groups | None = None
) -> Cliff:
    """A difference in differences, from the entry's and its peers' mean score on each problem.

    Harder problems cost a middling entry more points than one near the floor, and a weak one more
    log-odds. So the one-sided p is the larger of a test on each scale.
    """
    sides = [
        _leads(own[side], peers[side], among(groups, side)) for side in (is_before, ~is_before)
    ]
    in_points, in_log_odds = (_welch(*leads) for leads in zip(*sides, strict=True))
    p = max(float(stdtr(df, -gap / se)) for gap, se, df in (in_points, in_log_odds))
    drop, error, df = in_points
    lead = own - peers
    seen = float(lead[is_before].mean() - lead[~is_before].mean())
    half = float(stdtrit(df, 1 - ALPHA / 2)) * error
    return Cliff(seen, min(seen, drop - half), max(seen, drop + half), p)


def _leads(own: Scores, peers: Scores, groups: Groups | None) -> tuple[_Lead, _Lead]:
    """In points and in log-odds. An outright win and loss are added, as in the paired t-test."""
    x, y = draws(own, groups, [0.0, 1.0]), draws(peers, groups, [1.0, 0.0])
    df = freedom(len(own), groups, 2)
    p, q, n = float(x.mean()), float(y.mean()), len(x)
    influence = x / (p * (1 - p)) - y / (q * (1 - q))
    return (
        _Lead(p - q, float((x - y).var(ddof=1)) / n, df),
        _Lead(math.log(p * (1 - q) / (q * (1 - p))), float(influence.var(ddof=1)) / n, df),
    )


def _welch(before: _Lead, after: _Lead) -> tuple[float, float, float]:
    """The fall in the lead, its standard error and its degrees of freedom."""
    variance = before.variance + after.variance
    df = variance**2 / sum(side.variance**2 / side.freedom for side in (before, after))
    return before.value - after.value, math.sqrt(variance), df
