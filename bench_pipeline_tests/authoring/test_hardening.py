"""`corpus harden`."""

import json
import re
import shutil

import pytest

from bench_pipeline.authoring.calling import input_of, open_caller
from bench_pipeline.authoring.case_files import objections, read_rules
from bench_pipeline.authoring.hardening.proposals import Effort
from bench_pipeline.authoring.hardening.statements import bounds_in, open_steps, shown_calls
from bench_pipeline.authoring.hardening.traits import Traits
from bench_pipeline.config.sandbox import Sandbox
from bench_pipeline_tests.support.corpora import (
    CLAMP,
    corpus,
    native_problem,
    problems_of,
    with_suites,
)
from bench_pipeline_tests.support.grading import PYTHON
from bench_pipeline_tests.support.needs import CHECKOUT, need_language, public_data
from bench_pipeline_tests.support.projects import (
    cli,
    make_project,
    read_jsonl,
    recorded,
    run_stages,
    task,
    write_jsonl,
)

ONLY_ANSWERS = ("--mutants", 0)
WRONG_BELOW_ZERO = "def clamp(n):\n    return min(abs(n), 10)\n"
WRONG_PAST_60 = "def clamp(n):\n    return min(n, 10) if n <= 60 else 0\n"


@pytest.fixture
def clamp(tmp_path):
    with_suites(tmp_path, {"id": "own", "path": "own"})
    return native_problem(tmp_path / "own", "clamp")


def answers(folder, *codes, name="clamp", model="m"):
    lines = [{"task_id": name, "solution": code} for code in codes]
    return "--answers", write_jsonl(folder / f"{model}.jsonl", lines)


def harden(folder, *options, inputs=200):
    printed = corpus(folder, "harden", "--json", "--inputs", inputs, *options).stdout
    return json.loads(printed)["problems"][0]


def inputs_of(proposal):
    return [each["args"] for each in proposal["cases"]]


def test_written_cases_kill_the_mutants_that_can_be_killed(tmp_path, clamp):
    before = (clamp / "cases.jsonl").read_text()
    proposed = harden(tmp_path)
    assert inputs_of(proposed) == [[11]] and (clamp / "cases.jsonl").read_text() == before
    assert harden(tmp_path, "--write") == proposed
    assert (clamp / "cases.jsonl").read_text() == before + '{"args": [11], "expected": 10}\n'
    after = harden(tmp_path)
    assert not after["cases"] and after["n_mutants"] == proposed["n_mutants"] - 1
    assert not problems_of(tmp_path)["clamp"].errata and not (tmp_path / ".hypothesis").exists()


def test_one_small_case_serves_for_several_answers(tmp_path, clamp):
    past_70, copy = WRONG_PAST_60.replace("60", "70"), f"# A copy.\n{WRONG_PAST_60}"
    given = answers(tmp_path, WRONG_PAST_60, past_70, copy, "def clamp(n): return 0")
    found = harden(tmp_path, *given, *ONLY_ANSWERS)
    assert (
        inputs_of(found) == [[71]] and found["n_answers"] == len(found["cases"][0]["answers"]) == 2
    )


def test_rules_decide_what_is_allowed_and_known_inputs_do_without_them(tmp_path, clamp):
    given = *answers(tmp_path, WRONG_BELOW_ZERO, WRONG_PAST_60), *ONLY_ANSWERS
    assert inputs_of(harden(tmp_path, *given)) == [[61]]
    (clamp / "rules.py").write_text("def allows(n):\n    assert n <= 60\n    return True\n")
    assert inputs_of(harden(tmp_path, *given)) == [[-1]]


@pytest.mark.parametrize(
    ("rules", "said"),
    [("def allows(n): return n < 9", "[50]: `allows` returned false"), ("", "NameError")],
)
def test_rules_that_refuse_the_problems_own_cases_are_not_used(tmp_path, clamp, rules, said):
    (clamp / "rules.py").write_text(rules)
    assert said in corpus(tmp_path, "harden", status=1).stderr


def test_no_case_is_made_where_the_reference_fails(tmp_path, clamp):
    (clamp / "reference.py").write_text(
        "def clamp(n):\n    assert n <= 60\n    return min(n, 10)\n"
    )
    found = harden(tmp_path, *answers(tmp_path, WRONG_PAST_60), *ONLY_ANSWERS)
    assert found["n_inputs"] and not found["cases"]


def test_answers_that_crash_or_hang_are_exposed_and_spoil_nothing(tmp_path, clamp):
    with (tmp_path / "bench.toml").open("a") as file:
        file.write("[sandbox]\ntimeout_s = 0.5\n")
    template = "import os\ndef clamp(n):\n    print(n)\n    {}\n    return min(n, 10)\n"
    slips = ("if n == 11: os.abort()", "while n == 9: pass", "pass")
    found = harden(tmp_path, *answers(tmp_path, *map(template.format, slips)), *ONLY_ANSWERS)
    assert [(e["args"], e["is_for_speed"]) for e in found["cases"]] == [([11], False), ([9], True)]


def test_a_slow_reference_gets_fewer_inputs(tmp_path, clamp):
    slow = "def clamp(n):\n    for _ in range(50_000):\n        pass\n    return min(n, 10)\n"
    (clamp / "reference.py").write_text(slow)
    found = harden(tmp_path, *answers(tmp_path, WRONG_PAST_60), *ONLY_ANSWERS, inputs=60)
    assert 0 < found["n_inputs"] < 30 and not found["is_cut_short"]


def test_a_search_that_runs_out_of_time_says_so_and_keeps_what_it_found(
    tmp_path, clamp, monkeypatch
):
    monkeypatch.setattr(Effort, "most_s", 0)
    result = corpus(tmp_path, "harden", *answers(tmp_path, WRONG_PAST_60), *ONLY_ANSWERS)
    assert "ran out of time" in result.stderr and "Found 1 case" in result.stderr


def test_models_that_agree_against_the_reference_are_heard(tmp_path, clamp):
    (clamp / "reference.py").write_text(WRONG_PAST_60)
    bodies = ("min(n, 10)", "min(10, n)", "n if n < 10 else 10")
    right = [f"def clamp(n): return {body}" for body in bodies]
    result = corpus(tmp_path, "harden", "--inputs", 200, *answers(tmp_path, *right), *ONLY_ANSWERS)
    assert re.search(r"may be wrong. On \[6\d\] it gives 0, but 3 different", result.stderr)
    assert "Found 0 cases" in result.stderr
    # The three are one model's, and two other models side with the reference.
    others = [each for name in "ab" for each in answers(tmp_path, WRONG_PAST_60, model=name)]
    found = harden(tmp_path, *answers(tmp_path, *right), *others, *ONLY_ANSWERS)
    assert inputs_of(found) == [[61]] and not found["disagreement"]


def test_an_input_that_most_models_fail_needs_rules_to_allow_it(tmp_path, clamp):
    code = "def clamp(n):\n    assert n <= 60\n    return min(n, 10)\n"
    given = [each for name in "abc" for each in answers(tmp_path, code, model=name)]
    assert not harden(tmp_path, *given, *ONLY_ANSWERS)["cases"]
    (clamp / "rules.py").write_text("def allows(n): return True")
    assert inputs_of(harden(tmp_path, *given, *ONLY_ANSWERS)) == [[61]]


def right_answers(folder, code, models="abc"):
    return [each for model in models for each in answers(folder, code, model=model)]


def test_it_steps_outside_the_known_inputs_only_where_most_models_back_the_reference(
    tmp_path, clamp
):
    right, wrong = "def clamp(n): return min(n, 10)", "def clamp(n): return min(n or 1, 10)"
    given = *answers(tmp_path, wrong), *ONLY_ANSWERS
    assert not harden(tmp_path, *given, *right_answers(tmp_path, right, "ab"))["cases"]
    given = *given, *right_answers(tmp_path, right)
    (case,) = harden(tmp_path, *given)["cases"]
    assert (case["args"], case["departure"]) == ([0], "not positive")
    assert not harden(tmp_path, *given, *answers(tmp_path, wrong, model="n"))["cases"]
    (clamp / "statement.md").write_text("Clamp a positive number.")
    assert not harden(tmp_path, *given)["cases"]


def test_large_numbers_expose_slow_and_deep_answers(tmp_path, clamp):
    with (tmp_path / "bench.toml").open("a") as file:
        file.write("[sandbox]\ntimeout_s = 0.5\n")
    slow = "def clamp(n):\n    while n > 10:\n        n -= 1\n    return n"
    deep = "def clamp(n): return clamp(n - 1) if n > 10 else n"
    right = right_answers(tmp_path, "def clamp(n): return min(n, 10)")
    found = harden(tmp_path, *answers(tmp_path, slow, deep), *right, *ONLY_ANSWERS)
    assert [(e["answers"], e["is_for_speed"], e["departure"]) for e in found["cases"]] == [
        (["m.jsonl, sample 1"], False, "larger"),
        (["m.jsonl, sample 0"], True, "larger"),
    ]


def test_a_bound_in_the_statement_is_kept_to(tmp_path, clamp):
    (clamp / "statement.md").write_text("Clamp n, where 1 <= n <= 65.")
    given = answers(tmp_path, WRONG_PAST_60, WRONG_PAST_60.replace("60", "65"))
    (case,) = harden(tmp_path, *given, *ONLY_ANSWERS)["cases"]
    assert case["args"] == [61] and len(case["answers"]) == 1


@pytest.mark.parametrize(
    ("statement", "bounds", "closed"),
    [
        ("Sum from 1 to n.\n>>> f(2) ==> 3 -> 4", (None, None), set()),
        ("0 <= n <= 10^5, and k is at most 2,000.", (0, 10**5), {"negative", "larger"}),
        ("Assume n > 1.", (2, None), {"negative", "not positive"}),
        ("A non-empty list of distinct words.", (None, None), {"empty", "repeats"}),
    ],
)
def test_what_a_statement_rules_out(statement, bounds, closed):
    assert bounds_in(statement) == bounds and open_steps("") - open_steps(statement) == closed


def test_a_docstrings_calls_are_inputs():
    text = "def f(a, b):\n >>> f('(x)', [1, (2, 3)]) == g(1)\n f(n, 2) and f(-1, None) or f({1}, 2)"
    assert [*shown_calls(text, "f")] == ['["(x)", [1, [2, 3]]]', "[-1, null]"]


def test_another_right_answer_is_not_failed(tmp_path, clamp):
    given = *answers(tmp_path, WRONG_PAST_60), *ONLY_ANSWERS
    checker = (
        "def check(args, expected, result):\n    return result == expected or 60 < args[0] < 80"
    )
    (clamp / "checker.py").write_text(checker)
    assert inputs_of(harden(tmp_path, *given)) == [[80]]


def test_rounding_alone_fails_no_answer(tmp_path):
    with_suites(tmp_path, {"id": "own", "path": "own"})
    cases = [(0, 0.0), (10, 1.0)]
    folder = native_problem(tmp_path / "own", "clamp", cases, signature="clamp(n: int) -> float")
    (folder / "reference.py").write_text("def clamp(n): return n / 10")
    found = harden(tmp_path, *answers(tmp_path, "def clamp(n): return n * 0.1"), *ONLY_ANSWERS)
    assert found["n_answers"] == 1 and not found["cases"]


def test_a_program_on_standard_input(tmp_path):
    with_suites(tmp_path, {"id": "own", "path": "own"})
    folder = native_problem(tmp_path / "own", "clamp")
    (folder / "problem.toml").write_text('stdio = true\nadded_at = 2026-01-10\nprovenance = "test"')
    (folder / "reference.py").write_text("print(min(int(input()), 10))")
    write_jsonl(
        folder / "cases.jsonl", [{"stdin": "3\n", "stdout": "3"}, {"stdin": "50\n", "stdout": "10"}]
    )
    given = answers(tmp_path, "n = input()\nprint(n if len(n) < 2 else 10 * (len(n) < 3), end=' ')")
    harden(tmp_path, *given, *ONLY_ANSWERS, "--write", inputs=60)
    added = read_jsonl(folder / "cases.jsonl")[2]
    assert len(added["stdin"].strip()) == 3 and int(added["stdout"]) == min(int(added["stdin"]), 10)


def test_a_nights_answers_are_used_and_its_problem_gets_an_erratum(tmp_path):
    with_suites(tmp_path, {"id": "tiny", "path": "own"})
    native_problem(tmp_path / "own", "clamp")
    recorded(tmp_path, "e", [("clamp", WRONG_PAST_60)])
    run_stages(tmp_path)
    found = harden(tmp_path, "--write", *ONLY_ANSWERS)
    assert found["cases"][0]["answers"] == ["e, sample 0"]
    (erratum,) = problems_of(tmp_path)["clamp"].errata
    assert (erratum.kind, erratum.reason) == ("corrected", "`corpus harden` added 1 case.")


def test_a_case_that_another_languages_reference_fails_is_held_back(tmp_path, clamp):
    need_language("javascript")
    (clamp / "reference.js").write_text("function clamp(n) { return n > 11 ? 10 : n; }")
    found = harden(tmp_path, "--write")
    assert "reference.js fails it" in found["held_back"][0]
    assert len(read_jsonl(clamp / "cases.jsonl")) == 2


def test_a_suite_in_another_language(tmp_path):
    need_language("javascript")
    with_suites(tmp_path, {"id": "own", "path": "own", "language": "javascript"})
    folder = native_problem(tmp_path / "own", "clamp")
    (folder / "reference.js").write_text("function clamp(n) { return Math.min(n, 10); }")
    given = answers(tmp_path, "function clamp(n) { return n > 11 ? 10 : n; }")
    assert inputs_of(harden(tmp_path, *given, *ONLY_ANSWERS)) == [[11]]


def test_tests_that_are_code_give_their_inputs_and_are_never_written(tmp_path):
    make_project(tmp_path, [task("t")], recorded(tmp_path, "e", []))
    given = answers(tmp_path, "def triple(n): return 3 * min(n, 7)", name="t")
    assert inputs_of(harden(tmp_path, *given, *ONLY_ANSWERS)) == [[8]]
    assert "only a native suite" in corpus(tmp_path, "harden", "--write", status=2).stderr


@pytest.mark.parametrize(
    ("known", "like", "unlike"),
    [
        ([[[1, 2, 3]], [[2, 5, 9]], [[0, 4, 4]], [[1, 1, 7, 8]]], [[3, 4, 6]], [[4, 3, 6]]),
        ([["()"], ["(())"], ["()()"]], ["(()())"], [")("]),
        ([["2\n4 5\n"], ["3\n1 2 6\n"]], ["1\n9\n"], ["1\n9 9\n"]),
        ([["abc"], ["xyz"]], ["mn"], ["m!"]),
        ([[[1] * n, "a" * n] for n in range(1, 5)], [[1, 1], "aa"], [[1], "aa"]),
        ([[1, 2], [3, 9], [4, 4], [2, 7]], [5, 6], [6, 5]),
        ([[[[1, 2], [3, 4]]], [[[5, 6], [7, 9], [1, 4]]]], [[[2, 3]]], [[[2, 3, 4]]]),
    ],
)
def test_what_inputs_have_in_common(known, like, unlike):
    traits = Traits(known)
    assert all(map(traits.allows, known)) and traits.allows(like) and not traits.allows(unlike)


# The starter's first 18 cases of each let these slips pass.
SLIPS = {
    "cheapest-packing": (
        "costs.append(3 + best[stop])",
        "pass\n            costs += [3 + best[stop]] * (stop > start)",
    ),
    "evaluate-by-spacing": ("left // right", "int(left / right // 1)"),
}


def own_slips(folder):
    sources = {
        name: (CHECKOUT / f"corpus/starter/{name}/reference.py").read_text() for name in SLIPS
    }
    lines = [{"task_id": name, "solution": sources[name].replace(*SLIPS[name])} for name in SLIPS]
    return write_jsonl(folder / "slips.jsonl", lines)


def reported_slips(folder):
    if not (path := public_data().parent / "cases/starter-wrong.jsonl").exists():
        pytest.skip(f"there is no {path}")
    return path


@pytest.mark.parametrize("slips", [own_slips, reported_slips])
def test_it_finds_the_cases_that_the_starter_once_lacked(tmp_path, slips):
    path = slips(tmp_path)
    with_suites(tmp_path, {"id": "own", "path": "own"})
    for name in SLIPS:
        others = shutil.ignore_patterns("*.js", "*.rs")
        folder = shutil.copytree(
            CHECKOUT / "corpus/starter" / name, tmp_path / "own" / name, ignore=others
        )
        write_jsonl(folder / "cases.jsonl", read_jsonl(folder / "cases.jsonl")[:18])

    def passed(suite):
        cli("grade", suite, path, "--out", tmp_path / "verdicts.jsonl")
        return [each["passed"] for each in read_jsonl(tmp_path / "verdicts.jsonl")]

    assert passed(tmp_path / "own") == [True, True]
    corpus(tmp_path, "harden", "--answers", path, "--write", *ONLY_ANSWERS)
    assert passed(tmp_path / "own") == passed(CHECKOUT / "corpus/starter") == [False, False]


def test_the_starters_cases_keep_to_its_rules():
    problems = problems_of(CHECKOUT)
    with open_caller(PYTHON, Sandbox(workers=1)) as python:
        for name, problem in problems.items():
            if rules := read_rules(CHECKOUT / "corpus/starter" / name):
                inputs = [input_of(each.args) for each in (*problem.examples, *problem.tests.cases)]
                assert not any(objections(python, rules, inputs)), name


def test_an_mbpp_problem_starts_from_the_calls_in_its_assertions(tmp_path):
    tests = ["assert clamp(3) == 3", "assert clamp(n=50) == 10"]
    with_suites(tmp_path, {"id": "m", "path": "mbpp.jsonl", "format": "mbpp"})
    record = {"task_id": 1, "text": "Clamp it.", "code": CLAMP, "test_list": tests}
    write_jsonl(tmp_path / "mbpp.jsonl", [record])
    given = answers(tmp_path, WRONG_PAST_60, name="1")
    assert inputs_of(harden(tmp_path, *ONLY_ANSWERS, *given)) == [[61]]
