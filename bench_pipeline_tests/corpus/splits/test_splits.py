"""Splits, frozen splits, rotation and export, through the commands."""

import json
import shutil
from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench_pipeline.cli.corpus_options import today
from bench_pipeline.config.suites import Suite
from bench_pipeline.corpus.splits.placement import placed, seeded_side
from bench_pipeline.errors import InputError
from bench_pipeline_tests.support.corpora import (
    corpus,
    native_problem,
    problems_of,
    sides,
    vox_corpus,
    with_suites,
)
from bench_pipeline_tests.support.grading import problem
from bench_pipeline_tests.support.projects import task, write_jsonl

OWN = {"id": "own", "path": "own"}
FOREIGN = {"id": "he", "path": "tasks.jsonl", "format": "humaneval"}


def ago(days):
    return str(today() - timedelta(days))


def foreign(folder, count=12, **settings):
    write_jsonl(folder / "tasks.jsonl", [task(f"T/{n}", 12 + n) for n in range(count)])
    return with_suites(folder, FOREIGN | settings)


def on(side, folder):
    return [name for name, split in sides(folder).items() if split == side]


@given(
    st.lists(st.none() | st.sampled_from(["a", "A", "b", "p0", "p3"]), min_size=1, max_size=30),
    st.integers(),
    st.floats(0, 1),
    st.randoms(),
)
def test_growth_moves_nothing_and_no_group_is_on_both_sides(groups, seed, share, random):
    suite = Suite(id="s", path=".", held_out=share, split_seed=seed)
    problems = [problem(id=f"p{n}", group=group) for n, group in enumerate(groups)]
    whole = {each.id: each for each in placed(suite, problems, [])}
    fewer = random.sample(problems, random.randint(1, len(problems)))
    assert all(each.split == whole[each.id].split for each in placed(suite, fewer, []))
    families = {(each.group or each.id).lower() for each in whole.values()}
    assert len({((e.group or e.id).lower(), e.split) for e in whole.values()}) == len(families)


def test_the_draw_has_the_share_asked_for_and_depends_on_the_seed():
    first, second = ([seeded_side(str(n), seed, 0.3) for n in range(4000)] for seed in (0, 1))
    assert first.count("held_out") / 4000 == pytest.approx(0.3, abs=0.025)
    both = sum(a == b == "held_out" for a, b in zip(first, second, strict=True))
    assert both / 4000 == pytest.approx(0.09, abs=0.02)


def test_the_draw_is_the_same_in_every_release():
    held = [n for n in range(20) if seeded_side(f"humaneval/{n}", 0, 0.3) == "held_out"]
    assert held == [3, 8, 9, 11, 12, 14, 17, 18]


def test_suites_of_one_corpus_share_its_split_and_history(tmp_path):
    foreign(tmp_path)
    hidden = FOREIGN | {"id": "hidden", "only_split": "held_out"}
    with_suites(tmp_path, FOREIGN | {"held_out": 0.5}, hidden)
    held = on("held_out", tmp_path)
    assert 1 < len(held) < 12 and list(sides(tmp_path, 1)) == held
    corpus(tmp_path, "rotate", "--problem", held[0])
    assert list(sides(tmp_path, 1)) == held[1:] == on("held_out", tmp_path)

    with_suites(tmp_path, FOREIGN | {"held_out": 0.5}, hidden | {"held_out": 0.4})
    assert "differ in `held_out`" in corpus(tmp_path, "list", status=2).stderr


def test_two_corpora_with_one_file_name_do_not_mix_their_histories(tmp_path):
    foreign(tmp_path)
    corpus(tmp_path, "mark", "T/1", "--regression")
    (tmp_path / "other").mkdir()
    shutil.copy(tmp_path / "tasks.jsonl", tmp_path / "other")
    other = FOREIGN | {"id": "other", "path": "other/tasks.jsonl"}
    with_suites(tmp_path, FOREIGN, other)
    assert "Set `history`" in corpus(tmp_path, "list", status=2).stderr
    with_suites(tmp_path, FOREIGN, other | {"history": "other.jsonl"})
    assert [problems_of(tmp_path, n)["T/1"].is_regression for n in (0, 1)] == [True, False]


def test_a_held_out_suite_and_its_history_stay_outside_the_project(tmp_path):
    native_problem(tmp_path / "private", "secret-id")
    project = with_suites(tmp_path / "public", {"id": "p", "path": "../private", "held_out": 1})
    corpus(project, "erratum", "secret-id", "--reason", "secret reason")
    corpus(project, "freeze", "v1")
    assert sides(project) == {"secret-id": "held_out"}
    assert "secret reason" in (tmp_path / "private/history.jsonl").read_text()
    assert not [p for p in project.rglob("*") if p.is_file() and b"secret" in p.read_bytes()]


def test_humaneval_vox_keeps_its_own_split_until_a_problem_retires(tmp_path):
    checkout = vox_corpus(tmp_path / "vox", {"001": True, "041": False, "042": False})
    files = sorted(checkout.iterdir())
    suite = {"id": "vox", "path": "../vox", "format": "humaneval-vox"}
    project = with_suites(tmp_path / "project", suite)
    assert sides(project) == {"001": "train", "041": "held_out", "042": "held_out"}
    corpus(project, "rotate", "--problem", "041")
    assert on("train", project) == ["001", "041"]
    assert "in the project" in corpus(project, "erratum", "042", "--reason", "x").stderr
    assert sorted(checkout.iterdir()) == files

    with_suites(project, suite | {"held_out": 0.2})
    assert "a split of its own" in corpus(project, "list", status=2).stderr


def test_rotation_retires_whole_groups_by_their_newest_problem(tmp_path):
    ages = {"old": 90, "young": 89, "a1": 300, "a2": 89, "b1": 300, "b2": 100}
    for name, days in ages.items():
        group = {"group": name[0]} if name[1].isdigit() else {}
        native_problem(tmp_path / "own", name, added_at=ago(days), **group)
    with_suites(tmp_path, OWN | {"held_out": 1, "retire_after_days": 90})
    assert "would retire 3 problems" in corpus(tmp_path, "rotate", "--dry-run", "--force").stderr
    assert on("train", tmp_path) == []
    assert "overdue" in corpus(tmp_path, "rotate", "--force").stderr
    retired = {name: each.retired_on for name, each in problems_of(tmp_path).items()}
    assert retired == dict.fromkeys(ages) | dict.fromkeys(["old", "b1", "b2"], today())

    native_problem(tmp_path / "own", "b3", added_at=ago(0), group="B")
    again = corpus(tmp_path, "rotate").stderr
    assert "retired 0 problems" in again and "overdue" not in again
    assert on("train", tmp_path) == ["b1", "b2", "b3", "old"]


def test_an_old_problem_retires_only_when_a_new_one_replaces_it(tmp_path):
    for name, days in {"c": 300, "b1": 400, "b2": 400, "a": 500}.items():
        native_problem(tmp_path / "own", name, added_at=ago(days), group=name[0])
    with_suites(tmp_path, OWN | {"held_out": 1})

    def retired_after(*arrivals):
        for name in arrivals:
            native_problem(tmp_path / "own", name, added_at=ago(1))
        corpus(tmp_path, "rotate")
        return on("train", tmp_path)

    assert "until they are replaced: a, b1, b2, c" in corpus(tmp_path, "rotate").stderr
    assert retired_after("n1") == retired_after() == ["a"]
    assert retired_after("n2", "n3") == retired_after() == ["a", "b1", "b2"]
    assert len(on("held_out", tmp_path)) == 4


def test_rotating_an_old_vox_corpus_gives_none_of_it_to_training(tmp_path):
    checkout = vox_corpus(tmp_path / "vox", {"001": True, "002": False, "003": False})
    manifest = checkout / "manifest.v1.yaml"
    manifest.write_text(manifest.read_text().replace("2026-01-10", ago(400)))
    with_suites(tmp_path, {"id": "vox", "path": "vox", "format": "humaneval-vox"})
    assert "retired 0 problems" in corpus(tmp_path, "rotate").stderr
    assert len(corpus(tmp_path, "export").stdout.splitlines()) == 1
    assert "retired 2 problems" in corpus(tmp_path, "rotate", "--force").stderr


@pytest.mark.parametrize(
    ("settings", "days", "is_overdue"),
    [
        ({"held_out": 1}, 31, False),
        ({"held_out": 1}, 32, True),
        ({"held_out": 1, "monthly_additions": 0}, 99, False),
        ({"monthly_additions": 2}, 0, True),
        ({}, 99, False),
    ],
)
def test_the_monthly_addition(tmp_path, settings, days, is_overdue):
    native_problem(tmp_path / "own", "a", added_at=ago(days))
    said = corpus(with_suites(tmp_path, OWN | settings), "rotate").stderr
    assert ("overdue" in said) == is_overdue


def test_rotation_keeps_frozen_and_undated_problems(tmp_path):
    native_problem(tmp_path / "own", "a", added_at=ago(400))
    with_suites(tmp_path, OWN | {"held_out": 1})
    corpus(tmp_path, "freeze", "v1")
    assert "kept for a frozen split: a" in corpus(tmp_path, "rotate").stderr
    assert "nothing is left" in corpus(tmp_path, "rotate", "--include-frozen", "--force").stderr
    assert problems_of(tmp_path)["a"].frozen_splits == ["v1"]

    assert "no `added_at`" in corpus(foreign(tmp_path, held_out=1), "rotate").stderr
    assert on("train", tmp_path) == []


def test_a_frozen_split_stays_as_it_was_while_the_suite_grows(tmp_path):
    held = on("held_out", foreign(tmp_path, held_out=0.5))
    corpus(tmp_path, "freeze", "v1", "--split", "held_out")
    foreign(tmp_path, 40, held_out=0.5)
    assert [name for name, each in problems_of(tmp_path).items() if each.frozen_splits] == held
    rows = json.loads(corpus(tmp_path, "split", "--format", "json").stdout)
    counts = {row["split"]: row["n_problems"] for row in rows}
    assert counts["frozen-v1"] == len(held) < counts["held_out"] == 40 - counts["train"]
    assert "frozen already" in corpus(tmp_path, "freeze", "v1", status=2).stderr

    foreign(tmp_path, 40, held_out=0.5, problems=held[1:])
    assert not any(each.frozen_splits for each in problems_of(tmp_path).values())


def test_a_frozen_problem_changes_only_with_an_erratum(tmp_path):
    folder = native_problem(tmp_path / "own", "a")
    native_problem(tmp_path / "own", "b")
    with_suites(tmp_path, OWN, OWN | {"id": "js", "language": "javascript"})
    corpus(tmp_path, "freeze", "v1", "--suite", "own")
    (folder / "reference.js").write_text("function clamp(n) { return Math.min(n, 10); }")
    assert problems_of(tmp_path, 1)["a"].frozen_splits == ["v1"]

    write_jsonl(folder / "cases.jsonl", [{"args": [11], "expected": 10}])
    with pytest.raises(InputError, match="a changed after the split 'v1' was frozen"):
        problems_of(tmp_path)
    corpus(tmp_path, "erratum", "a", "--reason", "The cases missed the boundary.")
    assert [len(problems_of(tmp_path, n)["a"].errata) for n in (0, 1)] == [1, 1]

    shutil.rmtree(folder)
    with pytest.raises(InputError, match="'v1' has lost a"):
        problems_of(tmp_path)


def test_grouping_never_moves_a_problem(tmp_path):
    before = sides(foreign(tmp_path, held_out=0.5))
    held, train = on("held_out", tmp_path), on("train", tmp_path)
    said = corpus(tmp_path, "mark", held[0], train[0], "--group", train[0], status=2).stderr
    assert "Retire the held-out ones first" in said
    said = corpus(tmp_path, "mark", *train[:2], "--group", held[0], status=2).stderr
    assert f"Name the group {train[0]!r}" in said
    corpus(tmp_path, "mark", *held[:2], "--group", held[0])
    assert sides(tmp_path) == before
    corpus(tmp_path, "rotate", "--problem", held[1])
    assert on("held_out", tmp_path) == held[2:]


def test_export_has_only_what_is_safe_to_train_on(tmp_path):
    secret = "Return the number of crates that fit on the ferry, which carries at most ten."
    native_problem(tmp_path / "private", "hidden", statement=secret, group="boats")
    for name in ("plain", "disputed"):
        native_problem(tmp_path / "own", name)
    native_problem(tmp_path / "own", "twin", statement=secret.upper())
    native_problem(tmp_path / "own", "cousin", group="boats")
    private = {"id": "private", "path": "private", "held_out": 1}
    with_suites(tmp_path, OWN, private)
    assert "held_out = 0" in corpus(tmp_path, "export", status=2).stderr

    with_suites(tmp_path, OWN | {"held_out": 0}, private)
    corpus(tmp_path, "erratum", "disputed", "--disputed", "--reason", "Unclear.", "--suite", "own")
    result = corpus(tmp_path, "export")
    (record,) = map(json.loads, result.stdout.splitlines())
    assert record["task_id"] == "plain" and "Clamp plain." in record["prompt"]
    assert record["solution"].startswith("def clamp") and "50" not in result.stdout
    assert "held-out problem: cousin, twin" in result.stderr
    assert (
        "new file" in corpus(tmp_path, "export", "--out", tmp_path / "bench.toml", status=2).stderr
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["mark", "T/1", "T/111", "--regression"], "no problem 'T/111'"),
        (["mark", "T/1"], "--regression, or --group"),
        (["mark", "T/1", "--group", " "], "needs a group"),
        (["erratum", "T/1", "--reason", " "], "needs a reason"),
        (["erratum", "T/1", "--reason", "x" * 2001], "at most 2000"),
        (["erratum", "T/1", "--reason", "x", "--suite", "hee"], "Did you mean 'he'"),
        (["freeze", "../Spring"], "cannot be an id"),
        (["freeze", "v1", "--split", "held_out"], "no held_out problem"),
        (["rotate", "--problem", "T/1"], "only held-out problems retire"),
        (["add", "new", "--stdio"], "needs a native suite"),
    ],
)
def test_bad_input_is_named_and_records_nothing(tmp_path, arguments, message):
    assert message in corpus(foreign(tmp_path), *arguments, status=2).stderr
    assert not (tmp_path / "corpus").exists()


def test_a_history_may_be_edited_by_hand(tmp_path):
    foreign(tmp_path, history="history.jsonl")
    line = '{"on": "2026-02-01", "event": "Disputed", "problem": "T/1", "reason": "Flou, \u00e9"}'
    path = tmp_path / "history.jsonl"
    path.write_bytes(f"\ufeff\r\n{line}\r\n{line.replace('T/1', 'gone')}".encode())
    corpus(tmp_path, "mark", "T/1", "--regression")
    found = problems_of(tmp_path)["T/1"]
    assert found.is_regression and found.errata[0].noted_on == date(2026, 2, 1)
    assert "names gone" in corpus(tmp_path, "rotate").stderr

    path.write_text(line + "\n" + line.replace("reason", "reasons"))
    assert "line 2: unknown key 'reasons'" in corpus(tmp_path, "list", status=2).stderr
