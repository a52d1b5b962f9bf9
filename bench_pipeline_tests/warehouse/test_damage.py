"""A warehouse that was copied in part gives a message with the fix."""

import shutil

import pytest

from bench_pipeline.corpus.problems import CaseTests, Problem
from bench_pipeline.errors import BenchError
from bench_pipeline.night.stages.snapshot import take_snapshot
from bench_pipeline.night.suites import load_snapshot
from bench_pipeline.warehouse.database import database_path, query
from bench_pipeline_tests.support.projects import DAY, make_project, night_of, recorded


@pytest.fixture
def warehouse(tmp_path):
    night = night_of(make_project(tmp_path, "a", recorded(tmp_path, "x", [])))
    problem = Problem(id="a", language="python", entry_point="f", tests=CaseTests(cases=[]))
    take_snapshot(night, {"s": [problem]}, {})
    return night.warehouse


def test_a_snapshot_that_has_lost_its_problems_names_the_folder(warehouse):
    shutil.rmtree(warehouse.root / "problem_versions")
    with pytest.raises(BenchError, match="missing from warehouse/problem_versions"):
        load_snapshot(warehouse, DAY)


def test_a_database_that_was_cut_short_says_how_to_get_it_back(warehouse):
    path = database_path(warehouse)
    path.write_bytes(b"\0" * 100)
    with pytest.raises(BenchError, match=r"bench\.duckdb is damaged.* Delete it"):
        query(warehouse, "SELECT 1")
    path.unlink()
    assert query(warehouse, "SELECT problem_id FROM problems")[1] == [("a",)]
