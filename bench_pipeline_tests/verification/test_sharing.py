"""What copies would hide, and tests that could be passed over."""

import pytest

from bench_pipeline.corpus.problems import Problem, PythonTests
from bench_pipeline.verification.controls import run_controls
from bench_pipeline_tests.support.grading import problem, verdict


@pytest.mark.parametrize(
    ("test", "right", "wrong"),
    [
        (
            "given = [1]\nread = candidate(given)\ngiven.append(2)\nassert read() == [1]",
            "kept = list(n)\n    return lambda: kept",
            "return lambda: n",
        ),
        (
            "assert list(candidate(2)) == [[0], [1]]",
            "for i in range(n):\n        yield [i]",
            "row = [0]\n    for row[0] in range(n):\n        yield row",
        ),
        ("assert candidate(1) is not candidate(1)", "return []", "return triple.__dict__"),
        (
            "class Node:\n    def __init__(self, n):\n        self.n = n\nassert candidate(Node(4)).n == 12",
            "return type(n)(3 * n.n)",
            "return type(n)(n.n)",
        ),
    ],
)
def test_an_answer_passes_only_if_it_would_in_one_process(local, test, right, wrong):
    task = problem(test, reference=f"def triple(n):\n    {right}\n")
    found = [verdict(local, f"def triple(n):\n    {each}\n", task) for each in (right, wrong)]
    assert [each.outcome for each in found] == ["pass", "wrong_answer"]


def test_what_only_copies_fail_is_not_the_models_failure(local):
    task = problem("log = []\nsay = candidate(log)\nsay(1)\nassert log == [1]")
    assert verdict(local, "def triple(n):\n    return n.append\n", task).passed is None
    assert verdict(local, "def triple(n):\n    return [].append\n", task).passed is False


def checked_by(source):
    tests = PythonTests(source=f"def test_first():\n    assert size(1) == 1\n{source}")
    return Problem(id="size", language="python", entry_point="size", tests=tests)


@pytest.mark.parametrize(
    "source",
    [
        "class TestMore:\n    def setup_method(self):\n        self.n = -1\n    def test_it(self):\n        assert size(self.n) == 1",
        "def test_it(n=-1):\n    assert size(n) == 1",
        "async def test_it():\n    assert size(-1) == 1",
        "def check(n, m):\n    assert size(n) == m\ndef test_it():\n    check(-1, 1)",
    ],
)
def test_no_test_is_passed_over(local, source):
    found = [verdict(local, f"size = lambda n: {e}", checked_by(source)) for e in ("abs(n)", "n")]
    assert [each.outcome for each in found] == ["pass", "wrong_answer"]


def test_a_test_with_a_fixture_is_refused(local):
    (control,) = run_controls(local, [checked_by("def test_it(tmp_path):\n    pass")]).values()
    assert control.status == "unsupported" and "test_it needs pytest" in control.reason
