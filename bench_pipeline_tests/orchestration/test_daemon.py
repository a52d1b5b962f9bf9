"""`bench-pipeline ui`, with Dagster's real daemon and a real browser."""

import os
import signal
import socket
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta

import dagster as dg

from bench_pipeline.project import warehouse_of
from bench_pipeline.warehouse.tables.scoring import LEADERBOARD
from bench_pipeline_tests.support.projects import (
    BAD,
    GOOD,
    make_project,
    recorded,
    sql,
    start_cli,
    wait_until,
)
from bench_pipeline_tests.support.servers import free_port


@contextmanager
def dagster_ui(folder, schedule):
    config = folder / "bench.toml"
    config.write_text(config.read_text().replace("k = [1, 3]", f'schedule = "{schedule}"'))
    port = free_port()
    with (folder / "ui.log").open("w") as log:
        process = start_cli(
            "ui", "--project", folder, "--port", port, stdout=log, stderr=log, process_group=0
        )
    try:
        with socket.socket() as probe:
            wait_until(
                lambda: process.poll() is not None or probe.connect_ex(("127.0.0.1", port)) == 0,
                240,
            )
        assert process.poll() is None, (folder / "ui.log").read_text()
        with dg.DagsterInstance.from_config(str(folder / ".dagster")) as instance:
            yield f"http://127.0.0.1:{port}", instance
    finally:
        process.send_signal(signal.SIGINT)
        with suppress(Exception):
            process.wait(30)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)


def wait_for_publication(instance):
    published = dg.RunsFilter(job_name="publish", statuses=[dg.DagsterRunStatus.SUCCESS])
    wait_until(lambda: instance.get_runs(published), 600)


def test_the_schedule_runs_a_night_and_a_failed_entry_holds_nothing_back(tmp_path):
    make_project(
        tmp_path,
        "ab",
        recorded(tmp_path, "x", [("a", GOOD), ("b", BAD)]),
        recorded(tmp_path, "broken", []),
    )
    with dagster_ui(tmp_path, "* * * * *") as (_, instance):
        wait_until(instance.get_runs, 300)
        (schedule,) = (each for each in instance.all_instigator_state() if each.name == "nightly")
        instance.stop_schedule(schedule.instigator_origin_id, schedule.selector_id, None)
        wait_for_publication(instance)
        first = instance.get_runs(ascending=True)[0]
        assert first.tags["dagster/schedule_name"] == "nightly" and not instance.telemetry_enabled
    rows = sql(tmp_path, "SELECT entry, pass_at_1, unranked_reason FROM leaderboard")
    assert [(row["entry"], row["pass_at_1"]) for row in rows] == [("x", 0.5), ("broken", None)]
    assert rows[1]["unranked_reason"].startswith("missing: broken.jsonl")


def test_a_past_date_is_materialized_by_clicking(tmp_path, page):
    make_project(tmp_path, "ab", recorded(tmp_path, "x", [("a", GOOD), ("b", BAD)]))
    yesterday = datetime.now(UTC).date() - timedelta(1)
    far_off = f"0 0 1 {(datetime.now(UTC).month + 5) % 12 + 1} *"
    with dagster_ui(tmp_path, far_off) as (url, instance):
        page.add_locator_handler(
            page.get_by_role("button", name="Skip"), lambda button: button.click()
        )
        page.goto(f"{url}/locations/bench_pipeline/jobs/snapshot")
        page.get_by_role("button", name="Materialize all").click()
        dialog = page.get_by_role("dialog")
        dialog.get_by_role("textbox").first.fill(str(yesterday))
        page.keyboard.press("Enter")
        dialog.get_by_role("button", name="Launch 1 run").click()
        wait_for_publication(instance)
        page.goto(f"{url}/assets/leaderboard?view=events")
        page.get_by_text("50.0%").first.wait_for()
    assert warehouse_of(tmp_path).dates(LEADERBOARD) == [yesterday]
