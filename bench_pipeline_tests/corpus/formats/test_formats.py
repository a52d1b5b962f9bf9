import gzip
import json
import os
import shutil
from collections import Counter
from datetime import date

import pytest

from bench_pipeline.config.suites import Suite
from bench_pipeline.errors import InputError
from bench_pipeline.night.stages.snapshot import fix_plan
from bench_pipeline.night.suites import load_snapshot
from bench_pipeline.tables.corpus import PROBLEM_VERSIONS, PROBLEMS
from bench_pipeline.warehouse.opening import open_warehouse
from bench_pipeline_tests.support.corpora import load_suite
from bench_pipeline_tests.support.needs import CHECKOUT
from bench_pipeline_tests.support.projects import (
    DAY,
    GOOD,
    cli,
    make_project,
    night_of,
    recorded,
    sql,
    task,
    write_jsonl,
)

STARTER = CHECKOUT / "corpus/starter"


def load(path, **settings):
    settings = {"format": "native" if path.is_dir() else "humaneval"} | settings
    return load_suite(Suite(id="s", path=path, **settings))


def as_windows_saves(text):
    return b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()


@pytest.fixture
def native(tmp_path):
    (folder := tmp_path / "suite/total").mkdir(parents=True)
    (folder / "problem.toml").write_text(
        'signature = "total(xs: list[float]) -> optional[float]"\nadded_at = 2026-03-01\nprovenance = "model-written"\n'
    )
    (folder / "statement.md").write_text("Add up `xs`.\nGive no value if it is empty.\n")
    (folder / "cases.jsonl").write_text(
        '{"args": [[1, 2.5]], "expected": 3.5}\n{"args": [[]], "expected": null}\n'
    )
    return folder


def test_the_starter_suite():
    problems = load(STARTER)
    assert Counter(problem.difficulty for problem in problems) == {
        "easy": 20,
        "medium": 20,
        "hard": 20,
    }
    for problem in problems:
        assert problem.provenance == "model-written" and problem.reference and problem.examples
        assert not [case for case in problem.examples if case in problem.tests.cases]


def test_a_snapshot_is_by_content_and_outlives_its_files(tmp_path):
    shutil.copytree(STARTER, tmp_path / "suite")
    problems = load(tmp_path / "suite")
    make_project(tmp_path, "a", recorded(tmp_path, "x", []))
    warehouse = open_warehouse(tmp_path)

    def taken(day, problems):
        n_stored = len(warehouse.read(PROBLEM_VERSIONS))
        fix_plan(night_of(tmp_path, day), {"tiny": problems}, {})
        first, *_ = warehouse.drafting(day).rows(PROBLEMS, day)
        n_new = len(warehouse.read(PROBLEM_VERSIONS)) - n_stored
        return {"snapshot_digest": first.snapshot_digest, "n_new_versions": n_new}

    first, same = taken(DAY, problems), taken(date(2026, 5, 4), load(STARTER))
    (tmp_path / "suite" / problems[0].id / "statement.md").write_text("Something else.")
    changed = taken(date(2026, 5, 5), load(tmp_path / "suite"))
    assert first["snapshot_digest"] == same["snapshot_digest"] != changed["snapshot_digest"]
    assert [each["n_new_versions"] for each in (first, same, changed)] == [60, 0, 1]
    assert [each.digest for each in load_snapshot(warehouse.drafting(DAY), DAY)["tiny"]] == [
        each.digest for each in problems
    ]


def test_a_bom_crlf_blank_lines_and_gzip_change_nothing(tmp_path, native):
    clean = write_jsonl(tmp_path / "clean.jsonl", [task("007"), task("b")])
    (tmp_path / "saved.jsonl.gz").write_bytes(
        gzip.compress(as_windows_saves(clean.read_text().replace("\n", "\n \n")))
    )
    assert load(tmp_path / "saved.jsonl.gz") == load(clean)
    assert load(clean)[0].id == "007"

    before = load(native.parent)
    for path in native.iterdir():
        path.write_bytes(as_windows_saves(path.read_text() + "\n"))
    assert load(native.parent) == before
    assert json.dumps(before[0].tests.cases[0].args) == "[[1.0, 2.5]]"


def test_a_repeated_id_is_refused_with_both_lines(tmp_path):
    path = write_jsonl(tmp_path / "tasks.jsonl", map(task, ["fold", "zip", "fold"]))
    with pytest.raises(InputError, match="'fold' is on lines 1 and 3"):
        load(path)


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        (
            "problem.toml",
            "list[float]",
            "set[int]",
            r"problem.toml, line 1: `set\[int\]` is not a type",
        ),
        ("problem.toml", "xs:", "xs", "line 1: write the signature like"),
        (
            "problem.toml",
            "added_at",
            "added",
            "line 2: unknown key 'added'. Did you mean 'added_at'",
        ),
        ("problem.toml", "2026-03-01", '"01/03/2026"', "line 2: .*year-month-day"),
        ("cases.jsonl", "null", '"none"', "cases.jsonl, line 2: 'none' is not of type float"),
        ("cases.jsonl", "[[]]", "[]", "line 2: 'args' has 0 values, not 1"),
        ("cases.jsonl", "3.5}", "3.5", "line 1: this is not valid JSON"),
        ("cases.jsonl", "2.5", "NaN", "line 1: nan is not of type float"),
    ],
)
def test_a_broken_native_problem_is_named(native, name, old, new, message):
    (native / name).write_text((native / name).read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        load(native.parent)


def test_a_subset_must_name_real_problems(tmp_path):
    path = write_jsonl(tmp_path / "tasks.jsonl", map(task, ["fold", "zip"]))
    assert [problem.id for problem in load(path, problems=["zip"])] == ["zip"]
    with pytest.raises(InputError, match="Did you mean 'fold'"):
        load(path, problems=["folds"])


def test_the_hosts_time_zone_moves_no_date(tmp_path):
    make_project(
        tmp_path, [task("a", added_at="2026-03-01T02:00Z")], recorded(tmp_path, "x", [("a", GOOD)])
    )
    cli("run", "--project", tmp_path, env=os.environ | {"TZ": "America/Los_Angeles"})
    assert sql(tmp_path, "SELECT added_at FROM problems") == [{"added_at": "2026-03-01"}]
