"""A seeded percentile bootstrap over problems, which the standard library can repeat."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bench_pipeline.stats.level import ALPHA, Interval

RESAMPLES = 2000
_MOST_DRAWS_HELD = 4_000_000


def bootstrap_interval(values: ArrayLike, seed: int) -> Interval:
    """For the mean. Each draw is `values[int(n * generator.random())]`, from `Random(seed)`."""
    observed = np.asarray(values, dtype=float)
    n = len(observed)
    blocks = _kept_draws(n, seed) if n * RESAMPLES <= _MOST_DRAWS_HELD else _draws(n, seed)
    means = np.sort(np.concatenate([observed[block].mean(axis=1) for block in blocks]))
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
