"""Problems of one group are one draw. `pytest -s` prints the simulations' figures."""

import csv
import json
from itertools import product
from statistics import fmean

import numpy as np
import pytest
from scipy.special import ndtr, ndtri

from bench_pipeline.bundles.audit import faults_of
from bench_pipeline.config.benchmark import Method
from bench_pipeline.scoring.rates import cost_per_solve
from bench_pipeline.scoring.results import EntryResults
from bench_pipeline.stats.groups import Groups
from bench_pipeline.stats.intervals import clopper_pearson, rate_interval
from bench_pipeline.stats.paired import compare
from bench_pipeline_tests.support.boards import made_up_project, write_night
from bench_pipeline_tests.support.projects import cli, sql
from bench_pipeline_tests.support.registered import bundle_of, resealed

SIZES = {"30 of 5": [5] * 30, "unequal": [40, 20, 10, 10] + [3] * 18 + [2] * 8}
CORRELATIONS = [0, 0.3, 0.7, 1]


def grouped_passes(chance, sizes, correlation, rate, n_trials):
    common = np.repeat(chance.normal(size=(n_trials, len(sizes))), sizes, axis=1)
    ease = correlation**0.5 * common + (1 - correlation) ** 0.5 * chance.normal(size=common.shape)
    return (ease < ndtri(rate)).astype(float)


def groups_sized(sizes):
    return Groups.of(np.repeat(range(len(sizes)), sizes).tolist())


@pytest.mark.parametrize("shape", SIZES)
def test_intervals_cover_whatever_the_correlation(shape):
    chance, sizes, coverages = np.random.default_rng(0), SIZES[shape], []
    groups, ones = groups_sized(sizes), [1] * sum(sizes)
    for correlation, rate in product(CORRELATIONS, [0.1, 0.5, 0.85]):
        trials = grouped_passes(chance, sizes, correlation, rate, 1000).tolist()
        intervals = (rate_interval(scores, ones, groups=groups) for scores in trials)
        coverages.append(fmean(low <= rate <= high for low, high in intervals))
    print(f"\nworst coverage, {shape}: {min(coverages):.1%}")
    assert min(coverages) >= 0.94
    alone = (rate_interval(scores, ones) for scores in trials)
    assert fmean(low <= rate <= high for low, high in alone) < 0.8, "the groups must matter"


@pytest.mark.parametrize("shape", SIZES)
def test_equal_entries_seldom_have_a_winner(shape):
    chance, sizes, shares = np.random.default_rng(0), SIZES[shape], []
    groups = groups_sized(sizes)
    for correlation in CORRELATIONS:
        first, second = (grouped_passes(chance, sizes, correlation, 0.5, 1000) for _ in "ab")
        found = (compare(a, b, [1], groups) for a, b in zip(first, second, strict=True))
        shares.append(fmean(each.p_value < 0.05 for each in found))
    print(f"\nmost false winners, {shape}: {max(shares):.1%}")
    assert max(shares) <= 0.05


def test_the_interval_of_cost_per_solve_covers_when_failures_cost_more():
    chance, ones, covered = np.random.default_rng(0), np.ones(60, np.int64), []
    for _ in range(300):
        passed = (ndtr(chance.normal(size=60)) < 0.4).astype(float)
        costs = chance.exponential(np.where(passed, 1, 3))
        entry = EntryResults("a", None, ones, ones, passed, {"cost_usd": costs})
        _, low, high = cost_per_solve(entry, costs.sum(), Method())
        covered.append(low <= (0.4 + 0.6 * 3) / 0.4 <= high)
    print(f"\ncoverage of cost per solve: {fmean(covered):.1%}")
    assert fmean(covered) >= 0.95


# Of ten groups of five alike problems, one entry solves eight and the other five.
WORDS = {"a": "1 " * 40 + "0 " * 10, "b": "1 " * 25 + "0 " * 25}


def test_a_night_and_its_audit_count_groups(tmp_path):
    project = made_up_project(tmp_path, {"a": "", "b": ""})
    problems = {
        n: {"problem_group": f"g{n // 5}", "split": "held_out" if n < 5 else "train"}
        for n in range(50)
    }
    rows = write_night(project, WORDS, problems=problems)
    row = rows["all", "a"]
    assert (row.ci_low, row.ci_high) == pytest.approx(clopper_pearson(8, 10))
    assert (row.rank_low, row.rank_high) == (1, 2)
    query = "SELECT n_groups, p_value FROM windows JOIN comparisons USING (window_id) WHERE window_id = 'all'"
    assert [[*each.values()] for each in sql(tmp_path, query)] == [[10, pytest.approx(0.25, 0.2)]]

    bundle = bundle_of(tmp_path, is_draft=True)
    listed = map(json.loads, bundle.files["problems.jsonl"].splitlines())
    ungrouped = [each | {"grouped_with": None} for each in listed]
    assert "ci_low" in " ".join(faults_of(resealed(bundle, {"problems.jsonl": ungrouped})))
    assert write_night(project, WORDS)["all", "a"].rank_high == 1


@pytest.mark.parametrize(("column", "ranks"), [("Group", [1, 2]), ("topic", [1, 1])])
def test_rank_counts_groups(tmp_path, column, ranks):
    with (path := tmp_path / "results.csv").open("w") as file:
        lines = [
            [name, f"p{n}", passed, f"g{n // 5}"]
            for name, words in WORDS.items()
            for n, passed in enumerate(words.split())
        ]
        csv.writer(file).writerows([["entry", "problem_id", "passed", column], *lines])
    best = json.loads(cli("rank", path, "--json").stdout)["rows"][0]
    assert [best["rank_low"], best["rank_high"]] == ranks


def test_calibrate_counts_groups(tmp_path):
    rows = (f"p{n},{each},0.9,test,g{n // 5}\n" for n, each in enumerate(WORDS["a"].split()))
    (path := tmp_path / "results.csv").write_text(
        "".join(["task_id,passed,confidence,partition,group\n", *rows])
    )
    low = clopper_pearson(8, 10).low
    assert f"{low:.6f}"[:6] in cli("calibrate", path, "--json").stdout
