import csv
import json
import random
import subprocess
import sys

import pandas as pd
import pytest
from typer.testing import CliRunner

from bench_pipeline.calibration.admission import HEADLINE, Case, Requirement, diagnose
from bench_pipeline.cli.main import app
from bench_pipeline.errors import InputError
from bench_pipeline.scoring.funnel import funnel
from bench_pipeline.stats.intervals import clopper_pearson, wilson
from bench_pipeline_tests.support.needs import public_data

HEADER = "problem_id,partition,confidence,passed,abstained,slice,pair"
ROWS = [
    "g1,gate,0.9,true,false,,",
    "g2,gate,0.8,true,false,,",
    "g3,gate,0.7,false,false,,",
    "g4,gate,0.95,false,true,,",
    "t1,test,0.8,true,false,easy,x",
    "t2,test,0.85,false,false,hard,x",
    "t3,test,0.99,true,true,easy,y",
    "t4,test,0.1,true,false,hard,y",
]


def calibrate(path, *options):
    return CliRunner().invoke(app, ["calibrate", str(path), *options], catch_exceptions=False)


def report_on(folder, lines, name="results.csv"):
    (folder / name).write_text("\n".join(lines) + "\n")
    result = calibrate(folder / name, "--min-accepted", "2", "--json")
    return json.loads(result.stdout), result.stderr


def gate_of(report, name):
    return tuple(report[name][key] for key in ("threshold", "accepted", "correct"))


def test_helixors_published_figures():
    path = public_data() / "outcomes/helixor-confidence.csv"
    report = json.loads(
        calibrate(path, "--precision", "0.98", "--min-accepted", "30", "--json").stdout
    )
    assert [report[key] for key in HEADLINE[:5]] == [233, 221, 0, None, None]
    assert (report["pairs"]["correct"], report["pairs"]["cases"]) == (55, 64)
    assert gate_of(report, "best_sized_gate") == (0.9838, 32, 31)
    assert gate_of(report, "largest_error_free_gate") == (0.9841, 27, 27)
    shown = calibrate(path).stdout
    assert all(each in shown for each in ("221/233", "55/64", "31/32", "27/27", "No threshold"))


def test_exhibit_as_published_funnel_and_intervals():
    report = json.loads((public_data() / "evidence/exhibit-a-v8/public-report.json").read_text())
    outcomes = {
        None: "pass",
        "candidate_did_not_fail_on_buggy": "wrong_answer",
        "candidate_infrastructure_failure": "runtime_error",  # the judge ran it, and it crashed
        "environment_dependency_install_failed": "infra_error",
        "checkout_failed": "infra_error",
        "timed_out": "ungraded",
    }
    items = [outcomes[item["failure_category"]] for item in report["items"]]
    steps = [row for row in funnel([], len(items), items) if row.unit == "answer"]
    left = {row.cause: row.n_left for row in steps}
    total, judged, verified = left[None], left["infra_error"], steps[-1].n_left
    assert (total, judged, verified) == (30, 15, 9)
    for trials, key, rounded in (
        (total, "verified_wilson_95", [16.7, 47.9]),
        (judged, "verified_judged_wilson_95", [35.7, 80.2]),
    ):
        assert [round(100 * end, 1) for end in wilson(verified, trials)] == rounded
        assert wilson(verified, trials) == pytest.approx(report["headline"][key], abs=1e-9)


def test_a_gate_is_chosen_on_one_partition_and_tried_on_the_other(tmp_path):
    report, warnings = report_on(tmp_path, [HEADER, *ROWS])
    assert [report[key] for key in HEADLINE[:5]] == [4, 3, 2, 0.5, 0.8] and not warnings
    assert (report["wrong_admissions"], report["coverage"]["rate"]) == (1, 0.5)
    assert (report["accuracy"]["ci_low"], report["accuracy"]["ci_high"]) == clopper_pearson(3, 4)
    by_slice = [
        (row["slice"], row["accepted"], row["wrong_admissions"]) for row in report["slices"]
    ]
    assert by_slice == [("easy", 1, 0), ("hard", 1, 1)]
    pairs = report["pairs"]
    assert (pairs["correct"], pairs["wrong_admissions"], pairs["failed"]) == (1, 1, ["x"])
    brier = (0.2**2 + 0.85**2 + 0.01**2 + 0.9**2) / 4
    assert report["calibration"]["brier_score"] == pytest.approx(brier)
    bins = [(row["low"], row["accuracy"]["count"]) for row in report["calibration"]["bins"]]
    assert bins == [(0.1, 1), (0.8, 1), (0.9, 1)]


@pytest.mark.parametrize("seed", range(40))
def test_the_threshold_is_the_lowest_that_qualifies_whatever_the_ties(seed):
    chance = random.Random(seed)
    cases = [
        Case(str(n), side, chance.random() < 0.3 + said, said, chance.random() < 0.2)
        for n in range(60)
        for side, said in [(chance.choice(["gate", "test"]), chance.randrange(11) / 10)]
    ]
    offered = [case for case in cases if case.partition == "gate" and not case.abstained]
    qualifying = [
        each.confidence
        for each in offered
        for passes in [[case.passed for case in offered if case.confidence >= each.confidence]]
        if len(passes) >= 15 and 10 * sum(passes) >= 9 * len(passes)
    ]
    assert diagnose(cases, Requirement(0.9, 15)).threshold == min(qualifying, default=None)


def test_more_samples_of_a_problem_do_not_narrow_an_interval_as_more_problems_do():
    cases = [Case(f"p{n % 10}", "test", n % 10 < 7, 0.5) for n in range(200)]
    assert diagnose(cases, Requirement(0.9, 1)).accuracy.ci_low == pytest.approx(
        clopper_pearson(7, 10).low
    )


def test_entries_are_never_pooled(tmp_path):
    rows = [f"a,{row}" for row in ROWS] + [f"b,{row}".replace("0.", "0.0") for row in ROWS]
    report, _ = report_on(tmp_path, [f"entry,{HEADER}", *rows])
    assert [report[key] for key in HEADLINE] == [None] * 7
    assert [(row["entry"], row["threshold"]) for row in report["entries"]] == [
        ("a", 0.8),
        ("b", 0.08),
    ]


@pytest.mark.parametrize(
    ("rows", "headline", "warning"),
    [
        (ROWS[4:], [4, 3, 0, None, None], "no row is in the gate partition"),
        (ROWS[:4], [0, 0, 0, None, 0.8], "no row is in the test partition"),
        ([*ROWS, "t5,test,,true,,,"], [5, 4, 2, 0.5, 0.8], "no confidence is given in 1 row"),
        ([*ROWS, "t5,test,0.9,,,,"], [4, 3, 2, 0.5, 0.8], "left out 1 row"),
        ([*ROWS, "g1,test,0.9,true,,,"], [5, 4, 3, 2 / 3, 0.8], "both partitions hold 1 problem"),
    ],
)
def test_what_is_lacking_is_said(tmp_path, rows, headline, warning):
    report, warnings = report_on(tmp_path, [HEADER, *rows])
    assert [report[key] for key in HEADLINE[:5]] == headline and warning in warnings
    assert "Calibration" in calibrate(tmp_path / "results.csv").stdout


def test_a_pair_that_is_split_across_partitions_is_not_scored(tmp_path):
    rows = [*ROWS, "g5,gate,0.1,true,,,z", "t5,test,0.1,true,,,z"]
    report, warnings = report_on(tmp_path, [HEADER, *rows])
    assert (report["pairs"]["cases"], report["pairs"]["incomplete"]) == (2, ["z"])
    assert "both partitions hold 1 pair: z" in warnings


def test_every_format_and_spelling_gives_one_result(tmp_path):
    expected, _ = report_on(tmp_path, [HEADER, *ROWS])
    typed = [line.replace(",", ";").replace("0.", "0,") for line in [HEADER.title(), *ROWS]]
    typed = [line.replace("true", "TRUE").replace("gate", " Gate") for line in typed]
    assert report_on(tmp_path, ["My run", "", *typed, ";;;"], "typed.csv")[0] == expected
    assert report_on(tmp_path, [line.partition(",")[2] for line in [HEADER, *ROWS]])[0] == expected
    report_on(tmp_path, [HEADER, *ROWS])
    records = [*csv.DictReader([HEADER, *ROWS])]
    assert report_on(tmp_path, map(json.dumps, records), "r.jsonl")[0] == expected
    assert report_on(tmp_path, [json.dumps(records)], "r.json")[0] == expected
    unnamed = [row | {"problem_id": None} for row in records]  # and all on one line
    assert report_on(tmp_path, [json.dumps(unnamed)], "r.json") == (expected, "")
    pd.read_csv(tmp_path / "results.csv").to_parquet(tmp_path / "r.parquet")
    assert (
        json.loads(calibrate(tmp_path / "r.parquet", "--min-accepted", "2", "--json").stdout)
        == expected
    )


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([HEADER], "no rows"),
        (["problem_id,passed,confidence", "a,true,0.5"], "no column partition"),
        ([HEADER, "a,train,0.5,true,,,"], "line 2: partition is 'train'"),
        ([HEADER, "a,test,85,true,,,"], "line 2: confidence is '85'"),
        ([HEADER, "a,test,yes,true,,,"], "line 2: confidence is 'yes'"),
        ([HEADER, "a,test,0.5,0.5,,,"], "line 2: passed is '0.5'"),
        ([HEADER, "a,test,,true,,,"], "no row has both"),
    ],
)
def test_bad_input_is_named(tmp_path, lines, message):
    with pytest.raises(InputError, match=message):
        report_on(tmp_path, lines)


@pytest.mark.parametrize("precision", ["98", "0", "nan", "-1", "yes"])
def test_a_bad_precision_is_named(tmp_path, precision):
    with pytest.raises(InputError, match="--precision"):
        calibrate(tmp_path / "unread.csv", "--precision", precision)


def test_it_needs_no_dagster_and_names_stay_text(tmp_path):
    path = tmp_path / "r.csv"
    path.write_text("\n".join([HEADER, *ROWS]).replace("easy", "[red]\x1b[2J"))
    code = (
        "import sys; from bench_pipeline.cli.main import app; "
        "app(sys.argv[1:], standalone_mode=False); assert 'dagster' not in sys.modules"
    )
    shown = subprocess.check_output([sys.executable, "-c", code, "calibrate", path], text=True)
    assert "[red]" in shown and "\x1b" not in shown
