from collections import Counter

import pyarrow.parquet as pq

from bench_pipeline.errors import BenchError
from bench_pipeline.night.order import PHASES, run_directly, run_night
from bench_pipeline.night.stage import Check, Phase, Stage, Summary
from bench_pipeline.orchestration.in_process import run_in_dagster
from bench_pipeline.project import Project
from bench_pipeline_tests.support.projects import GOOD, make_project, night_of, recorded


def test_each_stage_comes_after_those_that_it_rests_on():
    done = set()
    for stage in (stage for phase in PHASES for stage in phase.stages):
        assert done >= set(stage.after), stage.name
        done.add(stage.name)


def test_only_what_rests_on_a_failed_stage_is_skipped():
    ran = []

    def stage(name, *after, effect="fails"):
        def work(night):
            ran.append(name)
            if name == "broken":
                raise BenchError("it broke")
            return Summary(fault=f"{name} is unsure")

        return Stage(name, work, after, Check("sure", "", effect), works_on="settings")

    stages = [stage("broken"), stage("next", "broken"), stage("last", "next")]
    stages += [stage("apart"), stage("mild", "apart", effect="warns")]
    assert run_directly(None, Phase("p", "g", "", stages), None) == ["it broke", "apart is unsure"]
    assert ran == ["broken", "apart", "mild"]


def test_a_fault_carries_its_entry(tmp_path):
    entries = recorded(tmp_path, "x", [("a", GOOD)]), recorded(tmp_path, "empty", [])
    (fault,) = run_night(night_of(make_project(tmp_path, "a", *entries)), run_directly)
    assert fault.entry == "empty" and "it is empty" in fault.message


def test_a_night_in_dagster_reads_bench_toml_and_each_file_once(tmp_path, monkeypatch):
    night = night_of(make_project(tmp_path, "a", recorded(tmp_path, "x", [("a", GOOD)])))
    opened, reader = Counter(), pq.ParquetFile
    monkeypatch.delattr(Project, "load")
    monkeypatch.setattr(pq, "ParquetFile", lambda path: opened.update([path]) or reader(path))
    assert run_in_dagster(night) == []
    assert set(opened.values()) == {1}
