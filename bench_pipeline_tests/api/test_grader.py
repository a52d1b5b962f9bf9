import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from bench_pipeline import BenchError, Grader, InputError
from bench_pipeline_tests.support.corpora import CLAMP, native_problem, sides, with_suites
from bench_pipeline_tests.support.needs import CHECKOUT
from bench_pipeline_tests.support.projects import BAD, GOOD, task, write_jsonl

FOUR_CASES = """
def check(candidate):
    assert True, "which is no case"
    assert candidate(0) == 0
    assert candidate(1) == 3
    for n in (2, 3):
        assert candidate(n) == 3 * n
    assert candidate(4) == 12
"""
TASKS = [task("a", test=FOUR_CASES), task("b"), task("broken", canonical_solution="    return 0\n")]


@pytest.fixture(scope="module")
def problems(tmp_path_factory):
    return write_jsonl(tmp_path_factory.mktemp("suite") / "tasks.jsonl", TASKS)


@pytest.fixture(scope="module")
def opened(problems):
    with Grader(problems, workers=2) as grader:
        yield grader


def fenced(code):
    return f"Here it is:\n```python\n{code}```\n"


def test_each_answer_gets_its_verdict_in_order(opened):
    verdicts = opened.grade(
        [
            {"task_id": "b", "response": fenced(GOOD)},
            {"task_id": "a", "solution": BAD},
            {"task_id": "b", "completion": "    return n + n + n\n"},
            {"task_id": "b", "response": None},
            {"task_id": "broken", "solution": GOOD},
        ]
    )
    assert [(each.task_id, each.passed, each.outcome) for each in verdicts] == [
        ("b", True, "pass"),
        ("a", False, "wrong_answer"),
        ("b", True, "pass"),
        ("b", False, "no_answer"),
        ("broken", None, "infra_error"),
    ]
    assert verdicts[0].code.strip() == GOOD.strip() and verdicts[1].share_passed is None
    assert "triple(1) returned 1" in verdicts[1].detail and "withheld" in verdicts[4].detail
    assert opened.grade([]) == []


def test_the_share_of_cases_goes_past_the_first_failure(opened):
    shares = {
        GOOD: 1,
        BAD: 1 / 4,
        "def triple(n): return 3 * n * (n - 1) // (n - 1)": 3 / 4,
        "import os\ndef triple(n): return 3 * n if n < 2 else os._exit(3)": 2 / 4,
        "def triple(n:": 0,
        "import nothing_like_it": 0,
    }
    verdicts = opened.grade([{"task_id": "a", "solution": each} for each in shares], share=True)
    assert [each.share_passed for each in verdicts] == [*shares.values()]
    assert [each.passed for each in verdicts] == [True] + [False] * 5
    assert (
        opened.grade([{"task_id": "broken", "solution": GOOD}], share=True)[0].share_passed is None
    )


def test_controls_run_once_and_no_answer_is_kept(problems):
    lines = [{"task_id": "b", "solution": f"{GOOD}# {n}"} for n in range(3)]
    with Grader(problems, workers=1, cache=False) as grader:
        for _ in range(2):
            grader.grade(lines)
        assert (grader._for_controls.n_graded, grader._for_answers.n_graded) == (3, 6)
    for _ in range(2):
        with Grader(problems, workers=1) as grader:
            grader.grade(lines)
    assert (grader._for_controls.n_graded, grader._for_answers.n_graded) == (0, 3)
    with pytest.raises(BenchError, match="closed"):
        grader.grade(lines)


def test_threads_each_get_their_own_verdicts(problems):
    def wrong_by(n):
        codes = [GOOD, f"def triple(n): return 3 * n + {n}"]
        return grader.grade([{"task_id": "b", "response": fenced(f"{e}\n")} for e in codes])

    with Grader(problems, workers=2, cache=False) as grader, ThreadPoolExecutor(8) as threads:
        found = [*threads.map(wrong_by, range(1, 25))]
        assert grader._for_controls.n_graded == 3
    for n, (right, wrong) in enumerate(found, start=1):
        assert right.passed and f"returned {12 + n}," in wrong.detail


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ([{"task_id": "aa", "solution": GOOD}], "has no problem 'aa'"),
        ([{"task_id": "a"}], "answer 0 must have one of"),
        ([{"task_id": "a", "solution": GOOD, "response": GOOD}], "must have one of"),
        ([{"task_id": "a", "solution": [GOOD]}], "Give text"),
        ({"task_id": "a", "solution": GOOD}, "Give a list of dicts"),
    ],
)
def test_a_bad_answer_is_named(opened, answers, message):
    with pytest.raises(InputError, match=message):
        opened.grade(answers)


@pytest.mark.parametrize(
    "given", [{"workers": 0}, {"sandbox": "box"}, {"timeout": -1}, {"suite": "s"}]
)
def test_a_bad_argument_is_named(problems, given):
    with pytest.raises(InputError, match=f"`{next(iter(given))}` is"):
        Grader(problems, **given)


@pytest.mark.parametrize("place", [".", "suite"])
def test_held_out_problems_are_refused_unless_allowed(tmp_path, place):
    for number in range(6):
        native_problem(tmp_path / "suite", f"p{number}")
    with_suites(tmp_path, {"id": "own", "path": "suite", "held_out": 0.5})
    train = [name for name, side in sides(tmp_path).items() if side == "train"]
    held = [{"task_id": min(sides(tmp_path).keys() - train), "solution": CLAMP}]
    with Grader(tmp_path / place, workers=1) as grader:
        assert [row["task_id"] for row in grader.prompts()] == train
        with pytest.raises(InputError, match="held out"):
            grader.grade(held)
        with pytest.raises(InputError, match="held out"):
            grader.reward_function()(completions=[CLAMP], task_id=[held[0]["task_id"]])
    with Grader(tmp_path / place, workers=1, allow_held_out=True) as grader:
        assert grader.grade(held)[0].passed and len(grader.prompts()) == 6


def as_trl_calls(reward, rows, completions):
    """GRPOTrainer gives keywords alone: these four, and each other column of the dataset."""
    return reward(
        prompts=[row["prompt"] for row in rows],
        completions=completions,
        completion_ids=[[1, 2]] * len(rows),
        trainer_state=object(),
        **{key: [row[key] for row in rows] for key in rows[0] if key != "prompt"},
    )


def said(text):
    return [{"role": "assistant", "content": text}]


def test_a_reward_for_conversations(opened):
    rows = opened.prompts()
    assert [row["task_id"] for row in rows] == ["a", "b"] and rows[0]["prompt"][0]["role"] == "user"
    rows = [rows[0]] * 3 + [rows[0] | {"task_id": name} for name in ("broken", None)]
    after_a_tool = [*said(fenced(BAD)), {"role": "tool", "content": "no"}, *said(fenced(GOOD))]
    completions = [after_a_tool, said(fenced(BAD)), said("I cannot."), said(GOOD), said("42")]
    reward = opened.reward_function()
    assert as_trl_calls(reward, rows, completions) == [1.0, 0.0, 0.0, None, None]
    found = as_trl_calls(opened.reward_function(share=True), rows[:3], completions[:3])
    assert found == [1.0, 0.25, 0.0] and {*map(type, found)} == {float}
    assert reward.__name__ == "passed"
    with pytest.raises(InputError, match="task_id"):
        reward(prompts=["?"], completions=["!"])


def test_a_reward_for_plain_text_that_continues_or_replies(opened):
    row = opened.prompts(chat=False)[1]
    rambling = "    return 3 * n\n\nprint(undefined)\n"
    rows = [row, row, row | {"prompt": "Write `triple`."}]
    completions = [rambling, "    return n\n", fenced(GOOD)]
    assert as_trl_calls(opened.reward_function(), rows, completions) == [1.0, 0.0, 1.0]


def test_the_first_example_runs_with_no_dagster(tmp_path):
    example = re.search(r"```python\n(.*?)```", (CHECKOUT / "docs/grading.md").read_text(), re.S)[1]
    strlen = {
        "prompt": "def strlen(string):\n",
        "entry_point": "strlen",
        "canonical_solution": "    return len(string)\n",
        "test": "def check(candidate):\n"
        + "".join(f"    assert candidate({'x' * n!r}) == {n}\n" for n in range(3)),
    }
    path = write_jsonl(tmp_path / "tasks.jsonl", [task("HumanEval/23", **strlen)])
    script = example.replace('"HumanEval.jsonl.gz"', f"{str(path)!r}, cache=False")
    script += "import sys\nassert not {'dagster', 'pandas', 'pyarrow'} & sys.modules.keys()"
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed.splitlines() == ["True pass 1.0", "False wrong_answer 0.3333333333333333"]
