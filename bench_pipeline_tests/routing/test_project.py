"""The router in a project: its commands, its API, its entry, its asset and its page."""

import json
import shutil
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO

import dagster as dg
import pytest

from bench_pipeline import InputError, NoChoiceError, Router
from bench_pipeline.cli.main import app
from bench_pipeline.errors import BenchError
from bench_pipeline.generation.identity import config_digest
from bench_pipeline.night.binding import stored_log
from bench_pipeline.night.boards import operator_board
from bench_pipeline.night.commands.probe import probe_night
from bench_pipeline.night.commands.registering import register
from bench_pipeline.night.context import Night
from bench_pipeline.night.order import run_night, turns
from bench_pipeline.night.stages import router as stage
from bench_pipeline.night.stages.generations import generate
from bench_pipeline.night.stages.router import public_entries, refresh_night
from bench_pipeline.orchestration.build import build_definitions
from bench_pipeline.orchestration.in_process import run_in_dagster
from bench_pipeline.orchestration.names import Names
from bench_pipeline.progress import Listener
from bench_pipeline.project import Project
from bench_pipeline.routing import learned, visible_checks
from bench_pipeline.routing.evaluation import Evaluation
from bench_pipeline.routing.reports import Reports
from bench_pipeline.site.router_page import router_page, shown_on
from bench_pipeline.tables.catalog import TABLES
from bench_pipeline.warehouse.opening import open_warehouse
from bench_pipeline_tests.routing.made_up import answers, router, two_entries
from bench_pipeline_tests.support.projects import (
    BAD,
    DAY,
    GOOD,
    night_of,
    run_stages,
    run_until,
    write_jsonl,
)
from bench_pipeline_tests.support.registered import board_of


def run(folder):
    return [*map(str, run_in_dagster(night_of(folder)))]


def route(folder, *arguments):
    out, err = StringIO(), StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        app(["route", *arguments, "--project", str(folder)], standalone_mode=False)
    return out.getvalue(), err.getvalue()


def edit(folder, old, new):
    text = (folder / "bench.toml").read_text()
    assert old in text
    (folder / "bench.toml").write_text(text.replace(old, new, 1))


def shown(*entries):
    return {("tiny", entry) for entry in entries}


def replay(folder):
    project = Project.load(folder)
    return generate(Night(project, DAY).drafting(), project.entry("router")).rows


def rows(folder, table):
    return open_warehouse(folder).rows(TABLES[table])


def score(folder, entry="router"):
    return next(row for row in rows(folder, "scoreboard") if row.entry == entry)


@pytest.fixture(scope="module")
def night(tmp_path_factory):
    folder = two_entries(
        tmp_path_factory.mktemp("night"), router(policy="cascade", cost_weight=0.5)
    )
    assert run(folder) == []
    return folder


@pytest.fixture
def folder(night, tmp_path):
    return shutil.copytree(night, tmp_path / "copy", ignore=shutil.ignore_patterns(".dagster"))


def test_a_router_entry_is_graded_like_any_other_and_pays_for_every_call(night):
    row, calls = score(night), rows(night, "router_calls")
    assert (row.harness, row.status, row.n_passed) == ("router", "complete", 9)
    assert row.cost_usd == pytest.approx(10 * 0.001 + 3 * 0.1)
    assert (len(calls), row.output_tokens) == (13, 13 * 20)
    assert {call.problem_id for call in calls if call.call} == {"t6", "t7", "t8"}
    assert "router" in {row.entry for row in rows(night, "leaderboard") if row.rank_low}


def test_it_runs_again_when_one_of_its_entries_does(folder):
    assert [
        entry.id for turn in turns(Project.load(folder).config, ["cheap"]) for entry in turn
    ] == ["cheap", "router"]
    answers(folder, "cheap", [GOOD] * 10, 0.001)
    run_stages(folder, entries=["cheap"])
    assert [row.cost_usd for row in replay(folder)] == [0.001] * 10


def test_it_keeps_no_answers_once_an_entry_has_none(folder):
    (folder / "dear.jsonl").write_text("not JSON")
    faults = run_night(night_of(folder), run_until("revision"), ["dear"])
    assert "router: dear has no graded answers" in str([*map(str, faults)])
    assert "router" not in {row.entry for row in rows(folder, "generations")}


def test_it_does_not_pass_off_one_answer_as_several_samples(folder):
    edit(folder, "[entry.router]", "samples = 3\n[entry.router]")
    with pytest.raises(BenchError, match=r"cheap has only 1 answer .* samples = 1"):
        replay(folder)


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        ("m-dear", "another", False),
        ("cost_weight = 0.5", "cost_weight = 0.4", False),
        ('format = "humaneval"', 'format = "humaneval"\nexamples = "tasks.jsonl"', False),
        ('["cheap", "dear"]', '["dear", "cheap"]', True),
        ("[[suite]]", "[router]\nfree_only = true\n[[suite]]", True),
    ],
)
def test_it_is_pinned_with_its_entries(tmp_path, old, new, is_same):
    def digests():
        return {each.id: config_digest(each) for each in Project.load(tmp_path).config.entries}

    two_entries(tmp_path, router(cost_weight=0.5))
    before = digests()
    edit(tmp_path, old, new)
    assert (digests()["router"] == before["router"]) == is_same
    assert digests()["cheap"] == before["cheap"]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (router(entries=["cheap", "daer"]), r"line \d+: there is no entry 'daer'.*'dear'"),
        (router() + router("second", ["router"]), "other than a router"),
        (router().replace("[entry.router]", "seed = 1\n[entry.router]"), "nothing for a router"),
        (router(policy="cascades"), "Did you mean 'cascade'"),
        ("[router]\nmin_quality = 80", "min_quality"),
    ],
)
def test_a_mistaken_router_is_named(tmp_path, table, message):
    with pytest.raises(InputError, match=message):
        Project.load(two_entries(tmp_path, table))


def test_another_file_of_answers_makes_another_router(tmp_path):
    before = config_digest(Project.load(two_entries(tmp_path, router())).entry("router"))
    answers(tmp_path, "cheap", [GOOD] * 10, 0.001)
    assert config_digest(Project.load(tmp_path).entry("router")) != before


def test_it_is_late_once_its_entries_have_results(folder):
    fresh = two_entries(folder.parent, router())
    edit(folder, "cost_weight = 0.5", "cost_weight = 0.4")
    for each, is_late in ((fresh, False), (folder, True)):
        register(Project.load(each))
        (record,) = stored_log(Project.load(each)).records
        assert [row.is_late for row in record.entries] == [is_late] * 3


def test_its_cutoff_is_the_latest_of_its_entries(tmp_path):
    two_entries(tmp_path, router())
    edit(tmp_path, '"m-cheap"', f'"m-cheap"\ntraining_cutoff = {DAY}')
    assert Project.load(tmp_path).entry("router").training_cutoff is None
    edit(tmp_path, '"m-dear"', '"m-dear"\ntraining_cutoff = 2025-01-01')
    assert Project.load(tmp_path).entry("router").training_cutoff == DAY


def test_the_probe_counts_no_call_for_it(folder):
    project = Project.load(folder)
    (row,) = probe_night(project, DAY, [project.entry("router")], False, Listener()).entries
    assert (row.harness, row.n_answers, row.n_calls) == ("router", 10, 0)


def test_the_sensor_runs_a_router_after_its_entries_and_then_publishes(night):
    definitions = build_definitions(Project.load(night))
    with dg.DagsterInstance.ephemeral() as instance:

        def after(entry, status=dg.DagsterRunStatus.SUCCESS, **tags):
            tags |= {"dagster/partition": f"{DAY}|{entry}", **Names().run_tags}
            instance.add_run(dg.DagsterRun(job_name="evaluate", status=status, tags=tags))
            context = dg.build_sensor_context(instance, definitions=definitions)
            return (
                definitions.resolve_sensor_def("publish_night").evaluate_tick(context).run_requests
            )

        assert after("dear", dg.DagsterRunStatus.STARTED) == after("cheap") == []
        for _ in range(2):  # and again, when an entry is run once more
            (request,) = after("dear")
            assert (request.job_name, request.partition_key) == ("evaluate", f"{DAY}|router")
            (request,) = after("router", dg.DagsterRunStatus.FAILURE, **request.tags)
            assert (request.job_name, request.partition_key) == ("publish", str(DAY))


def test_evaluate_follows_a_run_with_no_sandbox_and_no_extra(folder, monkeypatch):
    monkeypatch.delattr(visible_checks, "project_grader")
    monkeypatch.setattr(learned, "find_spec", lambda name: None)
    out, err = route(folder, "evaluate", "--json")
    found = {row["name"]: row for row in json.loads(out)["policies"]}
    assert {row["kind"] for row in found.values()} == {
        "single",
        "mix",
        "oracle",
        "bandit",
        "cascade",
    }
    assert (found["cheap"]["pass_at_1"], found["dear"]["cost_usd"]) == (0.6, pytest.approx(1))
    assert "router" not in found and "pip install 'bench-pipeline[router]'" in err
    assert "does not beat the mix" in route(folder, "evaluate")[0]
    with pytest.raises(InputError, match="pip install"):
        route(folder, "pick", "some words", "--policy", "learned")


def test_pick_prints_entries_and_explains_apart(folder):
    assert route(folder, "pick")[0] == "dear\n"
    out, err = route(folder, "pick", "--max-latency-s", "2")
    assert out == "cheap\n" and "dear: ruled out, as it takes over 2 s" in err
    assert (
        route(folder, "pick", "--policy", "cascade", "--cost-weight", "0.5")[0] == "cheap\ndear\n"
    )
    edit(folder, "[[suite]]", "[router]\nlocal_only = true\n[[suite]]")
    assert json.loads(route(folder, "pick", "--json")[0])["entry"] == "cheap"
    assert route(folder, "pick", "--no-local-only")[0] == "dear\n"
    with pytest.raises(NoChoiceError, match="cheap: it is not free"):
        route(folder, "pick", "--free-only")
    for flags in (["--max-cost-usd", "nan"], ["--date", "2026-05-02"], ["--suite", "tin"]):
        with pytest.raises(InputError):
            route(folder, "pick", *flags)


def test_a_policy_that_is_damaged_or_out_of_date_is_trained_again(folder):
    pytest.importorskip("sklearn")
    (path,) = route(folder, "train")[0].splitlines()
    assert json.loads((folder / path).read_text())["predictor"]
    assert "quokka" not in (folder / path).read_text().lower()
    (folder / path).write_text("{")
    assert Router.load(folder).pick("Quokka", policy="learned").entry == "dear"
    edit(folder, "m-dear", "another")
    choice = Router.load(folder).pick()
    assert choice.entry == "cheap" and choice.candidates[1]["quality"] is None


def test_a_loaded_bandit_reads_what_any_caller_reports(folder):
    def n_dear(loaded):
        return sum(loaded.pick(policy="bandit").entry == "dear" for _ in range(50))

    loaded = Router.load(folder, seed=0)
    assert n_dear(loaded) > 40
    for _ in range(20):
        route(folder, "report", "dear", "FAIL")
        loaded.report("cheap", True)
    assert n_dear(loaded) < 3 and n_dear(Router.load(folder, seed=0)) < 3
    for entry, passed in (("router", True), ("dear", "false"), (loaded.pick(), True)):
        with pytest.raises(InputError):
            loaded.report(entry, passed)
    edit(folder, "m-dear", "another")  # the reports were of the old one
    edit(folder, "m-cheap", "other")
    assert 15 < n_dear(Router.load(folder, seed=0)) < 35


def test_reports_survive_threads_rubbish_and_the_files_removal(folder):
    project = Project.load(folder)
    writer, reader = (Reports(project, project.config.suites[0]) for _ in range(2))
    with ThreadPoolExecutor(8) as threads:
        [*threads.map(writer.add, ["dear"] * 200, [True, False] * 100)]
    path = folder / "warehouse/router/reports/tiny.jsonl"
    with path.open("ab") as file:
        file.write(b'[1]\n\xff\n{"entry": ["dear"], "passed": 1}\n{"entry": "de')
    writer.add("cheap", True)
    assert Counter(reader.new()) == {("dear", True): 100, ("dear", False): 100, ("cheap", True): 1}
    path.unlink()
    writer.add("cheap", False)
    assert reader.new() == [("cheap", False)]


def test_a_request_must_be_text(night):
    with pytest.raises(InputError, match="is a list"):
        Router.load(night).pick([{"role": "user", "content": "Sort"}], policy="learned")


def test_a_suite_that_was_added_since_the_night_is_not_in_the_way(folder):
    later = '[[suite]]\nid = "later"\npath = "tasks.jsonl"\nformat = "humaneval"\n'
    edit(folder, "[[entry]]", f"{later}[[entry]]")
    shutil.rmtree(folder / "warehouse/router")
    assert Router.load(folder).pick().entry == "dear"


def test_the_api_is_lazy_and_needs_neither_dagster_nor_the_extra(night):
    script = (
        "import sys, bench_pipeline; assert 'numpy' not in sys.modules\n"
        f"assert bench_pipeline.Router.load({str(night)!r}).pick().entry == 'dear'\n"
        "assert not {'dagster', 'sklearn', 'typer'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_suites_examples_replace_the_docstrings_unless_the_reference_fails_them(folder):
    lines = [
        {"task_id": "t9", "examples": ["triple(5) == 15"]},
        {"task_id": "t0", "examples": ["assert triple(1) == 4"]},
    ]
    write_jsonl(folder / "examples.jsonl", lines)
    edit(folder, 'format = "humaneval"', 'format = "humaneval"\nexamples = "examples.jsonl"')
    out, err = route(folder, "pick", "--policy", "cascade", "--json")
    assert json.loads(out)["quality"] == 1 and json.loads(out)["cost_usd"] == pytest.approx(0.041)
    assert "the reference fails examples of t0" in err
    for line, message in (
        ({"task_id": "t0", "examples": ["import os"]}, "line 1: 'import os' is not one"),
        ({"task_id": "other", "examples": []}, "names no problem of the suite"),
    ):
        write_jsonl(folder / "examples.jsonl", [line])
        with pytest.raises(InputError, match=message):
            route(folder, "pick", "--policy", "cascade")


def test_the_night_exports_rows_for_vox(night):
    cheap, dear = json.loads((night / "warehouse/router/model_scoreboard.json").read_text())
    assert dear["model_id"] == "m-dear" and len(rows(night, "model_scoreboard")) == 2
    assert cheap == {
        "model_id": "m-cheap",
        "task_category": "python-codegen",
        "strength_tag": "recorded",
        "window_days": 7,
        "n_calls": 10,
        "success_rate": 0.6,
        "p50_latency_ms": 1000,
        "p99_latency_ms": 1000,
        "cost_per_success_usd": pytest.approx(0.01 / 6),
        "quality_score": 0.6,
        "updated_at_ms": 1777766400000,
        "success_count": 6,
        "cumulative_cost_usd": pytest.approx(0.01),
    }


def test_the_page_draws_the_frontier_and_holds_no_problem(night):
    text = (night / "site/router.html").read_text()
    assert 'class="guide"' in text and "does not beat the mix" in text
    assert "Quokka" not in text and "triple" not in text


def test_the_page_shows_only_what_is_registered_and_was_run_so(folder):
    secret = answers(folder, "secret", [GOOD] * 10, 0)
    edit(folder, '[[entry]]\nid = "dear"', f'{secret}[[entry]]\nid = "dear"')
    register(Project.load(folder))
    answers(folder, "secret", [BAD] * 10, 0)
    run_stages(folder, entries=["secret"])
    night, board = night_of(folder), board_of(folder)
    assert public_entries(night) == shown_on(board) == shown("cheap", "dear", "router")
    assert "secret" in {row.entry for row in board.rows}  # as missing
    _, text = router_page(board, refresh_night(night, shown_on(board)))
    assert "entries/dear" in text and "entries/secret" not in text
    with pytest.raises(ValueError, match="not on the board"):
        router_page(board, {"tiny": Evaluation(DAY, "tiny", ["cheap", "secret"])})
    _, text = router_page(board, refresh_night(night, shown("cheap")))
    assert "at least two entries" in text
    assert "have not been judged" in router_page(board, {})[1]


def test_the_stage_draws_the_same_page_with_no_site_to_read(folder):
    page = (folder / "site/router.html").read_text()
    shutil.rmtree(folder / "site")
    assert stage.run(night_of(folder)).facts["page"].read_text() == page


def test_a_router_that_cannot_be_refreshed_does_not_fail_the_night(folder):
    edit(folder, 'format = "humaneval"', 'format = "humaneval"\nexamples = "gone.jsonl"')
    warnings = []
    found = refresh_night(
        Night(Project.load(folder), DAY, Listener(warn=warnings.append)), shown("cheap", "dear")
    )
    assert found["tiny"].notes == ["It did not finish."] and "gone.jsonl" in warnings[0]
    assert rows(folder, "router_policies") == []


def test_with_no_known_cost_a_night_runs_no_check_and_a_cascade_is_trained_when_asked(tmp_path):
    two_entries(tmp_path)
    answers(tmp_path, "cheap", [GOOD, BAD] * 5)
    answers(tmp_path, "dear", [BAD, GOOD] * 5, latency=9)
    run_stages(tmp_path)
    night = night_of(tmp_path)
    found = refresh_night(night, shown("cheap", "dear"))
    assert "no frontier" in router_page(operator_board(night.warehouse, DAY), found)[1]
    assert rows(tmp_path, "visible_checks") == []
    assert "unknown cost" in stage.run(night).facts["left out for Vox"]
    exported = json.loads((tmp_path / "warehouse/router/model_scoreboard.json").read_text())
    assert exported == []
    assert rows(tmp_path, "model_scoreboard")[0].cumulative_cost_usd is None
    choice = Router.load(tmp_path).pick(policy="cascade")
    assert (choice.quality, choice.cost_usd, len(choice.steps)) == (1, None, 2)
