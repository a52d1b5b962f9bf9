"""The obvious query is right, in any client."""

import json
import re
import shutil
from datetime import timedelta

import duckdb
import pytest

from bench_pipeline.tables.generation import TEXTS
from bench_pipeline.tables.scoring import LEADERBOARD
from bench_pipeline.warehouse import scripts
from bench_pipeline.warehouse.database import database_path, query, rebuild
from bench_pipeline.warehouse.opening import open_warehouse
from bench_pipeline_tests.docs.pages import blocks
from bench_pipeline_tests.support.boards import made_up_project, write_cells, write_night
from bench_pipeline_tests.support.needs import CHECKOUT
from bench_pipeline_tests.support.projects import (
    BAD,
    DAY,
    GOOD,
    cli,
    live,
    make_project,
    recorded,
    run_stages,
    sql,
    task,
)
from bench_pipeline_tests.support.servers import ModelServer, completion

DAYS = [DAY + timedelta(n) for n in range(3)]
CRASH = "def triple(n):\n    found = []\n    return found[n]\n"
REPLIES = {"a": f"```python\n{GOOD}```", "b": f"Like so:\n\n```python\n{CRASH}```", "c": ""}
NO_EXTENSIONS = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}


@pytest.fixture(scope="module")
def three_nights(tmp_path_factory):
    """`tuned` is live, and is asked once. The file of `base` changes for the last night."""
    folder, server = tmp_path_factory.mktemp("nights"), ModelServer()
    server.reply = lambda request: completion(REPLIES[re.search(r"Task (\w)", str(request))[1]])
    tuned = live("tuned", server, samples=2)
    tuned += "prices = { input_usd_per_mtok = 1000, output_usd_per_mtok = 2000 }\n"
    for day, codes in zip(
        DAYS, [[GOOD, BAD, BAD], [GOOD, BAD, BAD], [BAD, GOOD, BAD]], strict=True
    ):
        base = recorded(folder, "base", zip("abc", codes, strict=True))
        run_stages(make_project(folder, "abc", tuned, base), day)
    server.close()
    return folder, server.requests


def test_the_sum_of_spend_is_what_was_paid_however_often_answers_are_reused(three_nights):
    folder, requests = three_nights
    paid = len(requests) * (5 * 1000 + 10 * 2000) / 1e6
    assert len(requests) == 6
    assert sql(folder, "SELECT sum(cost_usd) AS usd FROM spend") == [{"usd": pytest.approx(paid)}]


@pytest.mark.parametrize(
    ("table", "is_warned"), [("scoreboard", True), ("generations", True), ("spend", False)]
)
def test_a_sum_that_counts_reused_answers_again_is_pointed_to_spend(three_nights, table, is_warned):
    done = cli("sql", f"SELECT SUM(cost_usd)\nFROM {table}", cwd=three_nights[0])
    assert ("use the view `spend`" in done.stderr) == is_warned


def test_spend_keeps_what_is_known_and_counts_what_is_not(tmp_path):
    project = made_up_project(tmp_path, dict.fromkeys("abc", ""))
    calls = [("a", 1, 5), ("a", None, 3), ("b", 1, None), ("b", None, None), ("c", None, 2)]
    warehouse = open_warehouse(project)
    for entry in "abc":
        rows = [{"cost_usd": cost, "reserved_usd": most} for e, cost, most in calls if e == entry]
        write_cells(warehouse, "ledger", rows, DAY, entry)
    assert query(warehouse, "SELECT entry, cost_usd, n_unpriced, at_most_usd FROM spend")[1] == [
        ("a", 1, 1, 4),
        ("b", 1, 1, None),
        ("c", None, 1, 2),
    ]


def test_reused_answers_do_not_narrow_a_rolling_interval(three_nights):
    figures = "SELECT run_date, entry, n_samples, round(ci_low, 9), round(ci_high, 9)"
    pooled = sql(three_nights[0], f"{figures} FROM rolling(3) ORDER BY ALL")
    assert len(pooled) == 6
    assert pooled == sql(three_nights[0], f"{figures} FROM history ORDER BY ALL")


def test_new_answers_narrow_it_as_they_do_a_window_of_as_many_nights(tmp_path):
    window = 'window = [{ id = "two", nights = 2 }]'
    project = made_up_project(tmp_path, {"a": "samples = 2"}, window)
    for day in DAYS:
        write_night(project, {"a": "10 11 01 00 " * 5}, day, batch=str(day))
    warehouse = open_warehouse(project)
    expected = [row for row in warehouse.rows(LEADERBOARD) if row.window_id == "two"]
    assert [row.n_samples for row in expected] == [40, 80, 80]
    figures = "SELECT n_samples, ci_low, ci_high"
    assert query(warehouse, f"{figures} FROM rolling(2, since := '{DAYS[1]}')")[1] == [
        pytest.approx((row.n_samples, row.ci_low, row.ci_high)) for row in expected[1:]
    ]


def test_answers_that_were_graded_otherwise_are_not_pooled(tmp_path):
    project = made_up_project(tmp_path, {"a": ""})
    write_night(project, {"a": "1 1"}, DAYS[0], {0: {"grading_digest": "another platform"}}, "x")
    write_night(project, {"a": "0 0"}, DAYS[1], batch="y")
    assert sql(tmp_path, "SELECT pass_at_1, n_samples FROM rolling(2)")[1] == {
        "pass_at_1": 0.25,
        "n_samples": 3,
    }


@pytest.mark.parametrize("nights", ["0", "-1", "NULL"])
def test_a_pool_of_no_nights_is_refused(three_nights, nights):
    refusal = cli("sql", f"FROM rolling({nights})", cwd=three_nights[0], status=2)
    assert "1 night or more" in refusal.stderr


def test_the_readmes_first_query_gives_the_latest_board(three_nights):
    first = re.search(r'bench-pipeline sql "(.*)"', (CHECKOUT / "README.md").read_text())[1]
    assert [(r["run_date"], r["suite"], r["entry"]) for r in sql(three_nights[0], first)] == [
        (str(DAYS[-1]), "tiny", "base"),
        (str(DAYS[-1]), "tiny", "tuned"),
    ]


def test_an_answer_has_its_prompt_its_code_and_an_error_that_points_into_it(three_nights):
    folder, requests = three_nights
    chosen = f"entry = 'tuned' AND run_date = '{DAYS[-1]}' AND sample = 0"
    _, crashed, empty = sql(folder, f"FROM answers WHERE {chosen} ORDER BY problem_id")
    sent = {request["messages"][-1]["content"] for request in requests if "Task b" in str(request)}
    assert {crashed["prompt"]} == sent
    assert (crashed["statement"], crashed["reply"]) == (task("b")["prompt"], REPLIES["b"])
    assert "answer.py, line 3" in crashed["detail"]
    assert crashed["code"].splitlines()[2] == "    return found[n]"
    assert (empty["outcome"], empty["code"]) == ("no_answer", None)
    assert sql(folder, "SELECT DISTINCT prompt FROM answers WHERE entry = 'base'") == [
        {"prompt": None}
    ]


def test_flips_say_whether_more_than_the_answers_changed(tmp_path):
    write_night(
        made_up_project(tmp_path, {"a": "", "b": ""}), {"a": "1 1 1", "b": "1 1 1"}, DAYS[0]
    )
    project = made_up_project(tmp_path, {"a": "", "b": "temperature = 0.3"})
    write_night(project, {"a": "- - -", "b": "1 1 0"}, DAYS[1])
    write_night(project, {"a": "0 0 -", "b": "1 1 0"}, DAYS[2], {1: {"mark": "reworded"}})
    columns = "entry, problem_id, date_before, is_same_config, is_same_problem"
    assert query(open_warehouse(project), f"SELECT {columns} FROM flips ORDER BY ALL")[1] == [
        ("a", "p00", DAYS[0], True, True),
        ("a", "p01", DAYS[0], True, False),
        ("b", "p02", DAYS[0], False, True),
    ]


def test_sql_with_no_query_lists_where_to_start(three_nights):
    listed = json.loads(cli("sql", "--format", "json", cwd=three_nights[0]).stdout)
    assert len(listed) == 18 and all(row["comment"] for row in listed)
    assert listed[0]["name"] == "latest_leaderboard"


EXAMPLES = {path.stem: path.read_text() for path in CHECKOUT.glob("warehouse/queries/*.sql")}


@pytest.mark.parametrize("name", sorted(EXAMPLES))
def test_an_example_query_finds_something(three_nights, name):
    assert query(open_warehouse(three_nights[0]), EXAMPLES[name])[1]


@pytest.mark.parametrize("path", ["docs/sql.md", "docs/money.md", "warehouse/README.md"])
def test_the_sql_of_a_page_runs(three_nights, monkeypatch, path):
    rebuild(open_warehouse(three_nights[0]))
    monkeypatch.chdir(three_nights[0])
    found = blocks((CHECKOUT / path).read_text(), "sql")
    assert found
    for block in found:
        file = ":memory:" if "ATTACH" in block else "warehouse/bench.duckdb"
        with duckdb.connect(file, read_only="ATTACH" not in block) as client:
            assert client.execute(block).description


def test_everything_works_in_a_file_that_is_moved_and_attached_under_another_name(
    three_nights, tmp_path
):
    rebuild(warehouse := open_warehouse(three_nights[0]))
    moved = shutil.copy(database_path(warehouse), tmp_path / "moved.duckdb")
    with duckdb.connect(config=NO_EXTENSIONS) as client:
        client.execute(f"ATTACH '{moved}' AS other (READ_ONLY)")
        views = client.sql("SELECT name FROM other.start_here WHERE kind = 'view'").fetchall()
        empty = [name for (name,) in views if not client.sql(f"FROM other.{name}").fetchall()]
        assert empty == ["checkpoints"]  # this project has no sweep
        ends = client.execute("SELECT other.wilson_low(4, 5), other.wilson_high(4, 5)").fetchone()
        assert ends == pytest.approx((0.375535, 0.963776), abs=1e-6)
        client.execute("SET search_path = 'main,other'")
        for call in ("rolling(2)", "pass_rates()", "paired('tuned', 'base')"):
            assert client.sql(f"FROM {call}").fetchall()


def test_a_database_with_other_definitions_gets_this_releases_without_a_night(
    tmp_path, monkeypatch
):
    project = made_up_project(tmp_path, {"a": ""})
    write_night(project, {"a": "1 0"})
    warehouse, now = open_warehouse(project), scripts._scripts()
    with monkeypatch.context() as patch:
        earlier = now | {
            "views.sql": now["views.sql"] + "CREATE VIEW retired AS SELECT 'a' AS entry;"
        }
        patch.setattr(scripts, "_scripts", lambda: earlier)
        assert ("retired",) in query(warehouse, "SHOW TABLES")[1]
    assert ("retired",) not in query(warehouse, "SHOW TABLES")[1]
    assert query(warehouse, "SELECT count(reply) FROM answers")[1] == [(2,)]


def test_a_text_that_is_lost_is_unknown_until_it_is_restored(tmp_path):
    project = made_up_project(tmp_path, {"a": ""})
    write_night(project, {"a": "1 0"})
    (path,) = open_warehouse(project).files(TEXTS)
    counts = "SELECT count(*), count(reply) FROM answers"
    path.rename(aside := tmp_path / "aside")
    assert query(open_warehouse(project), counts)[1] == [(2, 0)]
    aside.rename(path)
    assert query(open_warehouse(project), counts)[1] == [(2, 2)]
