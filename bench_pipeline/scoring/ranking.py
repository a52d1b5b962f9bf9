"""Paired comparisons of entries on shared problems, and the rank intervals that they support."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from statistics import fmean
from typing import Any

from bench_pipeline.scoring.tally import Tally
from bench_pipeline.stats.intervals import ALPHA
from bench_pipeline.stats.paired import compare, holm, rank_intervals


def rank(
    entries: Mapping[str, Sequence[Tally]],
) -> tuple[list[dict[str, Any]], dict[str, tuple[int, int]]]:
    """Each entry has a scored tally for the same problems, in the same order."""
    scores = {
        name: [each.passed / each.scored for each in counts] for name, counts in entries.items()
    }
    samples = {name: {each.scored for each in counts} for name, counts in entries.items()}
    order = sorted(entries, key=lambda name: (-fmean(scores[name]), name))
    pairs = list(combinations(order, 2))
    differences = [compare(scores[a], scores[b], samples[a] | samples[b]) for a, b in pairs]
    adjusted = holm([difference.p_value for difference in differences])
    comparisons = [
        {"entry_a": a, "entry_b": b, "n_problems": len(scores[a]), "p_adjusted": p}
        | difference._asdict()
        for (a, b), difference, p in zip(pairs, differences, adjusted, strict=True)
    ]
    wins = [pair for pair, p in zip(pairs, adjusted, strict=True) if p < ALPHA]
    return comparisons, rank_intervals(order, wins)
