"""Model-written problems and answers that an earlier judge got wrong, and whole public suites."""

import json
import re
from itertools import groupby

import pytest

from bench_pipeline_tests.support.needs import ISOLATED, need_language, need_sandbox, public_data
from bench_pipeline_tests.support.projects import cli, read_jsonl, write_jsonl
from bench_pipeline_tests.support.sampling import sample


@pytest.mark.parametrize("sandbox", ISOLATED)
def test_every_python_case_is_graded_right(tmp_path, sandbox):
    cases = read_jsonl(public_data().parent / "cases/gradings.jsonl")
    cases = sorted((c for c in cases if "multipl-e" not in c["format"]), key=lambda c: c["format"])
    wrong = {}
    for _, group in groupby(cases, lambda case: case["format"]):
        own = [*group]
        problems = write_jsonl(tmp_path / "problems.jsonl", [case["problem"] for case in own])
        answers = write_jsonl(tmp_path / "answers.jsonl", [case["answer"] for case in own])
        out = tmp_path / "out.jsonl"
        cli("grade", problems, answers, "--sandbox", need_sandbox(sandbox), "--out", out)
        for case, row in zip(own, read_jsonl(out), strict=True):
            if (row["passed"], row["assurance"]) != (case["expect"] == "pass", "separate"):
                wrong[case["case"]] = row["detail"], row["assurance"]
    assert wrong == {} and len(cases) > 35


def test_mbpps_references_pass(tmp_path):
    def is_unusual(row):
        return row["test_setup_code"] or re.search(r"def (check|sum|max)\(|class ", row["code"])

    published = read_jsonl(public_data() / "problems/mbpp.jsonl.gz")
    rows = sample(published, 40, also=is_unusual)
    answers = [{"task_id": row["task_id"], "solution": row["code"]} for row in rows]
    files = (
        write_jsonl(tmp_path / "mbpp.jsonl", rows),
        write_jsonl(tmp_path / "answers.jsonl", answers),
    )
    summary = json.loads(cli("grade", *files, "--json").stdout)
    assert (len(published), summary["withheld"], summary["n_passed"]) == (974, {}, len(rows))


@pytest.mark.parametrize(("short", "language"), [("js", "javascript"), ("rs", "rust")])
def test_every_case_in_another_language_is_graded_right(tmp_path, short, language):
    need_language(language)
    cases = read_jsonl(public_data().parent / "cases/gradings.jsonl")
    own = [each for each in cases if each["format"] == f"multipl-e-{short}"]
    files = [
        write_jsonl(tmp_path / f"{key}.jsonl", [e[key] for e in own])
        for key in ("problem", "answer")
    ]
    cli("grade", *files, "--out", tmp_path / "out.jsonl")
    assert (
        [row["outcome"] for row in read_jsonl(tmp_path / "out.jsonl")]
        == [e["expect"] for e in own]
        != []
    )
