"""`corpus export --as answers` and `--as pairs`, on nights that were really graded."""

import json
import shutil

import pyarrow.json
import pytest

from bench_pipeline_tests.support.corpora import corpus, with_suites
from bench_pipeline_tests.support.projects import (
    BAD,
    GOOD,
    cli,
    live,
    make_project,
    run_stages,
    task,
    write_jsonl,
)
from bench_pipeline_tests.support.registered import edit
from bench_pipeline_tests.support.servers import completion

FERRY = "Count the crates that fit on the old ferry, which carries three on each of its n decks."
MILL = "Give the sacks that a mill grinds by dusk, when every one of its n stones fills three."
PRIVATE = '[[suite]]\nid = "private"\npath = "private.jsonl"\nformat = "humaneval"\nheld_out = 1\n'


def said(code, words="Here it is."):
    return f"{words}\n```python\n{code}```"


def returning(value):
    return f"def triple(n):\n    return {value}\n"


def stated(name, statement):
    return task(name, prompt=f'def triple(n):\n    """{statement}"""\n')


def answering(folder, name, answers, **others):
    files = {"tiny": answers} | others
    for suite, own in files.items():
        write_jsonl(folder / f"{name}-{suite}.jsonl", own)
    paths = ", ".join(f'{suite} = "{name}-{suite}.jsonl"' for suite in files)
    return f'[[entry]]\nid = "{name}"\nmodel = "m"\nanswers = {{ {paths} }}\n'


def export(folder, *arguments):
    result = corpus(folder, "export", *arguments)
    return [*map(json.loads, result.stdout.splitlines())], result.stderr


def texts(records, column):
    return [each[column][0]["content"] for each in records]


OURS = {
    "module that the sandbox lacks": {"response": said("import absent_one\n" + GOOD)},
    "cut off": {"response": said("def triple(n):\n    return (3 *\n"), "finish_reason": "length"},
    "no_answer": {"response": "I would rather not."},
    "timeout": {"response": said("def triple(n):\n    while True:\n        pass\n")},
    "several attempts": {"response": said(returning("n + 1")) + said(GOOD, "\nOr:")},
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("graded")
    write_jsonl(folder / "private.jsonl", [stated("ferry", FERRY), stated("mill", MILL)])
    both = [{"response": said(GOOD)}, {"response": said(BAD)}]
    answers = {
        "plain": [
            *both,
            {"response": said(GOOD, "Again.")},
            {"response": said(returning("2 * n"))},
        ],
        "ours": [{"response": said(returning(f"{n} + 3 * n - {n}"))} for n in range(5)],
        "twin": both,
        "quotes": [{"response": said(GOOD, MILL)}, {"response": said(BAD)}],
        "mixed": [{"response": said(GOOD)}],
    }
    answers["ours"] += OURS.values()
    chat = [{"task_id": name} | each for name, own in answers.items() for each in own]
    hidden = [{"task_id": name} | each for name in ("ferry", "mill") for each in both]
    bodies = {"mixed": "    return n - 1\n", "quotes": "    return n * 3\n"}
    completions = [{"task_id": name, "completion": body} for name, body in bodies.items()]
    tasks = [stated(name, FERRY.upper() if name == "twin" else name) for name in answers]
    entries = answering(folder, "chat", chat, private=hidden), answering(folder, "raw", completions)
    make_project(folder, tasks, "held_out = 0", PRIVATE, *entries, "[sandbox]\ntimeout_s = 0.5")
    run_stages(folder)
    return folder


def test_answers_are_distinct_passes_in_trls_prompt_completion_form(graded, tmp_path):
    corpus(graded, "export", "--as", "answers", "--out", tmp_path / "sft.jsonl")
    records = pyarrow.json.read_json(tmp_path / "sft.jsonl").to_pylist()  # as `datasets` does
    (plain,) = (each for each in records if each["task_id"] == "plain")
    (problem,) = (each for each in export(graded)[0] if each["task_id"] == "plain")
    assert plain == {
        **{"task_id": "plain", "suite": "tiny", "language": "python", "entry": "chat"},
        "prompt": [{"role": "user", "content": problem["prompt"]}],
        "completion": [{"role": "assistant", "content": said(GOOD)}],
    }
    assert len(records) == 8


@pytest.mark.parametrize("what", ["answers", "pairs"])
def test_nothing_held_out_leaves_nor_its_twin_nor_an_answer_that_quotes_it(graded, what):
    records, warnings = export(graded, "--as", what)
    assert records and not {"ferry", "mill", "twin"} & {each["task_id"] for each in records}
    assert "ferry" not in json.dumps(records).lower() and "dusk" not in json.dumps(records)
    assert "held-out problem: twin" in warnings and "it has held-out text" in warnings


def test_a_rejected_answer_is_the_models_own_failure(graded):
    records, warnings = export(graded, "--as", "pairs", "--entry", "chat")
    assert [each["task_id"] for each in records] == ["plain"], "and no answer is used twice"
    assert (texts(records, "chosen"), texts(records, "rejected")) == ([said(GOOD)], [said(BAD)])
    assert records[0]["rejected_outcome"] == "wrong_answer"
    assert [cause for cause in OURS if cause not in warnings] == []


def test_a_reply_and_bare_code_are_paired_in_one_style(graded):
    records = [each for each in export(graded, "--as", "pairs")[0] if each["task_id"] == "mixed"]
    assert (records[0]["chosen_entry"], records[0]["rejected_entry"]) == ("chat", "raw")
    (chosen,), (rejected,) = texts(records, "chosen"), texts(records, "rejected")
    assert chosen.startswith("```python\n") and chosen.endswith("3 * n\n```")
    assert rejected.startswith("```python\ndef triple") and rejected.endswith("n - 1\n```")


def test_a_base_model_gets_source_and_its_continuation(graded):
    (record,), _ = export(graded, "--as", "answers", "--base-model", "--entry", "raw")
    assert record["prompt"] == 'def triple(n):\n    """quotes"""\n'
    assert record["completion"] == "    return n * 3\n"


def test_the_corpus_of_today_decides_and_not_that_of_the_night(graded, tmp_path):
    folder = shutil.copytree(graded, tmp_path / "copy")
    tasks = (folder / "tasks.jsonl").read_text()
    (folder / "tasks.jsonl").write_text(tasks.replace("12, 'plain'", "12, 'changed'"))
    records, warnings = export(folder, "--as", "answers")
    assert "plain" not in {each["task_id"] for each in records} and "has changed" in warnings
    edit(folder, "held_out = 0", "held_out = 1")
    assert "training-eligible" in corpus(folder, "export", "--as", "answers", status=2).stderr


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("--entry chat", 2, "Add --as answers"),
        ("--as pairs --entry chap", 2, "Did you mean 'chat'?"),
        ("--as pairs --date 2026-05-02", 2, "no leaderboard for 2026-05-02"),
        ("--as pairs --entry raw", 1, "a pass and a failure on one prompt"),
    ],
)
def test_what_cannot_be_exported_is_explained_and_writes_no_file(
    graded, tmp_path, arguments, status, message
):
    out = tmp_path / "out.jsonl"
    assert (
        message in corpus(graded, "export", *arguments.split(), "--out", out, status=status).stderr
    )
    assert not out.exists()


def test_code_that_one_suite_passes_and_another_fails_is_on_neither_side(tmp_path):
    plus = {"base_input": [[0]], "plus_input": [[4]], "atol": 0, "contract": ""}
    stricter = '[[suite]]\nid = "plus"\npath = "tasks.jsonl"\nformat = "evalplus"\n'
    answers = [{"task_id": "HumanEval/0", "solution": c} for c in (BAD, GOOD, returning("7"))]
    entry = answering(tmp_path, "e", answers, plus=answers)
    make_project(
        tmp_path, [task("HumanEval/0") | plus], 'held_out = 0\ntests = "base"', stricter, entry
    )
    edit(tmp_path, '"humaneval"', '"evalplus"')
    run_stages(tmp_path)
    records, warnings = export(tmp_path, "--as", "pairs")
    assert "3 * n" in texts(records, "chosen")[0] and "7" in texts(records, "rejected")[0]
    assert len(records) == 1 and "both passed and failed" in warnings


def test_a_live_entry_gives_the_prompt_that_it_was_sent(tmp_path, server):
    server.reply = lambda request: completion(said(BAD if request["seed"] % 2 else GOOD))
    (tmp_path / "guide.md").write_text("A guide to the language.")
    entry = live("run", server, system_prompt="Be brief.", context=["guide.md"])
    run_stages(make_project(tmp_path, "a", "held_out = 0", entry + "sweep = { seed = [1, 2] }"))
    (record,), _ = export(tmp_path, "--as", "pairs", "--entry", "run")
    assert record["prompt"] == server.requests[0]["messages"] and len(record["prompt"]) == 2
    assert (record["chosen_entry"], record["rejected_entry"]) == ("run-2", "run-1")

    cli(
        "warehouse", "discard", "--entry", "run-1", "--reason", "Bad server.", "--project", tmp_path
    )
    assert "discarded" in corpus(tmp_path, "export", "--as", "pairs", status=1).stderr


def test_a_prompt_with_held_out_text_stops_the_export(tmp_path, server):
    write_jsonl(tmp_path / "private.jsonl", [stated("mill", MILL)])
    (tmp_path / "guide.md").write_text(MILL)
    entry = live("run", server, context=["guide.md"], suites=["tiny"])
    run_stages(make_project(tmp_path, "a", "held_out = 0", PRIVATE, entry))
    result = corpus(tmp_path, "export", "--as", "answers", status=1)
    assert "statement of mill" in result.stderr and not result.stdout


def test_a_repaired_answer_is_given_as_code_and_not_as_a_reply_to_feedback(tmp_path, server):
    def reply(request):
        is_first = len(request["messages"]) == 1
        return completion(said("def triple(n:\n") if is_first else said(GOOD, "Sorry, fixed."))

    server.reply = reply
    run_stages(make_project(tmp_path, "a", "held_out = 0", live("e", server, harness="repair")))
    (text,) = texts(export(tmp_path, "--as", "answers")[0], "completion")
    assert len(server.requests) == 2 and "3 * n" in text and "Sorry" not in text


def test_a_translation_of_a_held_out_problem_is_left_out(tmp_path):
    def python(name, doc):
        return task(name, entry_point=name, prompt=f'def {name}(n: int) -> int:\n    """{doc}"""\n')

    translated = {
        "name": "crates",
        "language": "js",
        "prompt": "// Count the crates on a ferry.\n// >>> countCrates(2)\nfunction countCrates(n){\n",
        "tests": "const assert = require('node:assert');\nfunction test() {\n"
        "  let candidate = countCrates;\n  assert.deepEqual(candidate(2),6);\n}\ntest();",
        "stop_tokens": [],
    }
    write_jsonl(tmp_path / "js.jsonl", [translated])
    write_jsonl(tmp_path / "py.jsonl", [python("count_crates", FERRY), python("grind", MILL)])
    own = {"id": "py", "path": "py.jsonl", "format": "humaneval", "held_out": 0}
    other = {"id": "js", "path": "js.jsonl", "format": "multipl-e"}
    with_suites(tmp_path, own, other)
    assert len(export(tmp_path)[0]) == 2
    with_suites(tmp_path, own, other | {"held_out": 1})
    records, warnings = export(tmp_path)
    assert [each["task_id"] for each in records] == ["grind"]
    assert "held-out problem: count_crates" in warnings
    checked = corpus(tmp_path, "check", "--suite", "py", "--mutants", 0, "--json", status=1)
    (fault,) = (e for e in json.loads(checked.stdout)["findings"] if e["check"] == "duplicate")
    assert fault["is_fault"] and fault["problem_id"] == "crates"
    assert "count_crates (py, train) may be a translation" in fault["message"]
