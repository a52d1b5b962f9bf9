"""Measurements and projects with known answers."""

import json

import numpy as np

from bench_pipeline.config.entries import Entry
from bench_pipeline.corpus.problems import CaseTests, Problem
from bench_pipeline.routing.measurements import GradedAnswer, Measurements, Samples
from bench_pipeline.tables.generation import GENERATIONS
from bench_pipeline_tests.support.projects import (
    BAD,
    DAY,
    GOOD,
    make_project,
    row_of,
    task,
    write_jsonl,
)

# It passes the docstring's example, and fails the hidden test.
SLY = "def triple(n):\n    return n + 4\n"


def samples(passed, cost, looks_right=None, confidence=np.nan, latency=1.0):
    passed = np.array(passed, float).reshape(len(passed), -1)
    looks_right = passed if looks_right is None else looks_right
    others = (np.array(each, float) for each in (looks_right, confidence, cost, latency))
    return Samples(
        passed,
        *(
            np.where(np.isnan(passed), np.nan, each.reshape(passed.shape) if each.ndim else each)
            for each in others
        ),
    )


def _answer(entry, sample, passed, looks_right, confidence, cost_usd, latency_s):
    stated = {"confidence": confidence, "cost_usd": cost_usd, "latency_s": latency_s}
    return GradedAnswer(
        row_of(GENERATIONS, entry=entry, sample=sample, **stated), passed, looks_right
    )


def measured(texts=None, groups=None, **entries):
    n = len(next(iter(entries.values())).passed)
    problems = [
        Problem(
            id=f"p{index}",
            language="python",
            entry_point="f",
            prompt=texts[index] if texts else f"problem {index}",
            group=groups[index] if groups else None,
            tests=CaseTests(cases=[]),
        )
        for index in range(n)
    ]
    answers = {
        (name, problem.id): [
            _answer(name, sample, *(values[index, sample] for values in own))
            for sample in range(own.counts[index])
        ]
        for name, own in entries.items()
        for index, problem in enumerate(problems)
    }
    listed = [Entry(id=name, model=name, answers={"s": "unread"}) for name in entries]
    return Measurements(DAY, "s", listed, problems, entries, answers)


def noisy(seed=0, n=60, n_samples=3):
    """Three entries, whose visible checks miss some wrong answers."""
    generator, entries = np.random.default_rng(seed), {}
    ease = generator.normal(size=(n, 1))
    for name, skill, cost in (("small", 0.2, 0.001), ("medium", 0.8, 0.004), ("large", 1.8, 0.03)):
        passed = ease + skill + generator.normal(size=(n, n_samples)) > 0
        entries[name] = samples(
            passed,
            cost * generator.uniform(0.5, 1.5, passed.shape),
            passed | (generator.random(passed.shape) < 0.3),
            generator.random(passed.shape) / 2 + passed / 3,
        )
    return measured(**entries)


def answers(folder, name, codes, cost=None, latency=1.0, **settings):
    rows = [
        {"task_id": f"t{index}", "solution": code, "cost_usd": cost, "latency_s": latency}
        | {"input_tokens": 10, "output_tokens": 20}
        for index, code in enumerate(codes)
    ]
    write_jsonl(folder / f"{name}.jsonl", rows)
    keys = "".join(f"{key} = {json.dumps(value)}\n" for key, value in settings.items())
    return f'[[entry]]\nid = "{name}"\nmodel = "m-{name}"\nanswers = {{ tiny = "{name}.jsonl" }}\n{keys}'


def router(name="router", entries=("cheap", "dear"), **settings):
    keys = "".join(f"{key} = {json.dumps(value)}\n" for key, value in settings.items())
    return f'[[entry]]\nid = "{name}"\n[entry.router]\nentries = {json.dumps(entries)}\n{keys}'


def two_entries(folder, *tables):
    """Of ten problems, `cheap` gets six right, three visibly wrong, and one wrong unseen."""
    prompt = 'def triple(n):\n    """Quokka {}.\n    >>> triple(2)\n    6\n    """\n'
    tasks = [task(f"t{index}", prompt=prompt.format(index)) for index in range(10)]
    # What follows the stop string would not compile.
    codes = [f"{code}STOP(" for code in [GOOD] * 6 + [BAD] * 3 + [SLY]]
    cheap = answers(folder, "cheap", codes, 0.001, local=True, stop=["STOP"])
    return make_project(
        folder, tasks, cheap, answers(folder, "dear", [GOOD] * 10, 0.1, 9.0), *tables
    )
