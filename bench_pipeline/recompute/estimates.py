"""Intervals, paired tests and power. The unit is the group, and a problem may be one alone."""

import math
import random
from collections.abc import Sequence
from functools import lru_cache
from statistics import NormalDist, fmean

from bench_pipeline.recompute.numerics import beta_quantile, t_cdf, t_quantile

LEVEL = 0.05
Values = Sequence[float]
# Each problem's group.
Labels = Sequence[str]


def by_group(values: Values, labels: Labels) -> list[list[float]]:
    found: dict[str, list[float]] = {}
    for label, value in zip(labels, values, strict=True):
        found.setdefault(label, []).append(value)
    return [*found.values()]


def robust_mean(values: Values, labels: Labels, pads: Values) -> tuple[float, float, float]:
    """The mean, its variance and its degrees of freedom. A pad is a group of the mean size."""
    groups = by_group(values, labels)
    return mean_of_groups([(len(own) / len(values), fmean(own)) for own in groups], pads)


def mean_of_groups(
    groups: Sequence[tuple[float, float]], pads: Values
) -> tuple[float, float, float]:
    """`robust_mean`, from each group's share of the whole and its own mean."""
    n = len(groups) + len(pads)
    parts = [(share * len(groups) / n, value) for share, value in groups]
    parts += [(1 / n, pad) for pad in pads]
    mean = math.fsum(share * value for share, value in parts)
    second, third = (math.fsum(share**power for share, _ in parts) for power in (2, 3))
    seen = math.fsum((share * (value - mean)) ** 2 for share, value in parts)
    return mean, seen * second / (second - 2 * third + second**2), 1 / second - 1


@lru_cache(maxsize=2)
def resamples(n: int, seed: int) -> list[list[int]]:
    draw, places = random.Random(seed).random, list(range(n))
    return [[places[int(n * draw())] for _ in places] for _ in range(2000)]


def bootstrap_ends(values: Values, labels: Labels, seed: int) -> tuple[float, float]:
    groups = by_group(values, labels)
    sums, sizes = [*map(sum, groups)], [*map(len, groups)]
    means = sorted(
        sum(map(sums.__getitem__, each))
        / (sum(map(sizes.__getitem__, each)) if len(groups) < len(values) else len(values))
        for each in resamples(len(groups), seed)
    )
    return means[49], means[-50]


def exact_ends(passed: float, trials: float) -> tuple[float, float]:
    failed = trials - passed
    return (
        beta_quantile(LEVEL / 2, passed, failed + 1) if passed > 0 else 0.0,
        beta_quantile(1 - LEVEL / 2, passed + 1, failed) if failed > 0 else 1.0,
    )


def rate_ends(
    scores: Values, tries: Values, labels: Labels, method: str, seed: int
) -> tuple[float, float]:
    if method == "bootstrap":
        return bootstrap_ends(scores, labels, seed)
    n, rate, sizes = len(scores), fmean(scores), [*map(len, by_group(scores, labels))]
    centre, variance, _ = robust_mean(scores, labels, [0.0, 1.0])
    size = centre * (1 - centre) / variance * len(sizes) / (len(sizes) + 2)
    least = n * n / sum(each * each for each in sizes)
    size = min(max(size, least), n / fmean(1 / each for each in tries))
    if method == "clopper-pearson":
        return exact_ends(rate * size, size)
    pull = NormalDist().inv_cdf(1 - LEVEL / 2) ** 2 / size
    reach = math.sqrt(pull * rate * (1 - rate) + pull**2 / 4)
    low, high = ((rate + pull / 2 + side * reach) / (1 + pull) for side in (-1, 1))
    return max(0.0, low), min(1.0, high)


def flip_p(steps: Sequence[int]) -> float:
    """The share of all sign patterns whose sum is as far from zero, counted in whole numbers."""
    sizes = [abs(each) for each in steps if each]
    n, lesser = len(sizes), (sum(sizes) - abs(sum(steps))) // 2
    if len(set(sizes)) == 1:
        return min(1.0, 2 * sum(math.comb(n, k) for k in range(lesser // sizes[0] + 1)) / (1 << n))
    if n > 1000:
        return 2 * NormalDist().cdf(-abs(sum(steps)) / math.hypot(*sizes))
    # The product of (1 + x^size), as one integer with a field of n + 2 bits for each power of x.
    width, product = n + 2, 1
    kept = (1 << width * (lesser + 1)) - 1
    for size in sizes:
        product = (product + (product << width * size)) & kept
    return min(1.0, 2 * (product % ((1 << width) - 1)) / (1 << n))


def step_count(samples: Sequence[int]) -> int:
    return min(math.lcm(*set(samples)), 200)


def paired_figures(
    first: Values, second: Values, samples: Sequence[int], labels: Labels
) -> dict[str, float]:
    gaps, steps = [a - b for a, b in zip(first, second, strict=True)], step_count(samples)
    centre, variance, freedom = robust_mean(gaps, labels, [-1.0, 1.0])
    reach, delta = t_quantile(1 - LEVEL / 2, freedom) * math.sqrt(variance), fmean(gaps)
    groups = by_group(gaps, labels)
    p = flip_p([sum(round(gap * steps) for gap in own) for own in groups])
    if steps > 1 or len(groups) < len(gaps):
        p = max(p, 2 * t_cdf(-abs(centre) / math.sqrt(variance), freedom))
    return {
        "delta": delta,
        "ci_low": max(-1.0, min(delta, centre - reach)),
        "ci_high": min(1.0, max(delta, centre + reach)),
        "p_value": p,
    }


def holm_adjusted(p_values: Values) -> list[float]:
    ordered, adjusted, worst = sorted(p_values), {}, 0.0
    for place, p in enumerate(ordered):
        worst = max(worst, p * (len(ordered) - place))
        adjusted[p] = min(1.0, worst)
    return [adjusted[p] for p in p_values]


def smallest_gap(n: int, spread: float, step: float, n_pairs: int) -> float | None:
    """What n groups detect four times in five. It may be over 1."""
    if 2**n <= 2 * n_pairs / LEVEL:
        return None
    levels = 1 - LEVEL / n_pairs / 2, 0.8
    scale = z = sum(map(NormalDist().inv_cdf, levels))
    if step != 1:
        scale = sum(t_quantile(level, n + 1) for level in levels) * (n + 2) / n
    return max(scale * spread / math.sqrt(n), z * z * step / n) + step / n


Side = tuple[Values, Values, Labels]


def cliff_figures(before: Side, after: Side) -> dict[str, float]:
    """Each side is the entry's scores, then its peers'. Welch's test, in points and in log-odds."""

    def fall(is_log_odds: bool) -> tuple[float, float, float]:
        leads, variances, freedom = [], [], 0.0
        for own, peers, labels in (before, after):
            p, q = (robust_mean(each, labels, [0.0, 1.0])[0] for each in (own, peers))
            u, v = (p * (1 - p), q * (1 - q)) if is_log_odds else (1.0, 1.0)
            leads.append(math.log(p / (1 - p)) - math.log(q / (1 - q)) if is_log_odds else p - q)
            parts = [a / u - b / v for a, b in zip(own, peers, strict=True)]
            _, variance, own_freedom = robust_mean(parts, labels, [1 / u, -1 / v])
            variances.append(variance)
            freedom += variance**2 / own_freedom
        return leads[0] - leads[1], math.sqrt(sum(variances)), sum(variances) ** 2 / freedom

    tests = fall(False), fall(True)
    drop, error, freedom = tests[0]
    seen = fmean(before[0]) - fmean(before[1]) - fmean(after[0]) + fmean(after[1])
    reach = t_quantile(1 - LEVEL / 2, freedom) * error
    return {
        "excess_drop": seen,
        "ci_low": min(seen, drop - reach),
        "ci_high": max(seen, drop + reach),
        "p_value": max(t_cdf(-gap / se, df) for gap, se, df in tests),
    }
