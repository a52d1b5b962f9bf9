import json

import jsonschema
import pytest

from bench_pipeline.night.context import Night
from bench_pipeline.night.stages.site import write_site
from bench_pipeline.project import Project
from bench_pipeline_tests.support.needs import need_language
from bench_pipeline_tests.support.projects import BAD, DAY, GOOD, HEADER, run_stages, write_jsonl

GOOD_JS = "function triple(n) { return 3 * n; }"


def test_an_entry_is_compared_with_itself_on_the_problems_posed_in_both(tmp_path):
    need_language("javascript")
    for name in "abc":
        (folder := tmp_path / "suite" / name).mkdir(parents=True)
        (folder / "problem.toml").write_text(
            'signature = "triple(n: int) -> int"\nadded_at = 2026-01-01\nprovenance = "model-written"'
        )
        (folder / "statement.md").write_text(f"Task {name}.")
        write_jsonl(folder / "cases.jsonl", [{"args": [4], "expected": 12}])
        (folder / "reference.py").write_text(GOOD)
        if name != "a":
            (folder / "reference.js").write_text(GOOD_JS)
    for language, codes in (("python", [BAD, GOOD, GOOD]), ("javascript", [GOOD_JS, GOOD_JS, "("])):
        write_jsonl(
            tmp_path / f"{language}.jsonl",
            [{"task_id": name, "solution": code} for name, code in zip("abc", codes, strict=True)],
        )
    suites = "".join(
        f'[[suite]]\nid = "{each}"\npath = "suite"\nlanguage = "{each}"\n'
        for each in ("python", "javascript")
    )
    entry = '[[entry]]\nid = "x"\nmodel = "m"\nanswers = { python = "python.jsonl", javascript = "javascript.jsonl" }\n'
    (tmp_path / "bench.toml").write_text(HEADER.partition("[[suite]]")[0] + suites + entry)
    run_stages(tmp_path)
    page = write_site(Night(Project.load(tmp_path), DAY))
    board = json.loads(page.with_name("leaderboard.json").read_text())
    jsonschema.validate(board, json.loads(page.with_name("leaderboard.schema.json").read_text()))
    (row,) = board["language_comparisons"]
    assert (row["language_a"], row["language_b"], row["n_problems"]) == ("python", "javascript", 3)
    assert [
        row[name] for name in ("pass_at_1_a", "pass_at_1_b", "delta", "p_value")
    ] == pytest.approx([2 / 3, 2 / 3, 0, 1])
    assert "Across languages" in page.read_text()
