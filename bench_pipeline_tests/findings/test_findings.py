import json
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path

import pytest
from typer.testing import CliRunner

from bench_pipeline.cli.main import app
from bench_pipeline.digests import canonical, digest
from bench_pipeline.errors import BenchError
from bench_pipeline.night.commands.replay import Disagreement, Replayed, record_replay
from bench_pipeline.night.context import Night
from bench_pipeline.night.findings import record_findings, stored_findings
from bench_pipeline.sandbox.contract import Platform
from bench_pipeline.stats.looks import from_start_threshold, watch_threshold
from bench_pipeline.tables.findings import ANSWER_SETS
from bench_pipeline.tables.verification import DIAGNOSTICS, FAILURE_CLASSES, VERDICTS
from bench_pipeline.warehouse.database import query
from bench_pipeline.warehouse.opening import open_warehouse
from bench_pipeline_tests.support.boards import DAY, made_up_project, write_night
from bench_pipeline_tests.support.histories import START, finds_drop, simulate
from bench_pipeline_tests.support.projects import make_project, recorded, row_of, run_stages

N = 40
GOOD, POOR = "1 " * 36 + "0 " * 4, "1 " * 10 + "0 " * 30
RECORDED = 'answers = { tiny = "unused" }'
WITHHELD = {"status": "withheld", "is_scored": False, "reason": "its reference fails: SECRET"}


def on(night):
    return DAY + timedelta(night)


def write(project, night, answers, batch=None, **changes):
    write_night(
        project, answers, on(night), batch=str(night) if batch is None else batch, **changes
    )


def run(project, night, answers, batch=None, **changes):
    write(project, night, answers, batch, **changes)
    return record_findings(Night(project, on(night)))


def everywhere(**changes):
    return dict.fromkeys(range(N), changes)


def listed(project, *options):
    arguments = ["findings", "--project", str(project.root), *map(str, options)]
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def test_all_the_looks_there_can_be_share_one_error_rate():
    for threshold in (watch_threshold, from_start_threshold):
        assert 0.049 < 4 * sum(threshold(look, 4) for look in range(1, 50_000)) <= 0.05
    assert watch_threshold(1, 1) < 0.05 / 90


def test_simulated_histories():
    assert not any(simulate(seed, [0.7] * 90) for seed in range(5))
    assert sum(finds_drop(seed, after=14) for seed in range(20)) >= 19
    assert not simulate(0, [0.7] * 10 + [0.2] * 20, every=90)


def test_a_change_that_lasts_is_one_finding_and_a_second_change_is_another():
    found = simulate(0, [0.7] * 10 + [0.55] * 30 + [0.4] * 20 + [0.7] * 20)
    assert [row.state for row in found] == ["fell", "fell", "rose"]
    nights = [(row.run_date - START).days for row in found]
    assert all(0 <= night - start < 7 for night, start in zip(nights, (10, 40, 60), strict=True))


def test_a_small_change_is_no_finding_however_certain():
    assert not simulate(0, [0.7] * 7 + [0.685] * 7, samples=100)
    assert simulate(0, [0.7] * 7 + [0.66] * 7, samples=100)


def test_weekly_answers_are_one_look_a_week():
    (row,) = simulate(0, [0.8] * 21 + [0.2] * 21, every=7)
    assert (row.run_date, row.look, len(row.nights)) == (START + timedelta(21), 3, 4)


@pytest.mark.parametrize("source", ["", RECORDED])
def test_a_change_and_what_it_rests_on(tmp_path, source):
    project = made_up_project(tmp_path, {"a": f"{source}\ntraining_cutoff = 2026-01-30"})
    splits = {n: {"split": "held_out"} for n in range(25, 35)} | {0: {"is_regression": True}}
    assert not run(project, 0, {"a": GOOD}, problems=splits)
    assert not run(project, 1, {"a": GOOD}, batch="0", problems=splits)
    assert run(project, 2, {"a": POOR}, problems=splits)
    (row,) = stored_findings(open_warehouse(project))
    assert (row.kind, row.about, row.entries) == ("change", "models", ["a"])
    assert row.nights == [on(0), on(2)] and "p00" not in row.problem_ids
    assert (row.n_problems, row.n_held_out, row.n_post_cutoff, row.look) == (39, 10, 10, 1)
    assert row.ci_low < row.delta == pytest.approx(-26 / 39) and row.ci_high < 0
    assert row.p_value == pytest.approx(2 / 2**26) and row.p_threshold == watch_threshold(1, 1)
    linked = (
        "SELECT count(*) FROM (SELECT unnest(evidence) AS e FROM findings) "
        "JOIN answer_sets s ON s.set_digest = e.digest AND s.run_date = e.run_date"
    )
    assert query(open_warehouse(project), linked)[1] == [(2,)]


@pytest.mark.parametrize(
    ("settings", "second_night"),
    [
        ("", {"batch": "0"}),  # the same answers, with other verdicts
        ("temperature = 1", {}),
        ("", {"problems": {n: {"mark": f"corrected {n}"} for n in range(N)}}),
        ("", {"problems": everywhere(grading_digest="another judge")}),
        ("", {"problems": everywhere(is_regression=True)}),
    ],
)
def test_what_is_not_a_change_of_the_model(tmp_path, settings, second_night):
    run(made_up_project(tmp_path, {"a": ""}), 0, {"a": GOOD})
    assert not run(made_up_project(tmp_path, {"a": settings}), 1, {"a": POOR}, **second_night)


def test_harder_problems_are_no_change_and_get_a_baseline_of_their_own(tmp_path):
    project = made_up_project(tmp_path, {"a": ""})
    assert not run(project, 0, {"a": "1 " * 20})
    assert not run(project, 1, {"a": "1 " * 20 + "0 " * 20})
    (row,) = run(project, 2, {"a": "1 " * 40})
    assert (row.state, row.delta) == ("rose", 0.5)


def test_a_finding_is_recorded_once_in_any_order_and_all_at_once(tmp_path):
    (first := tmp_path / "first").mkdir()
    project = made_up_project(first, {"a": "", "b": ""})
    for night in range(5):
        broken = {39: WITHHELD} if night > 1 else {}
        write(project, night, {"a": GOOD, "b": POOR if night > 2 else GOOD}, problems=broken)
    for name, order, workers in (("back", [4, 3, 2, 1, 0, 4], 1), ("at-once", [*range(5)] * 2, 5)):
        copy = made_up_project(shutil.copytree(first, tmp_path / name), {"a": "", "b": ""})
        with ThreadPoolExecutor(workers) as pool:
            [*pool.map(record_findings, (Night(copy, on(night)) for night in order))]
        kinds = sorted(row.kind for row in stored_findings(open_warehouse(copy)))
        assert kinds == ["broken_control", "change", "separation"]


def test_a_separation_rests_on_no_answer_from_before_a_change(tmp_path):
    project = made_up_project(tmp_path, {"a": ""})
    for night in range(2):
        write(project, night, {"a": "1 " * 40})
    project = made_up_project(tmp_path, {"a": "", "new": ""})
    found = run(project, 2, {"a": "0 " * 40, "new": "1 " * 15 + "0 " * 25})
    assert [(row.kind, row.state) for row in found] == [
        ("change", "fell"),
        ("separation", "new"),
    ]
    assert found[1].nights == [on(2)] and not record_findings(Night(project, on(2)))


def test_a_backfill_neither_invents_a_change_nor_hides_the_next(tmp_path):
    project = made_up_project(tmp_path, {"a": RECORDED})
    run(project, 1, {"a": GOOD}, batch="first file")
    run(project, 0, {"a": POOR}, batch="second file")
    run(project, 2, {"a": POOR}, batch="second file")
    record_findings(Night(project, on(1)))
    run(project, 3, {"a": GOOD}, batch="third file")
    found = [(row.run_date, row.state) for row in stored_findings(open_warehouse(project))]
    assert found == [(on(2), "fell"), (on(3), "rose")]


def test_a_change_on_a_night_that_was_never_searched_is_found_on_the_next(tmp_path):
    project = made_up_project(tmp_path, {"a": RECORDED})
    run(project, 0, {"a": GOOD})
    write(project, 1, {"a": POOR})
    (row,) = run(project, 2, {"a": POOR}, batch="1")
    assert row.nights == [on(0), on(1)] and not record_findings(Night(project, on(1)))


def test_an_earlier_night_counts_as_it_was_last_scored(tmp_path):
    project = made_up_project(tmp_path, {"a": ""})
    run(project, 0, {"a": GOOD})
    write(project, 0, {"a": POOR}, batch="again")
    assert not run(project, 1, {"a": POOR})


def test_nights_that_lack_their_answer_sets_are_given_them(tmp_path):
    project = made_up_project(tmp_path, {"a": ""})
    write(project, 0, {"a": GOOD})
    assert not (project.warehouse_folder / ANSWER_SETS.name).exists()
    (row,) = run(project, 1, {"a": POOR})
    assert row.nights == [on(0), on(1)]


def test_a_separation_on_reused_answers_is_one_look_and_one_finding(tmp_path):
    entries = {"base": "", "tuned": 'base = "base"', "near": "", "partial": ""}
    project = made_up_project(tmp_path, entries)
    near = "1 " * 29 + "0 " * 11  # p = 0.016 against tuned, which only a lone test would pass
    answers = {"base": POOR, "tuned": GOOD, "near": near, "partial": "0 " * 39 + "-"}
    found = run(project, 0, answers, batch="")
    assert {(row.kind, *row.entries) for row in found} == {
        ("base_separation", "tuned", "base"),
        ("separation", "near", "base"),
    }
    assert {(row.look, row.p_threshold) for row in found} == {(1, 0.05 / 6 / 2)}
    assert not run(project, 1, answers, batch="")
    fewer = made_up_project(tmp_path, {"tuned": "", "near": ""})
    assert not run(fewer, 2, {"tuned": GOOD, "near": near}, batch="")
    assert not stored_findings(open_warehouse(project), on(2))
    assert "0 findings first seen on 2026-05-05. --all also lists 2" in listed(project).stderr
    assert "tuned is ahead of its base model base" in listed(project, "--all").stdout


def test_a_control_that_breaks_is_found_each_time_even_if_it_stopped_the_night(tmp_path):
    project = made_up_project(tmp_path, {"a": ""})
    broken = {1: WITHHELD, 2: WITHHELD | {"split": "held_out"}}
    assert not run(project, 0, {"a": GOOD}, problems={3: WITHHELD})
    (row,) = run(project, 2, {"a": GOOD}, problems=broken | {3: WITHHELD})
    assert (row.about, row.problem_ids) == ("infrastructure", ["p01", "p02"])
    assert not run(project, 1, {"a": GOOD}, problems=broken)  # a backfill
    assert not run(project, 3, {"a": GOOD}, problems=broken)
    shown = listed(project, "--all", "--json", "--out", tmp_path / "out").stdout
    shown += "".join(path.read_text() for path in (tmp_path / "out").iterdir())
    assert "(p01; 1 held out)" in shown and "p02" not in shown and "SECRET" not in shown

    assert not run(project, 4, {"a": GOOD})
    with pytest.raises(BenchError, match="failed their controls"):
        run(project, 5, {"a": GOOD}, problems=everywhere(**WITHHELD) | {0: {}})
    (row,) = run(project, 6, {"a": GOOD})
    assert (row.run_date, row.n_problems) == (on(5), 39)
    assert len(stored_findings(open_warehouse(project), on(6))) == 1


def test_two_builds_that_disagree_are_one_finding(tmp_path):
    project = made_up_project(tmp_path, {"a": ""})
    second = "Python 3.13 (/home/someone/bin/python)"
    newer = everywhere(toolchain_version=second, grading_digest="newer")
    run(project, 0, {"a": GOOD}, batch="")
    (row,) = run(project, 1, {"a": "0 !" + GOOD[3:]}, batch="", problems=newer)
    assert (row.kind, row.problem_ids) == ("build_disagreement", ["p00"])
    assert "Python 3.11" in row.summary and "Python 3.13" in row.summary
    shown = listed(project, "--json", "--out", tmp_path / "out").stdout
    shown += next((tmp_path / "out").iterdir()).read_text()
    assert "Python 3.13" in shown and "someone" not in shown
    verdicts = open_warehouse(project).rows(VERDICTS, on(0), "a")
    cells = [
        {key: cell for key, cell in each.cells().items() if cell is not None} for each in verdicts
    ]
    cells.sort(key=canonical)
    assert row.evidence[0].digest == digest(cells)
    assert not run(project, 2, {"a": GOOD}, batch="")
    # Other answers may well get other verdicts.
    third = everywhere(toolchain_version="Python 3.14", grading_digest="third")
    assert not run(project, 3, {"a": POOR}, problems=third)

    def replay(version):
        builds = (
            Platform("local", None, each, "linux", "x86_64") for each in ("Python 3.11", version)
        )
        differing = [Disagreement("tiny", "a", "p05", 0, "pass", "wrong_answer", "")]
        return record_replay(
            open_warehouse(project), Replayed(on(2), N, differing, {"tiny": (*builds,)})
        )

    assert [len(replay(each)) for each in ("Python 3.11", second, *["Python 3.12"] * 2)] == [
        0,
        0,
        1,
        0,
    ]


def test_a_contamination_cliff_is_found_once(tmp_path):
    project = made_up_project(tmp_path, {"a": "training_cutoff = 2026-01-20", "b": "", "c": ""})
    answers = {"a": "1 " * 20 + "0 " * 20, "b": "1 0 " * 20, "c": "0 1 " * 20}
    (row,) = run(project, 0, answers)
    assert (row.kind, row.entries, row.delta) == ("contamination_cliff", ["a"], -1)
    assert (row.n_problems, row.n_post_cutoff) == (40, 20)
    assert not run(project, 1, answers)


def test_a_new_leading_failure_class_needs_more_than_a_swap_of_places(tmp_path):
    project = made_up_project(tmp_path, {"a": ""})

    def night(number, **classes):
        place = {"run_date": on(number), "suite": "tiny", "entry": "a"}
        rows = [
            row_of(FAILURE_CLASSES, **place, rank=rank, failure_class=name, n_problems=n, share=0.5)
            for rank, (name, n) in enumerate(classes.items(), start=1)
        ]
        errors = [
            row_of(
                DIAGNOSTICS,
                **place,
                problem_id=f"p{n:02}",
                severity="error",
                sample=sample,
                failure_class=name,
            )
            for sample, name in enumerate(classes)
            for n in range(classes[name])
        ]
        tables = {"failure_classes": rows, "diagnostics": errors}
        cells = {name: [row.cells() for row in own] for name, own in tables.items()}
        return [(row.state, row.n_problems) for row in run(project, number, {"a": POOR}, **cells)]

    assert not night(0, types=4, syntax=3)
    assert not night(1, syntax=6, types=2)
    assert night(2, imports=25, types=4) == [("imports", 25)]
    assert not night(3, imports=26, types=4)
    assert night(4, types=4) == [("types", 4)]  # what led has been mended


def test_the_export_has_only_what_voxs_contract_allows(tmp_path):
    project = made_up_project(tmp_path, {"a": 'base = "b"', "b": "", "c": 'base = "a"'})
    run(project, 0, {"a": GOOD, "b": POOR, "c": POOR})
    listed(project, "--out", tmp_path / "out")
    records = [json.loads(path.read_text()) for path in (tmp_path / "out").iterdir()]
    assert sorted(each["candidate_class"] for each in records) == [
        "algorithmic_improvement",
        "other",
    ]
    for record in records:
        required = {"schema_version", "candidate_id", "candidate_class", "internal_signals"}
        assert record.keys() == {
            *required,
            "created_at_ms",
            "title_hint",
            "worthiness_decision_ref",
        }
        assert record["schema_version"] == 1 and isinstance(record["created_at_ms"], int)
        assert len(record["internal_signals"]) == 4
        for signal in record["internal_signals"]:
            assert signal.keys() - {"source_ref"} == {
                "code",
                "summary",
                "strength",
                "family",
                "provenance",
            }
            assert (
                {"digest"}
                <= signal["provenance"].keys()
                <= {"origin", "metric_type", "run_id", "recorded_at_ms", "digest"}
            )


def test_a_replay_stores_a_finding_only_when_asked(tmp_path):
    other = Path("/usr/bin/python3")
    if not other.exists() or other.resolve() == Path(sys.executable).resolve():
        pytest.skip("this host has no second Python")
    here = f"import sys\ndef triple(n): return 12 * (sys.version == {sys.version!r})"
    run_stages(make_project(tmp_path, "a", recorded(tmp_path, "x", [("a", here)])))
    replay = ["sandbox", "replay", "--project", str(tmp_path), "--toolchain", str(other)]
    for options, kinds in (([], []), (["--record"], ["build_disagreement"])):
        with pytest.raises(BenchError, match="1 of 1 verdict differ"):
            CliRunner().invoke(app, replay + options, catch_exceptions=False)
        assert [row.kind for row in stored_findings(open_warehouse(tmp_path))] == kinds
