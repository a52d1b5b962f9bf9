"""How small a gap a board can see, by the normal approximation to its paired test.

    gap = max(z s / sqrt(n), z² u / n) + u / n

Here n is the number of problems, s the median pair's standard deviation of padded differences,
and u the median pair's step. z is the two-sided normal quantile for ALPHA over the number of
pairs, plus that for POWER. With repeats, the first term uses the same quantiles of t on n + 1
degrees of freedom, times (n + 2) / n, because the padded t-test then decides.

Where problems are grouped, read "group" for "problem" throughout.
"""

import math
from itertools import count
from statistics import NormalDist
from typing import NamedTuple

from scipy.special import stdtrit

from bench_pipeline.stats.level import ALPHA

POWER = 0.8


class Sensitivity(NamedTuple):
    # The standard deviation of a pair's per-problem differences.
    spread: float
    # The least that two scores on one problem can differ by: 1 for single samples.
    step: float
    n_pairs: int

    def detectable_gap(self, n_problems: int) -> float | None:
        """The gap that is found four times in five. Unknown if no gap would be."""
        if n_problems < self._fewest_problems:
            return None
        # A gap forces differences, however alike the entries are now: hence the second term.
        gap = max(
            self._scale(n_problems) * self.spread / math.sqrt(n_problems), self._floor / n_problems
        )
        return min(1.0, gap + self.step / n_problems)

    def problems_needed(self, gap: float) -> int:
        """The fewest problems whose detectable gap is at most `gap`."""
        scale = self._z * self.spread
        root = (scale + math.sqrt(scale**2 + 4 * gap * self.step)) / (2 * gap)
        least = math.ceil(max(root**2, (self._floor + self.step) / gap, self._fewest_problems))
        return next(n for n in count(least) if (self.detectable_gap(n) or 1) <= gap)

    def _scale(self, n_problems: int) -> float:
        """With repeats the padded t-test decides, and on few problems it asks for more."""
        if self.step == 1:
            return self._z
        levels = [1 - ALPHA / self.n_pairs / 2, POWER]
        return float(stdtrit(n_problems + 1, levels).sum()) * (n_problems + 2) / n_problems

    @property
    def _z(self) -> float:
        # Holm's first step, which is its strictest.
        return NormalDist().inv_cdf(1 - ALPHA / self.n_pairs / 2) + NormalDist().inv_cdf(POWER)

    @property
    def _floor(self) -> float:
        return self._z**2 * self.step

    @property
    def _fewest_problems(self) -> int:
        """With fewer, the exact test cannot reject even if one entry wins every problem."""
        return math.floor(math.log2(2 * self.n_pairs / ALPHA)) + 1
