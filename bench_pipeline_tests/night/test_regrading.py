"""A change of limits cuts no history: stored answers are graded again where they are needed."""

import json
from datetime import timedelta
from itertools import count

from bench_pipeline_tests.support.projects import (
    BAD,
    DAY,
    GOOD,
    cli,
    live,
    make_project,
    run_stages,
    sql,
)
from bench_pipeline_tests.support.registered import edit
from bench_pipeline_tests.support.servers import completion

HUNGRY = f"ballast = bytes(1) * (400 << 20)\n{GOOD}".replace("3 * n", "3 * n + ballast[0]")


def test_a_pool_keeps_its_earlier_nights_under_the_new_limits(tmp_path, server):
    numbers = count()
    server.reply = lambda _: completion(f"{HUNGRY if next(numbers) < 2 else GOOD}")
    pool = '[[benchmark.window]]\nid = "week"\nnights = 7\n[sandbox]\nmemory_mb = 1024'
    make_project(tmp_path, "ab", live("x", server, refresh="nightly"), pool)
    for night in range(4):
        if night == 3:
            edit(tmp_path, "1024", "256")
        run_stages(tmp_path, DAY + timedelta(night))
    query = (
        "SELECT n_samples, pass_at_1 FROM leaderboard WHERE window_id = 'week' ORDER BY run_date"
    )
    assert [[*row.values()] for row in sql(tmp_path, query)] == [[2, 1], [4, 1], [6, 1], [8, 0.75]]
    assert sql(tmp_path, "SELECT bool_and(passed) AS all FROM verdicts") == [{"all": True}]
    assert len(server.requests) == 8
    cli("bundle", "--draft", "--out", "evidence", cwd=tmp_path)
    cli("audit", "evidence", "--replay", cwd=tmp_path)


def test_a_drop_is_found_across_a_change_of_limits(tmp_path, server):
    make_project(
        tmp_path,
        "abcdefghijklmnop",
        live("x", server, refresh="nightly"),
        "[sandbox]\nmemory_mb = 1024",
    )
    run_stages(tmp_path, until="findings")
    edit(tmp_path, "1024", "256")
    server.reply = lambda _: completion(BAD)
    run_stages(tmp_path, DAY + timedelta(1), until="findings")
    (finding,) = json.loads(cli("findings", "--json", cwd=tmp_path).stdout)
    assert "x" in json.dumps(finding) and sql(tmp_path, "SELECT n_problems FROM findings") == [
        {"n_problems": 16}
    ]
