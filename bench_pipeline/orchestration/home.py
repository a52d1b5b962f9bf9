"""Dagster's own folder in a project, which `run` and `ui` share so that they have one history."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import dagster as dg
import yaml
from sqlalchemy import Engine, ExceptionContext, event

from bench_pipeline import limits
from bench_pipeline.errors import InputError, unwritable
from bench_pipeline.files import read_text
from bench_pipeline.files.atomic import replacing
from bench_pipeline.orchestration.crashes import fail_dead_runs
from bench_pipeline.project import Project
from bench_pipeline.scaffold import starter_folder

HOME = ".dagster"
_DISK_FAULTS = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY")


@contextmanager
def open_instance(project: Project) -> Iterator[dg.DagsterInstance]:
    home = project.root / HOME
    with _disk_faults_explained(home), _instance(project, home) as instance:
        fail_dead_runs(instance, project.root)
        yield instance


@contextmanager
def _disk_faults_explained(home: Path) -> Iterator[None]:
    """Dagster prints a database's error whole, with its SQL, for each event that it cannot log."""

    def explain(context: ExceptionContext) -> None:
        cause = context.original_exception
        if getattr(cause, "sqlite_errorname", "").startswith(_DISK_FAULTS):
            raise unwritable(home, cause) from None

    event.listen(Engine, "handle_error", explain)
    try:
        yield
    finally:
        event.remove(Engine, "handle_error", explain)


def _instance(project: Project, home: Path) -> dg.DagsterInstance:
    settings = project.root / "dagster.yaml"
    with project.lock("dagster"):
        if not home.exists():
            _create(home)
        try:
            own = (
                yaml.safe_load(read_text(settings, limits.SETTINGS)) if settings.exists() else None
            )
            with replacing(home / settings.name) as copy:
                copy.write_text(yaml.safe_dump(_defaults() | (own or {})), "utf-8")
            return dg.DagsterInstance.from_config(str(home))
        except (yaml.YAMLError, TypeError, ValueError, RecursionError, dg.DagsterError) as error:
            fault = " ".join(str(error).split())[:400]
            raise InputError.at(settings, None, f"{fault} Fix it, or remove the file.") from None


def _defaults() -> dict[str, Any]:
    return dict(yaml.safe_load(read_text(starter_folder() / "dagster.yaml")))


def _create(home: Path) -> None:
    """Made aside, because Dagster cannot open databases that a kill left half made."""
    draft = home.with_suffix(".tmp")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    with dg.DagsterInstance.from_config(str(draft)) as instance:
        # Each database is made when it is first read.
        instance.get_runs(limit=1)
        instance.all_asset_keys()
        instance.all_instigator_state()
    draft.rename(home)
