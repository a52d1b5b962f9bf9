"""`init`, `run` and `ui`."""

import os
import shlex
import shutil
import signal
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bench_pipeline.cli.console import complain, listening, say
from bench_pipeline.cli.options import (
    HERE,
    Format,
    FormatOption,
    ProjectOption,
    RunDateOption,
    SandboxOption,
)
from bench_pipeline.cli.query import show_board
from bench_pipeline.errors import BenchError, counted

if TYPE_CHECKING:
    import datetime

    from bench_pipeline.night.order import EntryFault
    from bench_pipeline.project import Project


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder.")],
    github_actions: Annotated[
        bool,
        typer.Option(
            "--github-actions",
            help="Add a workflow that runs nightly and deploys the site. DIR may be a project.",
        ),
    ] = False,
) -> None:
    """Write a starter project that runs at once."""
    from bench_pipeline.scaffold import write_starter, write_workflow

    if not (github_actions and (folder / "bench.toml").is_file()):
        write_starter(folder)
        steps = f"  cd {shlex.quote(str(folder))}\n  bench-pipeline run"
        say(f"Wrote a starter project. Next:\n\n{steps}")
    if github_actions:
        from bench_pipeline.project import Project

        path = write_workflow(folder, Project.load(folder).config.benchmark.schedule)
        say(f"Wrote {path}. Its first lines say what to set on GitHub.")


def run(
    folder: ProjectOption = HERE,
    date: RunDateOption = None,
    entry: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="Run only this entry, on the night's snapshot."),
    ] = None,
    sandbox: SandboxOption = None,
    output: FormatOption = Format.TABLE,
) -> None:
    """Run a night, from snapshot to leaderboard.

    Work that is already done is reused, so running again is cheap and resumes after a crash.
    """
    from bench_pipeline.config.file import CONFIG_FILE
    from bench_pipeline.night.preflight import check_inputs
    from bench_pipeline.project import Project
    from bench_pipeline.tables.scoring import LEADERBOARD
    from bench_pipeline.warehouse.store import Warehouse

    project = Project.load(folder, sandbox)
    day, warehouse = project.run_date(date), Warehouse.of(project)
    if day in warehouse.dates(LEADERBOARD)[:-1]:
        complain("warning", f"{day} is published. It is scored again with today's {CONFIG_FILE}.")
    entries = [*map(project.entry, entry)] if entry else project.config.entries
    try:
        check_inputs(project, entries)
        faults = _run_night(project, day, entry or None)
    except Exception:
        _announce(project, day, [None])
        raise
    if faults:
        _announce(project, day, [fault.entry for fault in faults])

    from bench_pipeline.night.context import Night
    from bench_pipeline.night.findings import stored_findings
    from bench_pipeline.night.stages.site import page_of

    show_board(warehouse, day, output)
    (print if output == Format.TABLE else say)(f"\nPage: {page_of(Night(project, day))}")
    if news := stored_findings(warehouse, day):
        say(f"{counted(len(news), 'new finding')}: see `bench-pipeline findings`.")
    if faults:
        raise BenchError("\n".join(map(str, faults)))


def _run_night(
    project: "Project", day: "datetime.date", only: list[str] | None
) -> list["EntryFault"]:
    from bench_pipeline.night.context import Night
    from bench_pipeline.orchestration.in_process import run_in_dagster

    with listening() as listener:
        return run_in_dagster(Night(project, day, listener), only)


def _announce(project: "Project", day: "datetime.date", failed: list[str | None]) -> None:
    if project.config.findings.webhook_url_env:  # or a typo would wait for the imports
        from bench_pipeline.night.announcements import announce

        announce(project, day, failed, partial(complain, "warning"))


def ui(
    folder: ProjectOption = HERE,
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port on 127.0.0.1.")] = 3000,
) -> None:
    """Open Dagster, with the same history as `run`.

    The nightly schedule runs for as long as this does.
    """
    from bench_pipeline.orchestration.build import build_definitions
    from bench_pipeline.orchestration.home import open_instance
    from bench_pipeline.project import Project
    from bench_pipeline.scaffold import starter_folder

    project = Project.load(folder)
    build_definitions(project)  # so that a mistake is one message here, and not a page there
    with open_instance(project) as instance:
        os.environ["DAGSTER_HOME"] = instance.root_directory
    os.chdir(project.root)
    workspace = project.root / "workspace.yaml"
    if not workspace.exists():
        shutil.copyfile(starter_folder() / workspace.name, workspace)
    code = ["-w", str(workspace)]
    say(f"Starting Dagster at http://127.0.0.1:{port}. Stop it with Ctrl-C.")
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # a background job would otherwise ignore it
    arguments = ["-m", "dagster", "dev", *code, "--host", "127.0.0.1", "--port", str(port)]
    os.execv(sys.executable, [sys.executable, *arguments])
