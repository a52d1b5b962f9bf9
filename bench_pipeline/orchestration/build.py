"""A project's Dagster definitions."""

import dagster as dg

from bench_pipeline.orchestration import automation, reporting
from bench_pipeline.orchestration.corpus_assets import corpus_assets
from bench_pipeline.orchestration.entry_assets import entry_assets
from bench_pipeline.orchestration.finding_assets import failure_sensors, finding_assets
from bench_pipeline.orchestration.partitions import Partitions
from bench_pipeline.orchestration.resources import ProjectResource, Reporter
from bench_pipeline.orchestration.result_assets import result_assets
from bench_pipeline.orchestration.router_assets import router_assets
from bench_pipeline.project import Project

_STAGES = (corpus_assets, entry_assets, result_assets, finding_assets, router_assets)


def build_definitions(
    project: Project, sandbox: str | None = None, reporter: Reporter | None = None
) -> dg.Definitions:
    partitions = Partitions.of(project.config)
    try:
        schedule = automation.nightly_schedule(project.config)
    except dg.DagsterInvalidDefinitionError:
        fix = 'Give five cron fields, such as "0 2 * * *" for 02:00 UTC.'
        raise project.setting_error(
            f"this is not a schedule. {fix}", "benchmark", "schedule"
        ) from None
    return dg.Definitions(
        assets=[asset for stage in _STAGES for asset in stage(partitions)],
        jobs=[automation.SNAPSHOT, automation.EVALUATE, automation.PUBLISH, reporting.report],
        schedules=[schedule, reporting.quarterly],
        sensors=[*automation.sensors(project.config), *failure_sensors(project)],
        resources={
            "project": ProjectResource(folder=str(project.root), sandbox=sandbox),
            "reporter": reporter or Reporter.to_run_log(),
        },
        # A process for each step would cost seconds; the work within a step is parallel already.
        executor=dg.in_process_executor,
    )
