"""Mining each night, for the suites that name a repository."""

import dagster as dg

from bench_pipeline.config.file import Config
from bench_pipeline.night.commands.mining import mine_suites
from bench_pipeline.orchestration.resources import ProjectResource, errors_explained, run_log


def mining_definitions(config: Config) -> dg.Definitions:
    if not any(suite.mine for suite in config.suites):
        return dg.Definitions()

    @dg.asset(group_name="mining")
    def mined_tasks(project: ProjectResource) -> dg.MaterializeResult[None]:
        """One row is a commit whose tests fail before it and pass after."""
        with errors_explained():
            mined = mine_suites(project.load(), run_log()).values()
        counts = {
            "commits tried": sum(each.n_tried_now for each in mined),
            "recent tasks": sum(len(each.tasks) for each in mined),
        }
        return dg.MaterializeResult(metadata=counts)

    job = dg.define_asset_job("mine", [mined_tasks], description="Turns new commits into tasks.")
    schedule = dg.ScheduleDefinition(
        name="nightly_mining",
        job=job,
        cron_schedule=config.benchmark.schedule,
        execution_timezone="UTC",
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )
    return dg.Definitions(assets=[mined_tasks], jobs=[job], schedules=[schedule])
