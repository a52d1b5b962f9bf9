"""Values from SciPy 1.17.1 and statsmodels 0.15.0."""

import itertools
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench_pipeline.stats.intervals import effective_size, rate_interval, wilson
from bench_pipeline.stats.paired import compare, holm, padded_t, rank_intervals, sign_flip_p
from bench_pipeline.stats.pass_at_k import pass_at_k


def near(expected):
    return pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("passed", "n", "by_wilson", "exact"),
    [
        (0, 5, (0, 0.434482), (0, 0.521824)),
        (4, 5, (0.375535, 0.963776), (0.283582, 0.994949)),
        (5, 5, (0.565518, 1), (0.478176, 1)),
        (25, 31, (0.637197, 0.908130), (0.625268, 0.925480)),
        (31, 31, (0.889745, 1), (0.887811, 1)),
        (82, 164, (0.424357, 0.575643), (0.421043, 0.578957)),
        (161, 164, (0.947605, 0.993760), (0.947474, 0.996212)),
    ],
)
def test_one_sample_intervals(passed, n, by_wilson, exact):
    assert wilson(passed, n) == near(by_wilson)
    assert rate_interval([1] * passed + [0] * (n - passed), [1] * n) == near(exact)


@pytest.mark.parametrize(
    ("counts", "size", "interval"),
    [
        ([10, 9, 7, 2, 0], 5.829338, (0.147971, 0.915592)),
        ([10] * 5, 5, (0.478176, 1)),
        ([5] * 5, 15, (0.238787, 0.761213)),
        ([10] * 20 + [8] * 5 + [3] * 3 + [0] * 3, 40.437782, (0.648190, 0.911249)),
        ([10] * 28 + [9] * 3, 38.352866, (0.890387, 0.999999)),
    ],
)
def test_intervals_with_repeats(counts, size, interval):
    scores, samples = [count / 10 for count in counts], [10] * len(counts)
    assert effective_size(scores, samples) == near(size)
    assert rate_interval(scores, samples) == near(interval)


@pytest.mark.parametrize(
    ("wins", "losses", "p"),
    [
        (0, 0, 1),
        (5, 0, 0.0625),
        (6, 0, 0.03125),
        (10, 2, 0.03857421875),
        (15, 5, 0.04138946533),
        (11, 0, 0.0009765625),
    ],
)
def test_one_sample_each_is_mcnemars_test(wins, losses, p):
    first, second = [1] * wins + [0] * losses + [1], [0] * wins + [1] * losses + [1]
    assert compare(first, second, [1]).p_value == pytest.approx(p)


def test_repeats_take_the_larger_of_two_tests():
    differences = [3, -1, 2, 0, 5, 4, -2, 1]
    assert sign_flip_p([3, 1, 2, 5, 4]) == 0.0625
    assert sign_flip_p(differences) == 0.171875
    assert padded_t([each / 10 for each in differences]).p_value == near(0.486043)
    assert compare([(5 + each) / 10 for each in differences], [0.5] * 8, [10]).p_value == near(
        0.486043
    )


@given(st.lists(st.integers(-5, 5), max_size=8))
def test_sign_flips_agree_with_enumeration(differences):
    sums = [sum(flipped) for flipped in itertools.product(*([each, -each] for each in differences))]
    assert sign_flip_p(differences) == near(
        sum(abs(each) >= abs(sum(differences)) for each in sums) / len(sums)
    )


def test_holm_and_rank_intervals():
    assert holm([0.01, 0.04, 0.03, 0.005]) == near([0.03, 0.06, 0.06, 0.02])
    assert rank_intervals("abc", [("a", "c")]) == {"a": (1, 2), "b": (1, 3), "c": (2, 3)}


def test_pass_at_k_is_unknown_with_too_few_samples():
    assert pass_at_k(3, 0, 4) is None
    assert pass_at_k(5, 2, 2) == near(0.7)


@given(st.lists(st.integers(1, 200), min_size=3, max_size=3).map(sorted), st.booleans())
def test_pass_at_k_agrees_with_its_definition(numbers, swap):
    passed, k, n = (numbers[1], numbers[0], numbers[2]) if swap else numbers
    assert pass_at_k(n, passed, k) == near(1 - math.comb(n - passed, k) / math.comb(n, k))
