"""Schedules that may spend, and so never start late."""

from typing import Any

import dagster as dg

from bench_pipeline.orchestration.calendar import is_late
from bench_pipeline.project import Project


def require_valid(project: Project) -> None:
    try:
        dg.ScheduleDefinition(cron_schedule=project.config.benchmark.schedule, job_name="any")
    except dg.DagsterInvalidDefinitionError:
        fault = 'this is not a schedule. Give five cron fields, such as "0 2 * * *" for 02:00 UTC.'
        raise project.setting_error(fault, "benchmark", "schedule") from None


def nightly_schedule(
    name: str, description: str, job: Any, cron: str, is_dated: bool
) -> dg.ScheduleDefinition:
    @dg.schedule(
        name=name,
        description=description,
        job=job,
        cron_schedule=cron,
        execution_timezone="UTC",
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )
    def nightly(context: dg.ScheduleEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        day = context.scheduled_execution_time.date()
        # A daemon that starts evaluates the last tick that it missed, however long ago that was.
        if is_late(context):
            return dg.SkipReason(
                f"Dagster was down when {day} was due. Launch it by hand if you want it."
            )
        return dg.RunRequest(partition_key=str(day) if is_dated else None)

    return nightly
