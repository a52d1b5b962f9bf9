"""One window's leaderboard: who is ranked, on which problems, and with what figures."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from typing import NamedTuple

import numpy as np

from bench_pipeline.config.benchmark import Method
from bench_pipeline.errors import abbreviated, counted
from bench_pipeline.scoring.pairs import best_first, compare_pairs
from bench_pipeline.scoring.rates import Estimate, completeness, is_covered, mean_usage, pass_rate
from bench_pipeline.scoring.results import EntryResults, Mask, Results
from bench_pipeline.scoring.windows import Window
from bench_pipeline.stats.groups import among
from bench_pipeline.tables.scoring import ComparisonRow, LeaderboardRow, ProblemsNeeded, WindowRow


class Ranking(NamedTuple):
    window: WindowRow
    rows: list[LeaderboardRow]
    comparisons: list[ComparisonRow]


def rank_window(
    results: Results, window: Window, method: Method, faults: Mapping[str, str | None] | None = None
) -> Ranking:
    """`faults` says why an entry lacks answers, where more is known than which it lacks."""
    exclusions = [window.exclusion(problem) for problem in results.problems]
    chosen = results.where(cause is None for cause in exclusions)
    start = _start(results, window, chosen)
    reasons = {
        entry.id: _incomplete(results, entry, chosen, method, (faults or {}).get(entry.id))
        or _exposed(entry, start, window.to_date)
        for entry in results.entries
    }
    ranked = [entry for entry in results.entries if not reasons[entry.id]]
    shared = np.logical_and.reduce([chosen, *(entry.graded > 0 for entry in ranked)])
    if ranked and not shared.any():
        reasons |= {entry.id: "unranked: the entries share no problem" for entry in ranked}
        ranked, shared = [], chosen
    comparisons, ranks, sensitivity = compare_pairs(results, window.id, ranked, shared)
    rows = [
        _row(results, window, method, entry, chosen, shared, ranks.get(entry.id), reasons[entry.id])
        for entry in results.entries
    ]
    n_shared, left_out = int(shared.sum()), Counter(exclusions)
    groups = among(results.groups, shared)
    n_groups = len(groups) if groups else n_shared
    needed = sensitivity and [
        ProblemsNeeded(
            gap=gap, n_problems=math.ceil(sensitivity.problems_needed(gap) * n_shared / n_groups)
        )
        for gap in sorted(set(method.gaps))
    ]
    summary = WindowRow(
        run_date=results.run_date,
        suite=results.suite,
        window_id=window.id,
        description=window.description,
        from_date=window.from_date,
        to_date=window.to_date,
        pooled_dates=None,
        n_problems=n_shared,
        problem_ids=results.ids(shared),
        n_outside=left_out["outside"],
        n_undated=left_out["undated"],
        n_regression=left_out["regression"],
        n_unshared=left_out[None] - n_shared,
        n_ranked=len(ranked),
        detectable_gap=sensitivity.detectable_gap(n_groups) if sensitivity else None,
        problems_needed=needed if sensitivity else None,
        interval_method=method.interval,
        seed=method.seed,
        min_coverage=method.min_coverage,
        split=window.split,
        frozen_split=window.frozen_split,
        n_nights=window.nights,
        n_groups=n_groups,
    )
    return Ranking(summary, sorted(_with_frontier(rows), key=_order), comparisons)


def _start(results: Results, window: Window, chosen: Mask) -> date | None:
    """A dated window with no start of its own begins with its oldest problem."""
    if window.from_date or not window.is_dated:
        return window.from_date
    days = (results.problems[index].added_at for index in np.flatnonzero(chosen))
    return min(filter(None, days), default=None)


def _incomplete(
    results: Results, entry: EntryResults, chosen: Mask, method: Method, fault: str | None
) -> str | None:
    if not chosen.any():
        return "unranked: the window has no problem"
    coverage = completeness(entry, chosen).coverage
    if is_covered(coverage, method.min_coverage):
        return None
    lacking = results.ids(chosen & (entry.graded < entry.planned))
    gaps = f"answers are missing for {counted(len(lacking), 'problem')}: {abbreviated(lacking, 5)}"
    return f"{'partial' if coverage else 'missing'}: {fault or gaps}"


def _exposed(entry: EntryResults, start: date | None, end: date | None) -> str | None:
    if not (start and entry.training_cutoff and entry.training_cutoff >= start):
        return None
    place = "after" if end and entry.training_cutoff > end else "inside"
    return f"unranked: its training cutoff, {entry.training_cutoff}, is {place} the window"


def _row(
    results: Results,
    window: Window,
    method: Method,
    entry: EntryResults,
    chosen: Mask,
    shared: Mask,
    ranks: tuple[int, int] | None,
    unranked_reason: str | None,
) -> LeaderboardRow:
    own, cutoff = shared & (entry.graded > 0), entry.training_cutoff
    newer = own & results.sides_of(cutoff)[1] if cutoff else None
    rate = pass_rate(entry, method, chosen=own)
    later_rate = Estimate() if newer is None else pass_rate(entry, method, chosen=newer)
    coverage, possible_low, possible_high = (
        completeness(entry, chosen) if chosen.any() else (None, None, None)
    )
    cost, tokens_in, tokens_out, latency = (
        mean_usage(entry, name, own, method)
        for name in ("cost_usd", "input_tokens", "output_tokens", "latency_s")
    )
    return LeaderboardRow(
        run_date=results.run_date,
        suite=results.suite,
        window_id=window.id,
        entry=entry.id,
        n_problems=int(own.sum()),
        pass_at_1=rate.value,
        ci_low=rate.ci_low,
        ci_high=rate.ci_high,
        rank_low=ranks[0] if ranks else None,
        rank_high=ranks[1] if ranks else None,
        unranked_reason=unranked_reason,
        is_isolated=results.is_isolated,
        n_samples=int(entry.graded[own].sum()) if entry.is_counted else None,
        n_passed=round(entry.passed[own].sum()) if entry.is_counted and own.any() else None,
        coverage=coverage,
        possible_low=possible_low,
        possible_high=possible_high,
        training_cutoff=cutoff,
        is_cutoff_unknown=window.is_dated and cutoff is None,
        post_cutoff_n_problems=None if newer is None else int(newer.sum()),
        post_cutoff_pass_at_1=later_rate.value,
        post_cutoff_ci_low=later_rate.ci_low,
        post_cutoff_ci_high=later_rate.ci_high,
        mean_cost_usd=cost.value,
        mean_cost_usd_ci_low=cost.ci_low,
        mean_cost_usd_ci_high=cost.ci_high,
        mean_input_tokens=tokens_in.value,
        mean_input_tokens_ci_low=tokens_in.ci_low,
        mean_input_tokens_ci_high=tokens_in.ci_high,
        mean_output_tokens=tokens_out.value,
        mean_output_tokens_ci_low=tokens_out.ci_low,
        mean_output_tokens_ci_high=tokens_out.ci_high,
        mean_latency_s=latency.value,
        mean_latency_s_ci_low=latency.ci_low,
        mean_latency_s_ci_high=latency.ci_high,
        is_on_frontier=None,
    )


def _with_frontier(rows: list[LeaderboardRow]) -> list[LeaderboardRow]:
    points = {
        row.entry: (row.mean_cost_usd, row.pass_at_1)
        for row in rows
        if row.rank_low and row.mean_cost_usd is not None and row.pass_at_1 is not None
    }

    def is_unbeaten(own: tuple[float, float]) -> bool:
        return not any(
            other != own and other[0] <= own[0] and other[1] >= own[1] for other in points.values()
        )

    return [
        replace(row, is_on_frontier=is_unbeaten(points[row.entry])) if row.entry in points else row
        for row in rows
    ]


def _order(row: LeaderboardRow) -> tuple[object, ...]:
    return row.rank_low is None, row.pass_at_1 is None, best_first(row.pass_at_1 or 0, row.entry)
