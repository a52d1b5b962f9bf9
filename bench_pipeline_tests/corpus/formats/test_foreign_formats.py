import base64
import json
import os
import pickle
import zlib
from datetime import date

import pytest

from bench_pipeline import limits
from bench_pipeline.config.suites import Suite
from bench_pipeline.corpus.formats.loading import recognise
from bench_pipeline.errors import InputError
from bench_pipeline.verification.controls import run_controls
from bench_pipeline_tests.support.corpora import load_suite
from bench_pipeline_tests.support.grading import graded, grader_for
from bench_pipeline_tests.support.needs import public_data
from bench_pipeline_tests.support.projects import BAD, GOOD, cli, read_jsonl, task, write_jsonl
from bench_pipeline_tests.support.sampling import sample


@pytest.fixture(scope="module")
def grader():
    with grader_for("local", workers=2) as opened:
        yield opened


def load(path, **settings):
    return load_suite(Suite(id="s", path=path, format=recognise(path), **settings))


def evalplus(tmp_path, tests=None, **changes):
    record = task("t", base_input=[[4]], plus_input=[[-1]], atol=0) | changes
    return load(write_jsonl(tmp_path / "p.jsonl", [record]), tests=tests)[0]


def packed(value):
    return base64.b64encode(zlib.compress(pickle.dumps(value))).decode()


def contest(name, public, private, method=None):
    def tests(pairs):
        return json.dumps(
            [
                {"input": given, "output": printed, "testtype": "functional" if method else "stdin"}
                for given, printed in pairs
            ]
        )

    return {
        "question_id": name,
        "question_content": "Do it.",
        "platform": "leetcode" if method else "atcoder",
        "contest_date": "2024-03-09T00:00:00",
        "starter_code": f"class Solution:\n    def {method}(self, xs: List[int], k: int) -> List[int]:\n        "
        if method
        else "",
        "public_test_cases": tests(public),
        "private_test_cases": packed(tests(private)),
        "metadata": json.dumps({"func_name": method} if method else {}),
    }


def test_evalplus_takes_expected_values_from_the_reference(grader, tmp_path):
    positive = "def triple(n): return abs(3 * n)"
    assert graded(grader, evalplus(tmp_path, "base"), positive).outcome == "pass"
    assert (
        graded(grader, evalplus(tmp_path), positive).detail == "triple(-1) returned 3, expected -3"
    )


@pytest.mark.parametrize(
    ("result", "passed"),
    [("[0.3333333]", True), ("[0.333]", False), ("(1 / 3,)", False), ("[float('nan')]", False)],
)
def test_evalplus_has_a_tolerance_for_floats(grader, tmp_path, result, passed):
    problem = evalplus(tmp_path, canonical_solution="    return [1 / 3]\n")
    assert graded(grader, problem, f"def triple(n): return {result}").passed is passed


def test_mbpp_plus_inputs_get_their_tuples_back(grader, tmp_path):
    problem = evalplus(
        tmp_path,
        "base",
        task_id="Mbpp/63",
        base_input=[[[[1, [2]]]]],
        canonical_solution="    return repr(n)\n",
    )
    assert graded(grader, problem, "def triple(n): return '[(1, [2])]'").outcome == "pass"


def test_mbpp_in_both_layouts_and_with_both_kinds_of_id(tmp_path):
    record = {
        "task_id": 7,
        "code": "import math\r\ndef helper(): pass\r\n" + GOOD,
        "test_list": ["assert math.isclose(triple(4), 12)", "assert triple(1) == 3"],
    }
    (tmp_path / "sanitized.json").write_text(
        json.dumps([record | {"prompt": "Triple it.", "test_imports": []}], indent=2)
    )
    full = write_jsonl(
        tmp_path / "mbpp.jsonl", [record | {"text": "Triple it.", "test_setup_code": ""}]
    )
    assert load(tmp_path / "sanitized.json") == load(full)
    assert "triple(4)" in load(full)[0].prompt and "triple(1)" not in load(full)[0].prompt
    answers = write_jsonl(
        tmp_path / "a.jsonl",
        [{"task_id": 7, "solution": GOOD}, {"task_id": "Mbpp/7", "solution": BAD}],
    )
    assert "1 pass, 1 wrong_answer" in cli("grade", tmp_path / "sanitized.json", answers).stdout


def test_an_mbpp_function_may_be_called_check(grader, tmp_path):
    code = "def check(n): return n > 2"
    tests = ["assert check(3) == True", "assert check(1) == False"]
    record = {"task_id": 1, "text": "Is it large?", "code": code, "test_list": tests}
    (problem,) = load(write_jsonl(tmp_path / "mbpp.jsonl", [record]))
    assert graded(grader, problem, code).outcome == "pass"
    assert graded(grader, problem, "def check(n): return True").outcome == "wrong_answer"


def test_bigcodebench_keeps_its_unittest_source_and_its_libraries(tmp_path):
    record = {
        "task_id": "BigCodeBench/0",
        "complete_prompt": "def task_func(n):\n",
        "canonical_solution": "    return 3 * n",
        "test": "import unittest\nclass TestCases(unittest.TestCase): ...",
        "entry_point": "task_func",
        "libs": "['pandas', 'math']",
    }
    (problem,) = load(write_jsonl(tmp_path / "p.jsonl", [record]))
    assert problem.reference == "def task_func(n):\n    return 3 * n"
    assert (problem.tests.source, problem.tags) == (record["test"], ["math", "pandas"])


def test_livecodebench_by_standard_input_and_by_method(grader, tmp_path):
    records = [
        contest("abc_a", [("5\n9\n", "14\n")], [("1\n2\n", "3.0\n")]),
        contest(3000, [("[1, 2]\n2", "[2, 4]")], [("[]\n1", "[]")], "scaleAll"),
    ]
    path = write_jsonl(tmp_path / "test.jsonl", records)
    program, method = load(path)
    assert (program.added_at, len(program.examples), len(program.tests.cases)) == (
        date(2024, 3, 9),
        1,
        2,
    )
    assert {each.status for each in run_controls(grader, [program, method]).values()} == {
        "uncontrolled"
    }
    assert (
        graded(
            grader,
            program,
            "```python\nif __name__ == '__main__':\n    print(sum(int(line) for line in sys.stdin))\n```",
            "response",
        ).outcome
        == "pass"
    )
    assert graded(grader, program, "print(14)").outcome == "wrong_answer"
    reply = "```python\nclass Solution:\n    def scaleAll(self, xs: List[int], k: int):\n        print(xs)\n        return [prod([x, k]) for x in xs]\n\nprint(Solution().scaleAll())\n```"
    assert graded(grader, method, reply, "response").outcome == "pass"
    assert graded(grader, method, "return xs", "completion").outcome == "wrong_answer"
    assert [each.id for each in load(path, language="rust")] == ["abc_a"]


def test_livecodebench_never_runs_a_pickle_and_bounds_what_it_expands(tmp_path, monkeypatch):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    monkeypatch.setattr(limits, "PACKED_TESTS", limits.PACKED_TESTS._replace(most=10_000))
    for hostile, message in (
        (Trap(), "more than one string"),
        (" " * 20_000, "over 10,000 bytes when expanded"),
    ):
        path = write_jsonl(
            tmp_path / "test.jsonl",
            [contest("a", [], []) | {"private_test_cases": packed(hostile)}],
        )
        with pytest.raises(InputError, match=f"line 1: .*{message}"):
            load(path)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("code", "outcome"),
    [
        ("print(0.285714, 7)", "pass"),
        ("import sys\nsys.stdout.write('0.285714 7  \\r\\n\\n'); sys.exit(0)", "pass"),
        ("import threading\nthreading.Timer(0.05, print, [2 / 7, 7]).start()", "pass"),
        ("out = open(1, 'w')\nout.write('0.285714 7')", "pass"),
        ("print(0.2857, 7)", "wrong_answer"),
        ("print('nan', 7)", "wrong_answer"),
        ("print(0.285714, 7.0000001)", "wrong_answer"),
        ("print(0.285714); print(7)", "wrong_answer"),
        ("print(0.285714, 7); raise ValueError", "runtime_error"),
        ("print(", "compile_error"),
        ("while True: print('x' * 999)", "resource_limit"),
    ],
)
def test_a_native_program_with_a_tolerance(grader, tmp_path, code, outcome):
    problem = native_problem(
        tmp_path,
        "stdio = true\ntolerance = 1e-6",
        {"stdin": "x" * 200_000, "stdout": "0.285714285714 7\n"},
    )
    assert graded(grader, problem, code).outcome == outcome


def native_problem(tmp_path, settings, case, checker=None):
    (folder := tmp_path / "p").mkdir(parents=True)
    (folder / "problem.toml").write_text(
        f'{settings}\nadded_at = 2026-01-01\nprovenance = "model-written"'
    )
    (folder / "statement.md").write_text("Do it.")
    write_jsonl(folder / "cases.jsonl", [case])
    if checker:
        (folder / "checker.py").write_text(
            f"def check(given, expected, result):\n    return {checker}\n"
        )
    return load(tmp_path)[0]


def test_a_checker_accepts_any_right_answer(grader, tmp_path):
    program = native_problem(
        tmp_path / "a",
        "stdio = true",
        {"stdin": "6", "stdout": "2"},
        "int(given) % int(result) == 0",
    )
    assert [graded(grader, program, f"print({n!r})").passed for n in (3, 4, "x")] == [
        True,
        False,
        False,
    ]
    function = native_problem(
        tmp_path / "b",
        'signature = "f(n: int) -> int"',
        {"args": [6], "expected": 2},
        "given[0] % result == 0",
    )
    assert [graded(grader, function, f"def f(n): return {n}").passed for n in (3, 4)] == [
        True,
        False,
    ]


def test_an_unknown_layout_lists_the_formats(tmp_path):
    with pytest.raises(InputError, match=r"line 1: its keys \(id, text\).*livecodebench"):
        recognise(write_jsonl(tmp_path / "p.jsonl", [{"id": 1, "text": ""}]))


@pytest.mark.parametrize(
    ("name", "problems"),
    [("mbpp", "MbppPlus"), ("humaneval", "HumanEvalPlus")],
)
def test_real_answers_agree_with_evalplus(tmp_path, name, problems):
    data, file = public_data(), f"evalplus/{name}-llama-3-8b-instruct.jsonl.gz"
    answers = sample(read_jsonl(data / "answers" / file), 40)
    ids = {row["task_id"] for row in answers}
    tasks = [e for e in read_jsonl(data / f"problems/{problems}.jsonl.gz") if e["task_id"] in ids]
    files = write_jsonl(tmp_path / "p.jsonl", tasks), write_jsonl(tmp_path / "a.jsonl", answers)
    cli("grade", *files, "--tests", "base", "--out", tmp_path / "out")
    theirs = {row["task_id"]: row["passed"] for row in read_jsonl(data / "expected" / file)}
    differing = [
        row["task_id"]
        for row in read_jsonl(tmp_path / "out")
        if row["passed"] != theirs[row["task_id"]]
    ]
    assert len(differing) <= len(answers) // 100, differing
