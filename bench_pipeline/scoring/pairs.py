"""Paired comparisons of entries on shared problems, and the rank intervals that they support."""

from collections.abc import Sequence
from itertools import combinations
from statistics import fmean, median, median_low
from typing import NamedTuple

from bench_pipeline.scoring.results import EntryResults, Mask, Results
from bench_pipeline.stats.groups import among
from bench_pipeline.stats.level import ALPHA
from bench_pipeline.stats.paired import compare, holm, padded_spread, rank_intervals, steps_of
from bench_pipeline.stats.power import Sensitivity
from bench_pipeline.tables.scoring import ComparisonRow


class Pairs(NamedTuple):
    comparisons: list[ComparisonRow]
    ranks: dict[str, tuple[int, int]]
    # That of the median pair; unknown with no pair.
    sensitivity: Sensitivity | None


def compare_pairs(
    results: Results, window_id: str, entries: Sequence[EntryResults], shared: Mask
) -> Pairs:
    """Each entry has a score on each of the shared problems."""
    scores = {entry.id: entry.scores[shared] for entry in entries}
    samples = {entry.id: entry.denominators(shared) for entry in entries}
    order = sorted(scores, key=lambda name: best_first(fmean(scores[name]), name))
    pairs, groups = list(combinations(order, 2)), among(results.groups, shared)
    differences = [compare(scores[a], scores[b], samples[a] | samples[b], groups) for a, b in pairs]
    adjusted = holm([difference.p_value for difference in differences])
    comparisons = [
        ComparisonRow(
            run_date=results.run_date,
            suite=results.suite,
            window_id=window_id,
            entry_a=a,
            entry_b=b,
            n_problems=len(scores[a]),
            delta=difference.delta,
            ci_low=difference.ci_low,
            ci_high=difference.ci_high,
            p_value=difference.p_value,
            p_adjusted=p,
        )
        for (a, b), difference, p in zip(pairs, differences, adjusted, strict=True)
    ]
    wins = [pair for pair, p in zip(pairs, adjusted, strict=True) if p < ALPHA]
    sensitivity = None
    if pairs:
        spread = median(padded_spread(scores[a] - scores[b], groups) for a, b in pairs)
        steps = median_low(steps_of(samples[a] | samples[b]) for a, b in pairs)
        sensitivity = Sensitivity(
            spread, 1 / steps / (groups.mean_size if groups else 1), len(pairs)
        )
    return Pairs(comparisons, rank_intervals(order, wins), sensitivity)


def best_first(pass_at_1: float, name: str) -> tuple[float, str]:
    # Rounded, so that the last bit of a sum cannot break a tie.
    return -round(pass_at_1, 12), name
