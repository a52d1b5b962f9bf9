"""A warehouse that was copied in part gives a message with the fix."""

import shutil

import pytest

from bench_pipeline.errors import BenchError
from bench_pipeline.night.suites import load_snapshot
from bench_pipeline.warehouse.database import database_path, query, rebuild
from bench_pipeline.warehouse.opening import open_warehouse
from bench_pipeline_tests.support.projects import (
    DAY,
    GOOD,
    make_project,
    recorded,
    run_stages,
)


@pytest.fixture
def warehouse(tmp_path):
    run_stages(make_project(tmp_path, "a", recorded(tmp_path, "x", [("a", GOOD)])))
    return open_warehouse(tmp_path)


def test_a_snapshot_that_has_lost_its_problems_names_the_folder(warehouse):
    shutil.rmtree(warehouse.root / "problem_versions")
    with pytest.raises(BenchError, match="missing from warehouse/problem_versions"):
        load_snapshot(warehouse, DAY)


def test_a_database_that_was_cut_short_is_made_again(warehouse):
    rebuild(warehouse)
    database_path(warehouse).write_bytes(b"\0" * 100)
    assert query(warehouse, "SELECT problem_id FROM problems")[1] == [("a",)]
