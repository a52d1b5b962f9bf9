import json

from bench_pipeline_tests.docs.pages import blocks, page, shell
from bench_pipeline_tests.support.servers import completion

RIGHT = "def total(prices):\n    return sum(sorted(prices)[len(prices) > 2 :])\n"


def test_the_tutorial_prints_what_it_shows(tmp_path, server):
    text = page("tutorial.md").replace("http://127.0.0.1:8080/v1", server.url)
    server.reply_to_get = lambda path, headers: {"data": [{"id": "my-model"}]}
    server.reply = lambda request: completion(f"```python\n{RIGHT}```")
    output = " ".join(shell(tmp_path, *blocks(text)).split())
    for line in "".join(blocks(text, "text")).splitlines():
        assert " ".join(line.split()) in output
    assert len(server.requests) == 61, "the reply that `try` got is reused"
    rows = json.loads((tmp_path / "my-bench/site/leaderboard.json").read_text())["rows"]
    ranked = {row["entry"]: row["n_passed"] for row in rows if row["rank_low"]}
    assert ranked == {"my-model": 1}
