"""An entry's counts on each problem, and the rates that follow from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from bench_pipeline.stats.intervals import IntervalMethod, rate_interval
from bench_pipeline.stats.pass_at_k import pass_at_k


@dataclass
class Tally:
    """Samples of one problem. Those planned and not scored are our failure, or are missing."""

    planned: int = 0
    scored: int = 0
    passed: int = 0

    def add(self, passed: bool | None) -> None:
        self.planned += 1
        self.scored += passed is not None
        self.passed += bool(passed)


class Rate(NamedTuple):
    value: float
    ci_low: float
    ci_high: float


def pass_rate(
    tallies: Sequence[Tally], k: int = 1, method: IntervalMethod = "clopper-pearson", seed: int = 0
) -> Rate | None:
    """pass@k over the problems that were scored. Unknown if any has fewer than k samples."""
    scored = [tally for tally in tallies if tally.scored]
    known = [pass_at_k(tally.scored, tally.passed, k) for tally in scored]
    scores = [score for score in known if score is not None]
    if not scores or len(scores) < len(scored):
        return None
    # n samples hold n // k independent tries at pass@k.
    tries = [tally.scored // k for tally in scored]
    return Rate(fmean(scores), *rate_interval(scores, tries, method, seed))


def coverage(tallies: Sequence[Tally]) -> float:
    """Every problem weighs the same, as it does in the pass rate."""
    return fmean(tally.scored / max(1, tally.planned) for tally in tallies) if tallies else 0.0


def possible_range(tallies: Sequence[Tally]) -> tuple[float, float]:
    """pass@1 if every unscored sample failed, and if every one passed."""
    if not tallies:
        return 0.0, 1.0
    low = fmean(tally.passed / max(1, tally.planned) for tally in tallies)
    return low, min(1.0, low + (1 - coverage(tallies)))
