import logging
import re
import sys

import dagster as dg
import pytest
from typer.testing import CliRunner

from bench_pipeline.cli.main import app
from bench_pipeline.errors import InputError
from bench_pipeline.night.announcements import announce
from bench_pipeline.night.context import Night
from bench_pipeline.night.findings import record_findings
from bench_pipeline.orchestration.build import build_definitions
from bench_pipeline.project import Project
from bench_pipeline_tests.support.boards import DAY, made_up_project, write_night
from bench_pipeline_tests.support.projects import BAD, GOOD, make_project, recorded

SETTINGS = '[findings]\nwebhook_url_env = "HOOK"\n'


@pytest.fixture
def hook(server, monkeypatch):
    server.reply = lambda request: b"ok"
    monkeypatch.setenv("HOOK", f"{server.url}/secret-path")
    return server


@pytest.fixture
def project(tmp_path):
    return made_up_project(tmp_path, dict.fromkeys("abcxyz", ""), SETTINGS)


def texts(hook):
    return "\n".join(request["text"] for request in hook.requests)


def test_each_is_announced_once_and_what_was_refused_is_sent_later(project, hook):
    write_night(project, dict.fromkeys("abc", "1 " * 20) | dict.fromkeys("xyz", "0 " * 20))
    assert len(record_findings(Night(project, DAY))) == 9
    replies = iter([(429, b"", {"Retry-After": "0"}), b"ok", (500, b"secret-path is down")])
    hook.reply, warnings = lambda request: next(replies, b"ok"), []
    assert [announce(project, DAY, ["x"], warnings.append) for _ in range(3)] == [7, 3, 0]
    (warning,) = warnings
    assert "HTTP 500" in warning and "secret-path" not in warning
    accepted = hook.requests[1]["text"] + hook.requests[3]["text"]
    ids = re.findall(r"finding (\w+):", accepted)
    assert len(ids) == len(set(ids)) == 9 and accepted.count("x did not finish") == 1
    assert len(hook.requests) == 4 and set(hook.paths) == {"/v1/secret-path"}


def test_a_webhook_that_cannot_be_used_only_warns(project, hook, monkeypatch):
    hook.reply = lambda request: (302, b"", {"Location": f"{hook.url}/elsewhere"})
    warnings = []
    for url in (f"{hook.url}/secret-path", "", "secret-path", "http://127.0.0.1:secret-path/"):
        monkeypatch.setenv("HOOK", url)
        assert announce(project, DAY, [None], warnings.append) == 0
    assert len(warnings) == 4 and "secret-path" not in "".join(warnings)
    assert hook.paths == ["/v1/secret-path"]


def test_a_proxy_that_needs_another_package_only_warns(project, hook, monkeypatch):
    monkeypatch.setitem(sys.modules, "socksio", None)
    monkeypatch.setenv("all_proxy", hook.url.replace("http", "socks5"))
    monkeypatch.setenv("no_proxy", "")
    warnings = []
    assert announce(project, DAY, [None], warnings.append) == 0 and "socksio" in warnings[0]


def test_the_url_is_not_logged(project, hook, caplog):
    caplog.set_level(logging.DEBUG)
    assert announce(project, DAY, [None], pytest.fail) and "secret-path" not in caplog.text


def test_text_stays_text(tmp_path, hook):
    config = made_up_project(tmp_path, {"a": ""}, SETTINGS).root / "bench.toml"
    name = "```\\n<!channel> @everyone <https://x.example|y> & www.x.example"
    config.write_text(config.read_text().replace('"Test"', f'"{name}"'))
    announce(Project.load(tmp_path), DAY, [None], pytest.fail)
    _, inside, after = texts(hook).split("```")
    assert not after and "&lt;!channel&gt;" in inside and len(inside.strip().splitlines()) == 2
    assert not re.search(r"[<>`]|@\w|://|www\.\w|& ", inside)


def test_the_setting_takes_no_url_and_without_it_nothing_is_sent(tmp_path, hook):
    with pytest.raises(InputError, match="name of an environment variable") as raised:
        made_up_project(tmp_path, {"a": ""}, SETTINGS.replace("HOOK", f"{hook.url}/secret-path"))
    assert "secret-path" not in str(raised.value)
    announce(made_up_project(tmp_path, {"a": ""}), DAY, [None], pytest.fail)
    assert not hook.requests


def test_run_announces_findings_and_a_failed_night_without_its_message(tmp_path, hook):
    names = "abcdefgh"
    entries = [
        recorded(tmp_path, entry, [(name, code) for name in names])
        for entry, code in (("good", GOOD), ("bad", BAD))
    ]
    make_project(tmp_path, names, *entries, SETTINGS)

    def run(day):
        arguments = ["run", "--project", str(tmp_path), "--date", day]
        return CliRunner().invoke(app, arguments, catch_exceptions=False)

    assert "1 new finding" in run("2026-05-03").stderr
    assert "good is ahead of bad" in texts(hook)
    (tmp_path / "bad.jsonl").write_text('{"task_id": "MARKER"}\n')
    with pytest.raises(InputError, match=r"bad\.jsonl"):
        run("2026-05-04")
    assert len(hook.requests) == 2
    assert "2026-05-04: The night failed" in texts(hook)
    assert "MARKER" not in texts(hook) and "bad.jsonl" not in texts(hook)


def test_the_sensor_announces_a_failed_run_once(tmp_path, hook):
    make_project(tmp_path, "a", recorded(tmp_path, "x", []), SETTINGS)
    definitions = build_definitions(Project.load(tmp_path))
    key = dg.MultiPartitionKey({"date": str(DAY), "entry": "x"})
    with dg.DagsterInstance.ephemeral() as instance:
        for job, partition in (("evaluate", key), ("publish", str(DAY))):  # with no snapshot
            result = definitions.resolve_job_def(job).execute_in_process(
                instance=instance, partition_key=partition, raise_on_error=False
            )
            context = dg.build_run_status_sensor_context(
                "announce_failure", result.get_run_failure_event(), instance, result.dagster_run
            )
            for _ in range(2):
                definitions.resolve_sensor_def("announce_failure")(context.for_run_failure())
    assert len(hook.requests) == 2
    assert "2026-05-03: x did not finish" in texts(hook) and "The night failed" in texts(hook)
