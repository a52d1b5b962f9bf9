import json

import pytest

from bench_pipeline.night.commands.probe import probe_night
from bench_pipeline.progress import Listener
from bench_pipeline.project import Project
from bench_pipeline_tests.generation import wire
from bench_pipeline_tests.generation.nights import entry, generate, rows
from bench_pipeline_tests.support.projects import (
    DAY,
    GOOD,
    cli,
    live,
    make_project,
    recorded,
    task,
)
from bench_pipeline_tests.support.servers import free_port

BROKEN = "    import not_installed\n"


def probe(folder, is_online=False):
    project = Project.load(folder)
    return probe_night(project, DAY, project.config.entries, is_online, Listener())


def test_the_probe_shows_the_funnel_and_the_cost_and_calls_no_model(tmp_path, server):
    tasks = [*"abcd", task("e", canonical_solution=BROKEN), task("f", canonical_solution=None)]
    prices = {"input_usd_per_mtok": 0, "output_usd_per_mtok": 100}
    paid = entry(
        provider="openai-compatible",
        base_url=server.url,
        samples=2,
        max_tokens=1000,
        prices=prices,
        budget_usd=0.3,
    )
    make_project(tmp_path, tasks, paid, recorded(tmp_path, "old", [("a", GOOD)]))
    report = json.loads(cli("probe", "--project", tmp_path, "--json").stdout)
    assert [
        report["suites"][0][name] for name in ("n_problems", "n_eligible", "n_reached_judge")
    ] == [6, 6, 5]
    assert [(row["n_answers"], row["n_calls"]) for row in report["entries"]] == [(10, 10), (1, 0)]
    assert (report["cost_usd"], report["cost_at_most_usd"]) == pytest.approx((0.5, 1.0))
    assert "e is withheld" in str(report["warnings"]) and "it will pause" in str(report["warnings"])
    assert server.requests == [] and rows(tmp_path, "problems") == []


def test_the_estimate_counts_only_what_would_be_paid_for(tmp_path, server):
    repair = live("y", server, harness="repair").replace("m-y", "m-x")
    generate(make_project(tmp_path, "ab", live("x", server)))
    found = probe(make_project(tmp_path, "abc", live("x", server), repair))
    assert [(row.n_reused, row.n_calls_at_most) for row in found.entries] == [(2, 1), (0, 3)]
    assert found.cost_usd is None


@pytest.mark.parametrize(
    ("tasks", "settings", "status", "message"),
    [
        ("a", {"api_key_env": "NO_SUCH_KEY"}, 2, "NO_SUCH_KEY is not set"),
        ([task("a", canonical_solution=BROKEN)], {}, 1, "failed their controls"),
    ],
)
def test_what_fails_the_probe_stops_the_run_for_every_entry(
    tmp_path, server, tasks, settings, status, message
):
    make_project(tmp_path, tasks, live("sound", server), live("x", server, **settings))
    for command in ("probe", "run"):
        assert message in cli(command, "--project", tmp_path, status=status).stderr
    assert server.requests == []


def test_it_says_how_to_learn_what_an_agent_with_no_cap_costs(tmp_path):
    agent = {"command": ["true", "{{max_cost_usd}}"], "max_cost_usd": 1}
    entries = entry("capped", agent=agent), entry("open", agent={"command": ["true"]})
    (warning,) = probe(make_project(tmp_path, "a", *entries)).warnings
    assert warning.endswith("try --entry open --limit 1")


def test_the_probe_names_every_fault_at_once(tmp_path, server):
    agent = entry("y", harness="command", agent={"command": ["no-such-agent"]})
    make_project(
        tmp_path,
        "a",
        live("x", server, budget_usd=1),
        agent,
        live("z", server, context=["gone.md"]),
    )
    price, program, file = map(str, probe(tmp_path).faults)
    assert "is unknown" in price and "no program" in program and "no such file" in file


@pytest.mark.parametrize("provider", sorted(wire.MODEL.keys() - {"bedrock", "vertex"}))
def test_online_it_asks_each_server_about_its_key(tmp_path, server, monkeypatch, provider):
    server.reply_to_get = lambda path, headers: (200 if "sk-right" in str(headers) else 401, {})
    settings = {"provider": provider, "model": wire.MODEL[provider], "api_key_env": "MY_KEY"}
    make_project(tmp_path, "a", entry(base_url=server.url, **settings))
    for key, n_faults in (("sk-right", 0), ("sk-wrong", 1)):
        monkeypatch.setenv("MY_KEY", key)
        assert len(probe(tmp_path, is_online=True).faults) == n_faults
    make_project(tmp_path, "a", entry(base_url=f"http://127.0.0.1:{free_port()}", **settings))
    assert "cannot be reached" in str(probe(tmp_path, is_online=True).faults[0])
    assert probe(tmp_path).faults == [] and server.requests == []
