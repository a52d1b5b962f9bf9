"""A report and a finding on their way to a decision, from a real night."""

import json

from typer.testing import CliRunner

from bench_pipeline.cli.main import app
from bench_pipeline.manuscript.news import quarters_news
from bench_pipeline.night.commands.decisions import decisions
from bench_pipeline.night.commands.registering import register
from bench_pipeline.night.context import Night
from bench_pipeline.night.findings import record_findings, stored_findings
from bench_pipeline.project import Project
from bench_pipeline.warehouse.opening import open_warehouse
from bench_pipeline_tests.findings.test_findings import GOOD as STRONG
from bench_pipeline_tests.findings.test_findings import POOR, WITHHELD, on, run, write
from bench_pipeline_tests.manuscript.writers import configure, fill, report
from bench_pipeline_tests.support.boards import made_up_project
from bench_pipeline_tests.support.projects import (
    BAD,
    DAY,
    GOOD,
    cli,
    make_project,
    recorded,
    run_stages,
    task,
)
from bench_pipeline_tests.support.registered import board_of, edit
from bench_pipeline_tests.support.reports import every_byte, unpacked

IDS = [f"t{n}" for n in range(16)]
APPROVAL = '[[report.judgement]]\nof = "{}"\nby = "A reader"\nnovel = true\nmeaningful_advance = true\nclaims_supported = true'


def lacking(decision):
    return {check.name: check.red_line for check in decision.lacking}


def test_from_a_night_to_publish(tmp_path):
    entries = [
        recorded(tmp_path, name, [(each, code) for each in IDS]) + "training_cutoff = 2025-01-01"
        for name, code in (("x", GOOD), ("y", BAD), ("skunkworks", BAD))
    ]
    make_project(
        tmp_path,
        [task(each, added_at="2026-02-01") for each in IDS],
        "held_out = 1",
        *entries,
        '[registration]\nexploratory = ["skunkworks"]',
        '[publication]\nai_disclosure = "None."\n[[publication.author]]\nname = "Example Group"',
        "[report]\nmax_detectable_gap = 0.9\nmin_unseen_problems = 16",
    )
    register(project := Project.load(tmp_path))
    run_stages(tmp_path)
    record_findings(Night(project, DAY))
    fill(place := report(tmp_path).folder, introduction="Why.", discussion="So.")
    assert lacking(report(tmp_path).decision) == {"judged": None}
    assert b"Draft" in unpacked(place)["manuscript.tex"]
    configure(tmp_path, APPROVAL.format(DAY))
    assert report(tmp_path).record["decision"] == "publish"
    assert b"Draft" not in unpacked(place)["manuscript.tex"]
    assert "- On tiny, x was ahead of y.\n" in (place / "manuscript.md").read_text()
    assert b"skunkworks" not in every_byte(place)

    def listed(*options):
        return CliRunner().invoke(app, ["findings", "--project", str(tmp_path), *options]).stdout

    assert "Ask for evidence" in listed() and "a person has yet to answer" in listed()
    for row in stored_findings(open_warehouse(project)):
        configure(tmp_path, APPROVAL.format(row.finding_id[:12]))
    rows = json.loads(listed("--json", "--out", str(tmp_path / "out")))
    decided = {row["entries"][1]: row["worthiness"] for row in rows}
    assert decided["y"]["decision"] == "publish"
    assert decided["skunkworks"]["reasons"] == [
        "registered: the public leaderboard lacks skunkworks"
    ]
    exported = [json.loads(path.read_text()) for path in (tmp_path / "out").iterdir()]
    refs = sorted(each["worthiness_decision_ref"].split(":")[1] for each in exported)
    assert refs == ["ask_for_evidence", "publish"]
    edit(tmp_path, "min_unseen_problems = 16", "min_unseen_problems = 17")
    assert lacking(report(tmp_path).decision) == {"held_out": None, "post_cutoff": None}


def test_evidence_that_has_changed_is_a_red_line(tmp_path):
    project = made_up_project(tmp_path, {"a": ""})
    run(project, 0, {"a": STRONG})
    run(project, 1, {"a": POOR}, problems={39: WITHHELD})
    found = stored_findings(open_warehouse(project))[::-1]
    assert [row.kind for row in found] == ["change", "broken_control"]
    change, control = map(lacking, decisions(project, found))
    assert {"powered", "held_out", "post_cutoff", "controlled"} <= change.keys() - control.keys()
    assert not any([*change.values(), *control.values()])
    assert quarters_news(found, board_of(tmp_path, on(1)), on(1)) == [
        "On tiny, pass@1 fell for a.",
        "On tiny, controls that had passed began to fail.",
    ]
    assert quarters_news(found, board_of(tmp_path, on(1)), on(90)) == []
    write(project, 1, {"a": STRONG})
    record_findings(Night(project, on(1)))
    assert [lacking(each)["intact"] for each in decisions(project, found)] == [
        "missing_reproducibility_essentials"
    ] * 2
    assert cli("findings", "--all", cwd=tmp_path).stdout.count("Out of date") == 2


def test_an_order_that_was_reversed_is_a_red_line(tmp_path):
    project = made_up_project(tmp_path, {"a": "", "b": ""})
    for night, (a, b) in enumerate([(STRONG, POOR), ("0 " * 40, "1 " * 40)]):
        run(project, night, {"a": a, "b": b})
    orders = [row for row in stored_findings(open_warehouse(project)) if row.kind == "separation"]
    assert [each.decision for each in decisions(project, orders)] == ["abstain", "ask_for_evidence"]
    assert quarters_news(orders, board_of(tmp_path, on(1)), on(1)) == ["On tiny, b was ahead of a."]
