"""Made-up nights that go through the real search for findings, with no files in the way."""

from datetime import date, timedelta
from functools import cache
from statistics import NormalDist

import numpy as np
from scipy.special import ndtr

from bench_pipeline.findings.answer_sets import AnswerSet, problem_key
from bench_pipeline.findings.models import about_models
from bench_pipeline.findings.search import most_tests
from bench_pipeline.findings.suite_night import SuiteNight
from bench_pipeline.tables.corpus import PROBLEMS
from bench_pipeline.tables.scoring import SCOREBOARD
from bench_pipeline.tables.verification import CONTROLS
from bench_pipeline_tests.support.projects import row_of

START = date(2026, 1, 1)
# This share of the variance in passing is the problem's difficulty; the rest is luck.
SHARED = 0.7


@cache
def _corpus(n_problems):
    names = [f"p{index}" for index in range(n_problems)]
    controls = {
        name: row_of(CONTROLS, problem_digest=name, grading_digest="", is_scored=True)
        for name in names
    }
    problems = dict.fromkeys(names, row_of(PROBLEMS))
    return problems, controls, [*map(problem_key, controls.values())]


def simulate(
    seed, rates, n_problems=164, samples=1, every=1, wobble=0, entries=1, others=0, watch_from=1
):
    """The findings of equal entries whose true rate on night n, from 1, is `rates[n - 1]`.

    They answer anew `every` so many nights. `others` more entries share the error rate.
    """
    chance = np.random.default_rng(seed)
    problems, controls, keys = _corpus(n_problems)
    ease = chance.normal(0, SHARED**0.5, n_problems)
    names = [f"entry-{index}" for index in range(entries)]
    board = {
        name: row_of(SCOREBOARD, config_digest=name, harness="direct", coverage=1) for name in names
    }
    history, known = {name: [] for name in names}, []
    for index, rate in enumerate(rates):
        day = START + timedelta(index)
        for name, sets in history.items():
            if index % every:
                sets.append(sets[-1]._replace(run_date=day))
                continue
            level = NormalDist().inv_cdf(rate + chance.normal(0, wobble))
            passes = chance.binomial(samples, ndtr((level + ease) / (1 - SHARED) ** 0.5))
            sets.append(
                AnswerSet.of(day, name, *np.broadcast_arrays(keys, index + 1, samples, passes))
            )
        if index + 1 >= watch_from:
            night = SuiteNight(day, "suite", problems, controls, board, known, history)
            n_series, n_pairs = most_tests({"suite": {name: history[name][-1:] for name in names}})
            known += [*about_models(night, n_series + others, n_pairs, {}, 1)]
    return known


def finds_drop(seed, after, drop=0.1, **settings):
    """Whether a fall from 70% that follows night `after` is found in the next seven nights."""
    rates = [0.7] * after + [0.7 - drop] * 7
    return any(
        row.state == "fell" for row in simulate(seed, rates, watch_from=after + 1, **settings)
    )
