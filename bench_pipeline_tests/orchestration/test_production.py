"""The recipe in deploy/, with Dagster's real services, PostgreSQL and S3."""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import dagster as dg
import httpx2
import pytest

from bench_pipeline_tests.support.dagster_ui import with_quick_runs
from bench_pipeline_tests.support.needs import CHECKOUT, lacking, need_program
from bench_pipeline_tests.support.postgres import postgres
from bench_pipeline_tests.support.projects import (
    BAD,
    DAY,
    GOOD,
    cli,
    make_project,
    recorded,
    sql,
    wait_until,
)
from bench_pipeline_tests.support.s3 import s3_bucket
from bench_pipeline_tests.support.servers import free_port


@pytest.fixture
def folder(tmp_path):
    """A project that is set up as deploy/README.md says, but in this folder, on free ports."""
    folder = tmp_path / "bench"
    shutil.copytree(CHECKOUT / "deploy", folder / "deploy")
    (folder / ".venv").symlink_to(sys.prefix)
    settings = (CHECKOUT / "dagster.yaml", CHECKOUT / "deploy/postgres.yaml")
    (folder / "dagster.yaml").write_text("".join(map(Path.read_text, settings)))
    shutil.copy(folder / "deploy/bench.env", folder / ".env")
    ports = {"4000": free_port(), "3000": free_port()}
    for path in (*units(folder), folder / "deploy/workspace.yaml"):
        text = path.read_text().replace("/srv/bench", str(folder))
        path.write_text(re.sub(r"(?<=port)(:? )(\d+)", lambda m: f"{m[1]}{ports[m[2]]}", text))
    return folder


def units(folder):
    return sorted(folder.glob("deploy/systemd/*.service"))


def setting(unit, name):
    return shlex.split(re.search(rf"(?m)^{name}=(.*)", unit.read_text())[1])


@contextmanager
def service(unit):
    variables = with_quick_runs() | dict(each.split("=") for each in setting(unit, "Environment"))
    with unit.with_suffix(".log").open("w") as log:
        process = subprocess.Popen(
            setting(unit, "ExecStart"),
            cwd=setting(unit, "WorkingDirectory")[0],
            env=variables,
            stdout=log,
            stderr=log,
            process_group=0,
        )
    try:
        yield
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def test_systemd_finds_nothing_wrong_with_the_units(folder):
    command = [need_program("systemd-analyze"), "verify", *units(folder)]
    checked = subprocess.run(command, capture_output=True, text=True)
    assert checked.returncode == 0 and "bench-" not in checked.stderr, checked.stderr


def test_compose_runs_what_the_units_run_and_opens_only_loopback(folder):
    command = [need_program("docker-compose"), "--env-file", ".env", "-f", "deploy/compose.yaml"]
    if subprocess.check_output([command[0], "version", "--short"]).startswith(b"1."):
        lacking("docker-compose", "version 1 does not read today's Compose files")
    resolved = subprocess.check_output([*command, "config", "--format", "json"], cwd=folder)
    services = json.loads(resolved)["services"]

    def without_address(words):
        return re.sub(r"^\S*/| --(host|port) \S+", "", " ".join(words))

    for unit in units(folder):
        own = services[unit.stem.removeprefix("bench-")]
        assert without_address(own["command"]) == without_address(setting(unit, "ExecStart"))
        assert own["volumes"][0]["source"] == str(folder)
    ports = [port for each in services.values() for port in each.get("ports", [])]
    assert [port["host_ip"] for port in ports] == ["127.0.0.1"]


def test_the_schedule_runs_a_night_past_a_failed_entry_and_it_is_backed_up(
    folder, tmp_path, monkeypatch
):
    entries = recorded(folder, "x", [("a", GOOD), ("b", BAD)]), recorded(folder, "broken", [])
    config = make_project(folder, "ab", *entries) / "bench.toml"
    config.write_text(config.read_text().replace("k = [1, 3]", 'schedule = "* * * * *"'))
    url = re.search(r"DAGSTER_POSTGRES_URL=(.*@)", (folder / ".env").read_text())[1]
    (folder / ".env").unlink()  # its values are examples
    (s3 := tmp_path / "s3").mkdir()
    code_log = units(folder)[0].with_suffix(".log")
    with ExitStack() as stack:
        bucket = stack.enter_context(s3_bucket(s3))
        monkeypatch.setenv("BENCH_BACKUP_URL", bucket)
        monkeypatch.setenv("DAGSTER_POSTGRES_URL", url + stack.enter_context(postgres()))
        instance = stack.enter_context(dg.DagsterInstance.from_config(str(folder)))
        with ExitStack() as services:
            for unit in units(folder):
                services.enter_context(service(unit))
                # Or the daemon would wait a minute before it looked for the code server again.
                wait_until(lambda: "Started Dagster code proxy" in code_log.read_text())
            (first, *_) = wait_until(lambda: instance.get_runs(ascending=True), 300, 1)
            (nightly,) = (
                each for each in instance.all_instigator_state() if each.name == "nightly"
            )
            instance.stop_schedule(nightly.instigator_origin_id, nightly.selector_id, None)
            wait_until(
                lambda: instance.get_latest_materialization_event(dg.AssetKey("backup")), 900, 1
            )
            port = setting(units(folder)[-1], "ExecStart")[4]
            asked = {"query": "{ runsOrError { ... on Runs { results { jobName } } } }"}
            shown = httpx2.post(f"http://127.0.0.1:{port}/graphql", json=asked, timeout=120).text
        assert first.tags["dagster/schedule_name"] == "nightly" and not instance.telemetry_enabled
        assert all(job in shown for job in ("snapshot", "evaluate", "publish"))

        (restored := tmp_path / "restored").mkdir()
        shutil.copy(config, restored)
        cli("warehouse", "pull", bucket, cwd=restored)
        rows = sql(restored, "SELECT entry, pass_at_1, unranked_reason FROM leaderboard")
        assert [(row["entry"], row["pass_at_1"]) for row in rows] == [("x", 0.5), ("broken", None)]
        assert rows[1]["unranked_reason"].startswith("missing: broken.jsonl")

        make_project(folder, "ab", entries[0])
        cli("run", "--date", DAY, cwd=folder)
        assert instance.get_runs(limit=1)[0].job_name == "night"
