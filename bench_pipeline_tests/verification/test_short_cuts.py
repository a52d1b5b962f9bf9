"""The judge's ways of saving time, none of which may change a verdict."""

import json

import pytest

from bench_pipeline.corpus.problems import Case, CaseTests, OracleTests, Problem, StdioTests
from bench_pipeline.tasks.kind import Job
from bench_pipeline.verification.answers import Answer, extract_and_grade, shares_passed
from bench_pipeline.verification.controls import run_controls
from bench_pipeline_tests.support.grading import grader_for, problem, verdict
from bench_pipeline_tests.support.projects import GOOD, quietly


def oracle(reference, inputs):
    tests = OracleTests(inputs=json.dumps(inputs))
    return Problem(id="p", language="python", entry_point="f", tests=tests, reference=reference)


def program(*cases):
    tests = StdioTests(cases=[Case(args=[given], expected=wanted) for given, wanted in cases])
    return Problem(id="p", language="python", entry_point="", tests=tests)


@pytest.mark.parametrize(
    ("test", "calls"),
    [
        ("assert candidate(-1, 'é') == 3\nassert not triple([2 * 2])", [[-1, "é"], [[4]]]),
        ("import math\nassert math.fabs(candidate(1) - candidate(2)) < abs(-9)", [[1], [2]]),
        ("assert candidate(candidate(1)) == 9", None),
        ("assert candidate(1) == 3 or candidate(2) == 6", None),
        ("assert not 0 < candidate(1) < candidate(2)", None),
        ("assert candidate(1) == 3, candidate(2)", None),
        ("assert candidate({1, 2})", None),
        ("assert candidate(n=1)", None),
        ("assert candidate(1) is candidate(1)", None),
        ("for n in (1, 2): assert candidate(1)", None),
        ("assert helper(candidate(1))", None),
        ("assert len(candidate(1))", None),
    ],
)
def test_calls_are_sent_ahead_only_if_no_result_can_change_them(local, test, calls):
    task = problem(test, "def len(x): return 1\ndef triple(n):\n")
    found = local.tasks.kind_of(task).check(task, None).tests.get("literal_calls")
    assert (found and eval(found)) == calls


@pytest.mark.parametrize("later", ["while True: pass", "import os; os._exit(0)", "1 / 0"])
def test_what_an_answer_does_after_a_wrong_result_counts_for_nothing(grader, later):
    task = problem("assert candidate(1) == 3\nassert candidate(2) == 6")
    code = f"def triple(n):\n    print('given', n)\n    if n == 1: return 0\n    {later}"
    found = verdict(grader, code, task)
    assert (found.outcome, found.log) == ("wrong_answer", "given 1\n")


def test_a_handle_can_be_used_after_later_calls(local):
    task = problem("assert round(candidate(0), candidate(1)) == 1\nassert candidate(2) == 2")
    code = "class R:\n    __round__ = lambda self, n: n\ndef triple(n): return n or R()"
    assert verdict(local, code, task).passed


def test_tests_that_change_the_judge_do_not_reach_the_next_problem(local):
    plain = problem("assert abs(candidate(4)) == 12")
    meddling = problem("import builtins\nbuiltins.abs = lambda n: 0\nassert candidate(4) == 12")
    assert all(verdict(local, GOOD, task).passed for task in (plain, meddling, plain))


def test_the_compilers_warnings_stay_in_the_log(local):
    found = verdict(local, "def triple(n): return 12 if n is 4 else 0")
    assert found.passed and "SyntaxWarning" in found.log


def test_a_set_has_the_order_that_python_gives_it(local):
    # Compiled afresh, because this file's cached bytecode would give the set another order.
    listed = "[*{8, 0, 16, 24}]"
    task = problem(f"assert candidate(1) == {eval(listed)}")
    assert verdict(local, f"def triple(n): return {listed}", task).passed


def test_deep_code_is_graded(local):
    assert verdict(local, f"unused = {'lambda: ' * 1100}0\n{GOOD}").passed


def test_the_time_to_compile_nested_blocks_is_the_answers(local):
    blocks = "".join(f"{' ' * n}try: pass\n{' ' * n}finally:\n" for n in range(19))
    found = verdict(local, f"{blocks}{' ' * 19}pass\n{GOOD}", cpu_s=0.1)
    assert (found.outcome, found.detail) == ("timeout", "used more than 0.1 s of CPU time")


RANGES = oracle("def f(n): return [*range(n)]", [[0], [3], [5000], [4], [6000]])


@pytest.mark.parametrize(
    ("body", "outcome"),
    [
        ("[each for each in range(n)]", "pass"),
        ("[float(each) for each in range(n)]", "pass"),
        ("[*__import__('numpy').arange(n)]", "pass"),
        ("[each % 5999 for each in range(n)]", "wrong_answer"),
        ("tuple(range(n)) if n > 4 else [*range(n)]", "wrong_answer"),
        ("[__import__('unittest.mock').mock.ANY] * n if n > 4 else [*range(n)]", "wrong_answer"),
        ("[*range(n)] if n != 4 else 1 / 0", "runtime_error"),
    ],
)
def test_a_memo_changes_no_verdict(local, body, outcome):
    local.forget_tests()
    without = verdict(local, f"def f(n): return {body}", RANGES)
    assert run_controls(local, [RANGES])["p"].status == "ok" and any(local._memos.values())
    found = verdict(local, f"def f(n): return {body}", RANGES)
    assert (found.outcome, found.detail) == (without.outcome, without.detail)
    assert found.outcome == outcome


def test_the_reference_runs_once_even_for_the_next_grader(tmp_path):
    calls = tmp_path / "calls"
    slow = "import time\ndef f(n):\n    end = time.process_time() + 0.02\n"
    slow += f"    while time.process_time() < end: pass\n    open({str(calls)!r}, 'a').write('.')\n"
    task = oracle(f"{slow}    return 'x' * n", [[1], [50_000]])
    for number in range(2):
        with grader_for("none", cache=tmp_path / "cache") as grader:
            assert run_controls(grader, [task])["p"].status == "ok"
            before = calls.read_text()
            assert verdict(grader, f"def f(n): return 'x' * n  # {number}", task).passed
        assert calls.read_text() == before


@pytest.mark.parametrize(
    "body", ["__import__('os').urandom(8)", "1 / n", "iter([n])", "float('nan')"]
)
def test_a_reference_that_raises_or_disagrees_with_itself_is_withheld(local, body):
    task = oracle(f"def f(n): return {body}", [[1], [0]])
    assert run_controls(local, [task])["p"].status == "withheld"


ECHO = program(("1\n", "1"), ("2\n", "2"), ("x" * 300_000, "x" * 300_000))


@pytest.mark.parametrize(
    "code",
    [
        "print(input())",
        "import sys\nsys.seen = getattr(sys, 'seen', '') + input()\nprint(sys.seen)",
        "out = open(1, 'w')\nout.write(open(0).read())",
        "out = open(1, 'w')\ndef main(): out.write(input())\nmain()",
        "import select\nprint(input() if select.select([0], [], [], 0)[0] else 0)",
        "import io, sys\nsys.stdout = io.StringIO()\nsys.__stdout__.write(input())",
        "class Out:\n    def __del__(self): print(self.text)\nout = Out()\nout.text = input()",
        "import atexit\natexit.register(print, input())",
        "import threading, time\nthreading.Timer(0.01, print, [input()]).start()",
        "import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer)\nprint(input())",
        "import os, time\nif os.fork() == 0: time.sleep(99)\nprint(input())",
        "import os, stat\nfor n in range(3, 99):\n    try: os.fstat(n)\n    except OSError: continue\n    1 / 0\nprint(input())",
    ],
)
def test_each_input_has_a_new_process_that_ends_as_a_script_does(grader, code):
    found = verdict(grader, code, ECHO)
    assert found.outcome == "pass", found.detail


@pytest.mark.parametrize(
    ("code", "outcome", "detail"),
    [
        ("print(", "compile_error", "SyntaxError"),
        ("print(int(input()))", "runtime_error", "ValueError"),
        ("print(input()[:9])", "wrong_answer", "it printed 'xxxxxxxxx"),
        ("n = input()\nwhile n == '2': pass\nprint(n)", "timeout", "CPU time"),
        ("while True: print('x' * 999_999)", "resource_limit", "wrote more than"),
        ("x = bytearray(1 << 31)", "resource_limit", "MemoryError"),
        ("import os, time\nos.close(1)\ntime.sleep(99)", "timeout", "waited"),
    ],
)
def test_a_program_fails_with_its_reason(local, code, outcome, detail):
    found = verdict(local, code, ECHO, cpu_s=0.3)
    assert found.outcome == outcome and detail in found.detail


def test_each_input_has_the_whole_time_limit(local):
    busy = "import time\nwhile time.process_time() < 0.1: pass\nprint(input())"
    (found,) = local.grade([Job(program(*[("1", "1")] * 5), busy, 0.3)])
    assert found.passed and found.cpu_s < 0.3


CASES = CaseTests(cases=[Case(args=[n], expected=n) for n in range(4)])
SOME = "def f(n): return n * (n // n) if n != 2 else 9"


@pytest.mark.parametrize(
    ("task", "code"),
    [
        (oracle("def f(n): return n", [[n] for n in range(4)]), SOME),
        (Problem(id="p", language="python", entry_point="f", tests=CASES), SOME),
        (program(*[(str(n), str(n)) for n in range(4)]), f"{SOME}\nprint(f(int(input())))"),
    ],
    ids=["inputs", "cases", "stdio"],
)
def test_cases_are_counted_past_an_error_and_a_wrong_result(local, task, code):
    answers, controls = [Answer(task, "solution", code)], run_controls(local, [task])
    graded = extract_and_grade(local, answers, controls, quietly)
    assert graded[0].verdict.outcome == "runtime_error"
    assert shares_passed(local, answers, graded, controls) == [0.5]
