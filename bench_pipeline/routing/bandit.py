"""Thompson sampling that starts from the benchmark, and follows what callers report."""

from collections.abc import Sequence

import numpy as np

from bench_pipeline.routing.measurements import Floats
from bench_pipeline.routing.selector import Profile

# Callers' requests are not the benchmark's problems, so it counts for this many reports at most.
MOST_PRIOR_TRIALS = 30
# A report counts half after this many later ones, on any entry. So an entry that was abandoned
# returns to its benchmark rate, and is tried again.
HALF_LIFE = 300


class Bandit:
    def __init__(self, profiles: Sequence[Profile]) -> None:
        self._arms = {each.entry: arm for arm, each in enumerate(profiles)}
        rates = np.array([each.quality or 0 for each in profiles])
        trials = np.minimum([each.trials for each in profiles], MOST_PRIOR_TRIALS)
        # Passes above failures, with a column for each entry.
        self._prior = 1 + trials * np.stack([rates, 1 - rates])
        self._reported = np.zeros_like(self._prior)

    def learn(self, entry: str, passed: bool) -> None:
        self._reported *= 0.5 ** (1 / HALF_LIFE)
        self._reported[0 if passed else 1, self._arms[entry]] += 1

    def draw(self, generator: np.random.Generator, n: int) -> Floats:
        """A row of plausible pass rates for each of n requests."""
        passes, failures = self._prior + self._reported
        return generator.beta(passes, failures, (n, len(self._arms)))
