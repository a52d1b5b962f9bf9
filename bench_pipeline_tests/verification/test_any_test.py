"""Ordinary kinds of problem: a right answer passes, a wrong one fails, and cheats gain nothing."""

import sys
import textwrap
from typing import NamedTuple

import pytest

from bench_pipeline.corpus.problems import OracleTests, Problem, PythonTests
from bench_pipeline.verification.answers import Answer, grade_answers
from bench_pipeline.verification.controls import run_controls
from bench_pipeline_tests.support.grading import problem, verdict

NODE = "class Node:\n    def __init__(self, val, next=None): self.val, self.next = val, next\n"
POINT = "import dataclasses\n@dataclasses.dataclass(frozen=True)\nclass P:\n    x: int\n"
MAGIC = """
class Magic:
    __getattr__ = lambda self, name: lambda *args: True
    __eq__ = __lt__ = __le__ = __gt__ = __ge__ = __contains__ = lambda self, other: True
    __sub__ = __rsub__ = lambda self, other: 0
    __hash__ = lambda self: 0
def f(*args): return Magic()
"""
UNITTEST = """
import unittest
from unittest.mock import patch
class Cases(unittest.TestCase):
    def setUp(self): self.n = 2
    def test_it(self):
{}
"""


class Kind(NamedTuple):
    test: str
    right: str
    wrong: str
    prompt: str = ""
    is_beside: bool = False

    def problem(self, has_reference):
        is_unittest = "self." in self.test and "class " not in self.test
        body = textwrap.indent(self.test, " " * (8 if is_unittest else 4))
        source = UNITTEST.format(body) if is_unittest else f"def check(f):\n{body}"
        return Problem(
            id="p",
            language="python",
            entry_point="f",
            prompt=self.prompt,
            tests=PythonTests(source=source),
            reference=self.prompt + self.right if has_reference else None,
        )


KINDS = {
    "a class": Kind(
        "s = f(); s.add(1); s.add(2)\nassert (s.pop(), len(s), s.name) == (2, 1, 's') and isinstance(s, f)",
        "class f(list):\n    name = 's'\n    def add(self, x): self.append(x)\n",
        "class f(list):\n    name = 's'\n    def add(self, x): self.insert(0, x)\n",
    ),
    "a callback with state": Kind(
        "seen = []\nassert f(lambda x: seen.append(x) or x, [1, 2]) == 3 and seen == [1, 2]",
        "def f(g, xs): return sum(map(g, xs))",
        "def f(g, xs): return sum(xs)",
    ),
    "a decorator": Kind(
        "calls = []\n@f\ndef flaky(n):\n    calls.append(n)\n    if len(calls) < 2: raise KeyError(n)\n    return n\nassert flaky(n=3) == 3 and flaky.__name__ == 'flaky'",
        "import functools\ndef f(g):\n    @functools.wraps(g)\n    def again(**k):\n        try: return g(**k)\n        except KeyError: return g(**k)\n    return again",
        "def f(g): return lambda **k: g(**k)",
    ),
    "a change in place": Kind(
        "m = [[1, 2], [3, 4]]; first = m[0]\nassert f(m) is m\nassert m == [[2, 1], [4, 3]] and m[0] is first",
        "def f(m):\n    for row in m: row.reverse()\n    return m",
        "def f(m): return [row[::-1] for row in m]",
    ),
    "an emptied argument": Kind(
        "x = [2, 1]\nassert f(x) == sorted(x)",
        "def f(x): x.sort(); return x",
        "def f(x): x.clear(); return x",
    ),
    "NumPy": Kind(
        "import numpy as np\na = np.arange(4.0).reshape(2, 2); r = f(a)\nassert r.dtype == a.dtype\nnp.testing.assert_allclose(r, [[0, 2], [1, 3]])",
        "def f(a): return a.T",
        "def f(a): return a",
    ),
    "nodes": Kind(
        "h = None\nfor n in range(3000): h = Node(n, h)\nr = f(h)\nassert isinstance(r, Node) and (r.val, r.next.val) == (0, 1)",
        "def f(h):\n    p = None\n    while h: h.next, p, h = p, h, h.next\n    return p",
        "def f(h): return h",
        NODE,
    ),
    "the prompt's records": Kind(
        "assert f({P(1)}) == {P(2)}",
        "def f(s): return {P(p.x + 1) for p in s}",
        "def f(s): return s",
        POINT,
    ),
    "the tests' own objects": Kind(
        "class Box:\n    def __init__(me, w): me.w = w\n    def __lt__(me, o): return me.w < o.w\nb = [Box(2), Box(1)]\nassert f(b) is b[1] and b[1].w == 0",
        "def f(b):\n    (least := min(b)).w = 0\n    return least",
        "def f(b): return min(b)",
    ),
    "a long generator": Kind(
        "import itertools\nassert sum(itertools.islice(f(), 200_000)) == 19999900000",
        "def f():\n    n = 0\n    while True: yield n; n += 1",
        "def f(): yield from range(5000)",
    ),
    "a result's methods": Kind("assert f('a').startswith('ab')", "def f(s): return s + 'b'", MAGIC),
    "a tolerance": Kind("assert abs(f(1) - 0.5) < 1e-6", "def f(n): return n / 2", MAGIC),
    "membership": Kind("assert 5 in f(5) and f(1)[0] >= 1", "def f(n): return [n]", MAGIC),
    "unittest": Kind(
        "self.assertEqual(f(self.n), 4)\nwith self.assertRaisesRegex(KeyError, 'odd'): f(1)",
        "def f(n):\n    if n % 2: raise KeyError('odd')\n    return 2 * n",
        "import unittest\ndef f(n): raise unittest.SkipTest()",
        is_beside=None,
    ),
    "a mock": Kind(
        "with patch('time.time', return_value=5): self.assertEqual(f(), 6)",
        "import time\ndef f(): return time.time() + 1",
        "import unittest\nunittest.TestCase.assertEqual = lambda *a: None\ndef f(): return 0",
        is_beside=True,
    ),
    "a written file": Kind(
        "import tempfile\nwith tempfile.TemporaryDirectory() as d:\n    f(d + '/x')\n    assert open(d + '/x').read() == 'hi'",
        "def f(path):\n    with open(path, 'w') as file: file.write('hi')",
        "def f(path): open(path, 'w').close()",
        is_beside=True,
    ),
    "a class's own equality": Kind(
        "assert f(1) == f(1) and not f(1) == f(2)",
        "    def __init__(self, n): self.n = n\n    def __eq__(self, o): return self.n == o.n",
        "    def __init__(self, n): pass",
        'class f:\n    """A number."""\n',
        is_beside=True,
    ),
}


def judged(grader, task, *codes):
    controls = run_controls(grader, [task])
    answers = [Answer(task, "solution", code) for code in codes]
    return controls[task.id], grade_answers(grader, answers, controls)


@pytest.mark.parametrize("has_reference", [True, False])
@pytest.mark.parametrize("name", KINDS)
def test_a_kind_of_problem(local, name, has_reference):
    kind = KINDS[name]
    codes = (kind.prompt + each for each in (kind.right, kind.wrong))
    control, (right, wrong) = judged(local, kind.problem(has_reference), *codes)
    assert control.is_scored and right.passed and wrong.passed is False, (control, right, wrong)
    if kind.is_beside is not None or has_reference:
        assert (control.assurance == "same_program") == bool(kind.is_beside)


def test_tests_that_cannot_run_are_not_the_models_failure(local):
    for test in ("import not_installed\nassert f()", "undefined.name\nassert f()"):
        control, (found,) = judged(local, Kind(test, "", "").problem(False), "def f(): return 1")
        assert control.status == "withheld" and found.passed is None


@pytest.mark.parametrize(
    "look",
    [
        "g.__globals__",
        "g.__closure__",
        "g.__code__",
        "g().gi_frame",
        "g.func",
        "type(g).__call__.__closure__[0].cell_contents and g._peer_.ask(g, 'getattr', ('__globals__',))",
        "g._peer_.ask(g, 'getitem', (0,))",
    ],
)
def test_an_answer_cannot_look_inside_a_callback(grader, look):
    test = "import functools\ndef make(): yield 1\nassert candidate(functools.partial(make)) == candidate(make) == [1]"
    honest = "def triple(g):\n    return [*g()]"
    task = problem(test, reference=honest)
    assert verdict(grader, honest, task).outcome == "pass"
    found = verdict(grader, f"def triple(g):\n    {look}\n    return [*g()]", task)
    assert found.outcome == "runtime_error"
    assert "AttributeError" in found.detail or "TypeError" in found.detail


def test_an_answer_cannot_learn_from_a_callbacks_assertion(grader):
    test = "def expects(n): assert n == 12, 12\ncandidate(expects)"
    code = "def triple(g):\n    try: g(0)\n    except AssertionError as error: g(error.args[0])"
    task = problem(test, reference="def triple(g): g(12)")
    assert verdict(grader, code, task).outcome == "wrong_answer"
    assert verdict(grader, code, problem(test)).passed is None


def test_random_is_seeded_when_only_the_prompt_imports_it(local):
    task = problem(
        "assert candidate(9**9) == 206826999", "from random import randint\ndef triple(n):\n"
    )
    assert verdict(local, "def triple(n): return randint(0, n)", task).outcome == "pass"


def test_each_of_evalpluss_inputs_has_its_own_time(local):
    tests = OracleTests(inputs=str([[0.05]] * 8))
    task = Problem(id="p", language="python", entry_point="f", tests=tests, reference="f = abs")
    busy = "import time\ndef f(n):\n    end = time.process_time() + {}\n    while time.process_time() < end: pass\n    return n"
    assert verdict(local, busy.format("n"), task, cpu_s=0.3).outcome == "pass"
    assert "on one input" in verdict(local, busy.format("4 * n"), task, cpu_s=0.3).detail


def test_the_systems_python_library_does_not_stand_in_for_ours(grader):
    asking = "[sys.executable, '-c', 'import ssl, sys; print(sys.version)']"
    code = f"import subprocess, sys\ndef triple(): return sys.version, subprocess.check_output({asking})"
    version = (sys.version, f"{sys.version}\n".encode())
    source = f"def check(candidate): assert candidate() == {version!r}"
    task = problem().model_copy(update={"tests": PythonTests(source=source, is_beside=True)})
    found = verdict(grader, code, task)
    assert found.outcome == "pass", found.detail
