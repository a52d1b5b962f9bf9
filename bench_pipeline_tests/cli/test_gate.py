"""`compare --margin`, as a pull request's workflow runs it."""

import json
from datetime import timedelta

import pytest

from bench_pipeline_tests.support.boards import DAY, made_up_project, write_night
from bench_pipeline_tests.support.projects import cli

BEFORE = DAY - timedelta(1)


def gate(folder, *arguments, margin=0.1, status=0):
    command = "compare", *arguments, "--margin", margin, "--json"
    return json.loads(cli(*command, cwd=folder, status=status).stdout)


def results(folder, header="entry,problem_id,passed", **entries):
    """A word for each problem and a letter for each sample. ! is ungraded, and - has no row."""
    lines = [
        f"{name},p{index},{letter.strip('!')}" + (f",g{index // 10}" if "group" in header else "")
        for name, text in entries.items()
        for index, word in enumerate(text.split())
        for letter in word.strip("-")
    ]
    (folder / "r.csv").write_text("\n".join([header, *lines]))
    return "--results", "r.csv"


@pytest.fixture(scope="module")
def nights(tmp_path_factory):
    folder = tmp_path_factory.mktemp("nights")
    pooled = '[[benchmark.window]]\nid = "pooled"\nnights = 2'
    project = made_up_project(folder, dict.fromkeys(["base", "tuned"], ""), pooled)
    write_night(project, {"base": "1 " * 40, "tuned": "1 " * 40}, BEFORE, batch="old")
    now = {"base": "1 " * 41, "tuned": "0 " * 20 + "1 " * 21}
    write_night(project, now, problems={39: {"mark": "reworded"}})
    return folder


def test_a_large_drop_fails_and_says_so_in_markdown(nights):
    comment = cli("compare", "tuned", "base", "--margin", 0.05, cwd=nights, status=1).stdout
    assert comment.startswith("### Gate failed: tuned is not shown to be no more than 5 points")
    assert "within the margin?** No." in comment and "higher on 0 and lower on 20" in comment
    assert "p0" not in comment
    assert "Gate passed" in cli("compare", "base", "tuned", "--margin", 0, cwd=nights).stdout


def test_against_an_earlier_night_only_unchanged_problems_count(nights):
    (row,) = gate(nights, "base", f"base@{BEFORE}")
    assert (row["n_problems"], row["n_unshared"], row["run_date_b"]) == (39, 2, str(BEFORE))
    assert gate(nights, "tuned", f"tuned@{BEFORE}", status=1)[0]["verdict"] == "below_margin"
    assert gate(nights, "tuned", "base", "--date", BEFORE)[0]["delta"] == 0
    sentence = cli("compare", "tuned", f"tuned@{BEFORE}", cwd=nights).stdout
    assert sentence.startswith(f"tuned is worse than tuned@{BEFORE}: -51.3 points on 39 shared")


def test_a_window_that_pools_nights_pools_them_here(nights):
    (row,) = gate(nights, "tuned", "base", "--window", "pooled", status=1)
    assert row["delta"] == pytest.approx(-10 / 41)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["tuned", "base", "--margin", 5], "such as 0.05"),
        (["tuned", "base", "--margin", "nan"], "such as 0.05"),
        (["tuned", "base", "--margin", -0.1], "such as 0.05"),
        (["tuned", f"tuned@{DAY}", "--margin", 0.1], "both sides are tuned"),
        (["tuned", "bsae", "--margin", 0.1], "Did you mean 'base'"),
        (["tuned", "base@monday", "--margin", 0.1], "is not a date"),
        (["tuned", "base@2026-01-01", "--margin", 0.1], "no leaderboard for 2026-01-01"),
    ],
)
def test_bad_input_is_neither_a_pass_nor_a_fail(nights, arguments, message):
    assert message in cli("compare", *arguments, cwd=nights, status=2).stderr


@pytest.mark.parametrize("gap", ["- ", "! ", "1! "])
def test_missing_answers_count_against_it_on_either_side(tmp_path, gap):
    whole, gappy = "1 " * 60, "1 " * 45 + gap * 15
    assert gate(tmp_path, "a", "b", *results(tmp_path, a=whole, b=whole))[0]["passed"]
    (row,) = gate(tmp_path, "a", "b", *results(tmp_path, a=gappy, b=whole), status=1)
    assert (row["n_missing_a"], row["verdict"]) == (15, "unresolved")
    files = results(tmp_path, a="1 " * 45 + "0 " * 15, b=gappy.replace("1!", "0!"))
    assert gate(tmp_path, "a", "b", *files, status=1)[0]["n_missing_b"] == 15


def test_a_suite_that_it_skipped_is_missing_too(tmp_path):
    entries = {"base": "", "tuned": 'suites = ["one"]'}
    project = made_up_project(tmp_path, entries, suites=("one", "two"))
    write_night(project, dict.fromkeys(entries, "1 " * 30))
    rows = gate(tmp_path, "tuned", "base", status=1)
    assert [(row["passed"], row["n_missing_a"]) for row in rows] == [(True, 0), (False, 30)]
    assert len(gate(tmp_path, "tuned", "base", "--suite", "one")) == 1


def test_marking_what_it_lost_as_regression_data_is_no_way_through(tmp_path):
    project = made_up_project(tmp_path, dict.fromkeys(["base", "tuned"], ""))
    marked = {key: {"is_regression": True} for key in range(10)}
    write_night(project, {"base": "1 " * 40, "tuned": "0 " * 10 + "1 " * 30}, problems=marked)
    (row,) = gate(tmp_path, "tuned", "base", status=1)
    assert row["lower_bound_with_regression"] < -0.1 < row["lower_bound"]
    assert (row["n_problems"], row["n_regression"]) == (30, 10)


def test_other_entries_change_nothing(tmp_path):
    pair = {"a": "0 " + "1 " * 59, "b": "1 " * 60}
    alone = gate(tmp_path, "a", "b", *results(tmp_path, **pair))
    assert gate(tmp_path, "a", "b", *results(tmp_path, **pair, c="0 " * 70, d="1 " * 9)) == alone


def test_a_group_is_one_draw_and_too_few_are_said_to_be(tmp_path):
    files = results(tmp_path, "entry,problem_id,passed,group", a="1 " * 60, b="1 " * 60)
    comment = cli("compare", "a", "b", *files, "--margin", 0.1, cwd=tmp_path, status=1).stdout
    assert "60 problems in 6 groups" in comment and "need 29 groups" in comment


def test_repeats_answer_a_second_question_and_names_stay_text(tmp_path):
    files = results(tmp_path, **{"<b>@a": ("1" * 18 + "00 ") * 5, "b": ("10" * 10 + " ") * 5})
    command = "compare", "<b>@a", "b", *files, "--margin", 0.05
    comment = cli(*command, cwd=tmp_path, status=1).stdout
    assert "like these, is it within the margin?** Not shown" in comment
    assert "On exactly these problems, is it better?** Yes" in comment
    assert r"\<b\>\@a" in comment and "<b>" not in comment
