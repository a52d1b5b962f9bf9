"""The asset that looks for news, and the sensor that announces a run that failed."""

from typing import Any

import dagster as dg

from bench_pipeline.orchestration.partitions import Partitions, date_of, entry_of
from bench_pipeline.orchestration.resources import Materialized, ProjectResource, Reporter, table
from bench_pipeline.project import Project
from bench_pipeline.publishing.webhook import announce, unfinished_entries
from bench_pipeline.scoring.findings.nightly import record_findings


def finding_assets(partitions: Partitions) -> list[dg.AssetsDefinition]:
    @dg.asset(
        partitions_def=partitions.by_date,
        deps=["leaderboard"],
        group_name="results",
        kinds={"parquet"},
    )
    def findings(
        context: dg.AssetExecutionContext,
        project: ProjectResource,
        reporter: dg.ResourceParam[Reporter],
    ) -> Materialized:
        """One row is a piece of news: an entry that changed or pulled ahead, or what broke."""
        day = date_of(context.partition_key)
        with project.open() as opened:
            rows = record_findings(opened, day)
            n_sent = announce(opened, day, unfinished_entries(opened.warehouse, day), reporter.warn)
        metadata: dict[str, Any] = {
            "new": table([{"Kind": row["kind"], "Finding": row["summary"]} for row in rows]),
            "rows": len(rows),
            "announced": n_sent,
        }
        return dg.MaterializeResult(metadata=metadata)

    return [findings]


def failure_sensors(project: Project) -> list[dg.SensorDefinition]:
    @dg.run_failure_sensor(
        default_status=dg.DefaultSensorStatus.RUNNING,
        description="Tells the webhook of a run that failed, or whose process died.",
    )
    def announce_failure(context: dg.RunFailureSensorContext) -> None:
        if key := context.dagster_run.tags.get("dagster/partition"):
            announce(project, date_of(key), [entry_of(key) or None], context.log.warning)

    return [announce_failure] if project.config.findings.webhook_url_env else []
