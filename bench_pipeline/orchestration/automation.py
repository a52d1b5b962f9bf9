"""The nightly schedule, and the two sensors that carry a night from job to job.

One job cannot hold both kinds of partition, and one failed entry must not hold back the rest.
"""

import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, date, datetime

import dagster as dg

from bench_pipeline.config.entries import Entry
from bench_pipeline.config.file import Config
from bench_pipeline.night.announcements import announce
from bench_pipeline.night.order import PHASES, turns
from bench_pipeline.orchestration.partitions import date_of, entry_key, entry_of
from bench_pipeline.project import Project

SNAPSHOT, EVALUATE, PUBLISH = (
    dg.define_asset_job(
        phase.name, dg.AssetSelection.groups(phase.group), description=phase.description
    )
    for phase in PHASES
)
# On runs of `bench-pipeline run`, which goes from job to job by itself. Its value is a process id.
COMMAND_TAG = "bench_pipeline/command"
# On a router's run: the id of the last run of its entries that had ended.
_AFTER_TAG = "bench_pipeline/after"
_PARTITION_TAG = "dagster/partition"
_SENSOR_INTERVAL_S = 10
_LOOK_BACK_S = 3600
_UNFINISHED = [
    dg.DagsterRunStatus.QUEUED,
    dg.DagsterRunStatus.NOT_STARTED,
    dg.DagsterRunStatus.STARTING,
    dg.DagsterRunStatus.STARTED,
    dg.DagsterRunStatus.CANCELING,
]


def is_launched_by_hand(tags: Mapping[str, str]) -> bool:
    """Any other run of an entry is part of a night whose plan has just been fixed."""
    return not {COMMAND_TAG, "dagster/sensor_name"} & tags.keys()


def nightly_schedule(config: Config) -> dg.ScheduleDefinition:
    @dg.schedule(
        job=SNAPSHOT,
        cron_schedule=config.benchmark.schedule,
        execution_timezone="UTC",
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )
    def nightly(context: dg.ScheduleEvaluationContext) -> dg.RunRequest:
        """Runs the whole benchmark for today's date."""
        return dg.RunRequest(partition_key=str(context.scheduled_execution_time.date()))

    return nightly


def sensors(config: Config) -> list[dg.SensorDefinition]:
    first_turn, routers = turns(config)

    @dg.run_status_sensor(
        run_status=dg.DagsterRunStatus.SUCCESS,
        monitored_jobs=[SNAPSHOT],
        request_job=EVALUATE,
        minimum_interval_seconds=_SENSOR_INTERVAL_S,
        default_status=dg.DefaultSensorStatus.RUNNING,
        description="Starts a run for each entry once a night's controls have passed.",
    )
    def evaluate_entries(context: dg.RunStatusSensorContext) -> Iterator[dg.RunRequest]:
        run = context.dagster_run
        for entry in first_turn if COMMAND_TAG not in run.tags else ():
            key = entry_key(date_of(run.tags[_PARTITION_TAG]), entry.id)
            yield dg.RunRequest(run_key=f"{run.run_id}|{entry.id}", partition_key=key)

    @dg.sensor(
        jobs=[EVALUATE, PUBLISH],
        minimum_interval_seconds=_SENSOR_INTERVAL_S,
        default_status=dg.DefaultSensorStatus.RUNNING,
    )
    def publish_night(context: dg.SensorEvaluationContext) -> Iterator[dg.RunRequest]:
        """Once a night's entries have ended, however they ended: its routers, then publication."""
        now = time.time()
        since = datetime.fromtimestamp(float(context.cursor or now) - _LOOK_BACK_S, UTC)
        unfinished = _entry_runs(context.instance, dg.RunsFilter(statuses=_UNFINISHED))
        for day, runs in _entry_runs(context.instance, dg.RunsFilter(updated_after=since)).items():
            # A run that a crash left unfinished stops counting once its entry is run again.
            in_order = sorted([*runs, *unfinished.get(day, [])], key=lambda each: each.storage_id)
            latest = {each.dagster_run.tags[_PARTITION_TAG]: each for each in in_order}.values()
            if all(each.dagster_run.is_finished for each in latest):
                ended = [each for each in in_order if each.dagster_run.is_finished]
                publication = dg.RunRequest(
                    run_key=f"{day}|{_last(ended)}", partition_key=str(day), job_name=PUBLISH.name
                )
                yield from [*_routers_due(routers, day, ended)] or [publication]
        context.update_cursor(str(now))

    return [evaluate_entries, publish_night]


def failure_sensors(project: Project) -> list[dg.SensorDefinition]:
    @dg.run_failure_sensor(
        default_status=dg.DefaultSensorStatus.RUNNING,
        description="Tells the webhook of a run that failed, or whose process died.",
    )
    def announce_failure(context: dg.RunFailureSensorContext) -> None:
        if key := context.dagster_run.tags.get(_PARTITION_TAG):
            announce(project, date_of(key), [entry_of(key)], context.log.warning)

    return [announce_failure] if project.config.findings.webhook_url_env else []


def _routers_due(
    routers: Sequence[Entry], day: date, ended: Sequence[dg.RunRecord]
) -> Iterator[dg.RunRequest]:
    """Those that have not run since one of their entries did."""

    def runs_of(*names: str) -> list[dg.RunRecord]:
        return [each for each in ended if entry_of(each.dagster_run.tags[_PARTITION_TAG]) in names]

    for entry in routers:
        if theirs := runs_of(*(each.id for each in entry.members)):
            after = _last(theirs)
            if all(each.dagster_run.tags.get(_AFTER_TAG) != after for each in runs_of(entry.id)):
                yield dg.RunRequest(
                    run_key=f"{after}|{entry.id}",
                    partition_key=entry_key(day, entry.id),
                    job_name=EVALUATE.name,
                    tags={_AFTER_TAG: after},
                )


def _last(ended: Sequence[dg.RunRecord]) -> str:
    return max(ended, key=lambda each: (each.update_timestamp, each.storage_id)).dagster_run.run_id


def _entry_runs(
    instance: dg.DagsterInstance, which: dg.RunsFilter
) -> dict[date, list[dg.RunRecord]]:
    # By partition and not by job, because clicks and backfills run under a job of Dagster's own.
    runs = defaultdict(list)
    for record in instance.get_run_records(which):
        tags = record.dagster_run.tags
        if "|" in tags.get(_PARTITION_TAG, "") and COMMAND_TAG not in tags:
            runs[date_of(tags[_PARTITION_TAG])].append(record)
    return runs
