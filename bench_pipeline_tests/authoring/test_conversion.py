"""`corpus convert`, through the command and the sandbox."""

import json
import textwrap
from datetime import date

import pytest

from bench_pipeline.corpus.formats import native
from bench_pipeline_tests.support.corpora import (
    corpus,
    native_problem,
    sides,
    vox_corpus,
    with_suites,
)
from bench_pipeline_tests.support.needs import need_language, need_sandbox
from bench_pipeline_tests.support.projects import cli, read_jsonl, write_jsonl


def task(name, header, body, *assertions, doc="Work it out.", before="", **more):
    lines = textwrap.indent("\n".join(assertions), "    ")
    return {
        "task_id": f"T/{name}",
        "prompt": f'{before}def {header}:\n    """{doc}\n    """\n',
        "entry_point": header.partition("(")[0],
        "canonical_solution": textwrap.indent(body, "    ") + "\n",
        "test": f"import math\ndef check(candidate):\n{lines}\n",
    } | more


BOUNDS = """Return a tuple of the least and the most, or None if it is 'None' or empty.
    Examples:
    >>> bounds([3, 1])
    (1, 3)
    >>> bounds([])
    >>> bounds([5])
    (5, 6)"""
KEPT = [
    task(
        "bounds",
        "bounds(xs)",
        "print('noise')\nreturn (min(xs), max(xs)) if xs else None",
        "assert candidate((4, 2, 9)) == (2, 9)",
        "assert candidate(()) is None",
        doc=BOUNDS,
        added_at="2021-07-07",
    ),
    task("half", "half(x)", "return x / 3", "assert abs(candidate(1) - 0.333) < 1e-3"),
    task(
        "both",
        "both(a, b)",
        "return [x for x in a if x in b]",
        "got = candidate([1, 2, 2], [2, 1])",
        "assert sorted(got) == [1, 2, 2], got",
    ),
    task("letters", "letters(s)", "return set(s)", "assert candidate('aba') == {'a', 'b'}"),
    task(
        "match",
        "match(end, N, scale=1)",
        "import re\nreturn re.match(end * N * scale, 'aab')",
        "assert candidate('a', 2)",
        "assert not candidate('a', N=3)",
    ),
    task(
        "fall",
        "fall(xs)",
        "return xs.pop() + fall(xs) if xs else 0",
        "for n in (2, 3):\n    assert candidate([1] * n) == n",
    ),
]
LEFT_OUT = {
    "its result mixes numbers and strings": task(
        "mixed",
        "f(n)",
        "return n or 'no'",
        "assert candidate(1) == 1",
        "assert candidate(0) == 'no'",
    ),
    "do more than compare a result with a value, in `candidate(4) ** 2`": task(
        "root", "f(n)", "return 2", "assert candidate(4) ** 2 == 4"
    ),
    "in `assert xs == [1]`": task(
        "pure", "f(xs)", "return 1", "xs = [1]", "assert candidate(xs) == 1", "assert xs == [1]"
    ),
    "fails its own tests": task("wrong", "f(n)", "return n", "assert candidate(1) == 2"),
    "ends or disturbs": task("exits", "f(n)", "import os\nos._exit(0)", "assert candidate(1) == 1"),
    "ignores its arguments": task("weak", "f(n)", "return n > 9", "assert not candidate(1)"),
    "other results for values typed as": task(
        "whole",
        "f(n)",
        "return isinstance(n, int)",
        "assert candidate(1) == True",
        "assert candidate(1.5) == False",
    ),
    "a number too large": task("huge", "f(n)", "return 2**n", "assert candidate(70) == 2**70"),
    "relies on `mix_up`": task(
        "helper",
        "f(n)",
        "return -n",
        "assert candidate(1) == -1",
        doc="Undo mix_up.",
        before="def mix_up(n):\n    return -n\n",
    ),
    "no reference": task("bare", "f(n)", "", "assert candidate(1) == 1", canonical_solution=None),
    "cannot be read": task("broken", "f(n)", "return n", "assert candidate(1) =="),
    "T/half has the folder t-half": task("HALF", "f(n)", "return n", "assert candidate(1) == 1"),
}


def convert(source, out, *options, status=0):
    arguments = "corpus", "convert", source, "--out", out, "--sandbox", need_sandbox("local")
    return cli(*arguments, *options, status=status, cwd=source.parent)


def problems_in(folder, language="python", extension="py"):
    return {each.id: each for each in native.read(folder, language, extension)}


@pytest.fixture(scope="module")
def converted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("converted")
    source = write_jsonl(folder / "tasks.jsonl", [*KEPT, *LEFT_OUT.values()])
    return folder / "out", json.loads(convert(source, folder / "out", "--json").stdout)


def test_signatures_come_from_the_recorded_calls(converted):
    assert {name: each.signature for name, each in problems_in(converted[0]).items()} == {
        "t-both": "both(a: list[int], b: list[int]) -> list[int]",
        "t-bounds": "bounds(xs: list[int]) -> optional[list[int]]",
        "t-fall": "fall(xs: list[int]) -> int",
        "t-half": "half(x: int) -> float",
        "t-letters": "letters(s: str) -> list[str]",
        "t-match": "match_(end_: str, n: int) -> bool",
    }
    assert native.unread_files(converted[0]) == []


def test_cases_are_the_tests_own_calls_with_the_arguments_as_they_were_given(converted):
    assert read_jsonl(converted[0] / "t-fall/cases.jsonl") == [
        {"args": [[1, 1]], "expected": 2},
        {"args": [[1, 1, 1]], "expected": 3},
    ]


def test_the_statement_loses_its_python_and_a_wrong_example(converted):
    problem = problems_in(converted[0])["t-bounds"]
    assert problem.statement == (
        "Return a list of the least and the most, or no value if it is 'None' or empty."
    )
    assert [(e.args, e.expected) for e in problem.examples] == [([[3, 1]], [1, 3]), ([[]], None)]
    assert "# 1 example left out" in (converted[0] / "t-bounds/problem.toml").read_text()


def test_a_date_is_kept_and_an_unknown_one_stays_unknown(converted):
    problems = problems_in(converted[0])
    assert (problems["t-bounds"].added_at, problems["t-half"].added_at) == (date(2021, 7, 7), None)
    assert problems["t-half"].provenance == "converted from T/half of tasks.jsonl"


@pytest.mark.parametrize("reason", LEFT_OUT)
def test_each_problem_that_is_left_out_has_its_reason(converted, reason):
    reasons = {each["task_id"]: each["reason"] for each in converted[1]["left_out"]}
    assert reason in reasons[LEFT_OUT[reason]["task_id"]]


def verdicts(suite, folder, answers, *options):
    lines = [{"task_id": name, "solution": code} for name, code in answers]
    write_jsonl(folder / "answers.jsonl", lines)
    cli("grade", suite, folder / "answers.jsonl", "--out", folder / "verdicts.jsonl", *options)
    return [each["passed"] for each in read_jsonl(folder / "verdicts.jsonl")]


def test_answers_get_the_verdicts_that_the_original_tests_give(converted, tmp_path):
    answers = [
        ("T/half", "def half(x): return 0.3335"),
        ("T/half", "def half(x): return 0.34"),
        ("T/both", "def both(a, b): return [2, 1, 2]"),
        ("T/both", "def both(a, b): return [1, 2]"),
        ("T/letters", "def letters(s): return {'b', 'a'}"),
        ("T/letters", "def letters(s): return {'b'}"),
    ]
    original = write_jsonl(tmp_path / "tasks.jsonl", KEPT)
    expected = [True, False] * 3
    assert verdicts(converted[0], tmp_path, answers) == expected
    assert verdicts(original, tmp_path, answers) == expected


def test_a_problem_with_reserved_names_can_be_posed_in_another_language(converted, tmp_path):
    need_language("ruby")
    answers = [("t-match", "def match_(end_, n)\n  'aab'.start_with?(end_ * n)\nend\n")]
    assert verdicts(converted[0], tmp_path, answers, "--language", "ruby") == [True]


def test_the_reference_never_runs_on_the_host(tmp_path):
    mark = tmp_path / "mark"
    body = f"import os\nos.path.isdir({str(tmp_path)!r}) and open({str(mark)!r}, 'w')\nreturn n"
    source = write_jsonl(
        tmp_path / "t.jsonl", [task("a", "f(n)", body, "assert candidate(1) == 1")]
    )
    assert "Converted 1 of 1 problem" in convert(source, tmp_path / "out").stderr
    assert not mark.exists()


def test_a_second_run_keeps_what_is_there(tmp_path):
    source = write_jsonl(tmp_path / "t.jsonl", KEPT[1:2])
    convert(source, tmp_path / "out")
    (statement := tmp_path / "out/t-half/statement.md").write_text("Reworded.")
    write_jsonl(source, KEPT[1:3])
    assert "Skipped 1 problem" in convert(source, tmp_path / "out").stderr
    assert statement.read_text() == "Reworded."
    assert [*problems_in(tmp_path / "out")] == ["t-both", "t-half"]


def test_bad_input_is_refused_and_nothing_is_written(tmp_path):
    source = write_jsonl(tmp_path / "t.jsonl", [LEFT_OUT["no reference"]])
    assert "no problem of" in convert(source, tmp_path / "out", status=1).stderr
    assert "is not a folder" in convert(source, source, status=2).stderr
    own = native_problem(tmp_path / "own", "a").parent
    assert "in the native format" in convert(own, tmp_path / "out", status=2).stderr
    assert not (tmp_path / "out").exists()


def test_evalplus_keeps_the_further_inputs_that_fit_its_base_tests(tmp_path):
    record = {
        "task_id": "Mbpp/2",
        "prompt": '"""\nWrite a python function to join two tuples.\n'
        'assert set(similar_elements((1,), (2,))) == set((2, 1))\n"""\n',
        "entry_point": "similar_elements",
        "canonical_solution": "def similar_elements(a, b):\n    while 9 in a: pass\n"
        "    return tuple({a + b}.pop())\n",
        "base_input": [[[1], [2]]],
        "plus_input": [[[], [3]], [["x"], []], [[2**60], []], [[9], []], [[1], None], [[1], [2]]],
    }
    source = write_jsonl(tmp_path / "plus.jsonl", [record])
    (found,) = json.loads(convert(source, tmp_path / "out", "--json").stdout)["converted"]
    problem = problems_in(tmp_path / "out")["mbpp-2"]
    assert [each.args for each in problem.tests.cases] == [[[1], [2]], [[], [3]]]
    assert problem.examples == problem.tests.cases[:1]
    assert problem.statement == "Join two lists.\n\nThe order of the result does not matter."
    assert "public" in problem.provenance
    for cause in ("other types", "a number too large", "too slow", "the reference raises"):
        assert f"{cause} (1)" in found["notes"][0]
    convert(source, tmp_path / "base", "--tests", "base")
    assert len(problems_in(tmp_path / "base")["mbpp-2"].tests.cases) == 1


def test_a_parameter_takes_floats_if_most_further_inputs_have_them(tmp_path):
    record = task("a", "scaled(x, times)", "return x * times", base_input=[[2, 3]])
    record["plus_input"] = [[0.5, 1], [1.5, 2], [2.5, 0.5]]
    picky = record | {"task_id": "T/b", "canonical_solution": "    return isinstance(x, int)\n"}
    convert(write_jsonl(tmp_path / "t.jsonl", [record, picky]), tmp_path / "out")
    problem, whole = problems_in(tmp_path / "out").values()
    assert whole.signature == "scaled(x: int, times: int) -> bool"
    assert problem.signature == "scaled(x: float, times: int) -> float"
    assert [each.expected for each in problem.tests.cases] == [6.0, 0.5, 3.0]


def test_mbpp_keeps_its_tolerance_though_its_function_is_called_check(tmp_path):
    record = {
        "task_id": 7,
        "text": "Write a function to halve a number.",
        "code": "import math\r\ndef check(n):\r\n\treturn n / 2",
        "test_list": ["assert math.isclose(check(3), 1.5, rel_tol=0.001)", "assert check(0) == 0"],
    }
    convert(write_jsonl(tmp_path / "t.jsonl", [record]), tmp_path / "out")
    problem = problems_in(tmp_path / "out")["7"]
    assert (problem.statement, problem.tests.tolerance) == ("Halve a number.", 0.001)
    assert [(each.args, each.expected) for each in problem.examples] == [([3], 1.5)]


def test_humaneval_vox_keeps_its_split_and_dates_and_then_grows(tmp_path, monkeypatch):
    monkeypatch.setenv("BENCH_PIPELINE_VOX", str(tmp_path / "none"))
    source = vox_corpus(tmp_path / "vox", {"001": True, "041": False})
    assert "the controls were not run" in convert(source, tmp_path / "own").stderr
    problem = problems_in(tmp_path / "own", "vox", "vox")["041"]
    assert (problem.signature, problem.added_at) == ("f(n: int) -> int", date(2026, 1, 10))
    assert [(each.args, each.expected) for each in problem.tests.cases] == [([0], 41)]
    assert problem.reference == (source / "041.vox").read_text()

    native_problem(tmp_path / "own", "new")
    native_problem(tmp_path / "own", "twin", group="001")
    with_suites(tmp_path, {"id": "own", "path": "own", "held_out": 1})
    held = {"041": "held_out", "new": "held_out"}
    assert sides(tmp_path) == {"001": "train", "twin": "train"} | held
    corpus(tmp_path, "rotate", "--problem", "041")
    assert sides(tmp_path)["041"] == "train"


def test_a_real_vox_runs_the_controls_of_those_that_it_can_pose(tmp_path):
    need_language("vox")
    source = vox_corpus(tmp_path / "vox", {"001": True, "002": True})
    assert "All pass their controls" in convert(source, tmp_path / "own").stderr
    spec = source / "002.toml"
    spec.write_text(spec.read_text().replace("to int", "to Option[int]"))
    shown = convert(source, tmp_path / "other").stderr
    assert "Converted 2 of 2" in shown and "has no controls" in shown and "All pass" not in shown


def test_a_problems_rules_draw_no_warning_and_leave_its_digest_alone(tmp_path):
    folder = native_problem(tmp_path, "a")
    before = problems_in(tmp_path)["a"].digest
    (folder / "rules.py").write_text("def allows(n):\n    return n > 0\n")
    assert (native.unread_files(tmp_path), problems_in(tmp_path)["a"].digest) == ([], before)
    (folder / "rules.py").rename(folder / "rule.py")
    assert "Rename it to rules.py" in native.unread_files(tmp_path)[0]
