"""The obvious clicks, in a browser, on `bench-pipeline ui` and its daemon.

The tests share one project, and each works on nights of its own. Set BENCH_PIPELINE_TEST_SCREENSHOTS
to a folder to keep pictures of the pages.
"""

import json
import os
import re
from collections import Counter
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import dagster as dg
import httpx2
import pytest

from bench_pipeline_tests.support.browser import browser_page
from bench_pipeline_tests.support.dagster_ui import dagster_ui
from bench_pipeline_tests.support.projects import (
    BAD,
    GOOD,
    cli,
    live,
    make_project,
    recorded,
    sql,
    wait_until,
)
from bench_pipeline_tests.support.servers import ModelServer

LAST_DUE = datetime.now(UTC).replace(second=0, microsecond=0) - timedelta(hours=2)
FAILED, *BACKFILLED, WHOLE = (str(LAST_DUE.date() - timedelta(back)) for back in (3, 2, 1, 0))
SETTINGS = """\
prices = { input_usd_per_mtok = 1, output_usd_per_mtok = 1000 }
[findings]
webhook_url_env = "HOOK"
"""

# With no GPU, each frame of a spinner is drawn on the cores that the runs need.
NO_SPINNING = """
const sheet = new CSSStyleSheet();
sheet.replaceSync("*, ::before, ::after { animation-iteration-count: 1 !important }");
document.adoptedStyleSheets = [sheet];
"""


@pytest.fixture(scope="module")
def ui(tmp_path_factory):
    """It starts with a night that `run` made while the model was down, and three missed since."""
    folder = tmp_path_factory.mktemp("clicks")
    with closing(ModelServer()) as server, closing(ModelServer()) as hook, browser_page() as page:
        entries = (
            recorded(folder, "x", [("a", GOOD), ("b", BAD)]),
            live("model", server, refresh="nightly"),
        )
        make_project(folder, "ab", *entries, SETTINGS)
        (folder / "dagster.yaml").write_text("telemetry:\n  enabled: false\n")
        (folder / ".env").write_text(f"HOOK={hook.url}\n")
        reply, server.reply = server.reply, lambda request: (404, {"error": {"message": "down"}})
        cli("run", "--date", FAILED, cwd=folder, status=1)
        server.reply, hook.reply = reply, lambda request: b"ok"
        server.requests.clear()
        schedule = f"{LAST_DUE.minute} {LAST_DUE.hour} * * *"
        last_ran(folder, schedule, LAST_DUE - timedelta(3, minutes=-1))
        page.add_init_script(NO_SPINNING)
        page.add_locator_handler(page.get_by_role("button", name="Skip"), lambda each: each.click())
        with dagster_ui(folder, schedule) as (url, instance):
            yield SimpleNamespace(
                folder=folder, server=server, hook=hook, page=page, url=url, instance=instance
            )


def last_ran(folder, schedule, moment):
    """Leaves the state that a daemon would have, had it stopped at that moment."""
    with dg.DagsterInstance.from_config(str(folder / ".dagster")) as instance:
        location = instance.get_runs()[0].remote_job_origin.repository_origin
        origin = {
            "job_name": "nightly",
            "external_repository_origin": json.loads(dg.serialize_value(location)),
        }
        times = dict.fromkeys(("start_timestamp", "last_iteration_timestamp"), moment.timestamp())
        state = {
            "__class__": "InstigatorState",
            "origin": {"__class__": "ExternalJobOrigin", **origin},
            "job_type": {"__enum__": "InstigatorType.SCHEDULE"},
            "status": {"__enum__": "InstigatorStatus.DECLARED_IN_CODE"},
            "job_specific_data": {
                "__class__": "ScheduleInstigatorData",
                "cron_schedule": schedule,
                **times,
            },
        }
        instance.add_instigator_state(dg.deserialize_value(json.dumps(state)))


def n_runs(ui):
    """Of nights, for pruning may come due meanwhile."""
    return sum("dagster/partition" in run.tags for run in ui.instance.get_runs())


def skipped_ticks(ui, name):
    states = (each for each in ui.instance.all_instigator_state() if each.name == name)
    ticks = (
        t
        for s in states
        for t in ui.instance.get_ticks(s.instigator_origin_id, s.selector_id, limit=2)
    )
    return [each for each in ticks if each.status.value == "SKIPPED"]


def picture(ui, name, path=None):
    """It then leaves the page, whose polling would take a core from the runs."""
    if folder := os.environ.get("BENCH_PIPELINE_TEST_SCREENSHOTS"):
        if path:
            ui.page.goto(f"{ui.url}{path}")
        ui.page.wait_for_timeout(5000)
        ui.page.screenshot(path=Path(folder, f"{name}.png"))
    ui.page.goto("about:blank")


def launch(ui, path, button, dates):
    page = ui.page
    page.goto(f"{ui.url}{path}")
    page.get_by_role("button", name=button).first.click()
    dialog = page.get_by_role("dialog")
    for chosen in dialog.get_by_role("button", name="Clear all").all():
        chosen.click()
    dialog.get_by_role("textbox").first.fill(dates)
    page.keyboard.press("Enter")
    n_before = n_runs(ui)
    dialog.get_by_role("button", name="Launch").click()
    dialog.wait_for(state="hidden")
    page.goto("about:blank")  # or its polling would take a core from the runs
    wait_until(lambda: n_runs(ui) > n_before, 300, 1)


def times_made(ui, asset):
    records = ui.instance.fetch_materializations(dg.AssetKey(asset), 99).records
    return Counter(record.partition_key for record in records)


def come_to_rest(ui):
    """Until nothing runs, and the sensor has looked at all of it and started nothing."""

    def is_at_rest():
        ticks = skipped_ticks(ui, "publish_night")
        ends = [each.end_time for each in ui.instance.get_run_records()]
        ends += [each.backfill_end_timestamp for each in ui.instance.get_backfills()]
        return all(ends) and any(each.timestamp > max(ends) for each in ticks)

    wait_until(is_at_rest, 900, 1)


def revisions(ui, day):
    return sql(ui.folder, f"SELECT count(*) AS n FROM revisions WHERE run_date = '{day}'")[0]["n"]


def test_opening_it_shows_and_announces_the_missed_nights_and_spends_nothing(ui):
    (late,) = wait_until(lambda: skipped_ticks(ui, "nightly"), 300, 1)
    assert f"Dagster was down when {WHOLE} was due" in late.skip_reason
    wait_until(lambda: skipped_ticks(ui, "missed_nights"), 300, 1)
    told = "".join(request["text"] for request in ui.hook.requests)
    assert re.findall(r"(\S+): The night was missed", told) == [*BACKFILLED, WHOLE]
    ui.page.goto(f"{ui.url}/assets/revision?view=checks&checkDetail=no_night_missed")
    ui.page.get_by_text(f"3 nights missed: {BACKFILLED[0]} to {WHOLE}").first.wait_for()
    picture(ui, "missed")
    come_to_rest(ui)
    assert n_runs(ui) == 1 and not ui.server.requests


def test_opening_it_warns_of_nothing_else(ui):
    (warning,) = re.findall(r"(?i)warning.*", (ui.folder / "ui.log").read_text())
    assert warning.endswith("not trying to catch up")


def test_a_failed_run_of_the_command_is_re_executed(ui):
    (failed,) = ui.instance.get_runs(dg.RunsFilter(job_name="night"))
    ui.page.goto(f"{ui.url}/runs/{failed.run_id}")
    ui.page.get_by_role("button", name="Re-execute").first.click()
    ui.page.wait_for_url(lambda url: failed.run_id not in url)
    ui.page.goto("about:blank")
    come_to_rest(ui)
    again, _ = ui.instance.get_runs(dg.RunsFilter(job_name="night"))
    assert (again.parent_run_id, again.is_success) == (failed.run_id, True)
    query = f"SELECT status FROM scoreboard WHERE run_date = '{FAILED}' AND entry = 'model'"
    assert sql(ui.folder, query) == [{"status": "complete"}]


def test_a_backfill_runs_every_entry_and_publishes_each_night_once(ui):
    n_calls = len(ui.server.requests)
    launch(
        ui,
        "/locations/bench_pipeline/jobs/snapshot",
        "Materialize all",
        "[{}...{}]".format(*BACKFILLED),
    )
    wait_until(lambda: set(BACKFILLED) <= times_made(ui, "site").keys(), 900, 1)
    come_to_rest(ui)
    for day in BACKFILLED:
        assert times_made(ui, "site")[day] == revisions(ui, day) == 1
    assert len(ui.server.requests) == n_calls + 4


def test_materialize_all_publishes_a_night_once(ui):
    n_calls = len(ui.server.requests)
    launch(ui, "/asset-groups", "Materialize all", WHOLE)
    come_to_rest(ui)
    assert times_made(ui, "leaderboard")[WHOLE] == times_made(ui, "site")[WHOLE] == 1
    assert revisions(ui, WHOLE) == 1 and len(ui.server.requests) == n_calls + 2
    (backfill, *_) = ui.instance.get_backfills()
    assert backfill.status.value == "COMPLETED_SUCCESS"
    picture(ui, "backfill", f"/runs/b/{backfill.backfill_id}")


def test_one_asset_runs_alone_and_makes_what_follows_it_stale(ui):
    def stale(day):
        query = f'{{ assetNodes {{ assetKey {{ path }} staleStatus(partition: "{day}") }} }}'
        keys = ", ".join(
            f'{{path: ["{name}"]}}' for name in ("controls", "scoreboard", "site", "funnel")
        )
        query = query.replace("assetNodes", f"assetNodes(assetKeys: [{keys}])")
        nodes = httpx2.post(f"{ui.url}/graphql", json={"query": query}, timeout=120).json()["data"]
        return [
            n["assetKey"]["path"][0] for n in nodes["assetNodes"] if n["staleStatus"] != "FRESH"
        ]

    assert stale(FAILED) == []
    latest = max(times_made(ui, "site"))
    with (ui.folder / "bench.toml").open("a") as config:
        config.write("[sandbox]\ntimeout_s = 9\n")
    before = len(ui.server.requests), revisions(ui, latest), n_runs(ui) + 1
    launch(ui, "/assets/corpus_snapshot", "Materialize", latest)
    come_to_rest(ui)
    assert (len(ui.server.requests), revisions(ui, latest), n_runs(ui)) == before
    assert stale(latest) == ["controls"]


def test_the_scoreboard_plots_its_figures_and_the_graph_is_drawn(ui):
    ui.page.goto(f"{ui.url}/assets/scoreboard")
    ui.page.get_by_text("Plots", exact=True).click()
    ui.page.locator("canvas").last.wait_for()
    for figure in ("x on tiny: pass_at_1", "x on tiny: ci_low", "x on tiny: coverage", "spend_usd"):
        ui.page.get_by_text(figure, exact=True).last.scroll_into_view_if_needed()
    picture(ui, "plots")
    ui.page.goto(f"{ui.url}/asset-groups")
    ui.page.get_by_text("results", exact=True).first.wait_for()
    picture(ui, "graph")
