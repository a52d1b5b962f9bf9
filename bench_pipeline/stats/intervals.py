"""95% intervals for a pass rate over the population that the problems were drawn from."""

import math
from collections.abc import Sequence
from statistics import NormalDist, fmean
from typing import Literal

from bench_pipeline.stats.groups import Groups, draws
from bench_pipeline.stats.level import ALPHA, Interval

IntervalMethod = Literal["clopper-pearson", "wilson", "bootstrap"]


def clopper_pearson(successes: float, trials: float) -> Interval:
    from scipy.special import betaincinv

    failures = trials - successes
    low = betaincinv(successes, failures + 1, ALPHA / 2) if successes > 0 else 0.0
    high = betaincinv(successes + 1, failures, 1 - ALPHA / 2) if failures > 0 else 1.0
    return Interval(float(low), float(high))


def wilson(successes: float, trials: float) -> Interval:
    z = NormalDist().inv_cdf(1 - ALPHA / 2)
    centre = (successes + z * z / 2) / (trials + z * z)
    half = z * math.sqrt(successes * (trials - successes) / trials + z * z / 4) / (trials + z * z)
    return Interval(max(0.0, centre - half), min(1.0, centre + half))


def effective_size(
    scores: Sequence[float], samples: Sequence[int], groups: Groups | None = None
) -> float:
    """How many independent trials the problems' scores are worth (Korn and Graubard).

    One failed and one solved problem are added first. Without them, a small suite that happens to
    lack an always-failed problem shows almost no variance, and the interval is far too narrow.

    It is n q (1 - q) / s², where q and s² are the padded scores' mean and sample variance, kept
    between n and n times the harmonic mean of the sample counts. With groups, n is their number,
    the scores are `draws`, and the least size is Kish's.
    """
    n, padded = len(scores), draws(scores, groups, [0.0, 1.0]).tolist()
    mean = fmean(padded)
    variance = math.fsum((score - mean) ** 2 for score in padded) / (len(padded) - 1)
    # With unequal counts, a mean of fractions is worth the harmonic mean of them at best.
    weights = [1] * n if not groups or groups.weights is None else groups.weights.tolist()
    most = n * n / math.fsum(w * w / count for w, count in zip(weights, samples, strict=True))
    n_draws, least = (len(groups), groups.least_worth) if groups else (n, n)
    return min(max(n_draws * mean * (1 - mean) / variance, least), most)


def rate_interval(
    scores: Sequence[float],
    samples: Sequence[int],
    method: IntervalMethod = "clopper-pearson",
    seed: int = 0,
    groups: Groups | None = None,
) -> Interval:
    """For the mean of each problem's score. With one sample each, the first two are textbook."""
    if method == "bootstrap":
        from bench_pipeline.stats.bootstrap import bootstrap_interval

        return bootstrap_interval(scores, seed, groups)
    trials = effective_size(scores, samples, groups)
    return (wilson if method == "wilson" else clopper_pearson)(fmean(scores) * trials, trials)


def share_interval(successes: Sequence[bool], groups: Groups | None) -> Interval:
    """For a share of answers, of which those in one group may be alike."""
    if not groups:
        return clopper_pearson(sum(successes), len(successes))
    return rate_interval([*map(float, successes)], [1] * len(successes), groups=groups)
