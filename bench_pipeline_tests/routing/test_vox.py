import json

import pytest

from bench_pipeline_tests.support.projects import GOOD, cli, make_project, recorded, write_jsonl


@pytest.mark.parametrize("router", ["", "[router]"])
def test_an_unknown_cost_is_left_out_and_named_and_a_free_entry_stays(tmp_path, router):
    entries = [recorded(tmp_path, name, [("a", GOOD)]) for name in ("free", "vague")]
    make_project(tmp_path, "a", *entries, router)
    write_jsonl(tmp_path / "free.jsonl", [{"task_id": "a", "solution": GOOD, "cost_usd": 0}])
    said, folder = "leaves out rows of unknown cost: m-vague.", tmp_path / "warehouse/router"
    assert (said in cli("run", cwd=tmp_path).stderr) == bool(router)
    assert said in (folder / "left_out.txt").read_text()
    (row,) = json.loads((folder / "model_scoreboard.json").read_text())
    assert (row["model_id"], row["cumulative_cost_usd"]) == ("m-free", 0)
