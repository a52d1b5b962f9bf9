"""`diff`, on nights that were really graded."""

import json
import os
import pty
import subprocess
from datetime import timedelta

import pytest

from bench_pipeline_tests.support.projects import (
    BAD,
    COMMAND,
    DAY,
    GOOD,
    cli,
    make_project,
    read_jsonl,
    recorded,
    run_stages,
    task,
)

BEFORE = DAY - timedelta(1)
LOUD = BAD + "# \x1b[2J[bold]loud\n"


def diff(folder, *arguments):
    return json.loads(cli("diff", *arguments, "--json", cwd=folder).stdout)


def ids(flips):
    return [each["problem_id"] for each in flips]


@pytest.fixture(scope="module")
def nights(tmp_path_factory):
    folder = tmp_path_factory.mktemp("nights")
    base = recorded(folder, "base", zip("abcd", [GOOD, BAD, GOOD, GOOD], strict=True))
    make_project(folder, "abcd", base, recorded(folder, "tuned", [(n, GOOD) for n in "abcd"]))
    run_stages(folder, BEFORE)
    tuned = recorded(folder, "tuned", zip("abcc", [LOUD, GOOD, GOOD, BAD], strict=True))
    make_project(
        folder, ["a", "b", task("c", test=task("c")["test"] + "# new\n"), "d"], base, tuned
    )
    run_stages(folder)
    return folder


def test_gained_is_what_b_solves_and_a_does_not(nights):
    found = diff(nights, "base", "tuned")
    assert (ids(found["gained"]), ids(found["lost"])) == (["b"], ["a", "c"])
    assert (found["n_compared"], found["n_unshared"]) == (3, 1)  # d is unanswered, and not lost
    partly = found["lost"][1]
    assert (partly["score_b"], partly["b"]["sample"]) == (0.5, 1)
    assert "3 * n" in partly["a"]["code"] and "3 * n" not in partly["b"]["code"]
    assert ids(diff(nights, "tuned", "base")["gained"]) == ["a", "c"]
    assert ids(diff(nights, "base", "tuned", "--problem", "c")["lost"]) == ["c"]


def test_two_nights_and_a_problem_that_changed_between_them(nights):
    found = diff(nights, f"tuned@{BEFORE}", "tuned")
    assert [(e["problem_id"], e["is_same_problem"]) for e in found["lost"]] == [
        ("a", True),
        ("c", False),
    ]
    assert "0 gained and 0 lost" in cli("diff", f"base@{BEFORE}", "base", cwd=nights).stdout


def test_a_long_answer_is_cut_unless_its_problem_is_named(tmp_path):
    long = BAD + "".join(f"# note {n}\n" for n in range(40))
    entries = recorded(tmp_path, "x", [("a", GOOD)]), recorded(tmp_path, "y", [("a", long)])
    run_stages(make_project(tmp_path, "a", *entries))
    cut = cli("diff", "x", "y", cwd=tmp_path).stdout
    assert "more lines: add --problem a]" in cut and "note 39" not in cut and " \n" not in cut
    assert "note 39" in cli("diff", "x", "y", "--problem", "a", cwd=tmp_path).stdout


def test_it_shows_the_failing_case_and_the_code_side_by_side_as_text(nights):
    output = cli("diff", "base", "tuned", cwd=nights).stdout
    assert "candidate(4)" in output and "1 gained and 2 lost, of 3 problems" in output
    assert any(
        line.split() == ["return", "3", "*", "n", "return", "n"] for line in output.splitlines()
    )
    assert "[bold]loud" in output and "\x1b" not in output


@pytest.mark.parametrize("flag", ["--problem", "--suite"])
def test_an_unknown_name_is_refused(nights, flag):
    assert "'zzz'" in cli("diff", "base", "tuned", flag, "zzz", cwd=nights, status=2).stderr


@pytest.fixture
def private(tmp_path):
    base = recorded(tmp_path, "base", [(n, GOOD) for n in "ab"])
    make_project(tmp_path, "ab", base, recorded(tmp_path, "tuned", [(n, BAD) for n in "ab"]))
    run_stages(tmp_path)
    # Held out only since the night ran, which must count too.
    return make_project(tmp_path, "ab", "held_out = 1\n", base)


def test_held_out_text_is_shown_only_once_that_is_on_the_record(private):
    history = private / "corpus" / "tasks.history.jsonl"
    for flags in ([], ["--json"]):
        result = cli("diff", "base", "tuned", *flags, cwd=private)
        assert "triple" not in result.stdout and "candidate" not in result.stdout
        assert (
            "2 held-out problems (a, b)" in result.stderr and "--mark-regression" in result.stderr
        )
    assert not history.exists()
    cli("diff", "base", "tuned", "--problem", "a", "--mark-regression", cwd=private)
    assert [(e["event"], e["problem"]) for e in read_jsonl(history)] == [("regression", "a")]
    a, b = diff(private, "base", "tuned")["lost"]
    assert "triple" in a["b"]["code"] and b["b"]["code"] is b["b"]["detail"] is None


def test_a_person_at_a_terminal_is_asked(private):
    ours, theirs = pty.openpty()
    try:
        os.write(ours, b"y\n")
        command = [*COMMAND, "diff", "base", "tuned"]
        streams = {"stdin": theirs, "stderr": theirs, "stdout": subprocess.PIPE}
        output = subprocess.run(command, cwd=private, check=True, **streams).stdout
        assert b"Mark as regression data" in os.read(ours, 10_000) and b"triple" in output
    finally:
        os.close(ours)
        os.close(theirs)
    assert len(read_jsonl(private / "corpus" / "tasks.history.jsonl")) == 2
