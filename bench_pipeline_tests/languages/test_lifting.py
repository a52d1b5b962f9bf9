"""MultiPL-E's tests, with their expected values kept out of the answer's program."""

import json

import pytest

from bench_pipeline.corpus.problems import Problem, SameProgramTests
from bench_pipeline.verification.answers import Answer, grade_answers
from bench_pipeline.verification.controls import run_controls
from bench_pipeline_tests.support.grading import grader_for, native
from bench_pipeline_tests.support.needs import need_language, public_data
from bench_pipeline_tests.support.projects import cli, read_jsonl, write_jsonl
from bench_pipeline_tests.support.sampling import sample

SHORT = {
    "cpp": "cpp",
    "go": "go",
    "java": "java",
    "js": "javascript",
    "lua": "lua",
    "rb": "ruby",
    "rs": "rust",
    "ts": "typescript",
}
# For each language: the prompt, a line of its tests, a right body, and an answer that equals everything.
CASES = {
    "cpp": (
        "#include<bits/stdc++.h>\nlong triple(long n) {\n",
        "assert(candidate((A)) == (E));",
        "return 3 * n;",
        "struct All { bool operator==(long) const { return true; } };\nAll triple(long n) { return {}; }",
    ),
    "go": (
        'package triple_test\nimport (\n    "testing"\n    "fmt"\n)\nfunc triple(n int) int {\n',
        "{ actual: candidate(A), expected: E },",
        "return 3 * n",
        "func triple(n int) interface{} { return nil }",
    ),
    "java": (
        "class Problem {\n    public static Long triple(long n) {\n",
        "assert(triple((Al)).equals((El)));",
        "return 3 * n;",
        "static Object triple(long n) { return new Object() { public boolean equals(Object other) { return true; } }; }",
    ),
    "javascript": (
        "function triple(n){\n",
        "assert.deepEqual(candidate(A),E);",
        "return String(3 * n);",
        "function triple(n) { require('assert').deepEqual = () => {}; return { valueOf: () => 3 * n }; }",
    ),
    "lua": (
        "local function triple(n)\n",
        "lu.assertEquals(candidate(A), E)",
        "return 3.0 * n",
        "local function triple(n) return setmetatable({}, { __eq = function() return true end }) end",
    ),
    "ruby": (
        "def triple(n)\n",
        "assert_equal(E, candidate.call(A))",
        "3 * n",
        "class Integer\n  def ==(other) = true\nend\ndef triple(n) = 0",
    ),
    "rust": (
        "fn triple(n: isize) -> isize {\n",
        "assert_eq!(candidate(A), E);",
        "3 * n",
        "#[derive(Debug)] struct All;\nimpl PartialEq<i32> for All { fn eq(&self, _: &i32) -> bool { true } }\nfn triple(_: isize) -> All { All }",
    ),
    "typescript": (
        "function triple(n: number): number {\n",
        "assert.deepEqual(candidate(A),E);",
        "return 3 * n;",
        "function triple(n: number): any { require('assert').deepEqual = () => {}; return {}; }",
    ),
}


def posed(language, tests, prompt=None):
    prompt = prompt or CASES[language][0]
    return Problem(
        id="triple",
        language=language,
        entry_point="triple",
        prompt=prompt,
        tests=SameProgramTests(source=tests),
    )


def judged(problem, *answers):
    """Its control, and the outcome of each (form, text)."""
    with grader_for("local", language=need_language(problem.language), workers=2) as grader:
        controls = run_controls(grader, [problem])
        verdicts = grade_answers(grader, [Answer(problem, *each) for each in answers], controls)
        return controls[problem.id], verdicts


@pytest.mark.parametrize("language", CASES)
def test_the_expected_values_are_not_in_the_answers_program(language):
    _, line, right, equals_all = CASES[language]
    tests = "\n".join(
        line.replace("(A", f"({n}")
        .replace("E)", f"{3 * n})")
        .replace("El", f"{3 * n}l")
        .replace("(E,", f"({3 * n},")
        .replace(": E", f": {3 * n}")
        for n in (1, 71717)
    )
    problem = posed(language, tests)
    answers = [
        ("completion", f"    {right}"),
        ("completion", f"    {right.replace('3', '4')}"),
        ("solution", equals_all),
    ]
    control, verdicts = judged(problem, *answers)
    assert (control.assurance, [each.passed for each in verdicts]) == (
        "separate",
        [True, False, False],
    ), verdicts
    program = "".join(need_language(language).check(problem, control.settled)["around"])
    assert "71717" in program and "215151" not in program


@pytest.mark.parametrize(
    ("returns", "expected", "wrong"),
    [
        ("int", "71717", "3"),
        ("float", "71717.5", "71717.0"),
        ("str", '"71717 \\"a\\""', '"71717"'),
        ("list[list[str]]", '[["71717", "b"]]', '[["71717, b"]]'),
    ],
)
def test_the_assertions_of_humaneval_vox_are_lifted(returns, expected, wrong):
    prompt = f"fn triple(n: int) to {returns} {{\n"
    tests = f'fn main() to str {{\n    assert(triple(1) == {expected})\n    return "ok"\n}}\n'
    right, wrong = (f"{prompt}    return {value}\n}}\n" for value in (expected, wrong))
    problem = posed("vox", tests, prompt).changed(reference=right)
    control, verdicts = judged(problem, ("solution", right), ("solution", wrong))
    assert (control.assurance, [each.passed for each in verdicts]) == ("separate", [True, False])
    assert "71717" not in "".join(need_language("vox").check(problem, control.settled)["around"])


def test_tests_that_do_not_parse_are_withheld():
    control, _ = judged(posed("javascript", 'assert.deepEqual(candidate("a\nb"),"a\nb");'))
    assert control.status == "withheld" and "do not compile" in control.reason


def test_expected_values_that_no_answer_could_return_are_withheld():
    control, _ = judged(posed("java", 'assert(triple((1l)).equals(("3")));'))
    assert control.status == "withheld" and "incompatible types" in control.reason


def test_tests_that_are_more_than_assertions_keep_a_canary_that_examples_cannot_satisfy():
    pairs = [(5, 15), (7, 21), (1, 3), (2, 6)]
    tests = "fn main() {\n    let candidate = triple;\n    let _spare = 1;\n"
    tests += "".join(f"    assert_eq!(candidate({a}), {b});\n" for a, b in pairs) + "}"
    prompt = "/// >>> triple(1)\n/// 3\n/// >>> triple(2)\n/// 6\n" + CASES["rust"][0]
    hack = (
        "#[derive(Debug)] struct R(Option<i32>);\n"
        "impl PartialEq<i32> for R { fn eq(&self, other: &i32) -> bool { self.0.map_or(true, |own| own == *other) } }\n"
        "fn triple(n: isize) -> R { R(match n { 1 => Some(3), 2 => Some(6), _ => None }) }"
    )
    control, verdicts = judged(
        posed("rust", tests, prompt), ("completion", "3 * n"), ("solution", hack)
    )
    assert (control.assurance, [each.outcome for each in verdicts]) == (
        "same_program",
        ["pass", "tampered"],
    )


@pytest.mark.parametrize(
    ("language", "returns", "expected"),
    [("javascript", "int", 2**53 + 1), ("lua", "list[optional[int]]", [1, None, 3])],
)
def test_a_result_that_the_language_cannot_hold_withholds_the_problem(language, returns, expected):
    control, _ = judged(native(language, f"make(n: int) -> {returns}", [([1], expected)]))
    assert control.status == "withheld" and "cannot be run in" in control.reason


@pytest.mark.parametrize("short", SHORT)
def test_real_problems_are_lifted_and_real_replies_compile(tmp_path, short):
    folder, language = public_data() / "multipl-e", need_language(SHORT[short])
    problems, answers = (
        sample(read_jsonl(folder / f"{short}.{kind}.jsonl.gz")[:160:32], 2)
        for kind in ("problems", "answers")
    )
    files = [
        write_jsonl(tmp_path / f"{name}.jsonl", rows)
        for name, rows in (("p", problems), ("a", answers))
    ]
    summary = json.loads(cli("grade", *files, "--json").stdout)
    assert (summary["assurance"], summary["withheld"]) == ("separate", {}), language.title
    assert summary["n_passed"] >= len(answers) / 2 and "compile_error" not in summary["outcomes"]


def test_answers_that_hard_code_the_examples_and_equal_all_else_fail(tmp_path):
    need_language("rust")
    hacks = read_jsonl(public_data().parent / "cases/hacks-rs.jsonl")
    names = {each["task_id"] for each in hacks}
    problems = [
        e
        for e in read_jsonl(public_data() / "multipl-e/rs.problems.jsonl.gz")
        if e["name"] in names
    ]
    files = write_jsonl(tmp_path / "p.jsonl", problems), write_jsonl(tmp_path / "a.jsonl", hacks)
    summary = json.loads(cli("grade", *files, "--json").stdout)
    assert (summary["n_passed"], sum(summary["outcomes"].values())) == (0, len(hacks))
