"""Real answers with known verdicts."""

import json

import pytest

from bench_pipeline_tests.support.needs import ISOLATED, need_sandbox, public_data
from bench_pipeline_tests.support.projects import cli, read_jsonl, recompute, run_stages, sql
from bench_pipeline_tests.support.sampling import sample

# A helper in the prompt (10), tests that call one (32, 38, 50), and replies with self-tests (64).
HARD = {10, 32, 38, 50, 64}


@pytest.mark.parametrize("sandbox", ISOLATED)
def test_answers_that_fool_other_graders(tmp_path, sandbox):
    problems, cases = (
        public_data() / "problems/HumanEval.jsonl.gz",
        public_data().parent / "cases/grader.jsonl",
    )
    cli(
        "grade",
        problems,
        cases,
        "--sandbox",
        need_sandbox(sandbox),
        "--out",
        tmp_path / "out",
        "--timeout",
        1,
    )
    verdicts = read_jsonl(tmp_path / "out")
    found = {
        case["case"]: row["passed"] for case, row in zip(read_jsonl(cases), verdicts, strict=True)
    }
    assert found == {case["case"]: case["expect"] == "pass" for case in read_jsonl(cases)}


@pytest.mark.parametrize("sandbox", ISOLATED)
def test_a_project_of_nine_models_reproduces_their_verdicts(tmp_path, sandbox):
    data = public_data()
    files = [*(data / "answers/completions").glob("*.jsonl"), *(data / "answers/chat").iterdir()]
    answers = {path.name.partition(".jsonl")[0]: path for path in files}
    assert len(answers) == 9
    # Whether answers to /129 pass depends on the time limit, and they take most of the time.
    n_picks, hard = (8, HARD) if sandbox == "local" else (2, {64})
    numbers = sample(sorted({*range(164)} - {129}), n_picks, also=hard.__contains__)
    problems = [f"HumanEval/{number}" for number in numbers]
    (tmp_path / "bench.toml").write_text(
        '[benchmark]\nname = "HumanEval"\nstart_date = 2026-01-01\n'
        f'[[suite]]\nid = "he"\nformat = "humaneval"\npath = "{data}/problems/HumanEval.jsonl.gz"\n'
        f"problems = {json.dumps(problems)}\n"
        + "".join(
            f'[[entry]]\nid = "{name}"\nmodel = "m"\nanswers.he = "{path}"\n'
            for name, path in answers.items()
        )
    )
    if need_sandbox(sandbox) == "docker":
        cli("run", "--project", tmp_path, "--sandbox", sandbox)
    else:  # once is enough for Dagster, the site and the router
        run_stages(tmp_path, sandbox=sandbox)

    expected = {
        (name, row["task_id"], row["sample"]): row["passed"]
        for name, path in answers.items()
        for row in read_jsonl(data / "expected" / path.parent.name / f"{name}.jsonl.gz")
        if row["task_id"] in problems
    }
    rows = sql(tmp_path, "SELECT entry, problem_id, sample, passed, flags, sandbox FROM verdicts")
    found = {(row["entry"], row["problem_id"], row["sample"]): row["passed"] for row in rows}
    assert found.keys() == expected.keys()
    # These replies are right, and the publisher failed them on a self-test of their own.
    differing = [(key[1], found[key]) for key in found if found[key] != expected[key]]
    assert differing == [("HumanEval/64", True)] * 9
    assert not [row for row in rows if row["passed"] and row["flags"]]
    assert {row["sandbox"] for row in rows} == {sandbox}
    for score in sql(tmp_path, "SELECT entry, n_passed, n_samples, pass_at_1 FROM scoreboard"):
        passes = [passed for key, passed in found.items() if key[0] == score["entry"]]
        assert (score["n_passed"], score["n_samples"]) == (sum(passes), len(passes))
        assert score["pass_at_1"] == pytest.approx(sum(passes) / len(passes))

    cli("bundle", "--draft", "--out", "evidence", cwd=tmp_path)
    assert recompute(tmp_path / "evidence").stdout.startswith("OK: ")
