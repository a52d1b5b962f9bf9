"""The selector and each policy, on made-up measurements."""

import json
from itertools import permutations, product

import numpy as np
import pytest

from bench_pipeline.config.router import RouterSettings
from bench_pipeline.routing.cascade import Plan, Stage, Step
from bench_pipeline.routing.policies import Policies
from bench_pipeline.routing.selector import NoChoiceError, Profile
from bench_pipeline_tests.routing.made_up import measured, noisy, samples

PROFILES = [
    Profile("unpriced", False, 0.9, 200, None, None),
    Profile("dear", False, 0.9, 200, 0.02, 10),
    Profile("cheap", False, 0.8, 200, 0.001, 1),
    Profile("free", False, 0.7, 200, 0.0, 3),
    Profile("local", True, 0.6, 200, 0.0, 20),
    Profile("lucky", False, 1.0, 2, 0.02, 10),
    Profile("unmeasured", True),
]


def choose(policies, request="", seed=0, **goal):
    return policies.choose(RouterSettings(**goal), request, np.random.default_rng(seed))


@pytest.mark.parametrize(
    ("goal", "winner"),
    [
        ({}, "dear"),
        ({"cost_weight": 0}, "dear"),
        ({"cost_weight": 0.5}, "cheap"),
        ({"latency_weight": 0.5}, "cheap"),
        ({"quality_weight": 0}, "free"),
        ({"local_only": True}, "local"),
        ({"free_only": True}, "free"),
        ({"max_cost_usd": 0.001}, "cheap"),
        ({"max_latency_s": 5}, "cheap"),
        ({"cost_weight": 9, "min_quality": 0.75}, "cheap"),
    ],
)
def test_constraints_filter_and_weights_score(goal, winner):
    choice = choose(Policies(PROFILES), **goal)
    assert choice.entry == choice.candidates[0]["entry"] == winner
    assert choice.reason.startswith(winner)


def test_what_is_unknown_meets_no_constraint_and_each_refusal_is_explained():
    with pytest.raises(NoChoiceError) as refused:
        choose(Policies(PROFILES), free_only=True, min_quality=0.75)
    for reason in (
        "unpriced: its cost is unknown",
        "dear: it is not free",
        "free: it passes under 75.0%",
        "its quality is unknown",
    ):
        assert reason in str(refused.value)


def test_unknown_quality_is_wide_so_the_bandit_tries_it():
    policies = Policies([PROFILES[3], PROFILES[-1]])
    unmeasured = choose(policies).candidates[1]
    assert [unmeasured[name] for name in ("quality", "ci_low", "ci_high")] == [None, 0, 1]
    picks = [choose(policies, seed=seed, policy="bandit").entry for seed in range(200)]
    assert 30 < picks.count("unmeasured") < 90


@pytest.mark.parametrize("seed", range(3))
def test_the_bandit_leaves_an_entry_whose_quality_drops_and_returns_when_it_mends(seed):
    policies = Policies([Profile("a", False, 0.9, 164, 0, 1), Profile("b", False, 0.75, 164, 0, 1)])
    generator, goal = np.random.default_rng(seed), RouterSettings(policy="bandit")

    def share_of_a(rate, n):
        picks = []
        for _ in range(n):
            (arm,) = policies.winners(policies.beliefs("bandit", [""], generator), goal)
            policies.bandit.learn("ab"[arm], generator.random() < (rate, 0.75)[arm])
            picks.append(arm == 0)
        return np.mean(picks[-200:])

    assert share_of_a(0.9, 500) > 0.8
    assert share_of_a(0.5, 700) < 0.3  # it keeps trying a little, or it could never return
    assert share_of_a(0.9, 1500) > 0.8


def test_a_cascades_figures_are_the_mean_over_every_order_of_its_samples():
    found = noisy(n=12)
    plan = Plan((Stage("small", 3, 0.4), Stage("large", 2)), share=0.25)
    expected = np.zeros((2, 12))
    orders = [*product(permutations(range(3)), permutations(range(3), 2))]
    for index, (first, second), (weight, n_steps) in product(
        range(12), orders, [(0.75, 3), (0.25, 5)]
    ):
        steps = [Step("small", 0.4)] * 3 + [Step("large")] * 2
        for step, sample in zip(steps[:n_steps], first + second, strict=False):
            answer = found.answers[step.entry, f"p{index}"][sample]
            expected[1, index] += weight * answer.row.cost_usd
            if step.accepts(answer.looks_right, answer.row.confidence):
                break
        expected[0, index] += weight * answer.passed
    assert plan.outcomes(found.samples)[:2] == pytest.approx(expected / len(orders))


def test_the_search_agrees_with_each_plans_own_figures():
    found = noisy()
    cascades = Policies.fit(found, ["cascade"]).cascades
    assert (cascades.paths[-1] >= 0).all()
    for index in range(len(cascades.paths) - 1, 30, -37):
        plan = Plan(tuple(cascades.stages[each] for each in cascades.paths[index] if each >= 0))
        outcomes = plan.outcomes(found.samples)
        cautious = outcomes[1].mean() + outcomes[1].std(ddof=1) / np.sqrt(60)
        assert cascades.whole[:, index] == pytest.approx([*outcomes.mean(axis=1), cautious])


def test_a_cascade_keeps_under_a_ceiling_by_escalating_only_some_requests():
    found = measured(cheap=samples([1, 0] * 20, 0.001), dear=samples([1] * 40, 0.1))
    policies = Policies.fit(found, ["cascade"])
    assert choose(policies, policy="cascade").steps == (Step("cheap"), Step("dear"))
    choices = [choose(policies, "", n, policy="cascade", max_cost_usd=0.02) for n in range(100)]
    assert 0.015 < choices[0].cost_usd <= 0.02
    assert 20 < sum(len(each.steps) == 2 for each in choices) < 45


def test_confidence_catches_what_the_examples_miss():
    cheap = samples([1, 0] * 20, 0.001, [1] * 40, [0.9, 0.3] * 20)
    policies = Policies.fit(measured(cheap=cheap, dear=samples([1] * 40, 0.1)), ["cascade"])
    first, second = choose(policies, policy="cascade").steps
    assert (first, second.entry) == (Step("cheap", 0.9), "dear")
    assert [first.accepts(True, each) for each in (0.9, 0.3, None)] == [True, False, False]


def test_the_predictor_learns_a_real_signal_and_is_stored_as_numbers():
    pytest.importorskip("sklearn")
    texts = [f"{topic} number {n}" for n in range(20) for topic in ("quokka sorting", "graphs")]
    found = measured(texts, sorter=samples([1, 0] * 20, 0.01), grapher=samples([0, 1] * 20, np.nan))
    stored = json.dumps(Policies.fit(found, ["learned", "cascade"]).plain(), allow_nan=False)
    assert "quokka" not in stored
    policies = Policies.of(json.loads(stored))
    assert choose(policies, "Quokka sorting again", policy="learned").entry == "sorter"
    assert choose(policies, "more graphs number 99", policy="learned").entry == "grapher"
    assert choose(policies, policy="cascade").cost_usd is None
