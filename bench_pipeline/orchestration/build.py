"""A project's Dagster definitions."""

from collections.abc import Iterable

import dagster as dg

from bench_pipeline.night.planning import entries_under_way
from bench_pipeline.orchestration import automation, reporting
from bench_pipeline.orchestration.assets import night_assets
from bench_pipeline.orchestration.mining import mining_definitions
from bench_pipeline.orchestration.partitions import Partitions
from bench_pipeline.orchestration.resources import Nights, ProjectResource
from bench_pipeline.project import Project


def build_definitions(
    project: Project, nights: Nights | None = None, planned: Iterable[str] = ()
) -> dg.Definitions:
    """`planned` are entries of an earlier night that is to be completed."""
    try:
        schedule = automation.nightly_schedule(project.config)
    except dg.DagsterInvalidDefinitionError:
        fix = 'Give five cron fields, such as "0 2 * * *" for 02:00 UTC.'
        raise project.setting_error(
            f"this is not a schedule. {fix}", "benchmark", "schedule"
        ) from None
    partitions = Partitions.of(project.config, [*entries_under_way(project), *planned])
    of_nights = dg.Definitions(
        assets=[*night_assets(partitions)],
        jobs=[automation.SNAPSHOT, automation.EVALUATE, automation.PUBLISH, reporting.report],
        schedules=[schedule, reporting.quarterly],
        sensors=[*automation.sensors(project.config), *automation.failure_sensors(project)],
        resources={"project": nights or ProjectResource(folder=str(project.root))},
        # A process for each step would cost seconds; the work within a step is parallel already.
        executor=dg.in_process_executor,
    )
    return dg.Definitions.merge(of_nights, mining_definitions(project.config))
