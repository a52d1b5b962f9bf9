"""A marker in every part of a held-out problem reaches nothing public, until the problem retires."""

import hashlib
import json
from datetime import UTC, datetime, timedelta

import pytest

from bench_pipeline.bundles.audit import audited_bundle
from bench_pipeline.errors import InputError
from bench_pipeline.night.commands.registering import register
from bench_pipeline.night.context import Night
from bench_pipeline.night.stages.site import write_site
from bench_pipeline.project import Project
from bench_pipeline_tests.support.corpora import corpus
from bench_pipeline_tests.support.projects import cli, run_stages, write_jsonl
from bench_pipeline_tests.support.registered import board_of, bundle_of

MARKER = "zq7marker"
TODAY = datetime.now(UTC).date()
CONFIG = """
[benchmark]
name = "Marked"
start_date = 2026-01-01

[[suite]]
id = "open"
path = "open"

[[suite]]
id = "private"
path = "private"
held_out = 1
retire_after_days = 30
{extra}

[[entry]]
id = "x"
model = "m"
answers = {{ open = "x.jsonl", private = "x.jsonl" }}
"""


def marked_project(folder, extra=""):
    answers = []
    for suite, name, word, added in (
        ("open", "one", "plain", "2026-01-10"),
        ("private", "old", MARKER, "2026-01-10"),
        ("private", "new", f"{MARKER}new", TODAY),
    ):
        (place := folder / suite / name).mkdir(parents=True)
        (place / "problem.toml").write_text(
            f'title = "{word}"\nsignature = "say(n: int) -> str"\nadded_at = {added}\n'
            f'provenance = "{word}"\ntags = ["{word}"]\ndifficulty = "{word}"\n'
        )
        (place / "statement.md").write_text(f"Say {word} n times.")
        right = f"def say(n):\n    return '{word}' * n\n"
        (place / "reference.py").write_text(right)
        write_jsonl(place / "cases.jsonl", [{"args": [n], "expected": word * n} for n in (1, 2, 3)])
        wrong = f"def say(n):\n    print('{word}')\n    raise ValueError('{word}')\n"
        answers += [
            {"task_id": name, "solution": code, "finish_reason": word}
            for code in (right, wrong, f"def say(n):\n    return {word} {word}\n")
        ]
    write_jsonl(folder / "x.jsonl", answers)
    (folder / "bench.toml").write_text(CONFIG.format(extra=extra))
    return folder


def text_in(*folders):
    return "".join(p.read_text() for each in folders for p in each.rglob("*") if p.is_file())


def test_the_marker_is_in_the_private_bundle_alone(tmp_path):
    register(Project.load(marked_project(tmp_path)))
    run_stages(tmp_path, TODAY)
    write_site(Night(Project.load(tmp_path), TODAY))
    digest = cli("bundle", "--out", "b", "--private", "p", cwd=tmp_path).stdout.strip()
    public = (
        text_in(tmp_path / "b", tmp_path / "site") + (tmp_path / "registry/log.jsonl").read_text()
    )
    assert MARKER not in public and "plain" in public
    bound = audited_bundle(tmp_path / "p")
    for name in ("problems.jsonl", "answers.jsonl"):
        assert MARKER in bound.files[name].decode()
    # Nor anything that would confirm a guess.
    secret = [row for row in bound.problems if row.is_held_out]
    guesses = [row.content for row in secret]
    guesses += [row.text for row in bound.answers if MARKER in row.text]
    for each in (
        *(row.salt for row in secret),
        *(hashlib.sha256(g.encode()).hexdigest() for g in guesses),
    ):
        assert each not in public

    assert bundle_of(tmp_path).digest == digest
    audit = json.loads(
        cli("audit", "b", "--private", "p", "--replay", "--json", cwd=tmp_path).stdout
    )
    assert (audit["digest"], audit["n_replayed"]) == (digest, 9)
    bundle_of(tmp_path, is_draft=True).write(tmp_path / "b")
    assert (
        "a different private bundle"
        in cli("audit", "b", "--private", "p", cwd=tmp_path, status=1).stderr
    )
    with pytest.raises(InputError, match="has other files"):
        bound.write(tmp_path / "open")


@pytest.mark.parametrize("extra", ["", 'only_split = "held_out"'])
def test_a_retired_problem_is_opened_and_anyone_can_check_it(tmp_path, extra):
    record = register(Project.load(marked_project(tmp_path, extra))).record
    run_stages(tmp_path, TODAY - timedelta(1))
    before = bundle_of(tmp_path)
    corpus(tmp_path, "rotate", "--suite", "private")
    if extra:  # the suite has lost a problem
        register(Project.load(tmp_path))
    run_stages(tmp_path, TODAY)
    write_site(Night(Project.load(tmp_path), TODAY))
    (opening,) = map(json.loads, (tmp_path / "site/openings.jsonl").read_text().splitlines())
    inner = hashlib.sha256(opening["content"].encode()).hexdigest()
    assert hashlib.sha256((opening["salt"] + inner).encode()).hexdigest() in [
        each.commitment for each in record.suites[1].problems
    ]
    after = bundle_of(tmp_path)
    assert after.json("openings.jsonl") == [opening] and opening["problem_id"] == "old"
    assert (
        f"{MARKER}new" not in text_in(tmp_path / "site") + b"".join(after.files.values()).decode()
    )
    assert before.json("openings.jsonl") == []
    assert after.json("leaderboard.json")["registration"]["amendments"] == []


def test_a_lost_salt_is_named(tmp_path):
    register(Project.load(marked_project(tmp_path)))
    (tmp_path / "registry/private/salt").unlink()
    run_stages(tmp_path, TODAY)
    assert "salt is not here" in board_of(tmp_path, TODAY).registration.departures[0]
    with pytest.raises(InputError, match="Restore it"):
        register(Project.load(tmp_path))
