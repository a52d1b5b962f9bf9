"""The schedule, under Dagster's real daemon."""

from bench_pipeline_tests.support.dagster_ui import dagster_ui, wait_for_publication
from bench_pipeline_tests.support.projects import (
    BAD,
    GOOD,
    make_project,
    recorded,
    sql,
    wait_until,
)


def test_the_schedule_runs_a_night_and_a_failed_entry_holds_nothing_back(tmp_path):
    make_project(
        tmp_path,
        "ab",
        recorded(tmp_path, "x", [("a", GOOD), ("b", BAD)]),
        recorded(tmp_path, "broken", []),
    )
    with dagster_ui(tmp_path, "* * * * *") as (_, instance):
        wait_until(instance.get_runs, 300, 1)
        (schedule,) = (each for each in instance.all_instigator_state() if each.name == "nightly")
        instance.stop_schedule(schedule.instigator_origin_id, schedule.selector_id, None)
        wait_for_publication(instance)
        first = instance.get_runs(ascending=True)[0]
        assert first.tags["dagster/schedule_name"] == "nightly" and not instance.telemetry_enabled
    rows = sql(tmp_path, "SELECT entry, pass_at_1, unranked_reason FROM leaderboard")
    assert [(row["entry"], row["pass_at_1"]) for row in rows] == [("x", 0.5), ("broken", None)]
    assert rows[1]["unranked_reason"].startswith("missing: broken.jsonl")
