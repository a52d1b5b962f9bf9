"""Cross-validation: what a policy may see, and what is said of it."""

from dataclasses import replace

import numpy as np
import pytest

from bench_pipeline.config.benchmark import Method
from bench_pipeline.config.entries import Entry
from bench_pipeline.config.router import RouterSettings, Routing
from bench_pipeline.routing.baselines import equal_cost_mix
from bench_pipeline.routing.entry import routes
from bench_pipeline.routing.evaluation import POLICIES, evaluate, verdict_on
from bench_pipeline.routing.replay import fold_decisions
from bench_pipeline.site.router_page import frontier_chart
from bench_pipeline.stats.intervals import clopper_pearson
from bench_pipeline.tables.routing import ROUTER_POLICIES
from bench_pipeline_tests.routing.made_up import measured, noisy, samples
from bench_pipeline_tests.support.projects import row_of

pytest.importorskip("sklearn")


def with_verdicts_flipped(found, problems):
    changed = {}
    for name, own in found.samples.items():
        passed = own.passed.copy()
        passed[problems] = 1 - passed[problems] if name == "large" else 1
        changed[name] = own._replace(passed=passed)
    return measured(**changed)


def rows_of(found, repeats=2, kinds=("best", "bandit", "cascade"), **goal):
    evaluation = evaluate(found, RouterSettings(**goal), Method(), kinds, repeats)
    return {row.name: row for row in evaluation.policies}


def test_a_folds_own_verdicts_change_none_of_its_choices():
    def choices(found):
        return [
            {name: each if kind == "cascade" else each.tolist() for name, kind, each in made}
            for _, made in fold_decisions(found, RouterSettings(), POLICIES, 0, 0)
        ]

    found = noisy()
    (_, test), *_ = found.folds([0, 0])
    before, after = choices(found), choices(with_verdicts_flipped(found, test))
    assert {f"{kind} policy" for kind in POLICIES} < before[0].keys()
    assert after[0] == before[0]
    # The other folds train on those verdicts, so the change is one that a policy would notice.
    for name in ("bandit policy", "learned policy", "cascade policy"):
        assert [each[name] for each in after[1:]] != [each[name] for each in before[1:]]


@pytest.mark.parametrize("policy", POLICIES)
def test_nor_do_they_change_a_router_entrys_calls(policy):
    def calls(found, is_first_fold):
        entry = Entry.model_construct(router=Routing(policy=policy, entries=[*found.samples]))
        return [
            [(row.entry, row.sample) for row in called]
            for fold, _, called in routes(found, entry)
            if (fold == 0) == is_first_fold
        ]

    found = noisy()
    changed = with_verdicts_flipped(found, found.folds(0)[0][1])
    assert calls(changed, True) == calls(found, True)
    assert calls(changed, False) != calls(found, False)


def test_a_family_is_never_on_both_sides_and_every_problem_is_tested_once():
    found = measured(groups=[f"g{n % 7}" for n in range(30)], a=samples([1] * 30, 0))
    folds = found.folds(3)
    assert sorted(index for _, test in folds for index in test) == [*range(30)]
    for training, test in folds:
        assert not set(training % 7) & set(test % 7)


def test_neither_samples_nor_repeats_narrow_an_interval_or_raise_the_cost():
    cheap, dear = np.array([1, 0] * 20), np.array([1] * 36 + [0] * 4)
    once = measured(cheap=samples(cheap, 0.001), dear=samples(dear, 0.1))
    fivefold = measured(
        cheap=samples(np.tile(cheap, (5, 1)).T, 0.001), dear=samples(np.tile(dear, (5, 1)).T, 0.1)
    )
    few, many = rows_of(once, 1), rows_of(fivefold, 6)
    assert (many["dear"].ci_low, many["dear"].ci_high) == clopper_pearson(36, 40)
    assert many["dear"].cost_usd == pytest.approx(4)
    for column in ("ci_low", "ci_high", "cost_usd", "cost_usd_ci_high", "delta_ci_low"):
        assert getattr(many["cascade policy"], column) == pytest.approx(
            getattr(few["cascade policy"], column)
        )


def test_a_cascade_beats_the_mix_only_if_its_check_tells_something():
    passed, dear = [1, 0] * 40, samples([1] * 80, 0.1)
    told = rows_of(measured(cheap=samples(passed, 0.001), dear=dear))
    cascade, mix = told["cascade policy"], told["mix for cascade policy"]
    assert (cascade.pass_at_1, verdict_on(cascade)) == (1, "beats the mix")
    assert cascade.cost_usd == pytest.approx(80 * 0.001 + 40 * 0.1) == mix.cost_usd
    assert told["hindsight entry"].cost_usd == pytest.approx(40 * 0.001 + 40 * 0.1)
    blind = rows_of(measured(cheap=samples(passed, 0.001, [1, 1, 0, 0] * 20), dear=dear))
    assert {verdict_on(row) for row in blind.values() if row.baseline} == {"does not beat the mix"}


def test_the_mix_passes_over_an_entry_that_two_others_beat():
    points = {"a": (0.5, 1), "poor": (0.55, 2), "b": (0.9, 3), "unpriced": (1, np.nan)}
    singles = {name: np.array([[*point, 0.0]]).T for name, point in points.items()}
    assert equal_cost_mix(singles, 2) == {"a": 0.5, "b": 0.5}
    assert equal_cost_mix(singles, 9) == {"b": 1}


def test_unknown_cost_stays_unknown_and_is_in_no_budget():
    rows = rows_of(measured(a=samples([1, 0] * 10, np.nan), b=samples([0, 1] * 10, np.nan)))
    assert {row.cost_usd for row in rows.values()} == {None}
    assert [name for name in rows if "cascade" in name] == ["cascade policy"]
    assert verdict_on(rows["cascade policy"]) == "beats the best entry"


def test_the_verdict_names_the_baseline_that_was_used():
    # A policy may avoid each call of unknown cost, while no entry has a price to mix by.
    row = row_of(ROUTER_POLICIES, name="p", cost_usd=1.0, baseline="dear", beats_baseline=False)
    assert verdict_on(row) == "does not beat the best entry"


@pytest.mark.parametrize("cost", [0, 0.001, 0.09])
def test_the_chart_joins_the_frontier_and_keeps_every_point_inside(cost):
    found = measured(cheap=samples([1, 0] * 10, cost), dear=samples([1] * 20, 0.1))
    chart = frontier_chart([*rows_of(found, 1).values()])
    marks = {mark.title.partition(":")[0]: mark for mark in chart.marks}
    assert all(0 <= mark.x <= 100 and 0 <= mark.y <= 100 for mark in chart.marks)
    assert len(chart.x.ticks) > 1 and (marks["dear"].label, marks["cheap"].label) == ("1", "2")
    _, (left, right, top, higher) = marks["cheap"].whiskers
    assert left < right <= marks["dear"].x and higher < top


def test_what_is_left_out_is_named():
    found = noisy()
    found = replace(found, samples=found.samples | {"small": samples([1] + [np.nan] * 59, 0)})
    evaluation = evaluate(found, RouterSettings(local_only=True), Method(), ["cascade"], 1)
    assert {row.kind for row in evaluation.policies} == {"single", "oracle"}
    first, second = evaluation.notes
    assert first.endswith("were answered: small.") and second.endswith("constraints: cascade.")
