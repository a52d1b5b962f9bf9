"""The macros of bench.duckdb give what the Python statistics give."""

import random
from datetime import timedelta
from itertools import permutations
from statistics import fmean

import duckdb
import numpy as np
import pytest
from scipy.special import stdtr, stdtrit

from bench_pipeline.config.benchmark import Method
from bench_pipeline.night.results import pool_dates, stored_observations, stored_results
from bench_pipeline.night.suites import stored_suites
from bench_pipeline.scoring.observations import PinnedEntry, pooled
from bench_pipeline.scoring.rates import pass_rate
from bench_pipeline.scoring.results import EntryResults, groups_of
from bench_pipeline.stats.groups import among
from bench_pipeline.stats.intervals import clopper_pearson, wilson
from bench_pipeline.stats.paired import compare, sign_flip_p
from bench_pipeline.tables.generation import DISCARDS, GENERATIONS
from bench_pipeline.tables.scoring import SCOREBOARD
from bench_pipeline.warehouse.database import database_path, query, rebuild
from bench_pipeline.warehouse.opening import open_warehouse
from bench_pipeline.warehouse.scripts import run_scripts
from bench_pipeline_tests.support.boards import DAY, made_up_project, write_night
from bench_pipeline_tests.support.projects import row_of
from bench_pipeline_tests.support.sampling import sample


def close_to(*figures):
    return tuple(
        None if each is None else pytest.approx(each, rel=1e-7, abs=1e-12) for each in figures
    )


@pytest.fixture(scope="module")
def macros():
    """Evaluates an expression on many rows at once, as a query does."""
    with duckdb.connect() as client:
        run_scripts(client, "statistics")

        def evaluate(expression, **columns):
            given = ", ".join(f"unnest(${name}) AS {name}" for name in columns)
            return client.execute(f"SELECT {expression} FROM (SELECT {given})", columns).fetchall()

        yield evaluate


def test_intervals_agree_from_one_trial_to_a_million(macros):
    chance = random.Random(0)
    trials = [10 ** chance.uniform(0, 6) for _ in range(500)]
    shares = [0, 1, 1e-4, 1 - 1e-4, *(chance.random() for _ in range(6))]
    successes = [chance.choice(shares) * n for n in trials]
    ends = "wilson_low(k, n), wilson_high(k, n), _rate_low(k, n, ''), 1 - _rate_low(n - k, n, '')"
    assert macros(ends, k=successes, n=trials) == [
        close_to(*wilson(k, n), *clopper_pearson(k, n))
        for k, n in zip(successes, trials, strict=True)
    ]


def test_an_interval_of_nothing_or_of_nonsense_is_unknown(macros):
    found = macros("wilson_low(k, n), wilson_high(k, n)", k=[0, None, 6, -1], n=[0, 5, 5, 5])
    assert found == [(None, None)] * 4


def test_students_t_agrees(macros):
    chance = random.Random(0)
    freedoms = [10 ** chance.uniform(-1, 5) for _ in range(300)]
    values = [chance.choice([0, 0.01, 1, 5]) * chance.gauss() for _ in freedoms]
    assert macros("_t_critical(df), _t_p(t, df)", df=freedoms, t=values) == [
        close_to(stdtrit(df, 0.975), 2 * stdtr(df, -abs(t)))
        for df, t in zip(freedoms, values, strict=True)
    ]


def test_the_sign_flip_test_agrees_in_each_of_its_forms(macros):
    chance = np.random.default_rng(0)
    cases = [
        chance.integers(-most, most + 1, n) + (chance.random(n) < lean)
        for n in (1, 2, 9, 60, 1500)
        for most in (0, 1, 5)
        for lean in (0, 0.05, 0.5)
    ]
    cases += [chance.choice([-3, 3], n) for n in (7, 20_000)]
    sizes = [np.abs(each[each != 0]).tolist() for each in cases]
    sides = [int(min(each[each > 0].sum(), -each[each < 0].sum())) for each in cases]
    assert macros("_sign_flip_p(sizes, side)", sizes=sizes, side=sides) == [
        close_to(sign_flip_p(each)) for each in cases
    ]


@pytest.fixture(scope="module", params=sample(range(5), 0, also={2, 3, 4}.__contains__))
def history(request, tmp_path_factory):
    """Nights in no order, some of them revised, with the database brought up to date after each."""
    chance, folder = random.Random(request.param), tmp_path_factory.mktemp("history")
    method = Method(interval="wilson" if request.param == 3 else "clopper-pearson")
    is_grouped, is_recorded, has_weights = request.param % 2, request.param == 2, request.param == 4
    (folder / "answers.jsonl").write_text("")
    days = [DAY + timedelta(n) for n in chance.sample(range(9), 6)]
    for day in [*days, *chance.sample(days, 2)]:
        samples = {"a": 1, "b": chance.choice([2, 3, 5]), "c": chance.choice([1, 4])}
        settings = {
            name: 'answers = { tiny = "answers.jsonl" }'
            if is_recorded
            else f"samples = {n}\ntemperature = {chance.choice([0.5, 0.5, 0.5, 0.8])}"
            for name, n in samples.items()
        }
        project = made_up_project(
            folder, settings, f'interval = "{method.interval}"\nmax_withheld = 1'
        )
        source = {"answers_digest": chance.choice("xxy")} if is_recorded else {}
        weights = chance.choice([None, "first", "first", "second"] if has_weights else [None])
        source["weights_digest"] = weights
        problems = {n: _problem(chance, is_grouped) | source for n in range(chance.randint(12, 14))}
        answers = {name: _answers(chance, problems.values(), n) for name, n in samples.items()}
        write_night(project, answers, day, problems, batch=f"{chance.choice('xxyz')} {weights}")
        rebuild(warehouse := open_warehouse(project))
    asked = sorted({row.request_digest for row in warehouse.rows(GENERATIONS)} - {None})
    warehouse.add(DISCARDS, [row_of(DISCARDS, request_digest=each) for each in asked[::10]])
    return warehouse, sorted(days), method


def _problem(chance, is_grouped):
    changes = {"difficulty": chance.choice(["easy", "hard"])}
    if is_grouped:
        changes["problem_group"] = chance.choice([None, None, "big", "Big", "small", "P00"])
    if chance.random() < 0.1:
        changes["mark"] = f"reworded {chance.random()}"
    if chance.random() < 0.05:
        changes |= {"status": "withheld", "is_scored": False}
    return changes


def _answers(chance, problems, samples):
    """Complete, partial or missing. As on a real night, a withheld problem has none."""
    lacking, letters = chance.choice(
        [(0, "01c1"), (0, "01"), (0.2, "0101!"), (0.2, "011"), (1, "")]
    )
    return " ".join(
        "-"
        if chance.random() < lacking or "is_scored" in problem
        else "".join(chance.choices(letters, k=samples))
        for problem in problems
    )


def results_on(warehouse, day):
    return stored_results(warehouse, day, warehouse.rows(SCOREBOARD, day))["tiny"]


def slices_of(results):
    for label in ("easy", "hard"):
        yield label, results.where(f"difficulty={label}" in p.slices for p in results.problems)


@pytest.mark.parametrize("nights", [1, 2, 4, 50])
def test_rolling_pools_the_answers_that_a_window_would(history, nights):
    warehouse, _, method = history
    expected, discarded = [], {row.request_digest for row in warehouse.rows(DISCARDS)}
    for score in warehouse.rows(SCOREBOARD):
        day, entry = score.run_date, PinnedEntry.as_scored(score)
        suite = stored_suites(warehouse, day, ["tiny"])["tiny"]
        days, ids = pool_dates(warehouse, day, nights), sorted(suite.scored)
        pool = pooled(
            [stored_observations(warehouse, d, entry, suite) for d in days], entry, discarded
        )
        groups = groups_of(suite.scored[name] for name in ids)
        results = EntryResults.of_answers(entry.id, None, ids, pool, groups=groups)
        expected.append(close_to(*pass_rate(results, method), results.graded.sum()))
    found = query(warehouse, f"SELECT pass_at_1, ci_low, ci_high, n_samples FROM rolling({nights})")
    assert found[1] == expected


def test_pass_rates_are_the_scoreboards_on_any_slice(history):
    warehouse, days, method = history
    for day in days:
        results = results_on(warehouse, day)
        expected = {
            (entry.id, label): close_to(*rate)
            for label, chosen in slices_of(results)
            for entry in results.entries
            if (rate := pass_rate(entry, method, chosen=chosen)).value is not None
        }
        columns = "entry, slice, pass_at_1, ci_low, ci_high"
        _, rows = query(
            warehouse, f"SELECT {columns} FROM pass_rates(difficulty, night := '{day}')"
        )
        assert {row[:2]: row[2:] for row in rows} == expected


def test_paired_is_the_boards_test_on_any_slice(history):
    warehouse, days, _ = history
    expected, found = {}, {}
    for day in days:
        results = results_on(warehouse, day)
        for a, b in permutations(results.entries, 2):
            for label, chosen in slices_of(results):
                if (shared := chosen & (a.graded > 0) & (b.graded > 0)).any():
                    scores = a.scores[shared], b.scores[shared]
                    samples = a.denominators(shared) | b.denominators(shared)
                    test = compare(*scores, samples, among(results.groups, shared))
                    expected[day, a.id, b.id, label] = close_to(
                        shared.sum(), *map(fmean, scores), *test
                    )
            call = f"paired('{a.id}', '{b.id}', slice := difficulty, night := '{day}')"
            _, rows = query(warehouse, f"SELECT * EXCLUDE suite FROM {call}")
            found |= {row[:4]: row[4:] for row in rows}
    assert expected and found == expected


def test_answers_and_scores_add_up_to_the_scoreboard(history):
    warehouse, _, _ = history
    _, rows = query(
        warehouse,
        """
        SELECT run_date, entry, count(passed), count(*) FILTER (passed), count(*) - count(passed),
               (SELECT avg(score) FROM scores WHERE run_date = a.run_date AND entry = a.entry)
        FROM answers AS a GROUP BY run_date, entry
        """,
    )
    assert {row[:2]: row[2:] for row in rows} == {
        (row.run_date, row.entry): close_to(
            row.n_samples, row.n_passed or 0, row.n_infra_errors, row.pass_at_1
        )
        for row in warehouse.rows(SCOREBOARD)
        if row.n_samples or row.n_infra_errors
    }


def test_flips_are_the_changes_from_each_entrys_last_night_with_a_score(history):
    warehouse, days, _ = history
    expected, last = set(), {}
    for day in days:
        results = results_on(warehouse, day)
        for entry in (each for each in results.entries if each.graded.any()):
            now = dict(
                zip(results.ids(entry.graded > 0), entry.scores[entry.graded > 0], strict=True)
            )
            before, last[entry.id] = last.get(entry.id, {}), now
            expected |= {
                (day, entry.id, name, before[name], now[name])
                for name in before.keys() & now.keys()
                if before[name] != now[name]
            }
    columns = "run_date, entry, problem_id, score_before, score_after"
    assert expected and query(warehouse, f"SELECT {columns} FROM flips ORDER BY ALL")[1] == sorted(
        expected
    )


def test_a_database_that_followed_every_change_equals_one_made_from_nothing(history):
    warehouse, _, _ = history

    def contents():
        return [
            query(warehouse, f"FROM {name} ORDER BY ALL") for name in ("answers", "flips", "scores")
        ]

    followed = contents()
    database_path(warehouse).unlink()
    assert contents() == followed
