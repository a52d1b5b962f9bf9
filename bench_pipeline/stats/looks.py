"""Thresholds for a test that is repeated for as long as the benchmark runs.

Each look spends a share of the error rate, and the shares of all looks there could ever be add up
to one. That is Bonferroni's bound, so it holds however much the looks overlap.
"""

import numpy as np
from numpy.typing import NDArray

from bench_pipeline.stats.groups import Groups
from bench_pipeline.stats.level import ALPHA
from bench_pipeline.stats.paired import Difference, compare, flipped_p, padded_t, steps_of

# This many looks spend half of the error rate.
HALF_SPENT_AFTER = 90

Counts = NDArray[np.int64]


def watch_threshold(look: int, n_tests: int) -> float:
    """For something that may happen on any night. Looks count from 1."""
    place = HALF_SPENT_AFTER + look
    return ALPHA / n_tests * HALF_SPENT_AFTER / (place * (place - 1))


def from_start_threshold(look: int, n_tests: int) -> float:
    """For something that may be so from the start. The first look, often the only one, has half."""
    return (ALPHA / n_tests if look == 1 else watch_threshold(look - 1, n_tests)) / 2


def change(
    later: tuple[Counts, Counts], earlier: tuple[Counts, Counts], groups: Groups | None = None
) -> Difference:
    """One entry at two times, from its passes and samples on each problem."""
    first, second = (passed / samples for passed, samples in (later, earlier))
    sizes = {*later[1].tolist(), *earlier[1].tolist()}
    if (later[1] != earlier[1]).any():
        return compare(first, second, sizes, groups)
    # With equal counts an unchanged entry's differences are symmetric, so no guard is needed.
    exact_p = flipped_p(first - second, steps_of(sizes), groups)
    return padded_t(first - second, groups)._replace(p_value=exact_p)
