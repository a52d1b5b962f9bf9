"""Policies beside their baselines, with intervals over problems and paired tests.

A problem counts once, however many samples it has. Rates have Clopper-Pearson intervals and costs
have Student's; neither includes the variation from training on other problems. A policy beats its
baseline if it is ahead in the leaderboard's paired test, by the median p of the repeats, after
Holm's correction over the policies.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from statistics import fmean, median

import numpy as np
from scipy.special import stdtrit

from bench_pipeline.config.benchmark import Method
from bench_pipeline.config.router import RouterSettings
from bench_pipeline.errors import abbreviated, counted
from bench_pipeline.routing.baselines import best_of, equal_cost_mix, every_answer
from bench_pipeline.routing.learned import can_learn
from bench_pipeline.routing.measurements import FOLDS, Floats, Measurements
from bench_pipeline.routing.replay import REPEATS, Replayed, cross_validate
from bench_pipeline.routing.selector import known
from bench_pipeline.stats.groups import draws, freedom
from bench_pipeline.stats.intervals import clopper_pearson, rate_interval
from bench_pipeline.stats.level import ALPHA
from bench_pipeline.stats.paired import FINEST_STEP, compare, holm
from bench_pipeline.tables.routing import RouterPolicyRow
from bench_pipeline.tables.scoring import ScoreboardRow

POLICIES = ("best", "bandit", "learned", "cascade")
# On fewer, the predictor is not worth the time that scikit-learn takes to import.
FEWEST_TO_LEARN_FROM = 100
_MOST_NAMED = 3
_MIX_FOR = "mix for "


@dataclass(frozen=True)
class Evaluation:
    run_date: date
    suite: str
    # Every entry that was offered, even one that had too few answers to take part.
    entries: list[str]
    n_problems: int = 0
    n_folds: int = 0
    n_repeats: int = 0
    # Empty if there was nothing to evaluate, and a note says why.
    policies: list[RouterPolicyRow] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def left_out(scores: Sequence[ScoreboardRow], configured: str) -> dict[str, str]:
    """Policies that would slow a night for nothing, and what each lacks."""
    needs = {}
    if all(row.cost_usd is None for row in scores):  # it would run every answer again
        needs["cascade"] = "an entry of known cost"
    if all(row.n_problems < FEWEST_TO_LEARN_FROM for row in scores):
        needs["learned"] = f"at least {FEWEST_TO_LEARN_FROM} problems"
    needs.pop(configured, None)
    return needs if can_learn() else needs | {"learned": "scikit-learn"}


def evaluate(
    offered: Measurements,
    goal: RouterSettings,
    method: Method,
    kinds: Sequence[str] = POLICIES,
    repeats: int = REPEATS,
) -> Evaluation:
    measured, names = offered.shared(method.min_coverage), [*offered.samples]
    notes = []
    if absent := [name for name in names if name not in measured.samples]:
        notes.append(f"Left out because too few problems were answered: {abbreviated(absent)}.")
    if measured.n_families < 2:
        notes.append("There are too few answered problems to train on some and test on others.")
        return Evaluation(offered.run_date, offered.suite, names, notes=notes)
    singles = {name: each.outcomes() for name, each in measured.samples.items()}
    rows = [_row(measured, name, "single", name, each[None]) for name, each in singles.items()]
    rows.sort(key=lambda row: -row.pass_at_1)
    replayed = cross_validate(measured, goal, kinds, method.seed, repeats)
    rows += _judged(measured, replayed, singles, rows[0].name)
    for noun, options in (
        ("entry", np.array([*singles.values()])),
        ("answer", every_answer(measured.samples)),
    ):
        plan = f"the best {noun} for each problem"
        rows.append(_row(measured, f"hindsight {noun}", "oracle", plan, best_of(options)[None]))
    if unpriced := [name for name, each in singles.items() if np.isnan(each[1]).any()]:
        notes.append(
            f"Left out of mixes and budgets, because the cost is unknown: {abbreviated(unpriced)}."
        )
    if unmet := [kind for kind in kinds if f"{kind} policy" not in replayed]:
        notes.append(f"Left out, as some folds fail the constraints: {', '.join(unmet)}.")
    if (n_problems := len(measured.problems)) < len(offered.problems):
        notes.append(f"These are the {counted(n_problems, 'problem')} that every entry answered.")
    n_folds = min(FOLDS, measured.n_families)
    return Evaluation(
        offered.run_date, offered.suite, names, n_problems, n_folds, repeats, rows, notes
    )


def verdict_on(row: RouterPolicyRow) -> str:
    """For a policy's row."""
    baseline = "the mix" if row.baseline == _MIX_FOR + row.name else "the best entry"
    return f"{'beats' if row.beats_baseline else 'does not beat'} {baseline}"


def _row(
    measured: Measurements, name: str, kind: str, plan: str, outcomes: Floats
) -> RouterPolicyRow:
    """An interval is the mean of each repeat's own, so that repeating narrows nothing."""
    passes, costs, latencies = outcomes.transpose(1, 0, 2)
    n, groups = passes.shape[1], measured.groups
    ends = [
        rate_interval(own.clip(0, 1).tolist(), [1] * n, groups=groups)
        if groups
        else clopper_pearson(min(n, round(own.sum(), 9)), n)
        for own in passes
    ]
    cost = costs.sum(axis=1).mean()
    spread = np.mean([draws(own, groups).std(ddof=1) for own in costs])
    scale = n / np.sqrt(len(groups)) if groups else np.sqrt(n)
    margin = stdtrit(freedom(n, groups), 1 - ALPHA / 2) * scale * spread
    return RouterPolicyRow(
        run_date=measured.run_date,
        suite=measured.suite,
        name=name,
        kind=kind,
        plan=plan,
        n_problems=n,
        pass_at_1=float(passes.mean()),
        ci_low=fmean(each.low for each in ends),
        ci_high=fmean(each.high for each in ends),
        cost_usd=known(cost),
        cost_usd_ci_low=known(np.maximum(0, cost - margin)),
        cost_usd_ci_high=known(cost + margin),
        mean_latency_s=known(latencies.mean()),
        baseline=None,
        delta=None,
        delta_ci_low=None,
        delta_ci_high=None,
        p_adjusted=None,
        beats_baseline=None,
    )


def _judged(
    measured: Measurements, replayed: dict[str, Replayed], singles: dict[str, Floats], best: str
) -> Iterator[RouterPolicyRow]:
    """Each policy against its baseline, and then the mixes that were those baselines."""
    rows, mixes, p_values, groups = [], [], [], measured.groups
    is_priced = any(not np.isnan(each[1]).any() for each in singles.values())
    for name, own in replayed.items():
        row = _row(measured, name, own.kind, _usual(own), own.outcomes)
        rival, baseline = best, singles[best]
        if row.cost_usd is not None and is_priced:
            shares = equal_cost_mix(singles, row.cost_usd / row.n_problems)
            baseline = np.sum([share * singles[each] for each, share in shares.items()], axis=0)
            rival = _MIX_FOR + name
            mixes.append(_row(measured, rival, "mix", _shares(shares), baseline[None]))
        paired = [compare(each[0], baseline[0], [FINEST_STEP], groups) for each in own.outcomes]
        delta, low, high = (round(fmean(each[n] for each in paired), 12) + 0.0 for n in range(3))
        p_values.append(median(each.p_value for each in paired))
        rows.append(replace(row, baseline=rival, delta=delta, delta_ci_low=low, delta_ci_high=high))
    for row, p in zip(rows, holm(p_values), strict=True):
        yield replace(row, p_adjusted=p, beats_baseline=p < ALPHA and (row.delta or 0) > 0)
    yield from mixes


def _usual(replayed: Replayed) -> str:
    total = replayed.plans.total()
    if replayed.kind == "cascade":
        ((plan, n),) = replayed.plans.most_common(1)
        return f"{plan} ({n / total:.0%} of folds)"
    return _shares({name: n / total for name, n in replayed.plans.items()})


def _shares(shares: dict[str, float]) -> str:
    largest = Counter(shares).most_common(_MOST_NAMED)
    return ", ".join(f"{name} {share:.0%}" for name, share in largest if share >= 0.005)
