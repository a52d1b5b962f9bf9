"""Every figure of leaderboard.json, from the observations."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import combinations
from statistics import fmean, median, median_low

from bench_pipeline.recompute.estimates import (
    LEVEL,
    bootstrap_ends,
    cliff_figures,
    exact_ends,
    holm_adjusted,
    paired_figures,
    rate_ends,
    robust_mean,
    smallest_gap,
    step_count,
)
from bench_pipeline.recompute.folder import Record
from bench_pipeline.recompute.night import Answers, Night, where
from bench_pipeline.recompute.release import is_standard

BOARD = "leaderboard.json"
USES = ("cost_usd", "input_tokens", "output_tokens", "latency_s")
RATE = ("pass_at_1", "ci_low", "ci_high")
LOSSES = (
    *("missing", "ungraded", "infra_error", "no_answer", "compile_error", "wrong_answer"),
    *("runtime_error", "timeout", "resource_limit", "tampered"),
)


def rate_figures(
    names: Sequence[str],
    scores: Sequence[float],
    tries: Sequence[int],
    labels: Sequence[str],
    window: Record,
) -> Record:
    if not scores:
        return dict.fromkeys(names)
    ends = rate_ends(scores, tries, labels, window["interval_method"], window["seed"])
    return dict(zip(names, (fmean(scores), *ends), strict=True))


def exclusion(problem: Record, window: Record) -> str | None:
    start, end, day = window["from_date"], window["to_date"], problem["added_at"]
    if window["split"] not in (None, problem["split"]):
        return "outside"
    if window["frozen_split"] not in (None, *problem["frozen_splits"]):
        return "outside"
    if start or end:
        if day is None:
            return "undated"
        if not (start or day) <= day <= (end or day):
            return "outside"
    is_claim = start or end or window["split"] == "held_out"
    return "regression" if is_claim and problem["is_regression"] else None


def sides(problems: dict[str, Record], cutoff: str) -> tuple[list[str], list[str]]:
    days = {
        k: p["added_at"] for k, p in problems.items() if p["added_at"] and not p["is_regression"]
    }
    return [k for k in days if days[k] <= cutoff], [k for k in days if days[k] > cutoff]


def standard_windows(problems: dict[str, Record], entries: list[Answers]) -> list[Record]:
    blank = dict.fromkeys(("from_date", "to_date", "split", "frozen_split")) | {"n_nights": 1}
    kinds: dict[str, Record] = {"all": {}, **{s: {"split": s} for s in ("held_out", "train")}}
    if cutoffs := [entry.cutoff for entry in entries if entry.cutoff]:
        last = min(date.fromisoformat(max(cutoffs)), date.max - timedelta(1))
        kinds["post_cutoff"] = {"from_date": str(last + timedelta(1))}
    for name in (each for problem in problems.values() for each in problem["frozen_splits"]):
        kinds[f"frozen-{name}"] = {"frozen_split": name}
    windows = [blank | kind | {"window_id": name} for name, kind in kinds.items()]
    return [w for w in windows if any(not exclusion(p, w) for p in problems.values())]


def check_window(night: Night, window: Record) -> None:
    suite, name = window["suite"], window["window_id"]
    problems = night.problems(suite)
    entries = night.entries(suite, name if window["n_nights"] > 1 else None)
    causes = {key: exclusion(problem, window) for key, problem in problems.items()}
    chosen = [key for key, cause in causes.items() if not cause]
    start = window["from_date"]
    if window["to_date"] and not start:
        start = min((problems[key]["added_at"] for key in chosen), default=None)
    ranked = [
        entry
        for entry in entries
        if chosen
        and entry.coverage(chosen) >= max(window["min_coverage"] - 1e-12, 1e-12)
        and not (start and entry.cutoff and entry.cutoff >= start)
    ]
    shared = [key for key in chosen if all(entry.graded[key] for entry in ranked)]
    if not shared:
        ranked, shared = [], chosen
    ranked.sort(key=lambda entry: (-round(fmean(entry.scores(shared)), 12), entry.name))
    pairs = with_holm([pair_figures(a, b, shared) for a, b in combinations(ranked, 2)])
    wins = [pair for pair in pairs if pair["p_adjusted"] < LEVEL]
    rows = []
    for entry in entries:
        row = row_figures(entry, window, problems, chosen, entry.among(shared))
        row |= {"rank_low": None, "rank_high": None, "is_on_frontier": None}
        if entry in ranked:
            row["rank_low"] = 1 + len(where(wins, entry_b=entry.name))
            row["rank_high"] = len(ranked) - len(where(wins, entry_a=entry.name))
        rows.append(row)
    priced = [row for row in rows if row["rank_low"] and row["mean_cost_usd"] is not None]
    points = [(round(row["mean_cost_usd"], 14), round(row["pass_at_1"], 12)) for row in priced]
    for row, own in zip(priced, points, strict=True):
        row["is_on_frontier"] = not any(
            p != own and p[0] <= own[0] and p[1] >= own[1] for p in points
        )
    published = where(night.board["rows"], suite=suite, window_id=name)
    if name == "all":
        for entry, row in zip(entries, rows, strict=True):
            for stated in where(published, entry=entry.name):
                add_scoreboard(night, row, entry, window, stated)
    place = f"{BOARD}, {suite} / {name}"
    night.expect_rows(f"{place}, rows", ("entry",), published, rows)
    order = {"order": [row["entry"] for row in published[: len(ranked)]]}
    night.expect(place, order, {"order": [entry.name for entry in ranked]})
    published = where(night.board["comparisons"], suite=suite, window_id=name)
    night.expect_rows(f"{place}, comparisons", ("entry_a", "entry_b"), published, pairs)
    lost = Counter(causes.values())
    counts = {f"n_{cause}": lost[cause] for cause in ("outside", "undated", "regression")}
    sizes = {"n_problems": len(shared), "n_unshared": len(chosen) - len(shared)}
    if not night.is_format_1:
        sizes["n_groups"] = len({problems[key].get("grouped_with") or key for key in shared})
    night.expect(place, window, counts | sizes | {"problem_ids": shared, "n_ranked": len(ranked)})
    check_power(night, place, window, ranked, shared)


def pair_figures(a: Answers, b: Answers, shared: list[str]) -> Record:
    figures = paired_figures(
        a.scores(shared), b.scores(shared), a.counts(shared) + b.counts(shared), a.labels(shared)
    )
    return {"entry_a": a.name, "entry_b": b.name, "n_problems": len(shared), **figures}


def with_holm(rows: list[Record]) -> list[Record]:
    adjusted = holm_adjusted([row["p_value"] for row in rows])
    return [row | {"p_adjusted": p} for row, p in zip(rows, adjusted, strict=True)]


def row_figures(
    entry: Answers, window: Record, problems: dict[str, Record], chosen: list[str], own: list[str]
) -> Record:
    row: Record = {"entry": entry.name, "training_cutoff": entry.cutoff, "n_problems": len(own)}
    row |= rate_figures(RATE, entry.scores(own), entry.counts(own), entry.labels(own), window)
    row["n_samples"] = sum(entry.counts(own))
    row["n_passed"] = sum(entry.passed[key] for key in own) if own else None
    row |= dict.fromkeys(("coverage", "possible_low", "possible_high"))
    if chosen:
        row["coverage"] = entry.coverage(chosen)
        row["possible_low"] = fmean(entry.passed[key] / entry.planned[key] for key in chosen)
        row["possible_high"] = min(1.0, row["possible_low"] + 1 - row["coverage"])
    newer = sorted({*own} & {*sides(problems, entry.cutoff)[1]}) if entry.cutoff else []
    names = [f"post_cutoff_{name}" for name in RATE]
    row |= rate_figures(
        names, entry.scores(newer), entry.counts(newer), entry.labels(newer), window
    )
    row["post_cutoff_n_problems"] = len(newer) if entry.cutoff else None
    for use in USES:
        names = [f"mean_{use}{end}" for end in ("", "_ci_low", "_ci_high")]
        row |= zip(names, usage_figures(entry, use, own, window["seed"]), strict=True)
    return row


def usage_figures(entry: Answers, use: str, own: list[str], seed: int) -> Sequence[float | None]:
    amounts = [[answer[use] for answer in entry.graded[key]] for key in own]
    if not own or any(None in each for each in amounts):
        return None, None, None
    means, labels = [*map(fmean, amounts)], entry.labels(own)
    ends = bootstrap_ends(means, labels, seed) if len({*labels}) > 1 else (None, None)
    return fmean(means), *ends


def per_solve_figures(entry: Answers, value: float | None, window: Record) -> Record:
    own, low, high = entry.among(entry.graded), None, None
    _, cheapest, dearest = usage_figures(entry, "cost_usd", own, window["seed"])
    if value is not None and cheapest is not None and dearest is not None:
        rate = rate_figures(RATE, entry.scores(own), entry.counts(own), entry.labels(own), window)
        low = min(value, cheapest / rate["ci_high"])
        high = max(value, dearest / rate["ci_low"]) if rate["ci_low"] else None
    return {"cost_per_solved_usd_ci_low": low, "cost_per_solved_usd_ci_high": high}


def add_scoreboard(
    night: Night, row: Record, entry: Answers, window: Record, published: Record
) -> None:
    """These are on all of the entry's own problems."""
    own = entry.among(entry.graded)
    graded = [answer for key in own for answer in entry.graded[key]]
    n_passed, counts, labels = sum(entry.passed.values()), entry.counts(own), entry.labels(own)
    if row["n_passed"] is None and graded:
        row["n_passed"] = n_passed
    names = ("pass_at_k", "pass_at_k_ci_low", "pass_at_k_ci_high")
    row |= {name: {} for name in names}
    for k in map(int, published["pass_at_k"]):
        is_known = own and min(counts) >= k and len(own) == row["n_problems"]
        sizes = zip(counts, map(entry.passed.get, own), strict=True) if is_known else ()
        scores = [1 - math.comb(n - (passed or 0), k) / math.comb(n, k) for n, passed in sizes]
        for name, value in rate_figures(
            names, scores, [n // k for n in counts], labels, window
        ).items():
            row[name][str(k)] = value
    rejected = ("compile_error", "no_answer")
    compiles = [fmean(a["outcome"] not in rejected for a in entry.graded[key]) for key in own]
    row |= rate_figures(
        ("compile_rate", "compile_ci_low", "compile_ci_high"), compiles, counts, labels, window
    )
    for use in ("cost_usd", "input_tokens", "output_tokens"):
        amounts = [answer[use] for answer in graded]
        row[use] = math.fsum(amounts) if amounts and None not in amounts else None
    is_priced = row["cost_usd"] is not None and n_passed
    row["cost_per_solved_usd"] = row["cost_usd"] / n_passed if is_priced else None
    if not night.is_format_1:
        row |= per_solve_figures(entry, row["cost_per_solved_usd"], window)
    times = sorted(answer["latency_s"] for answer in graded if answer["latency_s"] is not None)
    for name, share in (("latency_p50_s", 0.5), ("latency_p99_s", 0.99)):
        index, part = divmod(share * (len(times) - 1), 1)
        near = times[int(index) : int(index) + 2]
        row[name] = near[0] + part * (near[-1] - near[0]) if times else None
    stated = [answer for answer in graded if answer["confidence"] is not None]
    row["brier_score"] = row["calibration_error"] = None
    if stated:
        row["brier_score"] = fmean((each["confidence"] - each["passed"]) ** 2 for each in stated)
        gaps = (
            abs(b["n_passed"] - b["n_samples"] * b["mean_confidence"])
            for b in bins_of(night, entry)
        )
        row["calibration_error"] = sum(gaps) / len(stated)
    if published["config"]:
        is_complete = all(len(entry.graded[key]) == n for key, n in entry.planned.items())
        row["status"] = "complete" if is_complete else "partial" if graded else "missing"
        row["n_with_confidence"] = len(stated)
        row["n_infra_errors"] = len(where(entry.rows, outcome="infra_error"))
        row["n_flagged"] = sum(bool(answer["flags"]) for answer in graded)


def bins_of(night: Night, entry: Answers) -> Iterator[Record]:
    stated = [r for r in entry.rows if r["passed"] is not None and r["confidence"] is not None]
    for tenth in range(10):
        if own := [row for row in stated if min(9, int(row["confidence"] * 10)) == tenth]:
            n_passed = sum(row["passed"] for row in own)
            labels = entry.labels(row["problem_id"] for row in own)
            passes, ones = [float(row["passed"]) for row in own], [1] * len(own)
            low, high = (
                exact_ends(n_passed, len(own))
                if night.is_format_1
                else rate_ends(passes, ones, labels, "clopper-pearson", 0)
            )
            yield {
                "entry": entry.name,
                "confidence_low": tenth / 10,
                "confidence_high": (tenth + 1) / 10,
                "mean_confidence": fmean(row["confidence"] for row in own),
                **{"n_samples": len(own), "n_passed": n_passed, "ci_low": low, "ci_high": high},
            }


def check_power(
    night: Night, place: str, window: Record, ranked: list[Answers], shared: list[str]
) -> None:
    if not (pairs := [*combinations(ranked, 2)]):
        night.expect(place, window, {"detectable_gap": None, "problems_needed": None})
        return
    labels = ranked[0].labels(shared)
    n_groups = len({*labels})
    gaps = ([*map(float.__sub__, a.scores(shared), b.scores(shared))] for a, b in pairs)
    variances = (robust_mean(each, labels, [-1.0, 1.0])[1] for each in gaps)
    spread = median(math.sqrt(each * (n_groups + 2)) for each in variances)
    steps = median_low(step_count(a.counts(shared) + b.counts(shared)) for a, b in pairs)
    step = n_groups / len(shared) / steps

    def gap_at(n: int) -> float:
        return smallest_gap(n, spread, step, len(pairs)) or math.inf

    gap = gap_at(n_groups)
    night.expect(place, window, {"detectable_gap": None if gap == math.inf else min(1.0, gap)})
    for each in (each for each in window["problems_needed"] if each["gap"] < 1):
        n, night.n_checked = each["n_problems"], night.n_checked + 1
        groups = n * n_groups // len(shared)
        is_least = gap_at(groups) - 1e-9 <= each["gap"] < gap_at(groups - 1) + 1e-9
        is_least = is_least and n == math.ceil(groups * len(shared) / n_groups)
        night.require(is_least, f"{place}: problems_needed for a gap of {each['gap']} is not {n}")


def funnel_of(entry: Answers, controls: list[Record]) -> Iterator[Record]:
    unscored = Counter(row["status"] for row in controls if not row["is_scored"])
    ends = Counter(row["outcome"] or "ungraded" for row in entry.rows)
    ends["missing"] = sum(entry.planned.values()) - len(entry.rows)
    for unit, left, losses in (
        ("problem", len(controls), sorted(unscored.items())),
        ("answer", sum(entry.planned.values()), [(c, ends[c]) for c in LOSSES if ends[c]]),
    ):
        for cause, count in [(None, 0), *losses]:
            left -= count
            yield {
                "entry": entry.name,
                "unit": unit,
                "cause": cause,
                "n_lost": count,
                "n_left": left,
            }


def cliff_checks(problems: dict[str, Record], entries: list[Answers]) -> list[Record]:
    slices = sorted({name for problem in problems.values() for name in problem["slices"]})
    rows: list[Record] = []
    for entry in entries:
        if not entry.cutoff:
            rows.append({"entry": entry.name, "slice": "all", "status": "untestable"})
            continue
        both = [*map(entry.among, sides(problems, entry.cutoff))]
        peers = [
            other
            for other in entries
            if other is not entry and all(len(other.among(s)) >= 0.9 * len(s) for s in both)
        ]
        theirs = {
            key: fmean(scores)
            for key in both[0] + both[1]
            if (scores := [s for other in peers for s in other.scores(other.among([key]))])
        }
        for name in ("all", *slices):
            row: Record = {"entry": entry.name, "slice": name, "status": "untestable"}
            rows.append(row)
            compared = []
            for side, keys in zip(("before", "after"), both, strict=True):
                keys = [k for k in keys if name in ("all", *problems[k]["slices"])]
                keys = [k for k in keys if k in theirs or not peers]
                compared.append(
                    (entry.scores(keys), [theirs[k] for k in keys if peers], entry.labels(keys))
                )
                row[f"n_{side}"] = len(keys)
                for label, values in zip(("pass_at_1", "peers"), compared[-1][:2], strict=True):
                    row[f"{label}_{side}"] = fmean(values) if values else None
            if peers and min(len({*side[2]}) for side in compared) >= 5:
                row |= cliff_figures(*compared)
            elif name == "all":
                break
    tested = with_holm([row for row in rows if "p_value" in row])
    for row in tested:
        is_flagged = row["p_adjusted"] < LEVEL and row["pass_at_1_before"] > row["pass_at_1_after"]
        row["status"] = "flagged" if is_flagged else "not_flagged"
    unknown = dict.fromkeys(("excess_drop", "ci_low", "ci_high", "p_value", "p_adjusted"))
    return tested + [unknown | row for row in rows if "p_value" not in row]


def language_pairs(night: Night) -> list[Record]:
    languages = {each["suite"]: each["language"] for each in night.board["suites"]}
    rows = []
    for first, second in combinations(night.suites, 2):
        twins = [key for key, each in night.problems(first).items() if second in each["twin_in"]]
        others = {entry.name: entry for entry in night.entries(second)}
        for a in night.entries(first) if languages[first] != languages[second] else ():
            if (b := others.get(a.name)) and (shared := b.among(a.among(twins))):
                rates = {
                    "pass_at_1_a": fmean(a.scores(shared)),
                    "pass_at_1_b": fmean(b.scores(shared)),
                }
                figures = pair_figures(a, b, shared) | {"entry": a.name}
                del figures["entry_a"], figures["entry_b"]
                rows.append({"suite_a": first, "suite_b": second} | rates | figures)
    return with_holm(rows)


def check_suite(night: Night, suite: str) -> None:
    problems, entries = night.problems(suite), night.entries(suite)
    configurations = where(night.tables["configurations"], suite=suite)
    run = [entry for entry, each in zip(entries, configurations, strict=True) if each["config"]]
    controls = where(night.tables["controls"], suite=suite)

    def expect(table: str, keys: tuple[str, ...], computed: list[Record]) -> None:
        published = where(night.board[table], suite=suite)
        night.expect_rows(f"{BOARD}, {suite}, {table}", keys, published, computed)

    windows = where(night.board["windows"], suite=suite)
    own = [{"window_id": w["window_id"]} for w in windows if not is_standard(w["window_id"])]
    expect("windows", ("window_id",), standard_windows(problems, entries) + own)
    for window in windows:
        check_window(night, window)
    expect("suites", ("suite",), [{"suite": suite, "n_problems": len(problems)}])
    expect("funnel", ("entry", "unit", "cause"), [r for e in run for r in funnel_of(e, controls)])
    expect("reliability", ("entry", "confidence_low"), [r for e in run for r in bins_of(night, e)])
    expect("contamination", ("entry", "slice"), cliff_checks(problems, entries))
    for entry in entries:
        classes = where(night.board["failure_classes"], suite=suite, entry=entry.name)
        classes = [row for row in classes if row["share"] is not None]
        place = f"{BOARD}, {suite}, failure_classes, {entry.name}"
        n_rejected = len(where(entry.rows, outcome="compile_error"))
        if classes and sum(row["n_answers"] for row in classes) != n_rejected:
            night.faults.append(f"{place}: they do not add up to {n_rejected} compile errors")
        for row in classes if n_rejected else ():
            night.expect(place, row, {"share": row["n_answers"] / n_rejected})


def check_figures(night: Night) -> None:
    for suite in night.suites:
        check_suite(night, suite)
    board, keys = night.board, ("entry", "suite_a", "suite_b")
    night.expect_rows(
        f"{BOARD}, languages", keys, board["language_comparisons"], language_pairs(night)
    )
    windows = {(row["suite"], row["window_id"]) for row in board["windows"]}
    for table in ("windows", "rows", "comparisons", "contamination", "funnel", "reliability"):
        for row in board[table]:
            is_known = (
                row["suite"] in night.suites
                and (row["suite"], row.get("window_id", "all")) in windows
            )
            night.require(
                is_known, f"{BOARD}, {table}: a row is of no suite or window of the night"
            )
    for table in ("history", "errata_effects"):
        night.require(not board[table], f"{BOARD}, {table}: other nights cannot be checked here")
