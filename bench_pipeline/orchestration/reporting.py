"""The job that writes a report, and the schedule that does so when a quarter has ended."""

from datetime import timedelta
from pathlib import Path

import dagster as dg

from bench_pipeline.manuscript.quarters import quarter_start
from bench_pipeline.orchestration.resources import ProjectResource, errors_explained
from bench_pipeline.project import parse_date
from bench_pipeline.tables.scoring import LEADERBOARD
from bench_pipeline.warehouse.opening import open_warehouse


class ReportConfig(dg.Config):
    # The latest night, if it is not given.
    date: str | None = None


@dg.op
def manuscript(
    context: dg.OpExecutionContext, config: ReportConfig, project: ProjectResource
) -> str:
    """Writes report/DATE and returns the decision on it. It looks nothing up and sends nothing."""
    # Every run loads these definitions, and only this one draws.
    from bench_pipeline.night.commands.reporting import report_night

    with errors_explained():
        made = report_night(project.load(), parse_date(config.date) if config.date else None)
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


@dg.job
def report() -> None:
    """A night's manuscript and arXiv package."""
    manuscript()


@dg.schedule(
    job=report,
    cron_schedule="0 12 1 1,4,7,10 *",
    execution_timezone="UTC",
    default_status=dg.DefaultScheduleStatus.RUNNING,
)
def quarterly(
    context: dg.ScheduleEvaluationContext, project: ProjectResource
) -> dg.RunRequest | dg.SkipReason:
    """Reports on the last night of the quarter that has just ended."""
    last = quarter_start(context.scheduled_execution_time.date()) - timedelta(1)
    with errors_explained():
        nights = open_warehouse(Path(project.folder)).dates(LEADERBOARD)
    if not (own := [night for night in nights if quarter_start(last) <= night <= last]):
        return dg.SkipReason(f"The quarter that ended on {last} has no finished night.")
    settings = dg.RunConfig(ops={"manuscript": ReportConfig(date=str(max(own)))})
    return dg.RunRequest(run_key=str(last), run_config=settings)
