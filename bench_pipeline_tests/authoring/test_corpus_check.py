"""`corpus add` and `corpus check`, with mutants graded in the sandbox."""

import json

import pytest

from bench_pipeline.authoring.mutants import mutants
from bench_pipeline.cli.corpus_options import today
from bench_pipeline.languages.registry import Languages
from bench_pipeline_tests.support.corpora import (
    CLAMP,
    corpus,
    native_problem,
    problems_of,
    with_suites,
)
from bench_pipeline_tests.support.grading import PYTHON, problem
from bench_pipeline_tests.support.needs import need_program
from bench_pipeline_tests.support.projects import cli, task, write_jsonl

OWN = {"id": "own", "path": "own"}
STATEMENT = "Return the number of crates that fit on the ferry, which carries at most ten."
REFERENCES = {
    "python": ("py", CLAMP),
    "javascript": (
        "js",
        "function clamp(n) {\n  if (n > 10) {\n    return 10;\n  }\n  return n;\n}\n",
    ),
}


def check(folder, *arguments, status=0):
    return json.loads(corpus(folder, "check", "--json", *arguments, status=status).stdout)


def faults(report):
    return [(each["check"], each["problem_id"]) for each in report["findings"] if each["is_fault"]]


def changes(code, language=PYTHON, prompt="def f():\n"):
    found = mutants(problem(prompt=prompt, reference=prompt + code), language, 1000)
    return {each.becomes for each in found}


def test_mutants_change_logic_and_leave_comments_and_the_prompt():
    assert changes("    return a<b  # a + 1\n", prompt="def f(a, b=2):\n") == {
        "return a<=b  # a + 1",
        "return a>=b  # a + 1",
    }
    assert changes('    return "1 + 1"\n') == {'return "x"'}
    assert changes("    if a and (b or c):\n        seen.clear()\n") == {
        *("if a or (b or c):", "if a and (b and c):", "if a:", "if (b or c):"),
        *("if 0 < 1:", "if 1 < 0:", "pass"),
    }
    assert changes("    return max(a, g(b, c))\n") == {
        *("return min(a, g(b, c))", "return (a)", "return (g(b, c))")
    }
    assert changes("    return floor(floor)\n") == {"return ceil(floor)"}
    rust = Languages({})["rust"]
    assert changes("    Vec::<i64>::new() // 1\n}", rust, "fn f() -> Vec<i64> {\n") == set()


def test_a_mutant_is_described_by_the_words_that_changed():
    code = "def f(n):\n    n.sort()\n    return n - 10 if n > 100 else n\n"
    said = {each.change for each in mutants(problem(reference=code), PYTHON, 99)}
    assert {"line 3: `if n > 100` to `if n >= 100`", "line 2: `n.sort()` removed"} <= said


def test_a_limit_chooses_the_same_mutants_each_time():
    clamp = problem(reference=CLAMP)
    few, every = mutants(clamp, PYTHON, 3), mutants(clamp, PYTHON, 99)
    assert len(few) == 3 and set(few) < set(mutants(clamp, PYTHON, 5)) < set(every)


@pytest.mark.parametrize("language", REFERENCES)
def test_a_survivor_shows_the_case_that_is_missing(tmp_path, language):
    if language == "javascript":
        need_program("node")
    extension, code = REFERENCES[language]
    for name, more in (("weak", []), ("strong", [(11, 10)])):
        folder = native_problem(tmp_path / "own", name, [(3, 3), (50, 10), *more])
        (folder / f"reference.{extension}").write_text(code)
    with_suites(tmp_path, OWN | {"language": language})
    report = check(tmp_path, "--min-killed", "0.7", status=1)
    assert faults(report) == [("strength", "weak")]
    assert report["suites"][0]["strength"] == {
        "weak": {"n_mutants": 8, "n_killed": 5},
        "strong": {"n_mutants": 8, "n_killed": 6},
    }
    survivors = [each for each in report["findings"] if "n > 11" in each["message"]]
    assert [each["problem_id"] for each in survivors] == ["weak"]


def test_an_endless_mutant_is_killed_and_a_broken_one_is_not_counted(tmp_path):
    body = "    total = []\n    while not total:\n        total = [n]\n    return sum(total) * 3\n"
    write_jsonl(tmp_path / "t.jsonl", [task("a", canonical_solution=body)])
    with_suites(tmp_path, {"id": "t", "path": "t.jsonl", "format": "humaneval"})
    made = mutants(problems_of(tmp_path)["a"], PYTHON, 99)
    assert [each.line for each in made if each.becomes == "pass"] == [3, 5]
    (suite,) = check(tmp_path)["suites"]
    assert suite["n_killed"] == suite["n_mutants"] == len(made)

    write_jsonl(
        tmp_path / "t.jsonl", [task("a", canonical_solution="    *_, a = n, 12\n    return a\n")]
    )
    made = mutants(problems_of(tmp_path)["a"], PYTHON, 99)
    assert "+_, a = n, 12" in {each.becomes for each in made}
    assert check(tmp_path)["suites"][0]["n_mutants"] == len(made) - 1


def test_faults_of_every_kind_fail_the_check(tmp_path):
    native_problem(tmp_path / "own", "broken", [(3, 4)])
    example = native_problem(tmp_path / "own", "example") / "examples.jsonl"
    write_jsonl(example, [{"args": [12], "expected": 12}])
    native_problem(tmp_path / "own", "public", statement=STATEMENT, group="boats")
    native_problem(tmp_path / "private", "twin", statement=f"{STATEMENT} Hurry.")
    native_problem(tmp_path / "private", "cousin", group="boats")
    with_suites(tmp_path, OWN | {"held_out": 0}, {"id": "p", "path": "private", "held_out": 1})
    (tmp_path / "train.txt").write_text(STATEMENT)
    report = check(tmp_path, "--mutants", 0, "--against", tmp_path / "train.txt", status=1)
    assert faults(report) == [
        *[("duplicate", "twin"), ("group", "cousin"), ("overlap", "twin")],
        *[("controls", "broken"), ("examples", "example")],
    ]
    assert report["suites"][0]["n_killed"] is None
    only = check(tmp_path, "--mutants", 0, "--problem", "public", status=1)
    assert faults(only) == [("duplicate", "twin"), ("group", "cousin")]


def test_a_problem_is_not_its_own_duplicate_in_another_suite(tmp_path):
    native_problem(tmp_path / "own", "a", statement=STATEMENT)
    with_suites(tmp_path, OWN, OWN | {"id": "js", "language": "javascript"})
    assert check(tmp_path, "--suite", "own", "--mutants", 0)["findings"] == []


def test_from_a_draft_to_a_scored_problem(tmp_path):
    with_suites(tmp_path, OWN, OWN | {"id": "rs", "language": "rust"})
    arguments = "add", "ferry", "--signature", "clamp(n: int) -> int", "--provenance", 'a "b"'
    assert '{"args": [1], "expected": 1}' in cli("corpus", *arguments, cwd=tmp_path).stderr
    folder = tmp_path / "own/ferry"
    assert "fn clamp(n: i64) -> i64" in (folder / "reference.rs").read_text()
    assert "there already" in corpus(tmp_path, *arguments, status=2).stderr
    assert "only drafts" in corpus(tmp_path, "list", status=2).stderr

    native_problem(tmp_path / "own", "other")
    with_suites(tmp_path, OWN)
    assert list(problems_of(tmp_path)) == ["other"]
    assert "drafts are left out: ferry" in check(tmp_path, "--mutants", 0)["warnings"][0]
    only = "--problem", "ferry"
    assert "Write the statement" in corpus(tmp_path, "check", *only, status=2).stderr
    (folder / "statement.md").write_text(STATEMENT)
    write_jsonl(folder / "cases.jsonl", [{"args": [11], "expected": 10}])
    assert faults(check(tmp_path, *only, status=1)) == [("controls", "ferry")]
    (folder / "reference.py").write_text(CLAMP)
    assert "1 ok" in corpus(tmp_path, "check", *only).stdout

    settings = folder / "problem.toml"
    settings.write_text(settings.read_text().partition("\n")[2])
    added = problems_of(tmp_path)["ferry"]
    assert (added.added_at, added.provenance) == (today(), 'a "b"')


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["../up", "--stdio"], "cannot be an id"),
        (["a"], "give --signature"),
        (["a", "--signature", "f(x)"], "need a type"),
    ],
)
def test_a_bad_draft_writes_nothing(tmp_path, arguments, message):
    assert message in corpus(with_suites(tmp_path, OWN), "add", *arguments, status=2).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["bench.toml"]
