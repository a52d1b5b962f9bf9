"""The check that repair turns are fed by, for each kind of test."""

import pytest

from bench_pipeline.corpus.problems import Case, CaseTests, Problem, SameProgramTests, StdioTests
from bench_pipeline.generation.harnesses.docstring_examples import worded_examples
from bench_pipeline.generation.harnesses.visible import VisibleCheck
from bench_pipeline.tasks.kind import Job
from bench_pipeline_tests.support.grading import grader_for
from bench_pipeline_tests.support.needs import need_language

FUNCTION = {
    "entry_point": "triple",
    "signature": "triple(n: int) -> int",
    "tests": CaseTests(cases=[Case(args=[7], expected=21)]),
}
PROGRAM = {"entry_point": "", "tests": StdioTests(cases=[Case(args=["7\n"], expected="21\n")])}
JOINED = {
    "entry_point": "triple",
    "prompt": "function triple(n) {\n",
    "tests": SameProgramTests(source="require('assert').equal(triple(7), 21);"),
}
EXAMPLE = {"examples": [Case(args=[2], expected=6)]}
PYTHON, JAVASCRIPT = "def triple(n):\n    return {}\n", "function triple(n) {{ return {}; }}\n"


@pytest.mark.parametrize(
    ("language", "fields", "code", "outcome_of_wrong"),
    [
        ("python", FUNCTION, PYTHON, "pass"),
        ("python", PROGRAM, "print({})", "pass"),
        (
            "python",
            PROGRAM | {"examples": [Case(args=["2\n"], expected="6\n")]},
            "print({})",
            "wrong_answer",
        ),
        ("javascript", FUNCTION | EXAMPLE, JAVASCRIPT, "wrong_answer"),
        ("javascript", JOINED, JAVASCRIPT, "pass"),
    ],
)
def test_only_the_compiler_and_the_examples_count(language, fields, code, outcome_of_wrong):
    problem = Problem(id="triple", language=language, **fields)
    with grader_for("local", language=need_language(language)) as grader:
        jobs = [Job(problem, code.format(value), 3.0) for value in ("2 + 4", "2 + 5", "(2 +")]
        verdicts = VisibleCheck(grader).grade(jobs)
    assert [each.outcome for each in verdicts] == ["pass", outcome_of_wrong, "compile_error"]
    assert "21" not in "".join(each.detail + each.log for each in verdicts)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Input: a = [1, 2], k = 3\n    Output: [2]", ["assert f([1, 2], 3) == [2]"]),
        ("Input:\n  grid : [[0]]\n  size : 1\nOutput: 6", ["assert f([[0]], 1) == 6"]),
        ('For s = "ab", the output should be True.', ["assert f('ab') == True"]),
        ("For any list, the output should be sorted.", []),
    ],
)
def test_examples_in_words_are_found(text, expected):
    assert worded_examples(text, "f") == expected
