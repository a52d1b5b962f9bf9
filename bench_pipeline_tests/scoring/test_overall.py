"""The score across suites: who gets one, what counts as a draw, and how often its interval holds."""

import json
import random
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.special import ndtr

from bench_pipeline.bundles.audit import faults_of
from bench_pipeline.config.benchmark import Method
from bench_pipeline.scoring.overall import overall
from bench_pipeline.scoring.ranking import rank_window
from bench_pipeline.scoring.windows import Window
from bench_pipeline_tests.support.boards import made_up_project, results_of, write_night
from bench_pipeline_tests.support.registered import bundle_of, resealed


def suite(name, passes, prefix="p", groups=None, samples=1):
    facts = {index: {"group": group} for index, group in enumerate(groups or ())}
    results = results_of(passes, samples, facts=facts)
    problems = [replace(each, id=prefix + each.id[1:]) for each in results.problems]
    return replace(results, suite=name, problems=problems)


def overall_of(*suites):
    found = [rank_window(each, Window("all"), Method()) for each in suites]
    return overall(suites, [each.window for each in found], [r for f in found for r in f.rows])


def test_every_suite_weighs_the_same_and_a_missing_score_is_not_zero():
    small = suite("small", {"a": [1] * 4, "b": [1, 0, 0, 0], "gap": [1, 1, 1, np.nan]})
    large = suite("large", {"a": [0] * 96, "b": [1] * 96, "gap": [1] * 96, "new": [1] * 96}, "q")
    rows = overall_of(small, large).rows
    assert [(row.entry, row.pass_at_1) for row in rows] == [("b", 0.625), ("a", 0.5)]
    # Half of the score rests on four problems, so a hundred cannot order the two.
    assert {(row.rank_low, row.rank_high, row.n_groups) for row in rows} == {(1, 2, 100)}
    assert rows[1].ci_high - rows[1].ci_low > 0.45
    assert overall_of(small).rows == []


def test_the_same_problems_in_another_language_add_no_confidence():
    passes = {"a": [1] * 30 + [0] * 10, "b": [1] * 25 + [0] * 15}
    alone = rank_window(suite("python", passes), Window("all"), Method()).rows[0]
    twins = overall_of(*(suite(name, passes) for name in "xyz")).rows[0]
    assert (twins.ci_low, twins.ci_high) == pytest.approx((alone.ci_low, alone.ci_high))
    assert (twins.n_problems, twins.n_groups, twins.rank_high) == (120, 40, 2)
    apart = overall_of(*(suite(name, passes, name) for name in "xyz")).rows[0]
    assert (apart.n_groups, apart.rank_high) == (120, 1) and apart.ci_low > twins.ci_low + 0.05


def test_groups_join_problems_within_and_across_suites():
    passes = {"a": [1, 0, 1, 0]}
    first = suite("first", passes, groups=["sort", "sort", None, None])
    second = suite("second", passes, "q", ["Sort", "p002", None, None])
    found = overall_of(first, second)
    assert found.links == [["p000", "q000"], ["p002", "q001"]] and found.rows[0].n_groups == 5


@pytest.mark.parametrize(
    ("sizes", "skills", "is_shared", "samples"),
    [
        ((31, 31, 31), (1.2, 1.2, 1.2), True, 1),
        ((31, 31), (2.0, 0.5), True, 10),
        ((8, 164), (1.5, -0.5), False, 1),
        ((20, 100), (0.0, 0.0), True, 5),
    ],
)
def test_intervals_and_ranks_hold_their_level(sizes, skills, is_shared, samples):
    """Three equal entries, on problems whose difficulty is the same in every suite that has them."""
    rng, n_runs, n_held, n_false = np.random.default_rng(0), 300, 0, 0
    truth, spread = np.mean(ndtr(skills)), 0.95
    templates = [
        suite(f"s{at}", dict.fromkeys("abc", [0] * n), "p" if is_shared else f"s{at}", (), samples)
        for at, n in enumerate(sizes)
    ]
    windows = [rank_window(each, Window("all"), Method()).window for each in templates]
    for _ in range(n_runs):
        suites, hardness = [], None
        for template, skill in zip(templates, skills, strict=True):
            if hardness is None or not is_shared:
                common, own = rng.normal(size=max(sizes)), rng.normal(size=(3, max(sizes)))
                hardness = spread * (0.5**0.5 * common + 0.5**0.5 * own)
            chance = ndtr((skill - hardness[:, : len(template.problems)]) / (1 - spread**2) ** 0.5)
            passed = zip(template.entries, rng.binomial(samples, chance), strict=True)
            suites.append(replace(template, entries=[replace(e, passed=p) for e, p in passed]))
        ranked = {"window_id": "all", "rank_low": 1, "mean_cost_usd": None}
        rows = [
            SimpleNamespace(entry=entry.id, pass_at_1=entry.scores.mean(), **ranked)
            for each in suites
            for entry in each.entries
        ]
        found = overall(suites, windows, rows).rows
        n_held += sum(row.ci_low <= truth <= row.ci_high for row in found)
        n_false += any(row.rank_low > 1 for row in found)
    print(f"held {n_held / 3 / n_runs:.1%}, false order {n_false / n_runs:.1%}")
    assert n_held / 3 / n_runs >= 0.94 and n_false / n_runs <= 0.06


def test_the_audit_recomputes_it(tmp_path):
    rng = random.Random(0)
    project = made_up_project(tmp_path, dict.fromkeys("abc", "samples = 2"), suites=["py", "rust"])
    answers = {
        name: " ".join("".join(rng.choices("10", [skill, 1 - skill], k=2)) for _ in range(30))
        for name, skill in zip("abc", (0.95, 0.8, 0.1), strict=True)
    }
    write_night(project, answers, problems={n: {"problem_group": f"g{n // 3}"} for n in range(9)})
    bundle = bundle_of(tmp_path, is_draft=True)
    assert faults_of(bundle) == []
    board = bundle.json("leaderboard.json")
    last = board["overall"][-1]
    assert (last["entry"], last["rank_low"], last["n_groups"]) == ("c", 3, 24)
    changed = json.loads(json.dumps(board)) | {"linked_problems": [["p10", "p11"]]}
    assert "n_groups is 24" in str(faults_of(resealed(bundle, {"leaderboard.json": changed})))
    del board["overall"][0]
    assert "overall, a: it is missing" in str(
        faults_of(resealed(bundle, {"leaderboard.json": board}))
    )
