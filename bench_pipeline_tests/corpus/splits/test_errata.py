"""What a night's snapshot takes from the history, and what it keeps."""

from datetime import timedelta
from operator import attrgetter

import pytest

from bench_pipeline.cli.corpus_options import today
from bench_pipeline.night.context import Night
from bench_pipeline.night.stages import controls, snapshot, verdicts
from bench_pipeline.night.suites import load_snapshot
from bench_pipeline.progress import Listener
from bench_pipeline.project import Project
from bench_pipeline.tables.corpus import ERRATA, PROBLEMS
from bench_pipeline.tables.verification import CONTROLS
from bench_pipeline.warehouse.opening import open_warehouse
from bench_pipeline_tests.support.corpora import corpus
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
    write_jsonl,
)

NEXT = DAY + timedelta(1)


@pytest.fixture
def folder(tmp_path):
    answers = [("a", GOOD), ("b", BAD), ("c", BAD)]
    return make_project(tmp_path, "abc", recorded(tmp_path, "x", answers))


def set_for_suite(folder, lines):
    path = folder / "bench.toml"
    path.write_text(path.read_text().replace("[[suite]]\n", f"[[suite]]\n{lines}\n"))


def rows(folder, table, day):
    return open_warehouse(folder).rows(table, day)


def snapshot_warnings(folder, day):
    said = []
    snapshot.run(Night(Project.load(folder), day, Listener(warn=said.append)))
    return "\n".join(said)


def test_splits_and_marks_reach_the_snapshot_and_redo_no_work(tmp_path, server):
    make_project(tmp_path, "abc", live("m", server))
    run_stages(tmp_path)
    calls = len(server.requests)
    set_for_suite(tmp_path, "held_out = 1")
    corpus(tmp_path, "rotate", "--problem", "a")
    corpus(tmp_path, "mark", "b", "--regression", "--group", "bees")
    corpus(tmp_path, "freeze", "v1", "--split", "held_out")

    project = Project.load(tmp_path)
    assert snapshot_warnings(tmp_path, NEXT) == ""
    assert controls.run(Night(project, NEXT).drafting()).facts["programs run"] == 0
    run_stages(tmp_path, NEXT, until="generations")
    assert (
        verdicts.run(Night(project, NEXT).drafting(), project.entry("m")).facts["programs run"] == 0
    )
    run_stages(tmp_path, NEXT)
    assert len(server.requests) == calls == 3

    placed = attrgetter("split", "retired_on", "problem_group", "frozen_splits", "is_regression")
    assert [[*placed(row)] for row in rows(tmp_path, PROBLEMS, NEXT)] == [
        ["train", today(), None, [], False],
        ["held_out", None, "bees", [], True],
        ["held_out", None, None, ["v1"], False],
    ]
    before, after = (load_snapshot(open_warehouse(project), day)["tiny"] for day in (DAY, NEXT))
    assert [each.digest for each in before] == [each.digest for each in after]
    assert after == project.problems(project.config.suites[0])
    assert [each.split for each in before] == [None] * 3


def test_a_disputed_problem_is_unscored_until_it_is_corrected(folder):
    assert run_stages(folder)["x"]["n_problems"] == 3
    for name in "bc":  # far more than max_withheld allows
        corpus(folder, "erratum", name, "--disputed", "--reason", "Ambiguous.")
    assert run_stages(folder, NEXT)["x"]["pass_at_1"] == 1
    assert [row.status for row in rows(folder, CONTROLS, NEXT)] == ["ok", "disputed", "disputed"]

    write_jsonl(folder / "tasks.jsonl", [task("a"), task("b", 4), task("c")])
    corpus(folder, "erratum", "b", "--reason", "It expected 12.")
    score = run_stages(folder, last := NEXT + timedelta(1))["x"]
    assert (score["n_problems"], score["n_passed"]) == (2, 2)
    errata = rows(folder, ERRATA, last)
    assert [(row.problem_id, row.version, row.kind, row.reason) for row in errata] == [
        ("b", 2, "disputed", "Ambiguous."),
        ("b", 3, "corrected", "It expected 12."),
        ("c", 2, "disputed", "Ambiguous."),
    ]
    assert rows(folder, ERRATA, DAY) == []


def test_an_erratum_revises_the_latest_night_and_no_earlier_one(folder):
    published = run_stages(folder)
    run_stages(folder, NEXT)
    write_jsonl(folder / "tasks.jsonl", [task("a"), task("b", 4), task("c")])
    corpus(folder, "erratum", "b", "--reason", "It expected 12.")
    assert "keeps its plan" in snapshot_warnings(folder, DAY)
    assert run_stages(folder) == published and rows(folder, ERRATA, DAY) == []
    run_stages(folder, NEXT)
    assert [row.problem_id for row in rows(folder, ERRATA, NEXT)] == ["b"]
    assert open_warehouse(folder).at(NEXT, 1).rows(ERRATA, NEXT) == []
    assert open_warehouse(folder).current(NEXT).reason == "the problems changed"


def test_a_night_that_was_never_published_takes_in_errata(folder):
    snapshot_warnings(folder, DAY)
    run_stages(folder, today())
    corpus(folder, "erratum", "b", "--disputed", "--reason", "Ambiguous.")
    assert run_stages(folder)["x"]["n_problems"] == 2


def test_a_move_that_is_not_a_retirement_is_reported(folder):
    set_for_suite(folder, "held_out = 0")
    snapshot_warnings(folder, DAY)
    path = folder / "bench.toml"
    path.write_text(path.read_text().replace("held_out = 0", "held_out = 1"))
    assert "3 problems changed sides" in snapshot_warnings(folder, NEXT)


def test_the_nightly_run_warns_of_an_overdue_addition(folder):
    write_jsonl(folder / "tasks.jsonl", [task(name, added_at="2026-03-01") for name in "abc"])
    set_for_suite(folder, "held_out = 1")
    corpus(folder, "erratum", "b", "--disputed", "--reason", "Ambiguous.")
    said = cli("run", "--project", folder, "--date", DAY).stderr
    assert "tiny: the monthly addition is overdue" in said and "from 2026-03-01" in said
    assert sql(folder, "SELECT problem_id, kind FROM errata") == [
        {"problem_id": "b", "kind": "disputed"}
    ]
