"""Dagster's own folder in a project, which `run` and `ui` share so that they have one history."""

import os
import shutil
from pathlib import Path

import dagster as dg

from bench_pipeline.orchestration.automation import COMMAND_TAG
from bench_pipeline.project import Project
from bench_pipeline.scaffold import starter_folder
from bench_pipeline.warehouse.atomic import replacing


def dagster_home(project: Project) -> Path:
    home = project.root / ".dagster"
    settings = project.root / "dagster.yaml"
    with project.warehouse.lock("dagster"):
        if not home.exists():
            # Made aside, because Dagster cannot open databases that a kill left half made.
            draft = home.with_suffix(".tmp")
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            shutil.copyfile(starter_folder() / "dagster.yaml", draft / "dagster.yaml")
            with dg.DagsterInstance.from_config(str(draft)) as instance:
                (
                    instance.get_runs(limit=1),
                    instance.all_asset_keys(),
                    instance.all_instigator_state(),
                )
            draft.rename(home)
        if settings.exists():
            with replacing(home / settings.name) as copy:
                shutil.copyfile(settings, copy)
    return home


def fail_abandoned_runs(instance: dg.DagsterInstance) -> None:
    """A `run` that was killed would otherwise show as running for ever."""
    statuses = [dg.DagsterRunStatus.NOT_STARTED, dg.DagsterRunStatus.STARTED]
    for run in instance.get_runs(dg.RunsFilter(statuses=statuses)):
        if COMMAND_TAG in run.tags and not _is_alive(int(run.tags[COMMAND_TAG])):
            instance.report_run_failed(run, "The command that started this run was killed.")


def _is_alive(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except OSError:
        return False
    return True
