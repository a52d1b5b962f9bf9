import threading
from datetime import timedelta

import pytest

from bench_pipeline.generation import live as live_models
from bench_pipeline.project import warehouse_of
from bench_pipeline.warehouse.tables import TABLES
from bench_pipeline_tests.support.projects import (
    BAD,
    DAY,
    GOOD,
    cli,
    live,
    make_project,
    run_stages,
    sql,
    start_cli,
    task,
    wait_until,
)
from bench_pipeline_tests.support.servers import completion


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(live_models, "RETRY_PAUSES_S", (0, 0))


def rows(folder, table):
    return warehouse_of(folder).rows(TABLES[table])


def test_settings_are_sent_the_raw_reply_is_kept_and_tests_stay_out(tmp_path, server, monkeypatch):
    monkeypatch.setenv("MY_KEY", "sk-planted")
    raw = f"<think>\n{BAD}</think>\n{GOOD}<|stop|>"
    server.reply = lambda request: completion(raw)
    settings = {
        "samples": 2,
        "seed": 7,
        "temperature": 0.2,
        "stop": ["<|stop|>"],
        "api_key_env": "MY_KEY",
    }
    make_project(tmp_path, "a", live("x", server, **settings).replace("m-x", "gpt-5"))
    assert run_stages(tmp_path)["x"]["pass_at_1"] == 1
    assert sorted((each["seed"], each["temperature"]) for each in server.requests) == [
        (7, 0.2),
        (8, 0.2),
    ]
    assert server.headers[0]["Authorization"] == "Bearer sk-planted"
    assert (
        "Task a" in server.prompts[0]
        and "12" not in server.prompts[0]
        and "3 * n" not in server.prompts[0]
    )
    assert [row["text"] for row in rows(tmp_path, "texts")] == [raw]
    assert rows(tmp_path, "generations")[0]["served_model"] == "served"


def test_null_content_is_a_truncated_failure_whose_tokens_count(tmp_path, server):
    server.reply = lambda request: (
        completion(None, "length", 64) if "Task b" in str(request) else completion(GOOD)
    )
    score = run_stages(make_project(tmp_path, "abc", live("x", server)))["x"]
    assert (
        score["n_passed"],
        score["n_samples"],
        score["output_tokens"],
        len(server.requests),
    ) == (2, 3, 84, 3)
    failed = rows(tmp_path, "verdicts")[1]
    assert failed["outcome"] == "no_answer" and failed["detail"].startswith("truncated")
    assert "cost_usd" not in score


def test_repeated_samples_stay_apart_and_are_not_asked_for_twice(tmp_path, server):
    replies = iter([BAD, GOOD, BAD])
    server.reply = lambda request: completion(next(replies))
    make_project(tmp_path, "a", live("x", server, samples=3))
    for day in (DAY, DAY, DAY + timedelta(1)):
        assert run_stages(tmp_path, day)["x"]["pass_at_1"] == pytest.approx(1 / 3)
    assert [row["pass_at_k"] for row in rows(tmp_path, "pass_at_k") if row["k"] == 3] == [1, 1]
    assert (len(server.requests), len(rows(tmp_path, "texts"))) == (3, 2)
    assert {row["generated_on"] for row in rows(tmp_path, "generations")} == {DAY}


def test_changed_tests_regrade_and_only_new_work_is_generated(tmp_path, server):
    def night(tasks, **settings):
        score = run_stages(make_project(tmp_path, tasks, live("x", server, **settings)))["x"]
        return score["n_passed"], len(server.requests)

    assert night(["a"]) == (1, 1)
    assert night([task("a", expected=13)]) == (0, 1)
    assert night([task("a", expected=13), "b"]) == (1, 2)
    assert night(["a", "b"], samples=2) == (4, 4)
    assert night(["a", "b"], temperature=1) == (2, 6)


def test_a_passing_fault_is_retried_and_a_lasting_one_leaves_the_entry_partial(tmp_path, server):
    replies = iter([(500, {}), {"error": {"message": "hiccup"}}, completion(GOOD)])
    server.reply = lambda request: next(replies, (503, {"error": {"message": "down"}}))
    make_project(tmp_path, "abc", live("x", server, concurrency=1))
    score = run_stages(tmp_path)["x"]
    assert (score["status"], score["n_samples"], score.get("rank_low")) == ("partial", 1, None)
    assert "down" in score["status_reason"]

    server.reply, asked = lambda request: completion(GOOD), len(server.requests)
    assert run_stages(tmp_path)["x"]["status"] == "complete"
    assert len(server.requests) == asked + 2 and rows(tmp_path, "failures") == []


def test_a_refused_key_is_not_retried_or_stored(tmp_path, server, monkeypatch):
    monkeypatch.setenv("MY_KEY", "sk-planted")
    server.reply = lambda request: (401, {"error": {"message": "Incorrect key: sk-planted"}})
    make_project(tmp_path, "ab", live("x", server, api_key_env="MY_KEY", concurrency=1))
    score = run_stages(tmp_path)["x"]
    assert (score["status"], len(server.requests)) == ("missing", 1)
    assert "Incorrect key" in score["status_reason"] and "sk-planted" not in score["status_reason"]


def test_two_kills_lose_no_saved_answer(tmp_path, server):
    hold = threading.Event()

    def reply(request):
        if len(server.requests) == 5:
            hold.wait(120)
        return completion(GOOD)

    server.reply = reply
    make_project(tmp_path, "abcdef", live("x", server, concurrency=1))
    first = start_cli("run", "--project", tmp_path)
    wait_until(lambda: len(server.requests) == 5)
    first.kill()
    hold.set()
    second = start_cli("run", "--project", tmp_path)
    second.kill()
    first.wait(), second.wait()
    cli("run", "--project", tmp_path)
    assert [server.prompts.count(prompt) for prompt in dict.fromkeys(server.prompts)] == [
        1,
        1,
        1,
        1,
        2,
        1,
    ]
    assert sql(tmp_path, "SELECT n_passed, output_tokens FROM scoreboard") == [
        {"n_passed": 6, "output_tokens": 60}
    ]
