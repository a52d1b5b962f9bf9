"""The first part of repositories.md, by its own commands: two real agents with scripted models."""

import json
import re
from contextlib import closing

from bench_pipeline_tests.docs.pages import blocks, page, shell
from bench_pipeline_tests.generation.agents.models import is_done, runs
from bench_pipeline_tests.support.index import Index
from bench_pipeline_tests.support.needs import need_program, need_sandbox
from bench_pipeline_tests.support.repository import MONEY, till

FIX = f"sed -i 's/int(part or 0)/int((part + \"00\")[:2])/' {MONEY}"


def only_codex_fixes_it(request):
    if "input" not in request:
        return is_done("claude-code")
    return is_done("codex") if "sed -i" in json.dumps(request["input"]) else runs("codex", FIX)


def test_two_agents_are_ranked_on_a_repository(tmp_path, server, monkeypatch):
    need_sandbox("local")
    for program in ("git", "codex", "claude"):
        need_program(program)
    repository = till(tmp_path / "my-repository")
    repository.git("reset", "-q", "--hard", repository.commits["tidy"])
    server.reply = only_codex_fixes_it
    job = "\n".join(blocks(page("repositories.md").split("\n## ")[1]))
    job = re.sub(r"^agent = ", f'base_url = "{server.url}"\nagent = ', job, flags=re.MULTILINE)
    (tmp_path / "index").mkdir()
    with closing(Index(tmp_path / "index")) as index:
        monkeypatch.setenv("UV_DEFAULT_INDEX", index.url)
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
        printed = shell(tmp_path, job)

    assert "Tasks: 1, in corpus/mined" in printed and "1  wrong_answer_passes" in printed
    board = (tmp_path / "my-bench/site/leaderboard.json").read_text()
    passed = {row["entry"]: row["n_passed"] for row in json.loads(board)["rows"]}
    assert passed == {"codex": 1, "claude": 0} and "one repository" in board
    assert "1 gained and 0 lost" in printed
    assert len(server.requests) == 3, "`run` reuses what `try` paid for"
    sent = json.dumps(server.requests)
    assert "1.5 as 105" in sent and "ljust" not in sent and "test_tenths" not in sent
