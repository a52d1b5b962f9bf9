"""Intervals, paired tests and power. The unit is the problem."""

import math
import random
from collections.abc import Sequence
from functools import lru_cache
from statistics import NormalDist, fmean

from bench_pipeline.recompute.numerics import beta_quantile, t_cdf, t_quantile

LEVEL = 0.05
Values = Sequence[float]


def sample_variance(values: Values) -> float:
    mean = fmean(values)
    return math.fsum((each - mean) ** 2 for each in values) / (len(values) - 1)


@lru_cache(maxsize=2)
def resamples(n: int, seed: int) -> list[list[int]]:
    draw, places = random.Random(seed).random, list(range(n))
    return [[places[int(n * draw())] for _ in places] for _ in range(2000)]


def bootstrap_ends(values: Values, seed: int) -> tuple[float, float]:
    sums = sorted(sum(map(values.__getitem__, each)) for each in resamples(len(values), seed))
    return sums[49] / len(values), sums[-50] / len(values)


def exact_ends(passed: float, trials: float) -> tuple[float, float]:
    failed = trials - passed
    return (
        beta_quantile(LEVEL / 2, passed, failed + 1) if passed > 0 else 0.0,
        beta_quantile(1 - LEVEL / 2, passed + 1, failed) if failed > 0 else 1.0,
    )


def rate_ends(scores: Values, tries: Values, method: str, seed: int) -> tuple[float, float]:
    if method == "bootstrap":
        return bootstrap_ends(scores, seed)
    n, rate, padded = len(scores), fmean(scores), [0.0, 1.0, *scores]
    size = n * fmean(padded) * (1 - fmean(padded)) / sample_variance(padded)
    size = min(max(size, n), n / fmean(1 / each for each in tries))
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


def paired_figures(first: Values, second: Values, samples: Sequence[int]) -> dict[str, float]:
    gaps = [a - b for a, b in zip(first, second, strict=True)]
    padded, steps = [-1.0, 1.0, *gaps], step_count(samples)
    centre, error = fmean(padded), math.sqrt(sample_variance(padded) / len(padded))
    reach, delta = t_quantile(1 - LEVEL / 2, len(padded) - 1) * error, fmean(gaps)
    p = flip_p([round(gap * steps) for gap in gaps])
    if steps > 1:
        p = max(p, 2 * t_cdf(-abs(centre) / error, len(padded) - 1))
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
    """What n problems detect four times in five. It may be over 1."""
    if 2**n <= 2 * n_pairs / LEVEL:
        return None
    levels = 1 - LEVEL / n_pairs / 2, 0.8
    scale = z = sum(map(NormalDist().inv_cdf, levels))
    if step != 1:
        scale = sum(t_quantile(level, n + 1) for level in levels) * (n + 2) / n
    return max(scale * spread / math.sqrt(n), z * z * step / n) + step / n


def cliff_figures(before: Sequence[Values], after: Sequence[Values]) -> dict[str, float]:
    """Each side is the entry's scores, then its peers'. Welch's test, in points and in log-odds."""

    def fall(is_log_odds: bool) -> tuple[float, float, float]:
        leads, variances, freedom = [], [], 0.0
        for own, peers in (before, after):
            x, y = [0.0, 1.0, *own], [1.0, 0.0, *peers]
            p, q = fmean(x), fmean(y)
            u, v = (p * (1 - p), q * (1 - q)) if is_log_odds else (1.0, 1.0)
            leads.append(math.log(p / (1 - p)) - math.log(q / (1 - q)) if is_log_odds else p - q)
            parts = [a / u - b / v for a, b in zip(x, y, strict=True)]
            variances.append(sample_variance(parts) / len(x))
            freedom += variances[-1] ** 2 / (len(x) - 1)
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
