"""A seeded percentile bootstrap over groups of problems, which the standard library can repeat."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bench_pipeline.stats.groups import Groups
from bench_pipeline.stats.level import ALPHA, Interval

RESAMPLES = 2000
_MOST_DRAWS_HELD = 4_000_000


def bootstrap_interval(values: ArrayLike, seed: int, groups: Groups | None = None) -> Interval:
    """For the mean. Each draw is number `int(n * generator.random())` of n, from `Random(seed)`."""
    sums = groups.sums(values) if groups else np.asarray(values, dtype=float)
    n = len(sums)
    blocks = _kept_draws(n, seed) if n * RESAMPLES <= _MOST_DRAWS_HELD else _draws(n, seed)
    resampled = [
        sums[block].sum(axis=1) / (groups.sizes[block].sum(axis=1) if groups else n)
        for block in blocks
    ]
    means = np.sort(np.concatenate(resampled))
    tail = round(RESAMPLES * ALPHA / 2)
    return Interval(float(means[tail - 1]), float(means[-tail]))


def _draws(n: int, seed: int) -> Iterator[NDArray[np.intp]]:
    # Seeded with a list, NumPy's frozen generator gives the same numbers as random.Random.
    generator = np.random.RandomState([seed])
    rows = max(1, _MOST_DRAWS_HELD // n)
    for done in range(0, RESAMPLES, rows):
        yield (generator.random_sample((min(rows, RESAMPLES - done), n)) * n).astype(np.intp)


@lru_cache(maxsize=2)
def _kept_draws(n: int, seed: int) -> list[NDArray[np.intp]]:
    return [*_draws(n, seed)]
