"""What was published stays, and is only ever superseded in the open."""

import json
import shutil
from contextlib import closing

import dagster as dg
import duckdb
import pytest

from bench_pipeline.errors import BenchError
from bench_pipeline.night.order import EVALUATE, PUBLISH, SNAPSHOT, run_directly
from bench_pipeline.orchestration.build import build_definitions
from bench_pipeline.orchestration.partitions import entry_key
from bench_pipeline.project import Project
from bench_pipeline.warehouse.opening import open_warehouse
from bench_pipeline_tests.support.projects import (
    BAD,
    DAY,
    GOOD,
    cli,
    live,
    make_project,
    night_of,
    recompute,
    recorded,
    run_stages,
    sql,
)
from bench_pipeline_tests.support.registered import edit
from bench_pipeline_tests.support.servers import ModelServer

FIRST, LAST = DAY, DAY.replace(day=4)
HALF, NONE = [("a", GOOD), ("b", BAD)], [("a", BAD), ("b", BAD)]


def scores(folder, day):
    rows = sql(folder, f"SELECT entry, pass_at_1 FROM leaderboard WHERE run_date = '{day}'")
    return {row["entry"]: row["pass_at_1"] for row in rows}


def revisions(folder):
    rows = sql(folder, "SELECT run_date, revision, reason, status FROM revisions ORDER BY sequence")
    return [(int(row["run_date"][-2:]), *[*row.values()][1:]) for row in rows]


def page(folder, day=""):
    rows = json.loads((folder / "site" / str(day) / "leaderboard.json").read_text())["rows"]
    return {row["entry"]: row["pass_at_1"] for row in rows}


def in_the_ui(folder, job, key, assets=None, **config):
    job = build_definitions(Project.load(folder)).resolve_job_def(job)
    return job.execute_in_process(
        partition_key=key,
        run_config={"ops": {name: {"config": own} for name, own in config.items()}},
        asset_selection=assets and [*map(dg.AssetKey, assets)],
    )


@pytest.fixture(scope="module")
def two_nights(tmp_path_factory):
    """Of a live entry and a recorded one. With the live one's server, and what it was asked."""
    folder = tmp_path_factory.mktemp("nights")
    with closing(ModelServer()) as server:
        make_project(folder, "ab", live("a", server), recorded(folder, "b", HALF))
        for day in (FIRST, LAST):
            run_stages(folder, day, until="site")
        yield folder, server, [*server.requests]


@pytest.fixture
def folder(two_nights, tmp_path):
    return shutil.copytree(two_nights[0], tmp_path / "project")


@pytest.fixture
def its_server(two_nights):
    _, server, asked = two_nights
    server.requests[:] = asked
    return server


@pytest.mark.parametrize("change", ["retuned", "removed"])
def test_running_one_entry_touches_no_other(folder, its_server, change):
    edit(
        folder,
        live("a", its_server),
        live("a", its_server, temperature=0.5) * (change == "retuned"),
    )
    recorded(folder, "b", NONE)
    for day in (FIRST, LAST):
        cli("run", "--project", folder, "--date", day, "--entry", "b")
    assert scores(folder, FIRST) == page(folder, FIRST) == {"a": 1, "b": 0.5}
    assert scores(folder, LAST) == page(folder) == {"a": 1, "b": 0}
    assert len(its_server.requests) == 2


def test_an_earlier_night_changes_only_with_a_reason_and_both_are_kept(folder):
    recorded(folder, "b", NONE)
    assert "--revise REASON" in cli("run", "--project", folder, "--date", FIRST).stderr
    assert scores(folder, FIRST)["b"] == 0.5 and len(revisions(folder)) == 2

    cli("run", "--project", folder, "--date", FIRST, "--revise", "The wrong\nfile.")
    assert scores(folder, FIRST)["b"] == page(folder, FIRST)["b"] == 0
    assert revisions(folder) == [
        (3, 1, None, "superseded"),
        (4, 1, None, "current"),
        (3, 2, "The wrong file.", "current"),
    ]
    moved = (
        "SELECT entry, pass_at_1_before, pass_at_1_after FROM revision_changes WHERE board = 'all'"
    )
    assert [[*row.values()] for row in sql(folder, moved)] == [["b", 0.5, 0]]
    old = cli(
        "leaderboard", "--project", folder, "--date", FIRST, "--revision", 1, "--format", "json"
    )
    assert [row["pass_at_1"] for row in json.loads(old.stdout)["rows"]] == [1, 0.5]
    told = "b went from 50.0% (rank 1\N{EN DASH}2) to 0.0% (rank 1\N{EN DASH}2)"
    for name in ("nights.html", f"{FIRST}/index.html"):
        assert told in (text := (folder / "site" / name).read_text()) and "The wrong file" in text
    assert "Revised" in cli("leaderboard", "--project", folder, "--date", FIRST).stdout
    cli("bundle", "--draft", "--date", FIRST, "--out", "evidence", cwd=folder)
    said = cli("audit", "evidence", cwd=folder)
    assert "The wrong file" in said.stdout + said.stderr
    assert "a sentence" in cli("run", "--project", folder, "--revise", " ", status=2).stderr


def test_the_latest_night_follows_an_edit_and_nothing_else_revises_it(folder, its_server):
    edit(folder, "[[suite]]", "[sandbox]\nworkers = 1\ntimeout_s = 3\n[[suite]]")
    run_stages(folder, LAST)
    assert len(revisions(folder)) == 2
    edit(folder, 'id = "b"', 'id = "c"')
    cli("run", "--project", folder, "--date", LAST)
    assert revisions(folder)[-1] == (4, 2, "an entry was added; an entry was removed", "current")
    counts = f"SELECT entry, count(*) AS n FROM verdicts WHERE run_date = '{LAST}' GROUP BY ALL ORDER BY ALL"
    assert sql(folder, counts) == [{"entry": "a", "n": 2}, {"entry": "c", "n": 2}]
    plain = duckdb.execute(
        "SELECT count(*) FROM read_parquet(?)", [f"{folder}/warehouse/verdicts/**/*.parquet"]
    )
    assert plain.fetchall() == [(8,)] and len(its_server.requests) == 2


def test_an_entry_with_no_date_mends_the_latest_night_and_a_date_is_completed_as_planned(
    tmp_path, server
):
    answer, server.reply = server.reply, lambda request: (404, {"error": {"message": "down"}})
    make_project(tmp_path, "ab", live("a", server), recorded(tmp_path, "b", HALF))
    for day in (FIRST, FIRST, LAST):
        assert run_stages(tmp_path, day)["a"]["status"] == "missing"
    assert len(revisions(tmp_path)) == 2
    server.reply = answer
    cli("run", "--project", tmp_path, "--entry", "a")
    assert page(tmp_path) == scores(tmp_path, LAST) == {"a": 1, "b": 0.5}

    make_project(tmp_path, "abc", live("a", server, temperature=2))
    cli("run", "--project", tmp_path, "--date", FIRST)
    assert scores(tmp_path, FIRST) == {"a": 1, "b": 0.5} and len(server.requests[-2:]) == 2
    assert not any("temperature" in json.dumps(each, default=str) for each in server.requests)
    assert [each[:3] for each in revisions(tmp_path)[2:]] == [
        (4, 2, "missing work was completed"),
        (3, 2, "missing work was completed"),
    ]


def test_an_edit_during_a_run_does_not_reach_it(tmp_path, server):
    make_project(tmp_path, "ab", live("a", server), recorded(tmp_path, "b", HALF))
    # Each phase reads bench.toml anew, as the runs that the sensors start do.
    assert run_directly(night_of(tmp_path), SNAPSHOT, None) == []
    make_project(tmp_path, "abc", live("a", server, temperature=0.5))
    for phase, entry in ((EVALUATE, "a"), (EVALUATE, "b"), (PUBLISH, None)):
        assert run_directly(night_of(tmp_path), phase, entry) == []
    assert scores(tmp_path, DAY) == {"a": 1, "b": 0.5}


def test_answers_that_are_materialized_alone_are_graded_before_they_are_published(folder):
    recorded(folder, "b", NONE)
    for day in (FIRST, LAST):
        in_the_ui(folder, "evaluate", entry_key(day, "b"), ["generations"])
    assert scores(folder, LAST)["b"] == 0.5
    for day in (FIRST, LAST):
        in_the_ui(folder, "publish", str(day))
    passed = "SELECT count_if(passed) AS n FROM verdicts WHERE entry = 'b' GROUP BY run_date ORDER BY run_date"
    assert sql(folder, passed) == [{"n": 1}, {"n": 0}] and page(folder) == {"a": 1, "b": 0}


def test_the_ui_revises_with_a_reason_and_half_a_plan_is_not_published(folder):
    edit(folder, "[[suite]]", "[sandbox]\nmemory_mb = 512\n[[suite]]")
    in_the_ui(folder, "snapshot", str(FIRST), corpus_snapshot={"revise": "Less memory."})
    in_the_ui(folder, "evaluate", entry_key(FIRST, "b"))
    (fault,) = run_directly(night_of(folder, FIRST), PUBLISH, None)
    assert "a has not been run" in fault and len(revisions(folder)) == 2
    run_stages(folder, FIRST)
    assert revisions(folder)[-1] == (3, 2, "Less memory.", "current")


def test_todays_key_is_not_sent_to_the_server_of_an_old_plan(folder, its_server):
    edit(folder, its_server.url, 'http://127.0.0.1:9/v1"\napi_key_env = "NEW_KEY')
    planned = night_of(folder, FIRST).under_plan().project.entry("a")
    assert (planned.url, planned.key_variable) == (its_server.url, None)


def test_lost_replies_stop_a_night_before_it_spends(folder, its_server):
    shutil.rmtree(folder / "warehouse/replies")
    for path in folder.glob(f"warehouse/**/scoreboard/{FIRST}*"):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    edit(folder, 'model = "m-a"', 'model = "m-a"\nrefresh = "nightly"')
    said = cli("run", "--project", folder, status=1).stderr
    assert (
        "warehouse/replies/" in said and f"scoreboard/{FIRST}" in said and "warehouse pull" in said
    )
    assert len(its_server.requests) == 2
    with pytest.raises(BenchError, match="warehouse/replies/"):
        run_stages(folder, LAST, entries="a")

    cli("warehouse", "write-off", "--project", folder, "--reason", "A disk failed.")
    cli("warehouse", "verify", "--project", folder)
    assert run_stages(folder, LAST)["a"]["pass_at_1"] == 1
    statuses = sql(folder, "SELECT status FROM revisions ORDER BY sequence")
    assert [row["status"] for row in statuses] == ["lost", "superseded", "write_off", "current"]


@pytest.mark.parametrize("place", ["record/verdicts/{}/b.*", "verdicts/{}/b.*"])
def test_a_damaged_file_is_named_and_then_restored_from_its_twin(folder, place):
    (path,) = folder.glob(f"warehouse/{place.format(FIRST)}")
    whole = path.read_bytes()
    path.write_bytes(whole[:100] + bytes(10) + whole[110:])
    assert path.name in cli("warehouse", "verify", "--project", folder, status=1).stdout
    run_stages(folder, LAST.replace(day=5))
    assert path.read_bytes() == whole and scores(folder, FIRST) == {"a": 1, "b": 0.5}
    assert "3 revisions of 3 nights" in cli("warehouse", "verify", "--project", folder).stderr


def test_old_damage_does_not_cost_tonight_and_sql_says_what_it_leaves_out(folder):
    sql(folder, "SELECT 1")
    for path in folder.glob(f"warehouse/**/verdicts/{FIRST}/b.*"):
        path.write_bytes(b"PAR1")
    said = cli("run", "--project", folder, "--date", "2026-05-05", status=1).stderr
    assert f"record/verdicts/{FIRST}/b." in said and "write-off" in said
    found = cli(
        "sql",
        "SELECT DISTINCT day(run_date) FROM scoreboard ORDER BY 1",
        "--project",
        folder,
        "--format",
        "csv",
    )
    assert found.stdout.split()[1:] == ["4", "5"] and f"leaves out {FIRST}" in found.stderr


def test_sql_is_current_though_the_site_could_not_be_written(folder):
    sql(folder, "SELECT 1")
    shutil.rmtree(folder / "site")
    (folder / "site").write_text("in the way")
    cli("run", "--project", folder, "--date", "2026-05-05", status=1)
    assert scores(folder, "2026-05-05") == {"a": 1, "b": 0.5}


@pytest.mark.parametrize("is_manifest_gone", [False, True])
def test_a_night_that_was_run_and_removed_leaves_a_gap(folder, is_manifest_gone):
    run_stages(folder, disliked := LAST.replace(day=11))
    for path in [*folder.glob(f"warehouse/**/*{disliked}*")]:
        shutil.rmtree(path, ignore_errors=True) if path.is_dir() else path.unlink()
    if is_manifest_gone:
        (folder / "warehouse/revisions/000003.json").unlink()
    assert revisions(folder)[-1] == (11, 1, None, "lost")
    cli("warehouse", "verify", "--project", folder, status=1)
    run_stages(folder, LAST.replace(day=12), until="site")
    assert f"lost: revision 1 of {disliked}" in (folder / "site/index.html").read_text()
    cli("bundle", "--draft", "--out", "evidence", cwd=folder)
    assert f"gap: a publication of {disliked}" in recompute(folder / "evidence").stdout
    assert [each[3] for each in revisions(folder)] == ["current", "current", "lost", "current"]


def test_a_revision_that_is_removed_or_edited_does_not_bring_the_one_before_back(folder):
    recorded(folder, "b", NONE)
    run_stages(folder, LAST)
    manifest = folder / "warehouse/revisions/000003.json"
    manifest.write_text(manifest.read_text().replace("an entry was changed", "nothing"))
    assert scores(folder, LAST) == {} and revisions(folder)[-1] == (4, 2, None, "lost")
    shutil.rmtree(manifest.parent)
    with pytest.raises(BenchError, match=r"revisions/head\.json"):
        run_stages(folder, LAST)
    assert not open_warehouse(folder).chain.places


def test_the_end_of_the_chain_cannot_be_lost_unnoticed(folder):
    (head := folder / "warehouse/revisions/head.json").unlink()
    assert "head.json" in cli("warehouse", "verify", cwd=folder, status=1).stdout
    run_stages(folder, LAST)
    cli("warehouse", "verify", cwd=folder)
    for path in (head, head.with_name("000002.json")):
        path.unlink()
    with pytest.raises(BenchError, match=r"revisions/head\.json"):
        run_stages(folder, LAST)
