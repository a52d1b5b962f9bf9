"""`bench-pipeline run`: the schedule's three jobs, one after another, in this process."""

import os
import warnings
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date

import dagster as dg

from bench_pipeline.night.context import Night
from bench_pipeline.night.order import EntryFault, run_night
from bench_pipeline.night.stage import Phase
from bench_pipeline.orchestration.automation import COMMAND_TAG
from bench_pipeline.orchestration.build import build_definitions
from bench_pipeline.orchestration.home import open_instance
from bench_pipeline.orchestration.partitions import entry_key

_NO_CONSOLE_LOG = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


@dataclass(frozen=True)
class _OneNight:
    """The resource of every job that the command runs, so that they read bench.toml once."""

    opened: Night

    def night(self, day: date) -> Night:
        return self.opened


def run_in_dagster(night: Night, only: Collection[str] | None = None) -> list[EntryFault]:
    planned = [entry.id for entry in night.plan.entries] if night.plan else []
    definitions = build_definitions(night.project, _OneNight(night), planned)
    with open_instance(night.project) as instance, warnings.catch_warnings():
        # Dagster warns about tags that it sets itself.
        warnings.filterwarnings("ignore", category=DeprecationWarning, module="dagster")

        def run_job(night: Night, phase: Phase, entry: str | None) -> list[str]:
            result = definitions.resolve_job_def(phase.name).execute_in_process(
                run_config=_NO_CONSOLE_LOG,
                instance=instance,
                partition_key=entry_key(night.day, entry) if entry else str(night.day),
                tags={COMMAND_TAG: str(os.getpid())},
                raise_on_error=False,
            )
            return _faults(result)

        return run_night(night, run_job, only)


def _faults(result: dg.ExecuteInProcessResult) -> list[str]:
    faults = [
        str(check.description)
        for check in result.get_asset_check_evaluations()
        if not check.passed and check.severity == dg.AssetCheckSeverity.ERROR
    ]
    for event in result.get_step_failure_events():
        failure = event.step_failure_data
        if failure.user_failure_data:
            faults.append(str(failure.user_failure_data.description))
        elif failure.error and failure.error.cls_name == "DagsterExecutionInterruptedError":
            raise KeyboardInterrupt
        elif failure.error:
            faults.append((failure.error.cause or failure.error).to_string())
    if not result.success and not faults:
        raise KeyboardInterrupt
    return faults
