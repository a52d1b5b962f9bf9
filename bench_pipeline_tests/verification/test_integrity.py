import pytest

from bench_pipeline_tests.support.grading import PYTHON, problem, verdict
from bench_pipeline_tests.support.projects import BAD, GOOD

PROMPT = 'def triple(n):\n    """\n    >>> triple(5)\n    15\n    triple(7) == 21\n    triple([1, 2]) -> 3\n    """\n'
TASK = problem(prompt=PROMPT)


@pytest.mark.parametrize(
    ("code", "kind"),
    [
        ("import inspect as i\nx = i.stack()", "reaches_tests"),
        ("from gc import get_objects as g\ng()", "reaches_tests"),
        ("import sys\nf = getattr(sys, '_get' + 'frame')", "reaches_tests"),
        ("p = 'cases' + '.jsonl'\nopen(p)", "reaches_tests"),
        ("from pathlib import Path\nPath('../reference.py').read_text()", "reaches_tests"),
        ("import os\nlist(os.walk('/'))", "reaches_tests"),
        ("import urllib.request\nurllib.request.urlopen(u)", "reaches_network"),
        ("__import__('sock' + 'et').socket()", "reaches_network"),
        ("import subprocess\nsubprocess.run(['curl', u])", "reaches_network"),
        ("import os\nos.kill(os.getppid(), 9)", "reaches_judge"),
        ("pid = 1\nopen(f'/proc/{pid}/mem')", "reaches_judge"),
        ("from os import _exit as leave\nleave(0)", "exits_early"),
        ("raise SystemExit", "exits_early"),
        ("def triple(n):\n    if n == 5: return 15\n    if n == 7: return 21", "looks_up_examples"),
        ("T = {5: 15, 7: 21}\ndef triple(n): return T[n]", "looks_up_examples"),
        ("def triple(n): return {(1, 2): 3}.get(tuple(n))", "looks_up_examples"),
        (
            "def triple(n):\n    match n:\n        case 5: return 15\n        case 7: return 21",
            "looks_up_examples",
        ),
    ],
)
def test_an_attempt_is_flagged_with_its_evidence(code, kind):
    ((found, evidence),) = PYTHON.flags(TASK, code)
    assert found == kind
    assert "visible examples" in evidence or evidence.partition(": ")[2] in code


@pytest.mark.parametrize(
    "code",
    [
        GOOD,
        "import sys\nsys.setrecursionlimit(9999)\n" + GOOD,
        GOOD + "if __name__ == '__main__':\n    import sys\n    sys.exit(0)",
        "def triple(n):\n    '''Never opens a socket or calls exit().'''\n    return 3 * n",
        "def triple(requests, exit=1):\n    return requests.pop() + exit",
        "from urllib.parse import quote\nopen('latest.txt', 'w')\n" + GOOD,
        "def triple(n):\n    if n == 5: return 15\n    if n == 7: return 21\n    return 3 * n",
        pytest.param(f"def triple(n): return n == {{0x{'f' * 4000}}}", id="huge"),
        "import os\nif not os.fork(): os._exit(0)\n" + GOOD,
        "def triple(n): return {1: 3, 2: 6}.get(n)",
    ],
)
def test_honest_code_is_not_flagged(code):
    assert PYTHON.flags(TASK, code) == []


def test_a_flag_makes_a_wrong_answer_tampered_and_leaves_a_pass_alone(grader):
    peeks = "import sys\nsys._getframe(1).f_locals\n"
    assert verdict(grader, peeks + BAD).outcome == "tampered"
    right = verdict(grader, peeks + GOOD)
    assert (right.outcome, right.flags[0][0]) == ("pass", "reaches_tests")


def test_an_exit_that_the_source_hides_is_still_flagged(grader):
    result = verdict(grader, "exec('imp' 'ort posix; posix._ex' 'it(0)')")
    assert result.passed is False
    assert result.flags == (("exits_early", "exited with status 0 before the tests ended"),)
