import json
import subprocess
import sys

import pytest

from bench_pipeline_tests.support.projects import BAD, GOOD, cli, read_jsonl, task, write_jsonl


@pytest.fixture
def files(tmp_path):
    tasks = [task("a"), task("b"), task("c"), task("d", canonical_solution="    return 0\n")]
    answers = [
        {"task_id": "b", "solution": BAD},
        {"task_id": "a", "completion": "    return n * 3\n"},
        {"task_id": "z", "solution": GOOD},
        {"task_id": "b", "response": f"```\n{GOOD}```"},
        {"task_id": "a", "response": ""},
        {"task_id": "d", "solution": GOOD},
    ]
    return write_jsonl(tmp_path / "tasks.jsonl", tasks), write_jsonl(
        tmp_path / "answers.jsonl", answers
    )


def test_verdicts_come_in_input_order_and_odd_ids_are_reported(files, tmp_path):
    result = cli("grade", *files, "--out", tmp_path / "out.jsonl", "--json", "--k", "1,2,3")
    rows = read_jsonl(tmp_path / "out.jsonl")
    assert [(row["task_id"], row["sample"], row["outcome"], row["passed"]) for row in rows] == [
        ("b", 0, "wrong_answer", False),
        ("a", 0, "pass", True),
        ("b", 1, "pass", True),
        ("a", 1, "no_answer", False),
        ("d", 0, "infra_error", None),
    ]
    assert all(
        rows[0][name] for name in ("image_id", "toolchain_version", "os", "arch", "is_isolated")
    )
    summary = json.loads(result.stdout)
    assert summary["pass_at_k"] == {"1": 0.5, "2": 1.0, "3": None}
    assert (summary["missing"], summary["unknown"], list(summary["withheld"])) == (
        ["c"],
        ["z"],
        ["d"],
    )
    assert (
        "partial: c" in result.stderr
        and "left out: z" in result.stderr
        and "d is withheld" in result.stderr
    )


def test_no_sandbox_is_said_so(files):
    assert "unisolated" in cli("grade", *files, "--sandbox", "none").stdout


def test_bad_arguments_lose_nothing(files):
    before = files[1].read_text()
    assert "overwrite" in cli("grade", *files, "--out", files[1], status=2).stderr
    assert "--k" in cli("grade", *files, "--k", "0", status=2).stderr
    assert "no such file" in cli("grade", files[0], "absent.jsonl", status=2).stderr
    assert files[1].read_text() == before


@pytest.mark.parametrize("command", ["grade", "--help"])
def test_heavy_libraries_are_not_imported(files, command):
    script = "import sys\nfrom bench_pipeline.cli.main import main\ntry: main()\nfinally: print(*sys.modules)"
    output = subprocess.check_output([sys.executable, "-c", script, command, *files], text=True)
    assert "typer" in output.split() and not {"dagster", "pandas", "pyarrow", "duckdb"} & set(
        output.split()
    )
