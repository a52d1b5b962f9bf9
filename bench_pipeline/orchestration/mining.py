"""Mining each night, for the suites that name a repository."""

import dagster as dg

from bench_pipeline.config.file import Config
from bench_pipeline.night.commands.mining import mine_suites
from bench_pipeline.orchestration.names import Names
from bench_pipeline.orchestration.resources import run_log, working_on
from bench_pipeline.orchestration.schedules import nightly_schedule


def mining_definitions(config: Config, names: Names) -> dg.Definitions:
    if not any(suite.mine for suite in config.suites):
        return dg.Definitions()

    @dg.asset(
        key=names.key("mined_tasks"),
        group_name=names.of("mining"),
        required_resource_keys={names.resource},
    )
    def mined_tasks(context: dg.AssetExecutionContext) -> dg.MaterializeResult[None]:
        """Problems mined from new commits whose tests fail before the commit and pass after."""
        with working_on(context.op_execution_context, names) as project:
            mined = mine_suites(project.load(), run_log()).values()
        counts = {
            "commits tried": sum(each.n_tried_now for each in mined),
            "recent tasks": sum(len(each.tasks) for each in mined),
        }
        return dg.MaterializeResult(metadata=counts)

    purpose = "Turns new commits into tasks."
    job = dg.define_asset_job(
        names.of("mine"),
        [mined_tasks],
        description=purpose,
        run_tags=names.run_tags,
        executor_def=dg.in_process_executor,
    )
    schedule = nightly_schedule(
        names.of("nightly_mining"), purpose, job, config.benchmark.schedule, is_dated=False
    )
    return dg.Definitions(assets=[mined_tasks], jobs=[job], schedules=[schedule])
