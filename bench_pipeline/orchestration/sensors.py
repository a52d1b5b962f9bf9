"""The sensors that carry a night from job to job, and those that tell of trouble.

A night's jobs are joined by sensors so that one failed entry does not hold back the rest.
"""

import time
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime
from typing import Any

import dagster as dg

from bench_pipeline.night.announcements import announce
from bench_pipeline.night.order import turns
from bench_pipeline.orchestration.checks import look_for_missed_nights
from bench_pipeline.orchestration.crashes import fail_dead_runs
from bench_pipeline.orchestration.names import Names
from bench_pipeline.orchestration.next_runs import NextRuns
from bench_pipeline.orchestration.partitions import PARTITION_TAG, date_of, entry_key, entry_of
from bench_pipeline.orchestration.runs import NightRuns
from bench_pipeline.orchestration.whole_night import JOB
from bench_pipeline.project import Project
from bench_pipeline.warehouse.opening import open_warehouse

_INTERVAL_S = 10
_LOOK_BACK_S = 3600
_UNFINISHED = [
    dg.DagsterRunStatus.QUEUED,
    dg.DagsterRunStatus.NOT_STARTED,
    dg.DagsterRunStatus.STARTING,
    dg.DagsterRunStatus.STARTED,
    dg.DagsterRunStatus.CANCELING,
]


def night_sensors(project: Project, names: Names, jobs: Sequence[Any]) -> list[dg.SensorDefinition]:
    snapshot, evaluate, publish, whole_night = jobs
    ours = NightRuns(names)

    @dg.run_status_sensor(
        name=names.of("evaluate_entries"),
        run_status=dg.DagsterRunStatus.SUCCESS,
        monitored_jobs=[snapshot],
        request_job=evaluate,
        minimum_interval_seconds=_INTERVAL_S,
        default_status=dg.DefaultSensorStatus.RUNNING,
        description="Starts a run for each entry once a night's controls have passed.",
    )
    def evaluate_entries(context: dg.RunStatusSensorContext) -> Iterator[dg.RunRequest]:
        run = context.dagster_run
        # Whoever picks some assets from the job's page has not asked for a night, or its cost.
        wanted = {names.key("corpus_snapshot"), names.key("controls")}
        if run.asset_selection is None or wanted <= run.asset_selection:
            for entry in turns(project.config)[0]:
                key = entry_key(date_of(run.tags[PARTITION_TAG]), entry.id)
                yield dg.RunRequest(run_key=f"{run.run_id}|{entry.id}", partition_key=key)

    @dg.sensor(
        name=names.of("publish_night"),
        jobs=[evaluate, publish, whole_night],
        minimum_interval_seconds=_INTERVAL_S,
        default_status=dg.DefaultSensorStatus.RUNNING,
    )
    def publish_night(context: dg.SensorEvaluationContext) -> dg.SensorResult:
        """Publishes a night once each entry's run has succeeded or failed. Routers run first."""
        instance, now = context.instance, time.time()
        fail_dead_runs(instance, project.root)
        since = datetime.fromtimestamp(float(context.cursor or now) - _LOOK_BACK_S, UTC)
        unfinished = ours.by_night(instance, dg.RunsFilter(statuses=_UNFINISHED))
        requests: list[dg.RunRequest] = []
        waits: list[str] = []
        is_held_by_backfill = False
        for day, runs in ours.by_night(instance, dg.RunsFilter(updated_after=since)).items():
            night = NextRuns(project, names, instance, day, [*runs, *unfinished.get(day, [])])
            if night.is_in_a_backfill():
                is_held_by_backfill = True
            elif not night.is_at_work():
                due = night.routers()
                if not due and (untried := night.untried_entries()):
                    waits.append(f"{day} is published once these have run: {', '.join(untried)}.")
                else:
                    requests += due or night.new_entries() or night.publication()
        # A long backfill's first nights must still be in view when it ends.
        cursor = context.cursor if is_held_by_backfill and context.cursor else str(now)
        reason = None if requests else " ".join(waits) or "No night is ready to be published."
        return dg.SensorResult(requests, skip_reason=reason, cursor=cursor)

    @dg.sensor(
        name=names.of("missed_nights"),
        minimum_interval_seconds=60,
        default_status=dg.DefaultSensorStatus.RUNNING,
    )
    def missed_nights(context: dg.SensorEvaluationContext) -> dg.SensorResult:
        """Reports nights that were due and did not run. It does not start them."""
        found = look_for_missed_nights(project, names, context.log.warning)
        state = found.description or "No night was missed."
        news = [found] if state != context.cursor else []
        return dg.SensorResult(skip_reason=state, asset_events=news, cursor=state)

    return [evaluate_entries, publish_night, missed_nights]


def failure_sensors(project: Project, names: Names) -> list[dg.SensorDefinition]:
    ours = NightRuns(names)

    def is_published(day: date) -> bool:
        return bool(open_warehouse(project).current(day))

    @dg.run_failure_sensor(
        name=names.of("announce_failure"),
        default_status=dg.DefaultSensorStatus.RUNNING,
        description="Posts to the webhook when a run fails or its process dies.",
    )
    def announce_failure(context: dg.RunFailureSensorContext) -> None:
        run, key = context.dagster_run, context.dagster_run.tags.get(PARTITION_TAG, "")
        # The job `night` fails with any one entry, which its own stages have announced.
        is_whole_night = run.job_name == names.of(JOB) and names.tagged(run)
        if run in ours or (is_whole_night and not is_published(date_of(key))):
            announce(project, date_of(key), [entry_of(key)], context.log.warning)

    return [announce_failure] if project.config.findings.webhook_url_env else []
