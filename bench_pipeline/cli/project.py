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
from bench_pipeline.limits import checked_reason

if TYPE_CHECKING:
    import datetime

    from bench_pipeline.night.context import Night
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
        typer.Option(metavar="ID", help="Run only this entry; with no date, on the latest night."),
    ] = None,
    revise: Annotated[
        str | None,
        typer.Option(
            metavar="REASON",
            help="Give an earlier night today's settings. The reason is published.",
        ),
    ] = None,
    sandbox: SandboxOption = None,
    output: FormatOption = Format.TABLE,
) -> None:
    """Run a night, from snapshot to leaderboard.

    Work that is already done is reused, so running again is cheap and resumes after a crash. If
    anything has changed, the latest night gets a new revision. An earlier one keeps its plan.
    """
    from bench_pipeline.night.context import Night
    from bench_pipeline.night.preflight import check_inputs, date_to_run
    from bench_pipeline.project import Project

    reason = None if revise is None else checked_reason(revise)
    project = Project.load(folder, sandbox)
    day = date_to_run(project, date, is_mending=bool(entry or reason))
    try:
        with listening() as listener:
            night = Night(project, day, listener, reason)
            check_inputs(night, entry)
            from bench_pipeline.orchestration.in_process import run_in_dagster

            faults = run_in_dagster(night, entry or None)
    except Exception:
        _announce(project, day, [None])
        raise
    if faults:
        _announce(project, day, [fault.entry for fault in faults])
    _show_night(night, output)
    if complaints := [*map(str, faults), *_losses(night)]:
        raise BenchError("\n".join(complaints))


def _show_night(night: "Night", output: Format) -> None:
    from bench_pipeline.night.findings import stored_findings
    from bench_pipeline.night.stages.site import page_of

    show_board(night.warehouse, night.day, output)
    (print if output == Format.TABLE else say)(f"\nPage: {page_of(night)}")
    if news := stored_findings(night.warehouse, night.day):
        say(f"{counted(len(news), 'new finding')}: see `bench-pipeline findings`.")


def _losses(night: "Night") -> list[str]:
    from bench_pipeline.warehouse import repair

    lost = night.warehouse.damage.open_faults
    return [f"{repair.lost_in_words(night.warehouse, lost)} {repair.REMEDY}"] if lost else []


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
