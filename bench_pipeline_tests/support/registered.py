"""Nights for tests of evidence, and bundles that someone has meddled with."""

import json
import random
from dataclasses import replace
from datetime import timedelta

from bench_pipeline.bundles.audit import require_sound
from bench_pipeline.bundles.bundle import Bundle
from bench_pipeline.night.boards import public_board
from bench_pipeline.night.commands.bundling import night_bundles
from bench_pipeline.night.context import Night
from bench_pipeline.project import Project
from bench_pipeline_tests.support.boards import DAY, made_up_project, write_night
from bench_pipeline_tests.support.projects import BAD, GOOD, make_project, recorded

WINDOWS = """
[[benchmark.window]]
id = "february"
from = 2026-01-20
to = 2026-02-28
[[benchmark.window]]
id = "early"
to = 2026-01-15
split = "held_out"
[[benchmark.window]]
id = "pooled"
nights = 2
"""


def random_night(folder, seed):
    """Two made-up nights with every kind of window, gap and figure. Returns the project."""
    rng = random.Random(seed)
    method = rng.choice(["clopper-pearson", "clopper-pearson", "wilson", "bootstrap"])
    samples = {name: rng.choice([1, 1, 2, 5]) for name in "abcd"[: rng.randint(2, 4)]}
    cutoffs = ["training_cutoff = 2026-01-12", "training_cutoff = 2026-01-24", ""]
    entries = {
        name: f"samples = {n}\n{cutoffs[index % 3]}\n" + 'confidence = "stated"' * (index % 2 == 0)
        for index, (name, n) in enumerate(samples.items())
    }
    settings = f'k = [1, 2]\ninterval = "{method}"\nseed = {seed}\n'
    settings += f"min_coverage = {rng.choice([1, 0.8])}\n{WINDOWS}"
    project = made_up_project(folder, entries, settings, ("tiny", "rust")[: 1 + seed % 2])
    n = 36 if seed < 2 else rng.choice([3, 12, 36])
    problems = {
        index: {
            "split": rng.choice(["train", "held_out"]),
            "is_regression": rng.random() < 0.1,
            "frozen_splits": ["q1"] * (index % 3 == 0),
            "difficulty": "easy" if index % 4 else "hard",
        }
        | ({"status": "disputed", "is_scored": False} if index == 5 else {})
        for index in range(n)
    }
    for day in (DAY - timedelta(1), DAY):
        answers = {}
        for name, count in samples.items():
            skill, gaps = rng.uniform(0.1, 0.95), rng.choice([0, 0, 0, 0.1]) * (seed > 1)
            weights = [skill, (1 - skill) * 0.8, (1 - skill) * 0.2, gaps]
            words = ("".join(rng.choices("10c!", weights, k=count)) for _ in range(n))
            answers[name] = " ".join("-" if rng.random() < gaps else word for word in words)
        write_night(project, answers, day, problems, batch=str(day))
    return project


def three_entries(folder, *tables):
    codes = {"x": [GOOD] * 7 + [BAD], "y": [BAD] * 8, "z": [GOOD, BAD] * 4}
    entries = [
        recorded(folder, name, zip("abcdefgh", own, strict=True)) for name, own in codes.items()
    ]
    return make_project(folder, "abcdefgh", *entries, *tables)


def edit(folder, old, new):
    config = folder / "bench.toml"
    assert old in config.read_text()
    config.write_text(config.read_text().replace(old, new))


def board_of(folder, day=DAY):
    project = Project.load(folder)
    return public_board(Night(project, day))


def bundle_of(folder, is_draft=False, day=None):
    return require_sound(night_bundles(Project.load(folder), day, is_draft).public)


def resealed(bundle, changes=None, **facts):
    """With some files changed and every digest repaired. A value that is not text becomes JSON."""
    texts = {name: bundle.files[name].decode() for name in bundle.manifest.files}
    for name, value in (changes or {}).items():
        rows = value if name.endswith(".jsonl") else [value]
        texts[name] = (
            value if isinstance(value, str) else "".join(f"{json.dumps(r)}\n" for r in rows)
        )
    return Bundle.sealed(texts, replace(bundle.manifest, **facts))
