"""One window's leaderboard: who is ranked, on which problems, and with what figures."""

from collections import Counter
from collections.abc import Mapping
from datetime import date
from statistics import fmean
from typing import NamedTuple

import numpy as np

from bench_pipeline.config.benchmark import Method
from bench_pipeline.errors import abbreviated, counted
from bench_pipeline.scoring.ranking import best_first, rank
from bench_pipeline.scoring.results import EntryResults, Mask, Results
from bench_pipeline.scoring.windows import Window
from bench_pipeline.stats.bootstrap import bootstrap_interval
from bench_pipeline.stats.intervals import rate_interval
from bench_pipeline.warehouse.store import Row


class Standings(NamedTuple):
    """Rows of `windows`, `leaderboard` and `comparisons`, less the night and the suite."""

    window: Row
    rows: list[Row]
    comparisons: list[Row]


def standings(
    results: Results, window: Window, method: Method, faults: Mapping[str, str] | None = None
) -> Standings:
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
    comparisons, ranks, sensitivity = rank(ranked, shared)
    key = {"window_id": window.id}
    rows = [
        key
        | {"entry": entry.id, "training_cutoff": entry.training_cutoff}
        | {"is_cutoff_unknown": window.is_dated and entry.training_cutoff is None}
        | _figures(results, entry, shared & (entry.graded > 0), method)
        | _completeness(entry, chosen)
        | (
            dict(zip(("rank_low", "rank_high"), ranks[entry.id], strict=True))
            if entry.id in ranks
            else {"unranked_reason": reasons[entry.id]}
        )
        for entry in results.entries
    ]
    _mark_frontier(rows)
    n_shared, left_out = int(shared.sum()), Counter(exclusions)
    summary: Row = key | {
        "description": window.description,
        "from_date": window.from_date,
        "to_date": window.to_date,
        "n_problems": n_shared,
        "problem_ids": results.ids(shared),
        **{f"n_{cause}": left_out[cause] for cause in ("outside", "undated", "regression")},
        "n_unshared": left_out[None] - n_shared,
        "n_ranked": len(ranked),
        "interval_method": method.interval,
        "seed": method.seed,
        "min_coverage": method.min_coverage,
        "split": window.split,
        "frozen_split": window.frozen_split,
        "n_nights": window.nights,
    }
    if sensitivity:
        summary["detectable_gap"] = sensitivity.detectable_gap(n_shared)
        summary["problems_needed"] = [
            {"gap": gap, "n_problems": sensitivity.problems_needed(gap)}
            for gap in sorted(set(method.gaps))
        ]
    pairs = [key | comparison for comparison in comparisons]
    return Standings(summary, sorted(rows, key=_order), pairs)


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
    coverage = _completeness(entry, chosen)["coverage"]
    if coverage and coverage >= method.min_coverage - 1e-12:
        return None
    lacking = results.ids(chosen & (entry.graded < entry.planned))
    gaps = f"answers are missing for {counted(len(lacking), 'problem')}: {abbreviated(lacking, 5)}"
    return f"{'partial' if coverage else 'missing'}: {fault or gaps}"


def _exposed(entry: EntryResults, start: date | None, end: date | None) -> str | None:
    if not (start and entry.training_cutoff and entry.training_cutoff >= start):
        return None
    place = "after" if end and entry.training_cutoff > end else "inside"
    return f"unranked: its training cutoff, {entry.training_cutoff}, is {place} the window"


def _completeness(entry: EntryResults, chosen: Mask) -> Row:
    if not chosen.any():
        return {}
    graded = entry.graded[chosen] / entry.planned[chosen]
    coverage, low = fmean(graded), fmean(np.nan_to_num(entry.scores[chosen]) * graded)
    return {
        "coverage": coverage,
        "possible_low": low,
        "possible_high": min(1, low + (1 - coverage)),
    }


def _figures(results: Results, entry: EntryResults, own: Mask, method: Method) -> Row:
    row = _rate(entry, own, method)
    if entry.training_cutoff:
        newer = own & results.sides_of(entry.training_cutoff)[1]
        row |= {f"post_cutoff_{name}": each for name, each in _rate(entry, newer, method).items()}
    if entry.is_counted:
        row["n_samples"] = int(entry.graded[own].sum())
        row["n_passed"] = round((entry.scores * entry.graded)[own].sum()) if own.any() else None
    for name, values in entry.usage.items():
        if own.any() and not np.isnan(values[own]).any():
            row[f"mean_{name}"] = fmean(values[own])
            if own.sum() > 1:
                ends = bootstrap_interval(values[own], method.seed)
                row[f"mean_{name}_ci_low"], row[f"mean_{name}_ci_high"] = ends
    return row


def _rate(entry: EntryResults, chosen: Mask, method: Method) -> Row:
    scores, samples = entry.scores[chosen].tolist(), entry.graded[chosen].tolist()
    if not scores:
        return {"n_problems": 0, "pass_at_1": None, "ci_low": None, "ci_high": None}
    low, high = rate_interval(scores, samples, method.interval, method.seed)
    return {"n_problems": len(scores), "pass_at_1": fmean(scores), "ci_low": low, "ci_high": high}


def _mark_frontier(rows: list[Row]) -> None:
    priced = [row for row in rows if "rank_low" in row and "mean_cost_usd" in row]
    points = [(row["mean_cost_usd"], row["pass_at_1"]) for row in priced]
    for row, own in zip(priced, points, strict=True):
        row["is_on_frontier"] = not any(
            other != own and other[0] <= own[0] and other[1] >= own[1] for other in points
        )


def _order(row: Row) -> tuple[object, ...]:
    is_unknown = row["pass_at_1"] is None
    return "rank_low" not in row, is_unknown, best_first(row["pass_at_1"] or 0, row["entry"])
