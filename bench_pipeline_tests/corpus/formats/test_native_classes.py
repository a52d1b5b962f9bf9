"""Native problems that ask for a class."""

import json

import pytest

from bench_pipeline.corpus.formats import native
from bench_pipeline.errors import InputError
from bench_pipeline_tests.support.corpora import corpus, native_problem, with_suites
from bench_pipeline_tests.support.grading import PYTHON, graded, grader_for

SETTINGS = 'class_name = "Tally"\nadded_at = 2026-01-10\nprovenance = "test"\n'
TALLY = """\
class Tally:
    def __init__(self):
        self.total = 0

    def add(self, n):
        self.total += n
        return self.total
"""
TESTS = """\
def test_it_keeps_a_total():
    tally = Tally()
    assert tally.add(2) == 2
    assert tally.add(40) == 42
"""


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "own" / "tally").mkdir(parents=True)
    (folder / "problem.toml").write_text(SETTINGS)
    (folder / "statement.md").write_text("`add(n)` returns the total so far.")
    (folder / "reference.py").write_text(TALLY)
    (folder / "tests.py").write_text(TESTS)
    return folder


def loaded(folder, language="python", extension="py"):
    (problem,) = native.read(folder.parent, language, extension)
    return problem


def test_a_model_is_shown_the_name_and_the_starter_but_not_the_tests(folder):
    (folder / "starter.py").write_text("class Tally:\n    pass\n")
    problem = loaded(folder)
    shown = PYTHON.task_text(problem)
    assert "class Tally:" in shown and "total so far" in shown and "42" not in shown
    assert problem.starter_code == "class Tally:\n    pass\n"


def test_a_reply_is_judged_apart_from_the_tests(folder):
    problem = loaded(folder)
    assert problem.assurance == "separate"
    with grader_for("local") as grader:
        right, forgetful = (
            graded(grader, problem, f"Here it is.\n```python\n{code}```", "response")
            for code in (TALLY, TALLY.replace("+=", "="))
        )
    assert (right.outcome, forgetful.outcome) == ("pass", "wrong_answer")


@pytest.mark.parametrize(("tests", "control"), [(TESTS, "ok"), ("LIMIT = 3\n", "withheld")])
def test_corpus_check_runs_its_controls_and_mutants(tmp_path, folder, tests, control):
    (folder / "tests.py").write_text(tests)
    with_suites(tmp_path, {"id": "own", "path": "own"})
    is_sound = control == "ok"
    printed = corpus(tmp_path, "check", "--json", status=0 if is_sound else 1).stdout
    (suite,) = json.loads(printed)["suites"]
    assert suite["controls"] == {control: 1}
    assert not is_sound or suite["n_killed"] == suite["n_mutants"] > 0


def test_another_language_says_that_it_cannot_pose_it(folder):
    with pytest.raises(InputError, match="cannot be run in javascript"):
        loaded(folder, "javascript", "js")


def test_tests_beside_a_function_still_get_a_warning(folder):
    assert native.unread_files(folder.parent) == []
    (native_problem(folder.parent, "clamp") / "tests.py").write_text(TESTS)
    (warning,) = native.unread_files(folder.parent)
    assert "tests.py in clamp is not read" in warning


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("tests.py", None, "tests.py"),
        ("tests.py", "\ndef test(:\n", "tests.py.*2.*does not read as Python"),
        ("cases.jsonl", "", "judged by tests.py alone"),
        ("problem.toml", SETTINGS + "tolerance = 0.1\n", "does not apply to a class"),
        ("problem.toml", SETTINGS + "stdio = true\n", "only one of them"),
        ("problem.toml", SETTINGS.replace("Tally", "Tally()"), "only the name"),
    ],
)
def test_a_mistake_is_named(folder, name, text, said):
    if text is None:
        (folder / name).unlink()
    else:
        (folder / name).write_text(text)
    with pytest.raises(InputError, match=said):
        loaded(folder)
