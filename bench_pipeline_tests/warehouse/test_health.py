"""A suite's health, in the views and in the terminal."""

import json

import numpy as np
import pytest

from bench_pipeline.terminal.health import print_health
from bench_pipeline_tests.docs.pages import blocks, page
from bench_pipeline_tests.support.boards import JANUARY, made_up_project, write_night
from bench_pipeline_tests.support.corpora import corpus
from bench_pipeline_tests.support.health import World
from bench_pipeline_tests.support.projects import sql


def health_of(folder, answers, samples=1, **night):
    project = made_up_project(folder, dict.fromkeys(answers, f"samples = {samples}"))
    write_night(project, answers, **night)
    found = json.loads(corpus(folder, "health", "--json").stdout)
    return found["suites"][0], found["problems"], corpus(folder, "health").stdout


@pytest.fixture(scope="module")
def one_sample(tmp_path_factory):
    """The latest night, after another. `absent` is unranked, and alone solves the second."""
    folder = tmp_path_factory.mktemp("health")
    answers = {"strong": "1 0 0" + " 1" * 17, "weak": "1 0 1" + " 0" * 17}
    write_night(made_up_project(folder, {"weak": ""}), {"weak": "0 1 1"}, day=JANUARY)
    return folder, *health_of(folder, answers | {"absent": "0 1" + " -" * 18})


def test_idle_and_inverted_problems_are_named(one_sample):
    _, suite, problems, shown = one_sample
    statuses = [each["status"] for each in problems]
    assert statuses == ["always_solved", "never_solved", "inverted", *["mixed"] * 17]
    assert (problems[2]["strong_score"], problems[2]["weak_score"]) == (0, 1)
    assert [suite[f"n_{each}"] for each in statuses[:3]] == [1, 1, 1] and suite["n_entries"] == 2
    assert "Always solved: 1 (5%). p00" in shown and "Never solved: 1 (5%). p01" in shown
    assert "p02" in shown and "p03" not in shown


def test_with_one_sample_the_worth_of_more_is_unknown(one_sample):
    _, suite, _, shown = one_sample
    assert suite["sampling_share"] is suite["break_even_usd"] is None
    assert "cannot be known" in shown and "Add problems if" not in shown


@pytest.mark.parametrize(
    ("cost", "words"), [(None, "under 3.0 times what its answers cost"), (0, "they are free")]
)
def test_answers_of_unknown_or_no_cost_still_get_advice(one_sample, capsys, cost, words):
    known = {"n_resampled": 2, "sampling_share": 0.4, "samples_worth_problems": 5}
    print_health(
        one_sample[1] | known | {"break_even_ratio": 3, "answers_usd": cost}, one_sample[2]
    )
    assert words in capsys.readouterr().out


def test_the_sql_of_the_page_runs(one_sample):
    assert all(sql(one_sample[0], each) for each in blocks(page("improving-problems.md"), "sql"))


def test_a_suite_or_a_night_that_is_not_there_is_named(one_sample, tmp_path):
    assert (
        "Did you mean 'tiny'" in corpus(one_sample[0], "health", "--suite", "tin", status=2).stderr
    )
    made_up_project(tmp_path, {"a": ""})
    assert "no leaderboard yet" in corpus(tmp_path, "health", status=2).stderr


def test_the_advice_agrees_with_a_calculation_that_counts_a_group_once(tmp_path):
    answers = {"a": "11 11 10 00 11 00 10 11", "b": "00 00 10 11 10 11 00 11"}
    paired = {index: {"problem_group": "twins"} for index in (0, 1)}
    suite, _, shown = health_of(tmp_path, answers, samples=2, problems=paired)
    a, b = (np.array([[*map(int, word)] for word in each.split()]) for each in answers.values())
    gaps = (a - b).mean(axis=1) - (a - b).mean()
    whole = (np.array([gaps[:2].sum(), *gaps[2:]]) ** 2).sum() * 7 / 6
    share = (a.var(axis=1, ddof=1) + b.var(axis=1, ddof=1)).sum() / 2 / whole
    assert suite["sampling_share"] == pytest.approx(share)
    n_new, cost = suite["samples_worth_problems"], suite["answers_usd"]
    growth, pads = 1 + n_new / 8, 2 * (8 / 7) ** 2
    assert (growth * whole + pads) / growth**2 == pytest.approx(whole * (1 - share / 2) + pads)
    assert n_new * (suite["break_even_usd"] + cost / 8) == pytest.approx(cost)
    assert "Add problems if you can write one for under $" in shown
    assert suite["n_inverted"] is None and "cannot order any two entries" in shown


@pytest.mark.parametrize(
    ("answers", "share", "words"),
    [
        ({"a": "11 00 11", "b": "00 00 11"}, 0, "more would add nothing"),
        ({"a": "10 01 10", "b": "01 10 10"}, 1, "Otherwise add samples"),
        ({"a": "11 00 11", "b": "11 00 11"}, None, "never differ"),
        ({"a": "10 00 11"}, None, "two ranked entries"),
    ],
)
def test_the_ends_of_the_scale(tmp_path, answers, share, words):
    suite, _, shown = health_of(tmp_path, answers, samples=2)
    assert suite["sampling_share"] == share and words in shown


@pytest.mark.parametrize(
    ("world", "n", "samples"),
    [(World(lead=0.45, quirks=0.5), 60, 5), (World(lead=1.0, quirks=3), 100, 2)],
)
def test_in_simulation_the_advice_buys_the_more_power(world, n, samples):
    chance, n_nights = np.random.default_rng(0), 1000
    advice = world.advice(chance, 30, n, samples)
    share, limit, money = (
        np.median(advice[name]) for name in ("sampling_share", "break_even_usd", "answers_usd")
    )
    assert share == pytest.approx(world.sampling_share(chance, samples), abs=0.05)
    by_samples = world.power(chance, n_nights, n, 2 * samples)
    cheap, even, dear = (
        world.power(chance, n_nights, n + money / (price + money / n), samples)
        for price in (limit / 10, limit, limit * 10)
    )
    assert cheap > by_samples > dear and even == pytest.approx(by_samples, abs=0.06)
