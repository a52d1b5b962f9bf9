"""The job that writes a report, and the schedule that does so when a quarter has ended."""

from datetime import timedelta

import dagster as dg

from bench_pipeline.manuscript.quarters import quarter_start
from bench_pipeline.orchestration.names import Names
from bench_pipeline.orchestration.resources import errors_explained, working_on
from bench_pipeline.project import Project, parse_date
from bench_pipeline.tables.scoring import LEADERBOARD
from bench_pipeline.warehouse.opening import open_warehouse


class ReportConfig(dg.Config):
    # The latest night, if it is not given.
    date: str | None = None


def report_definitions(project: Project, names: Names) -> dg.Definitions:
    @dg.op(name=names.of("manuscript"), required_resource_keys={names.resource})
    def manuscript(context: dg.OpExecutionContext, config: ReportConfig) -> str:
        """Writes report/DATE and returns the decision on it. It looks up and sends nothing."""
        # Every run loads these definitions, and only this one draws.
        from bench_pipeline.night.commands.reporting import report_night

        with working_on(context, names) as resource:
            made = report_night(resource.load(), parse_date(config.date) if config.date else None)
        for warning in made.warnings:
            context.log.warning(warning)
        context.add_output_metadata(
            {
                "folder": dg.MetadataValue.path(made.folder),
                "decision": made.decision.decision,
                "reasons": dg.MetadataValue.json(made.decision.reasons),
            }
        )
        return made.decision.decision

    @dg.job(name=names.of("report"), run_tags=names.run_tags, executor_def=dg.in_process_executor)
    def report() -> None:
        """Writes a night's manuscript and arXiv package."""
        manuscript()

    @dg.schedule(
        name=names.of("quarterly"),
        job=report,
        cron_schedule="0 12 1 1,4,7,10 *",
        execution_timezone="UTC",
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )
    def quarterly(context: dg.ScheduleEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        """Reports on the last night of the quarter that has just ended."""
        last = quarter_start(context.scheduled_execution_time.date()) - timedelta(1)
        with errors_explained():
            nights = open_warehouse(project).dates(LEADERBOARD)
        if not (own := [night for night in nights if quarter_start(last) <= night <= last]):
            return dg.SkipReason(f"The quarter that ended on {last} has no finished night.")
        settings = dg.RunConfig(ops={manuscript.name: ReportConfig(date=str(max(own)))})
        return dg.RunRequest(run_key=str(last), run_config=settings)

    return dg.Definitions(jobs=[report], schedules=[quarterly])
