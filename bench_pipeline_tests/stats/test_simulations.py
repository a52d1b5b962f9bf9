"""Seeded simulations through the code that publishes. `pytest -s` prints the figures."""

import random
from datetime import timedelta
from itertools import product
from statistics import fmean

import numpy as np
import pytest
from scipy.special import ndtr, ndtri
from scipy.stats import binom

from bench_pipeline.scoring.contamination import contamination_checks
from bench_pipeline.scoring.pairs import compare_pairs
from bench_pipeline.stats.bootstrap import RESAMPLES, bootstrap_interval
from bench_pipeline.stats.intervals import rate_interval, wilson
from bench_pipeline.stats.paired import sign_flip_p
from bench_pipeline.stats.power import Sensitivity
from bench_pipeline_tests.support.boards import JANUARY, results_of

SIZES = [5, 31, 164]
RATES = [0.05, 0.3, 0.5, 0.8, 0.98]


def sample_counts(chance, kind, shape):
    return chance.choice([1, 2, 3, 10, 20], shape) if kind == "unequal" else np.full(shape, kind)


def probit_passes(chance, rates, samples, shift=0.0):
    """Entries share 70% of the variance in how hard they find a problem."""
    shared, own = chance.normal(size=samples.shape[1]), chance.normal(size=samples.shape)
    ease = 1.5 * (0.7**0.5 * shared + 0.3**0.5 * own)
    odds = ndtr((ndtri(rates)[:, None] + shift) * (1 + 1.5**2) ** 0.5 + ease)
    return {f"m{n}": passes for n, passes in enumerate(chance.binomial(samples, odds).tolist())}


@pytest.mark.parametrize("n", SIZES)
def test_one_sample_intervals_cover(n):
    intervals = [rate_interval([1] * k + [0] * (n - k), [1] * n) for k in range(n + 1)]
    worst = min(
        binom.pmf(
            [k for k, (low, high) in enumerate(intervals) if low <= rate <= high], n, rate
        ).sum()
        for rate in np.linspace(0.01, 0.99, 99)
    )
    print(f"\nworst coverage at {n} x 1: {worst:.1%}")
    assert worst >= 0.95


@pytest.mark.parametrize(("n", "kind"), [*product(SIZES, [10, "unequal"])])
def test_intervals_with_repeats_cover(n, kind):
    chance, coverages = np.random.default_rng(n), []
    for rate, likeness in product(RATES, [0.2, 0.8]):
        size = 1 / likeness - 1
        samples = sample_counts(chance, kind, (2000, n))
        odds = chance.beta(rate * size, (1 - rate) * size, samples.shape)
        scores = chance.binomial(samples, odds) / samples
        intervals = map(rate_interval, scores.tolist(), samples.tolist())
        coverages.append(fmean(low <= rate <= high for low, high in intervals))
    print(f"\nworst coverage at {n} x {kind}: {min(coverages):.1%}")
    assert min(coverages) >= 0.94


@pytest.mark.parametrize(("n", "kind"), [*product(SIZES, [1, "unequal"])])
def test_rank_intervals_cover_jointly(n, kind):
    """Among tied entries, each interval must hold the rank that a fixed order gives."""
    chance, coverages = np.random.default_rng(n), []
    for rates in ([0.7] * 5, [0.85, 0.85, 0.7, 0.7, 0.5]):
        covered = []
        for _ in range(200):
            samples = sample_counts(chance, kind, (5, n))
            results = results_of(probit_passes(chance, np.array(rates), samples), samples)
            ranks = compare_pairs(results, "all", results.entries, np.ones(n, bool)).ranks
            covered.append(all(ranks[f"m{k}"][0] <= k + 1 <= ranks[f"m{k}"][1] for k in range(5)))
        coverages.append(fmean(covered))
    print(f"\nworst joint coverage of ranks at {n} x {kind}: {min(coverages):.1%}")
    assert min(coverages) >= 0.95


@pytest.mark.parametrize("n_samples", [1, 5])
def test_the_detectable_gap_is_detected_about_four_times_in_five(n_samples):
    chance, samples, everything = (
        np.random.default_rng(0),
        np.full((2, 164), n_samples),
        np.ones(164, bool),
    )

    def ranking(gap):
        passes = probit_passes(chance, np.array([0.5 + gap / 2, 0.5 - gap / 2]), samples)
        results = results_of(passes, samples)
        return compare_pairs(results, "all", results.entries, everything)

    gap = fmean(ranking(0.1).sensitivity.detectable_gap(164) for _ in range(20))
    power = fmean(ranking(gap).ranks["m0"] == (1, 1) for _ in range(400))
    print(f"\npower at 164 x {n_samples} for a gap of {gap:.1%}: {power:.1%}")
    assert 0.75 <= power <= 0.92


@pytest.mark.parametrize("sensitivity", [Sensitivity(0.5, 1, 1), Sensitivity(0.05, 0.1, 990)])
@pytest.mark.parametrize("gap", [0.02, 0.1, 0.5])
def test_the_problems_needed_are_the_fewest_that_detect_the_gap(sensitivity, gap):
    n = sensitivity.problems_needed(gap)
    assert sensitivity.detectable_gap(n) <= gap < (sensitivity.detectable_gap(n - 1) or 1)
    assert sensitivity.detectable_gap(5) is None


def test_harder_problems_are_not_taken_for_a_leak_and_a_leak_is_found():
    """One strong entry among weak ones loses far more points than they do, and is clean."""
    chance, samples = np.random.default_rng(0), np.full((4, 200), 5)
    rates, harder = np.array([0.7, 0.2, 0.15, 0.1]), np.repeat([0, -0.8], 100)
    cutoffs = {f"m{n}": JANUARY + timedelta(99) for n in range(4)}

    def flagged(shift):
        results = results_of(probit_passes(chance, rates, samples, shift), samples, cutoffs)
        return [row.entry for row in contamination_checks(results, []) if row.status == "flagged"]

    leak = np.outer([0, 1, 0, 0], np.repeat([1.0, 0], 100))
    false_alarms = fmean(bool(flagged(harder)) for _ in range(200))
    found = fmean(flagged(harder / 4 + leak) == ["m1"] for _ in range(100))
    print(f"\nfalse alarms: {false_alarms:.1%}; leaks found: {found:.1%}")
    assert false_alarms <= 0.05 and found >= 0.9


@pytest.mark.parametrize("seed", [0, 2**32 - 1])
def test_the_standard_library_repeats_the_bootstrap(seed):
    values, generator = [n * n / 7 for n in range(31)], random.Random(seed)
    means = sorted(
        fmean(values[int(31 * generator.random())] for _ in values) for _ in range(RESAMPLES)
    )
    assert bootstrap_interval(values, seed) == pytest.approx((means[49], means[-50]))


def test_the_interval_method_is_selectable():
    scores = [1] * 25 + [0] * 6
    assert rate_interval(scores, [1] * 31, "wilson") == pytest.approx(wilson(25, 31))
    assert rate_interval(scores, [1] * 31, "bootstrap", 3) == bootstrap_interval(scores, 3)


def test_the_normal_limit_takes_over_smoothly_from_the_exact_test():
    differences = [1, -1, 2, -2] * 240 + [2] * 40
    assert sign_flip_p([*differences, 1]) == pytest.approx(sign_flip_p(differences), rel=0.1)
