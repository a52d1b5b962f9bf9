"""`bench-pipeline run`: the schedule's three jobs, one after another, in this process."""

import os
import warnings
from collections.abc import Sequence
from datetime import date

import dagster as dg

from bench_pipeline.errors import BenchError
from bench_pipeline.orchestration.automation import COMMAND_TAG, EVALUATE, PUBLISH, SNAPSHOT
from bench_pipeline.orchestration.build import build_definitions
from bench_pipeline.orchestration.home import open_instance
from bench_pipeline.orchestration.partitions import entry_key
from bench_pipeline.orchestration.resources import Reporter
from bench_pipeline.project import Project
from bench_pipeline.verification.nightly import controlled_suites

_NO_CONSOLE_LOG = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


def run_night(
    project: Project,
    day: date,
    entries: Sequence[str],
    reporter: Reporter,
    keep_snapshot: bool = False,
) -> list[str]:
    """Returns what went wrong for single entries. Raises if the night could not be published."""
    definitions = build_definitions(project, project.config.sandbox.backend, reporter)
    with open_instance(project) as instance:

        def faults_of(job: str, partition: str) -> list[str]:
            with warnings.catch_warnings():
                # Dagster warns about tags that it sets itself.
                warnings.filterwarnings("ignore", category=DeprecationWarning, module="dagster")
                result = definitions.resolve_job_def(job).execute_in_process(
                    run_config=_NO_CONSOLE_LOG,
                    instance=instance,
                    partition_key=partition,
                    tags={COMMAND_TAG: str(os.getpid())},
                    raise_on_error=False,
                )
            return _faults(result)

        # A new snapshot could put every other entry's results out of date.
        keeps_snapshot = keep_snapshot and _is_controlled(project, day)
        if not keeps_snapshot and (stopped := faults_of(SNAPSHOT.name, str(day))):
            raise BenchError(stopped[0])
        faults = [
            f"{entry}: {fault}"
            for entry in _with_their_routers(project, entries)
            for fault in faults_of(EVALUATE.name, entry_key(day, entry))
        ]
        if stopped := faults_of(PUBLISH.name, str(day)):
            raise BenchError("\n".join([*faults, *stopped]))
    return faults


def _with_their_routers(project: Project, names: Sequence[str]) -> list[str]:
    """Routers go last. One replays its entries' answers, so it runs whenever any of them does."""
    routers = [
        entry.id
        for entry in project.config.entries
        if entry.router and {entry.id, *entry.router.entries}.intersection(names)
    ]
    return [name for name in names if name not in routers] + routers


def _is_controlled(project: Project, day: date) -> bool:
    try:
        controlled_suites(project, day)
    except BenchError:
        return False
    return True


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
