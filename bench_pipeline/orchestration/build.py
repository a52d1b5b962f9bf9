"""A project's Dagster definitions. They set nothing that would bind other definitions."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

import dagster as dg

from bench_pipeline.night.planning import entries_under_way
from bench_pipeline.orchestration.assets import night_assets
from bench_pipeline.orchestration.checks import revision_checks
from bench_pipeline.orchestration.jobs import phase_jobs
from bench_pipeline.orchestration.mining import mining_definitions
from bench_pipeline.orchestration.names import Names
from bench_pipeline.orchestration.partitions import Partitions
from bench_pipeline.orchestration.pruning import pruning_definitions
from bench_pipeline.orchestration.reporting import report_definitions
from bench_pipeline.orchestration.resources import ProjectResource
from bench_pipeline.orchestration.schedules import nightly_schedule, require_valid
from bench_pipeline.orchestration.sensors import failure_sensors, night_sensors
from bench_pipeline.orchestration.whole_night import night_job
from bench_pipeline.project import Project


def definitions(
    project: str | PathLike[str] = ".", *, key_prefix: str | Sequence[str] | None = None
) -> dg.Definitions:
    """A project's assets, checks, jobs, schedules and sensors, to merge with your own.

    They set no executor, logger or IO manager for your project, and their sensors and pruning act
    only on their own runs. `bench-pipeline run` keeps its history in the project's .dagster/, so to
    do the same work in your instance, launch the job `night`.

    Args:
        project: The folder that holds bench.toml.
        key_prefix: Goes before each asset's key, and before every other name. Give each
            project its own to merge several.
    """
    return build_definitions(Project.load(Path(project)), Names.under(key_prefix))


def build_definitions(project: Project, names: Names | None = None) -> dg.Definitions:
    names, config = names or Names(), project.config
    require_valid(project)
    partitions = Partitions.of(config, entries_under_way(project))
    resources = {names.resource: ProjectResource(folder=str(project.root))}
    # Bound here, or Dagster would copy the sensor that starts it, and warn as it did so.
    whole_night = night_job(names, partitions.by_date, resources=resources)
    jobs = [*phase_jobs(names), whole_night]
    nightly = nightly_schedule(
        names.of("nightly"),
        "Runs the whole benchmark for today's date.",
        jobs[0],
        config.benchmark.schedule,
        is_dated=True,
    )
    of_nights = dg.Definitions(
        assets=[*night_assets(project, names, partitions)],
        asset_checks=[revision_checks(names)],
        jobs=jobs,
        schedules=[nightly],
        sensors=[*night_sensors(project, names, jobs), *failure_sensors(project, names)],
        resources=resources,
    )
    return dg.Definitions.merge(
        of_nights,
        report_definitions(project, names),
        mining_definitions(config, names),
        pruning_definitions(names),
    )
