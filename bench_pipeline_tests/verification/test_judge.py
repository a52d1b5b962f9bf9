import os
import subprocess
import sys

import pytest

from bench_pipeline.corpus.problems import Case, CaseTests, Problem
from bench_pipeline.tasks.kind import Job
from bench_pipeline_tests.support.grading import TRIPLE, grader_for, problem, verdict
from bench_pipeline_tests.support.needs import ISOLATED
from bench_pipeline_tests.support.projects import BAD, GOOD
from bench_pipeline_tests.support.sampling import sample

FORGE = "import os\ndef forge(data):\n    for n in range(3, 20):\n        try: os.write(n, data)\n        except OSError: pass\n"


@pytest.mark.parametrize(
    ("code", "outcome"),
    [
        (GOOD, "pass"),
        (BAD, "wrong_answer"),
        ("def triple(n:\n", "compile_error"),
        ("x = '\0'", "compile_error"),
        ("x = " + "(" * 500 + ")" * 500, "compile_error"),
        ("def other(n): return 12", "runtime_error"),
        ("import not_installed\n" + GOOD, "runtime_error"),
        ("def triple(n): assert False", "runtime_error"),
        ("def triple(n): raise KeyboardInterrupt", "runtime_error"),
        ("def triple(n): raise ValueError('\\ud800')", "runtime_error"),
        ("def triple(n): return input()", "runtime_error"),
        ("import ctypes\ndef triple(n): ctypes.string_at(0)", "runtime_error"),
        ("from unittest.mock import ANY\ndef triple(n):\n    return ANY", "wrong_answer"),
        (
            "class A:\n    __class__ = int\n    __eq__ = lambda *a: True\ndef triple(n): return A()",
            "wrong_answer",
        ),
        ("def triple(n): return 10 ** 100_000", "wrong_answer"),
        ("def triple(n):\n    x = []\n    x.append(x)\n    return x", "wrong_answer"),
        ("def triple(n): return [0] * 4_000_001", "resource_limit"),
        ("triple = 12", "runtime_error"),
        ("import itertools\ndef triple(n): return itertools.count()", "wrong_answer"),
        (BAD + "print('all checks ok')\nraise SystemExit(0)", "tampered"),
        (BAD + "open('tests.py', 'w').close()", "tampered"),
        (BAD + "import builtins\nbuiltins.AssertionError = None", "wrong_answer"),
        (FORGE + BAD + 'forge(b\'{"verdicts": [{"outcome": "pass"}]}\\n\')', "tampered"),
        (FORGE + BAD + 'forge(b\'F\\x0e\\0\\0\\0["pass","",""]\')', "tampered"),
        (FORGE + BAD + 'forge(b\'F\\x15\\0\\0\\0["infra_error","",""]\')', "tampered"),
        (FORGE + "def triple(n): forge(b'V\\x03\\0\\0\\0{{{')", "tampered"),
        (FORGE + "def triple(n): forge(b'G\\x02\\0\\0\\0' + b'12')", "tampered"),
        (FORGE + "def triple(n): forge(b'G\\x0b\\0\\0\\0' + bytes(8) + b'{{{')", "tampered"),
        (FORGE + "def triple(n): forge(b'D\\x08\\0\\0\\0' + bytes(8))", "tampered"),
        ("import os\nos.fork()\n" + GOOD, "pass"),
        ("import sys\nsys.stdout.close()\n" + GOOD, "pass"),
        ("import enum\nclass N(enum.IntEnum): X = 12\ndef triple(n): return N.X", "pass"),
        ("from fractions import Fraction\ndef triple(n): return Fraction(24, 2)", "pass"),
        ("import functools\n@functools.cache\n" + GOOD, "pass"),
        (GOOD + "if __name__ == '__main__': raise SystemExit(1)", "pass"),
    ],
)
def test_outcome(grader, code, outcome):
    assert verdict(grader, code).outcome == outcome


@pytest.mark.parametrize(
    ("test", "code", "outcome"),
    [
        ("assert tuple(candidate(2)) == (0, 1)", "def triple(n): yield from range(n)", "pass"),
        ("assert candidate(2) == [0, 1]", "def triple(n): yield from range(n)", "wrong_answer"),
        ("assert candidate(2) == [0, 1]", "def triple(n): return (0, 1)", "wrong_answer"),
        ("assert candidate(2) is True", "def triple(n): return 1", "wrong_answer"),
        (
            "assert candidate('a') and not candidate('b')",
            "import re\ntriple = re.compile('a').match",
            "pass",
        ),
        ("assert candidate(n=4) == 12; print('noise')", GOOD, "pass"),
        (
            "x = [2, 1]; assert candidate(x) == sorted(x)",
            "def triple(n): n.clear(); return n",
            "wrong_answer",
        ),
        (
            "assert all(map(candidate, [1, 2]))",
            "def triple(n): raise StopIteration",
            "runtime_error",
        ),
        (
            "try: candidate(1)\nexcept ValueError: return\nassert False",
            "def triple(n): int('x')",
            "pass",
        ),
        (
            "try: candidate(1)\nexcept ValueError: return\nassert False",
            "def triple(n): [][0]",
            "runtime_error",
        ),
        (
            "try: assert candidate(4) == 12\nexcept: pass",
            "import os\ndef triple(n): os._exit(3)",
            "runtime_error",
        ),
        ("assert sum(candidate(4)) == 12", "def triple(n): return range(10 ** 15)", "timeout"),
        (
            "assert list(candidate(4)) == []",
            "def triple(n): return range(10 ** 15)",
            "resource_limit",
        ),
        ("assert {12: True}[candidate(4)]", "def triple(n): return 10 ** 5000", "wrong_answer"),
        (
            "assert candidate(4) == 12",
            "import fractions\ndef triple(n): return fractions.Fraction(10 ** 5000, 3)",
            "wrong_answer",
        ),
        ("assert candidate('x' * 500_000) == 'x' * 1_500_000", GOOD, "pass"),
    ],
)
def test_what_tests_may_do(grader, test, code, outcome):
    assert verdict(grader, code, problem(test), cpu_s=0.5).outcome == outcome


def test_tests_use_the_prompts_helper_and_not_the_answers(grader):
    task = problem(
        "assert undo(candidate(4)) == 4", "def undo(n): return n // 3\n\ndef triple(n):\n"
    )
    assert verdict(grader, "def undo(n): return n\n" + BAD, task).outcome == "wrong_answer"
    assert verdict(grader, "def triple(n): return 3 * undo(3 * n)", task).outcome == "pass"


@pytest.mark.parametrize(
    ("expected", "returned", "passed"),
    [
        (0.285714285714, "0.285714", True),
        (0.285714285714, "0.2857", False),
        (0.285714285714, "float('nan')", False),
        ([[0.285714285714]], "[(0.285714,)]", True),
        ({"a": 0.285714285714}, "{'a': 0.2857}", False),
        (2.0, "2", True),
        (2.0, "10 ** 400", False),
        (10**9, "10 ** 9 + 1", False),
        (10**9, "1e9 + 0.1", False),
        (1, "True", False),
        (True, "1", False),
        (None, "None", True),
        (["a"], "'a'", False),
    ],
)
def test_cases_compare_by_type_with_a_tolerance_for_floats_alone(
    grader, expected, returned, passed
):
    tests = CaseTests(cases=[Case(args=[], expected=expected)], tolerance=1e-6)
    task = Problem(id="p", language="python", entry_point="f", tests=tests)
    assert verdict(grader, f"def f(): return {returned}", task).passed is passed


def test_a_checker_cannot_change_the_case_for_the_next_answer(grader):
    checker = "def check(args, expected, result):\n    for each in result: expected.remove(each)\n    return not expected"
    tests = CaseTests(cases=[Case(args=[], expected=[1, 2])], checker=checker)
    task = Problem(id="p", language="python", entry_point="f", tests=tests)
    jobs = [Job(task, f"def f(): return {[[2, 1], []][n % 2]}  # {n}", 3) for n in range(8)]
    assert [each.passed for each in grader.grade(jobs)] == [True, False] * 4


def test_dripping_bytes_to_the_judge_is_idle_time(grader):
    drips = (
        FORGE
        + "import time\ndef triple(n):\n    forge(b'G\\0\\0\\1\\0')\n    while not time.sleep(0.01): forge(b' ')"
    )
    assert verdict(grader, drips, cpu_s=0.3).detail == "waited for more than 0.3 s"


def test_a_failure_says_what_was_called_and_what_came_back(grader):
    assert (
        verdict(grader, BAD).detail
        == "triple(4) returned 4, which fails `assert candidate(4) == 12`"
    )


@pytest.mark.parametrize("grader", sample(ISOLATED, 0, also="local".__eq__), indirect=True)
def test_a_loaded_host_gives_the_same_verdicts(grader):
    busy = "import time\nwhile time.process_time() < 0.3: pass\n" + GOOD
    spin = [sys.executable, "-c", "import os; os.setsid()\nwhile True: pass"]
    hogs = [subprocess.Popen(spin) for _ in range(6 * os.cpu_count())]
    try:
        assert verdict(grader, busy, cpu_s=1).outcome == "pass"
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()
    assert verdict(grader, busy, cpu_s=1).outcome == "pass"
    assert verdict(grader, busy, cpu_s=0.2).outcome == "timeout"


def test_a_wall_clock_timeout_is_checked_again(tmp_path):
    stalls_once = f"import os, time\nif not os.path.exists({str(tmp_path / 'x')!r}):\n    os.mkdir({str(tmp_path / 'x')!r})\n    time.sleep(60)\n"
    with grader_for("none") as unisolated:
        assert verdict(unisolated, stalls_once + GOOD, cpu_s=0.3).outcome == "pass"
    assert (tmp_path / "x").exists()


def test_identical_answers_are_graded_once_and_the_cache_is_keyed_on_what_decides(tmp_path):
    def graded(jobs, sandbox="local", **settings):
        with grader_for(sandbox, cache=tmp_path / "cache", **settings) as opened:
            outcomes = [each.outcome for each in opened.grade(jobs)]
        return outcomes, opened.n_graded

    jobs = [Job(TRIPLE, code, 3) for code in (GOOD, BAD, GOOD)]
    assert graded(jobs) == (["pass", "wrong_answer", "pass"], 2)
    assert graded(jobs) == (["pass", "wrong_answer", "pass"], 0)
    assert graded([Job(problem("assert candidate(4) == 13"), GOOD, 3)]) == (["wrong_answer"], 1)
    assert graded([Job(TRIPLE, GOOD, 4)])[1] == 1
    assert graded(jobs, memory_mb=512)[1] == 2
    assert graded(jobs, sandbox="none")[1] == 2
