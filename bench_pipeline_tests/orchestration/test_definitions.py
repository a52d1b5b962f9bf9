import dagster as dg
import pytest

from bench_pipeline.errors import InputError
from bench_pipeline.orchestration.build import build_definitions
from bench_pipeline.orchestration.home import open_instance
from bench_pipeline.project import Project
from bench_pipeline_tests.support.needs import CHECKOUT
from bench_pipeline_tests.support.projects import make_project, recorded


def test_the_graph():
    definitions = build_definitions(Project.load(CHECKOUT))
    dg.Definitions.validate_loadable(definitions)
    specs = {spec.key.to_user_string(): spec for spec in definitions.resolve_all_asset_specs()}
    assert {
        name: {dep.asset_key.to_user_string() for dep in spec.deps} for name, spec in specs.items()
    } == {
        "corpus_snapshot": set(),
        "controls": {"corpus_snapshot"},
        "generations": {"controls"},
        "verdicts": {"controls", "generations"},
        "scoreboard": {"verdicts"},
        "leaderboard": {"scoreboard"},
        "registrations": {"leaderboard"},
        "revision": {"registrations"},
        "findings": {"revision"},
        "site": {"revision"},
        "router": {"site"},
        "bench_duckdb": {"findings", "router"},
    }
    assert all(spec.description for spec in specs.values())
    by_entry = {
        name
        for name, spec in specs.items()
        if isinstance(spec.partitions_def, dg.MultiPartitionsDefinition)
    }
    assert by_entry == {"generations", "verdicts"}


def test_a_bad_schedule_is_named(tmp_path):
    config = make_project(tmp_path, "a", recorded(tmp_path, "x", [])) / "bench.toml"
    config.write_text(config.read_text().replace("k = [1, 3]", 'schedule = "at night"'))
    with pytest.raises(InputError, match="line 4: this is not a schedule"):
        build_definitions(Project.load(tmp_path))


def test_dagster_yaml_is_laid_over_the_defaults_and_a_typo_is_named(tmp_path):
    project = Project.load(make_project(tmp_path, "a", recorded(tmp_path, "x", [])))
    (tmp_path / "dagster.yaml").write_text("run_monitoring:\n  enabled: false\n")
    with open_instance(project) as instance:
        assert not instance.telemetry_enabled and not instance.run_monitoring_enabled
    (tmp_path / "dagster.yaml").write_text("concurency: 3\n")
    with pytest.raises(InputError, match=r"dagster.yaml: .*concurency"), open_instance(project):
        pass


def test_a_night_is_published_when_the_latest_run_of_each_entry_has_ended():
    definitions = build_definitions(Project.load(CHECKOUT))
    with dg.DagsterInstance.ephemeral() as instance:

        def requested_after(entry, status):
            tags = {"dagster/partition": f"2026-05-03|{entry}"}
            instance.add_run(dg.DagsterRun(job_name="evaluate", status=status, tags=tags))
            requests = definitions.resolve_sensor_def("publish_night")(
                dg.build_sensor_context(instance)
            )
            return [request.partition_key for request in requests]

        assert requested_after("orphaned", dg.DagsterRunStatus.STARTED) == []
        assert requested_after("failed", dg.DagsterRunStatus.FAILURE) == []
        assert requested_after("orphaned", dg.DagsterRunStatus.SUCCESS) == ["2026-05-03"]
