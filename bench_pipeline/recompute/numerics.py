"""Distributions, from the incomplete beta function."""

import math
from collections.abc import Callable
from functools import cache


def beta_cdf(x: float, a: float, b: float) -> float:
    """By the continued fraction of DLMF 8.17.22, evaluated with Lentz's method."""
    if not 0 < x < 1:
        return float(x >= 1)
    if x > (a + 1) / (a + b + 2):
        return 1 - beta_cdf(1 - x, b, a)
    log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    front = math.exp(a * math.log(x) + b * math.log1p(-x) - log_beta) / a
    fraction, upper, lower = 1.0, 1.0, 0.0
    for j in range(1, 100_000):
        m = j // 2
        top = -(a + m) * (a + b + m) if j % 2 else m * (b - m)
        term = top * x / ((a + j - 1) * (a + j))
        lower = 1 / (1 + term * lower or 1e-300)
        upper = 1 + term / upper or 1e-300
        fraction *= upper * lower
        if abs(upper * lower - 1) < 1e-15:
            break
    return front / fraction


def solve(rising: Callable[[float], float], target: float, low: float, high: float) -> float:
    for _ in range(64):
        middle = (low + high) / 2
        low, high = (middle, high) if rising(middle) < target else (low, middle)
    return (low + high) / 2


@cache
def beta_quantile(p: float, a: float, b: float) -> float:
    return solve(lambda x: beta_cdf(x, a, b), p, 0, 1)


def t_cdf(t: float, freedom: float) -> float:
    tail = beta_cdf(freedom / (freedom + t * t), freedom / 2, 0.5) / 2
    return tail if t < 0 else 1 - tail


@cache
def t_quantile(p: float, freedom: float) -> float:
    """For p above one half."""
    return solve(lambda t: t_cdf(t, freedom), p, 0, 1e6)
