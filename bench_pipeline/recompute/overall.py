"""The score across suites, and its ranks."""

import math
from collections import defaultdict
from itertools import combinations
from statistics import NormalDist, fmean

from bench_pipeline.recompute.estimates import (
    LEVEL,
    Values,
    exact_ends,
    holm_adjusted,
    mean_of_groups,
)
from bench_pipeline.recompute.figures import BOARD
from bench_pipeline.recompute.folder import Record
from bench_pipeline.recompute.night import Night, where
from bench_pipeline.recompute.numerics import t_cdf


def joined_problems(night: Night) -> dict[str, set[str]]:
    """For each id, those that count as one draw with it, in any suite."""
    pairs = [(link[0], other) for link in night.board["linked_problems"] for other in link]
    for suite in night.suites:
        firsts: dict[str, str] = {}
        for key, problem in night.problems(suite).items():
            pairs.append((key, firsts.setdefault(problem["grouped_with"] or key, key)))
    joined = {name: {name} for pair in pairs for name in pair}
    for first, second in pairs:
        small, large = sorted((joined[first], joined[second]), key=len)
        if small is not large:
            large |= small
            joined |= dict.fromkeys(small, large)
    return joined


def overall_p(shares: Values, first: Values, second: Values) -> float:
    """From each group's share of the score, and two entries' means on it."""
    gaps = [(share, a - b) for share, a, b in zip(shares, first, second, strict=True)]
    parts = [share * gap for share, gap in gaps if abs(gap) > 1e-12]
    if not parts:
        return 1.0
    z = max(0.0, abs(math.fsum(parts)) - min(map(abs, parts))) / math.hypot(*parts)
    centre, variance, freedom = mean_of_groups(gaps, [-1.0, 1.0])
    return 2 * max(NormalDist().cdf(-z), t_cdf(-abs(centre) / math.sqrt(variance), freedom))


def check_overall(night: Night) -> None:
    """It rests on each suite's window `all`, which is checked first."""
    if "overall" not in night.board:  # release 0.1.0 had none
        return
    place, published, suites = f"{BOARD}, overall", night.board["overall"], night.suites
    ranked: dict[str, list[Record]] = defaultdict(list)
    for row in where(night.board["rows"], window_id="all"):
        ranked[row["entry"]] += [row] if row["rank_low"] else []
    names = [name for name, own in ranked.items() if len(own) == len(suites) > 1]
    if night.is_format_1 or not names:
        night.expect_rows(place, ("entry",), published, [])
        return
    joined, draws = joined_problems(night), defaultdict(list)
    for window in where(night.board["windows"], window_id="all"):
        weight = 1 / len(suites) / len(window["problem_ids"])
        for key in window["problem_ids"]:
            draws[id(joined[key])].append((window["suite"], key, weight))
    cells = [cell for own in draws.values() for cell in own]
    shares = [math.fsum(weight for *_, weight in own) for own in draws.values()]
    answers = {(suite, each.name): each for suite in suites for each in night.entries(suite)}
    rows: dict[str, Record] = {}
    means = {}
    for name in names:
        means[name] = [
            math.fsum(w * answers[suite, name].scores([key])[0] for suite, key, w in own) / share
            for own, share in zip(draws.values(), shares, strict=True)
        ]
        groups = [*zip(shares, means[name], strict=True)]
        rate = min(1.0, math.fsum(share * mean for share, mean in groups))
        centre, variance, _ = mean_of_groups(groups, [0.0, 1.0])
        size = centre * (1 - centre) / variance * len(groups) / (len(groups) + 2)
        least = 1 / math.fsum(share**2 for share in shares)
        most = 1 / math.fsum(w * w / len(answers[s, name].graded[key]) for s, key, w in cells)
        size = min(max(size, least), most)
        low, high = exact_ends(rate * size, size)
        costs = [row["mean_cost_usd"] for row in ranked[name]]
        rows[name] = {
            **{"entry": name, "pass_at_1": rate, "ci_low": low, "ci_high": high},
            **{"rank_low": 1, "rank_high": len(names)},
            **{"n_problems": len(cells), "n_groups": len(groups)},
            "mean_cost_usd": None if None in costs else fmean(costs),
        }
    names.sort(key=lambda name: (-round(rows[name]["pass_at_1"], 12), name))
    pairs = [*combinations(names, 2)]
    adjusted = holm_adjusted([overall_p(shares, means[a], means[b]) for a, b in pairs])
    for (winner, loser), p in zip(pairs, adjusted, strict=True):
        rows[winner]["rank_high"] -= p < LEVEL
        rows[loser]["rank_low"] += p < LEVEL
    night.expect_rows(place, ("entry",), published, [*rows.values()])
    night.expect(place, {"order": [row["entry"] for row in published]}, {"order": names})
