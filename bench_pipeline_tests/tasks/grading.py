from bench_pipeline.files.diffs import diff_of
from bench_pipeline_tests.support.projects import cli, read_jsonl, write_jsonl
from bench_pipeline_tests.support.repository import FIRST, MONEY, PADDED, TEST_FILE, TESTS

BEFORE = {MONEY: FIRST, TEST_FILE: TESTS, "src/till/__init__.py": ""}


def patch(changes):
    return diff_of(BEFORE, changes)


FIX = patch({MONEY: PADDED})


def graded(folder, problems, task_id, answers, *options, key="model_patch"):
    """The line of `grade --out` for each named answer."""
    lines = [{"instance_id": task_id, key: each} for each in answers.values()]
    path, out = write_jsonl(folder / "answers.jsonl", lines), folder / "out.jsonl"
    cli("grade", problems, path, "--out", out, *options)
    return dict(zip(answers, read_jsonl(out), strict=True))


def outcomes(lines):
    return {name: line["outcome"] for name, line in lines.items()}
