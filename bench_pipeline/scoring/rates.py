"""An entry's rates over some of its problems. Every problem weighs the same."""

from statistics import fmean
from typing import NamedTuple

import numpy as np

from bench_pipeline.config.benchmark import Method
from bench_pipeline.scoring.results import EntryResults, Mask
from bench_pipeline.stats.bootstrap import bootstrap_interval
from bench_pipeline.stats.groups import among
from bench_pipeline.stats.intervals import rate_interval
from bench_pipeline.stats.pass_at_k import pass_at_k


class Estimate(NamedTuple):
    """A figure and its 95% interval. By default it is unknown."""

    value: float | None = None
    ci_low: float | None = None
    ci_high: float | None = None


class Completeness(NamedTuple):
    coverage: float
    # pass@1 if every ungraded answer had failed, and if every one had passed.
    possible_low: float
    possible_high: float


def pass_rate(
    entry: EntryResults, method: Method, k: int = 1, chosen: Mask | None = None
) -> Estimate:
    """pass@k over the problems that were graded. Unknown if any has fewer than k samples."""
    own = entry.graded > 0 if chosen is None else chosen & (entry.graded > 0)
    graded, passed = entry.graded[own].tolist(), entry.passed[own].tolist()
    if not graded or min(graded) < k:
        return Estimate()
    scores = entry.scores[own].tolist()
    if k > 1:
        scores = [pass_at_k(n, round(each), k) for n, each in zip(graded, passed, strict=True)]
    # n samples hold n // k independent tries at pass@k.
    tries = [n // k for n in graded]
    ends = rate_interval(scores, tries, method.interval, method.seed, among(entry.groups, own))
    return Estimate(fmean(scores), *ends)


def completeness(entry: EntryResults, chosen: Mask | None = None) -> Completeness:
    """There must be a problem to cover."""
    own = slice(None) if chosen is None else chosen
    coverage = fmean(entry.graded[own] / entry.planned[own])
    low = fmean(entry.passed[own] / entry.planned[own])
    return Completeness(coverage, low, min(1, low + (1 - coverage)))


def is_covered(coverage: float | None, least: float) -> bool:
    """Whether enough of an entry's answers were graded for it to be ranked."""
    return coverage is not None and coverage > 0 and coverage >= least - 1e-12


def mean_usage(entry: EntryResults, name: str, chosen: Mask, method: Method) -> Estimate:
    """Of a column of USAGE. Unknown if it is for any of the problems."""
    values = entry.usage[name][chosen]
    if not len(values) or np.isnan(values).any():
        return Estimate()
    groups = among(entry.groups, chosen)
    if len(groups or values) < 2:
        return Estimate(fmean(values))
    return Estimate(fmean(values), *bootstrap_interval(values, method.seed, groups))


def cost_per_solve(entry: EntryResults, total: float | None, method: Method) -> Estimate:
    """The interval takes the worse end of the cost and of the rate at once, because answers that
    fail often cost more too. It has no high end while the rate may be 0."""
    if total is None or not (n_passed := int(entry.passed.sum())):
        return Estimate()
    cost, rate = mean_usage(entry, "cost_usd", entry.graded > 0, method), pass_rate(entry, method)
    value = total / n_passed
    if cost.ci_low is None or cost.ci_high is None or not rate.ci_high:
        return Estimate(value)
    high = max(value, cost.ci_high / rate.ci_low) if rate.ci_low else None
    return Estimate(value, min(value, cost.ci_low / rate.ci_high), high)
